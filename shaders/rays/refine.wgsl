//!include rays/aim.wgsl
//!include rays/hue.wgsl
// All the rays of the cells that may be in a penumbra. A tile lists those, and shares their rays out among all of its
// threads, so that none idles and the rays of one cell run side by side.

@group(2) @binding(1) var blocks: texture_2d<u32>;
@group(2) @binding(2) var refined: texture_storage_2d<r32uint, write>;
@group(2) @binding(3) var written_mask: texture_storage_2d_array<r32uint, read_write>;
@group(2) @binding(4) var scouted: texture_2d<u32>;

// The parts that a ray is counted in. Those of 32 rays fit in 16 bits.
const WHOLE_RAY = 2047.0;
const NO_GAP = ~0u;
// Radii of penumbras, in cells. Up to the first only the nearest eight can tell of one, and past the second it is wide.
const NARROW = 1.5;
const WIDE = 5.0;

struct Sums {
    red_and_blue: atomic<u32>,
    green: atomic<u32>,
    // The bits of the least.
    gap: atomic<u32>,
}

var<workgroup> listed_count: atomic<u32>;
var<workgroup> listed_lanes: array<u32, 64>;
var<workgroup> rays_each: atomic<u32>;
var<workgroup> sums: array<Sums, 64>;

// A narrow penumbra is only beside cells that disagree. A wide one has a faint fringe, which few first rays hit.
fn is_in_doubt(cell: vec2i, nearby: Summary, widest_radius: f32) -> bool {
    let reach = 1 + i32(widest_radius > NARROW);
    var is_doubtful = disagrees(nearby);
    if is_doubtful && widest_radius < WIDE {
        var nearest = OF_NO_CELLS;
        for (var y = -reach; y <= reach; y++) {
            for (var x = -reach; x <= reach; x++) {
                nearest = with_tally(nearest, tally_at(scouted, cell + vec2(x, y)));
            }
        }
        is_doubtful = disagrees(nearest);
    }
    return is_doubtful;
}

fn cell_of_lane(group: vec3u, lane: u32) -> vec2i {
    return square_of_thread(8u * group.xy + vec2(lane & 7u, lane >> 3u), STRIDE);
}

fn list_lane(lane: u32, rays: u32) {
    listed_lanes[atomicAdd(&listed_count, 1u)] = lane;
    atomicMax(&rays_each, rays);
    atomicStore(&sums[lane].red_and_blue, 0u);
    atomicStore(&sums[lane].green, 0u);
    atomicStore(&sums[lane].gap, NO_GAP);
}

fn add_to_sums(lane: u32, found: Found) {
    let parts = vec3u(saturate(found.passed) * WHOLE_RAY + 0.5);
    if HAS_GLASS {
        atomicAdd(&sums[lane].red_and_blue, parts.r | (parts.b << 16u));
    }
    atomicAdd(&sums[lane].green, parts.g);
    atomicMin(&sums[lane].gap, select(NO_GAP, bitcast<u32>(found.gap), found.gap > 0.0));
}

fn mean_of_sums(lane: u32, count: u32) -> Found {
    let green = atomicLoad(&sums[lane].green);
    let others = (vec2(atomicLoad(&sums[lane].red_and_blue)) >> vec2(0u, 16u)) & vec2(0xffffu);
    let parts = select(vec3(green), vec3(others.x, green, others.y), HAS_GLASS);
    let gap = atomicLoad(&sums[lane].gap);
    return Found(vec3f(parts) / (WHOLE_RAY * f32(count)), bitcast<f32>(select(gap, 0u, gap == NO_GAP)));
}

@compute @workgroup_size(64)
fn penumbra_rays(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = cell_of_lane(group, lane);
    let nearby = summary_round(blocks, cell);
    let own = surface_of(cell);
    let light = incoming(job.light, own.position);
    let cell_size = f32(STRIDE) * own.footprint;
    let widest_radius = penumbra_radius(light, nearby.widest_gap) / cell_size;
    let least_radius = penumbra_radius(light, min(nearby.least_gap, nearby.widest_gap)) / cell_size;
    var tally = tally_at(scouted, cell);

    let most = select(1u, job.count, light.spread > 0.0);
    let is_untraced = tally.effort == SETTLED_BY_MAP;
    // A sharp shadow that the map has lost may be a single cell wide.
    let is_belied = is_untraced && most == 1u && disagrees(nearby);
    let is_doubtful = tally.effort != UNREACHED && (job.leaves_early == 0u || is_belied || is_in_doubt(cell, nearby, widest_radius));
    let is_listed = is_doubtful && (most > 1u || is_untraced);
    // The denoiser averages more cells of a wide penumbra, so each needs fewer rays.
    let share = select(1.0, clamp(sqrt(WIDE / max(least_radius, WIDE)), 0.25, 1.0), job.leaves_early != 0u);

    atomicStore(&listed_count, 0u);
    atomicStore(&rays_each, 1u);
    workgroupBarrier();
    if is_listed {
        list_lane(lane, u32(ceil(share * f32(most) - 0.01)));
    }
    workgroupBarrier();
    let count = atomicLoad(&rays_each);
    let ray_count = count * atomicLoad(&listed_count);
    for (var ray = lane; ray < ray_count; ray += 64u) {
        let owner = listed_lanes[ray / count];
        let start = cell_of_lane(group, owner);
        let surface = surface_of(start);
        add_to_sums(owner, cast_ray(surface, incoming(job.light, surface.position), point_of_ray(start, ray % count, count)));
    }
    workgroupBarrier();

    if is_listed {
        let found = mean_of_sums(lane, count);
        tally = Tally(mean_of(found.passed), found.gap, ONE_RAY);
        store_hue_of_cell(cell, found.passed);
    }
    if is_doubtful && light.spread > 0.0 {
        // The denoiser needs a width even where no ray was stopped.
        tally = Tally(tally.lit, select(nearby.widest_gap, tally.gap, tally.gap > 0.0), ALL_RAYS);
    }
    textureStore(refined, cell, packed(tally));
}
