//!include lib/steady_view.wgsl
// Sample distribution shadow maps (Lauritzen, Salvi and Lefohn, 2011), in the same frame and with no read-back.
// `passes/bin_samples.wgsl` has sorted the visible pixels into bins of depth. Here the bins are divided among the
// cascades, and each cascade is fitted to its own.

@group(1) @binding(2) var<storage, read_write> views: array<MapView>;
// The last frame's, or zeros.
@group(1) @binding(3) var<storage> earlier: array<MapView>;

const MOST_CASCADES = 8u;
// Last frame's splits are held until they cost this many times as much as fresh ones.
const WORST_HELD_COST = 1.15;

var<workgroup> binned: array<Samples, BINS>;
// At [n][edge]: the least cost of serving the bins before that edge with n cascades, and where the last of them starts.
var<workgroup> least_cost: array<array<f32, BINS + 1u>, MOST_CASCADES + 1u>;
var<workgroup> last_start: array<array<u32, BINS + 1u>, MOST_CASCADES + 1u>;

// A cascade's first bin, and the one after its last.
struct BinRange {
    start: u32,
    end: u32,
}

fn load_corner(first: u32) -> vec3f {
    return vec3(
        from_ordered(atomicLoad(&bins[first])),
        from_ordered(atomicLoad(&bins[first + 1u])),
        from_ordered(atomicLoad(&bins[first + 2u])),
    );
}

fn load_bin(bin: u32) -> Samples {
    let pixels = atomicLoad(&bins[bin * BIN_WORDS + PIXEL_COUNT]);
    var samples = NO_SAMPLES;
    if pixels > 0u {
        samples.high = load_corner(bin * BIN_WORDS + HIGH_CORNER);
        samples.low = -load_corner(bin * BIN_WORDS + LOW_CORNER);
    }
    // A texel of a given size does more harm near the camera, but there are fewer shadow edges there to harm.
    samples.weight = f32(pixels) * inverseSqrt(view_scale(bin_start(bin)));
    return samples;
}

// In proportion to the width of a texel, summed over the pixels.
fn cost_of(samples: Samples) -> f32 {
    let extent = max(samples.high.xy - samples.low.xy, vec2(0.0));
    return samples.weight * (extent.x + extent.y);
}

// One step of dynamic programming: tries each start for the last of some cascades that end at an edge.
fn find_best_split(count: u32, edge: u32) {
    var best = least_cost[count - 1u][edge];
    var best_start = edge;
    var samples = NO_SAMPLES;
    for (var start = edge; start > 0u; start--) {
        samples = joined(samples, binned[start - 1u]);
        let cost = least_cost[count - 1u][start - 1u] + cost_of(samples);
        if cost < best {
            best = cost;
            best_start = start - 1u;
        }
    }
    least_cost[count][edge] = best;
    last_start[count][edge] = best_start;
}

// A compact scene gains little from its last cascades, and would be drawn whole into each of them.
fn cascades_worth_drawing() -> u32 {
    let good_enough = (1.0 + fitting.thrift) * least_cost[fitting.count][BINS];
    var count = 1u;
    while count < fitting.count && least_cost[count][BINS] > good_enough {
        count++;
    }
    return count;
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

fn bins_of(cascade: u32) -> BinRange {
    let count = cascades_worth_drawing();
    if earlier_splits_hold(least_cost[count][BINS]) {
        let start = select(earlier[max(cascade, 1u) - 1u].end_bin, 0u, cascade == 0u);
        return BinRange(start, earlier[cascade].end_bin);
    }
    if cascade >= count {
        return BinRange(BINS, BINS);
    }
    // Back from the far end, each cascade ends where the next one starts.
    var end = BINS;
    for (var later = count; later > cascade + 1u; later--) {
        end = last_start[later][end];
    }
    return BinRange(last_start[cascade + 1u][end], end);
}

fn fit_cascade(cascade: u32) -> MapView {
    let own = bins_of(cascade);
    // It also serves the band in which the cascade before it fades out.
    let band_start = bin_of(bin_start(own.start) * (1.0 - fitting.border));
    let first = select(own.start, band_start, fitting.border > 0.0 && own.start < own.end);
    var samples = NO_SAMPLES;
    var last_filled = own.start;
    for (var bin = first; bin < own.end; bin++) {
        samples = joined(samples, binned[bin]);
        last_filled = select(last_filled, bin, binned[bin].weight > 0.0);
    }
    let is_empty = samples.weight == 0.0;
    if is_empty {
        // Any box will do, so long as its matrices are finite.
        samples = Samples(vec3(0.0), vec3(1.0), 0.0);
    }

    var view = steady_view(samples, earlier[cascade]);
    view.start = bin_start(own.start);
    // The last cascade ends with its last sample. The factor keeps that sample inside through any rounding.
    view.end = select(bin_start(own.end), bin_start(last_filled + 1u) * 1.001, own.end == BINS);
    view.end_bin = own.end;
    view.band = fitting.border;
    if is_empty {
        view.size = 0.0;
        view.end = 0.0;
        view.is_kept = fitting.may_keep;
    }
    return view;
}

// Each thread loads a bin, then finds the best splits up to the edge after it, and then the first few fit a cascade.
@compute @workgroup_size(BINS)
fn fit_cascades(@builtin(local_invocation_index) thread: u32) {
    binned[thread] = load_bin(thread);
    let edge = thread + 1u;
    // With no cascade, no bin can be served. With no bin to serve, any number of cascades costs nothing.
    least_cost[0][edge] = 1e30;
    if thread <= fitting.count {
        least_cost[thread][0] = 0.0;
        last_start[thread][0] = 0u;
    }
    workgroupBarrier();

    for (var count = 1u; count <= fitting.count; count++) {
        find_best_split(count, edge);
        workgroupBarrier();
    }
    if thread < fitting.count {
        views[thread] = fit_cascade(thread);
    }
}
