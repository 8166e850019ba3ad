//!include lib/patches.wgsl
//!include lib/parallel_view.wgsl
// Sample distribution shadow maps (Lauritzen, Salvi and Lefohn, 2011), in the same frame and with no read-back.
// The visible pixels are sorted into bins of depth. Then the bins are divided among the cascades, and each
// cascade is fitted to its own.

struct Fitting {
    // The columns are the light's right, its up, and the way towards it.
    world_from_light: mat3x3f,
    casters_min: vec3f,
    count: u32,
    casters_max: vec3f,
    size: f32,
    near: f32,
    far: f32,
    margin: f32,
    border: f32,
    // The depth range: 0 up to the highest caster, 1 the receivers alone, 2 `manual` either side of their middle.
    depth_range: u32,
    size_steps: f32,
    manual: vec2f,
    // The earlier views' origin, from the present one.
    origin_moved: vec3f,
    thrift: f32,
}

const BINS = 64u;
const BINS_PER_OCTAVE = 4.0;
// A bin holds the maxima of x, y, z, −x, −y and −z in the light's space, and then its number of pixels.
const FIELDS = 7u;

@group(1) @binding(0) var<uniform> fitting: Fitting;
@group(1) @binding(1) var<storage, read_write> bins: array<atomic<u32>, BINS * FIELDS>;
@group(1) @binding(2) var<storage, read_write> views: array<MapView>;
// The last frame's, or zeros. They are held for as long as they are nearly as good as fresh ones.
@group(1) @binding(3) var<storage> earlier: array<MapView>;

const WORST_HELD_COST = 1.3;
const WORST_HELD_TEXEL = 1.5;

// The edges are fixed distances, so the splits move in steps and not with every move of the camera.
fn bin_of(depth: f32) -> u32 {
    let even = (depth - fitting.near) / (fitting.far - fitting.near) * f32(BINS);
    let bin = select(log2(depth / fitting.near) * BINS_PER_OCTAVE, even, frame.orthographic != 0u);
    return u32(clamp(bin, 0.0, f32(BINS - 1u)));
}

fn bin_start(bin: u32) -> f32 {
    let even = mix(fitting.near, fitting.far, f32(bin) / f32(BINS));
    let start = select(fitting.near * exp2(f32(bin) / BINS_PER_OCTAVE), even, frame.orthographic != 0u);
    return select(min(start, fitting.far), fitting.far, bin == BINS);
}

struct Samples {
    low: vec3f,
    high: vec3f,
    weight: f32,
}

const NO_SAMPLES = Samples(vec3(1e30), vec3(-1e30), 0.0);

fn joined(a: Samples, b: Samples) -> Samples {
    return Samples(min(a.low, b.low), max(a.high, b.high), a.weight + b.weight);
}

var<workgroup> tile_bins: array<atomic<u32>, BINS * FIELDS>;

fn add_to_tile(bin: u32, samples: Samples) {
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&tile_bins[bin * FIELDS + axis], ordered(samples.high[axis]));
        atomicMax(&tile_bins[bin * FIELDS + 3u + axis], ordered(-samples.low[axis]));
    }
    atomicAdd(&tile_bins[bin * FIELDS + 6u], u32(samples.weight));
}

@compute @workgroup_size(8, 8)
fn bin_samples(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    for (var field = 0u; field < FIELDS; field++) {
        atomicStore(&tile_bins[lane * FIELDS + field], 0u);
    }
    workgroupBarrier();

    var block = block_at(id.xy, fitting.far);
    while block.nearest < TAKEN {
        let bin = bin_of(block.nearest);
        let seen = take_patch(&block, bin_start(bin + 1u));
        let near = seen.ends[0] * fitting.world_from_light;
        let far = seen.ends[1] * fitting.world_from_light;
        add_to_tile(bin, Samples(min(near, far) - seen.radius, max(near, far) + seen.radius, seen.pixels));
    }
    workgroupBarrier();

    let pixels = atomicLoad(&tile_bins[lane * FIELDS + 6u]);
    if pixels > 0u {
        for (var field = lane * FIELDS; field < lane * FIELDS + 6u; field++) {
            atomicMax(&bins[field], atomicLoad(&tile_bins[field]));
        }
        atomicAdd(&bins[lane * FIELDS + 6u], pixels);
    }
}

var<workgroup> binned: array<Samples, BINS>;
// The least cost of serving the bins before each edge with each number of cascades, and where the last one starts.
var<workgroup> least_cost: array<array<f32, BINS + 1u>, 9>;
var<workgroup> last_start: array<array<u32, BINS + 1u>, 9>;

// In proportion to the width of a texel, summed over the pixels.
fn cost_of(samples: Samples) -> f32 {
    let extent = max(samples.high.xy - samples.low.xy, vec2(0.0));
    return samples.weight * (extent.x + extent.y);
}

fn earlier_splits_hold(fresh_cost: f32) -> bool {
    var cost = 0.0;
    var bin = 0u;
    for (var cascade = 0u; cascade < fitting.count; cascade++) {
        var samples = NO_SAMPLES;
        for (; bin < earlier[cascade].end_bin; bin++) {
            samples = joined(samples, binned[bin]);
        }
        cost += cost_of(samples);
    }
    return bin == BINS && cost <= WORST_HELD_COST * fresh_cost;
}

fn load_corner(first: u32) -> vec3f {
    return vec3(
        from_ordered(atomicLoad(&bins[first])),
        from_ordered(atomicLoad(&bins[first + 1u])),
        from_ordered(atomicLoad(&bins[first + 2u])),
    );
}

fn load_bin(bin: u32) -> Samples {
    let pixels = atomicLoad(&bins[bin * FIELDS + 6u]);
    var samples = NO_SAMPLES;
    if pixels > 0u {
        samples.high = load_corner(bin * FIELDS);
        samples.low = -load_corner(bin * FIELDS + 3u);
    }
    // A texel of a given size does more harm near the camera, but there are fewer shadow edges there to harm.
    samples.weight = f32(pixels) * inverseSqrt(view_scale(bin_start(bin)));
    return samples;
}

// The same bound as `highest_caster` in the CPU's planner.
fn highest_caster(centre: vec2f, half: vec2f) -> f32 {
    let axes = fitting.world_from_light;
    let middle = axes[0] * centre.x + axes[1] * centre.y;
    let spread = abs(axes[0]) * half.x + abs(axes[1]) * half.y;
    let corner = select(fitting.casters_min, fitting.casters_max, axes[2] > vec3(0.0));
    let exits = ((corner - middle) * sign(axes[2]) + spread) / abs(axes[2]);
    return min(dot(corner, axes[2]), -largest(-select(vec3(1e30), exits, abs(axes[2]) > vec3(1e-6))));
}

fn fitted_view(samples: Samples, before: MapView) -> MapView {
    // Sizes go in steps and the centre in whole texels, so that a still scene stays still.
    let extent = max(samples.high.xy - samples.low.xy, vec2(pixel_footprint(fitting.near)));
    let needed = extent / (fitting.size - 2.0 * fitting.margin - 2.0);
    let fresh = exp2(ceil(log2(needed) * fitting.size_steps) / fitting.size_steps);
    // A held texel may eat half of the margin, so that a sample that comes and goes does not dislodge it.
    let held = vec2(length(before.world_from_clip[0].xyz), length(before.world_from_clip[1].xyz)) * 2.0 / fitting.size;
    let holds = (held * (fitting.size - fitting.margin - 2.0) >= extent) & (held <= WORST_HELD_TEXEL * fresh);
    let texel = select(fresh, exp2(round(log2(held) * fitting.size_steps) / fitting.size_steps), holds);
    let anchor = select(vec2(0.0), (before.anchor + (fitting.origin_moved * fitting.world_from_light).xy) % texel, holds);
    let centre = anchor + round(((samples.low.xy + samples.high.xy) / 2.0 - anchor) / texel) * texel;
    let half = texel * fitting.size / 2.0;

    let padding = fitting.margin * max(texel.x, texel.y);
    var depths = vec2(samples.low.z - padding, samples.high.z + padding);
    if fitting.depth_range == 0u {
        depths.y = max(depths.y, highest_caster(centre, half) + padding);
    } else if fitting.depth_range == 2u {
        depths = (depths.x + depths.y) / 2.0 + fitting.manual;
    }
    if fitting.depth_range != 2u {
        // Depth goes in steps too, or its rounding would change with every frame.
        let step = exp2(floor(log2((depths.y - depths.x) / 8.0)));
        depths = vec2(floor(depths.x / step), ceil(depths.y / step)) * step;
    }

    var view = parallel_view(fitting.world_from_light, centre, half, depths, select(0.0, fitting.size, samples.weight > 0.0));
    view.anchor = anchor;
    return view;
}

@compute @workgroup_size(64)
fn fit_cascades(@builtin(local_invocation_index) lane: u32) {
    binned[lane] = load_bin(lane);
    let edge = lane + 1u;
    least_cost[0][edge] = 1e30;
    if lane <= fitting.count {
        least_cost[lane][0] = 0.0;
        last_start[lane][0] = 0u;
    }
    workgroupBarrier();

    // The splits that make the weighted size of a texel least, by dynamic programming.
    for (var cascade = 1u; cascade <= fitting.count; cascade++) {
        var best = least_cost[cascade - 1u][edge];
        var best_start = edge;
        var samples = NO_SAMPLES;
        for (var start = edge; start > 0u; start--) {
            samples = joined(samples, binned[start - 1u]);
            let cost = least_cost[cascade - 1u][start - 1u] + cost_of(samples);
            if cost < best {
                best = cost;
                best_start = start - 1u;
            }
        }
        least_cost[cascade][edge] = best;
        last_start[cascade][edge] = best_start;
        workgroupBarrier();
    }

    if lane < fitting.count {
        // A compact scene gains little from its last cascades, and would be drawn whole into each of them.
        var used = 1u;
        while used < fitting.count && least_cost[used][BINS] > (1.0 + fitting.thrift) * least_cost[fitting.count][BINS] {
            used++;
        }
        var end = BINS;
        for (var cascade = used; cascade > lane + 1u; cascade--) {
            end = last_start[cascade][end];
        }
        var start = select(BINS, last_start[lane + 1u][end], lane < used);
        if earlier_splits_hold(least_cost[used][BINS]) {
            start = select(earlier[max(lane, 1u) - 1u].end_bin, 0u, lane == 0u);
            end = earlier[lane].end_bin;
        }
        var samples = NO_SAMPLES;
        var last_used = start;
        for (var bin = select(start, bin_of(bin_start(start) * (1.0 - fitting.border)), fitting.border > 0.0); bin < end && start < end; bin++) {
            samples = joined(samples, binned[bin]);
            last_used = select(last_used, bin, binned[bin].weight > 0.0);
        }
        if samples.weight == 0.0 {
            samples = Samples(vec3(0.0), vec3(1.0), 0.0);
        }
        // The last cascade ends with its last sample. The factor keeps that sample inside through any rounding.
        var view = fitted_view(samples, earlier[lane]);
        view.start = bin_start(start);
        view.end = select(bin_start(end), bin_start(last_used + 1u) * 1.001, end == BINS);
        view.end = select(0.0, view.end, view.size > 0.0);
        view.end_bin = end;
        views[lane] = view;
    }
}
