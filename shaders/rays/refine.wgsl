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

struct Sums {
    red_and_blue: atomic<u32>,
    green: atomic<u32>,
    // The bits of the least.
    gap: atomic<u32>,
}

var<workgroup> listed_count: atomic<u32>;
var<workgroup> listed_lanes: array<u32, 64>;
var<workgroup> sums: array<Sums, 64>;

// A narrow penumbra is only beside cells that disagree. A wide one has a faint fringe, which few first rays hit.
fn is_in_doubt(cell: vec2i, round: Summary, radius_in_cells: f32) -> bool {
    let reach = 1 + i32(radius_in_cells > 1.0);
    var is_doubtful = disagrees(round);
    if is_doubtful && radius_in_cells < 3.0 {
        var near = OF_NO_CELLS;
        for (var y = -reach; y <= reach; y++) {
            for (var x = -reach; x <= reach; x++) {
                near = with_tally(near, tally_at(scouted, cell + vec2(x, y)));
            }
        }
        is_doubtful = disagrees(near);
    }
    return is_doubtful;
}

fn cell_of_lane(group: vec3u, lane: u32) -> vec2i {
    return square_of_thread(8u * group.xy + vec2(lane & 7u, lane >> 3u), STRIDE);
}

@compute @workgroup_size(64)
fn penumbra_rays(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = cell_of_lane(group, lane);
    let round = summary_round(blocks, cell);
    let own = surface_of(cell);
    let light = incoming(job.light, own.position);
    let count = select(1u, job.count, job.light.radius > 0.0);
    var tally = tally_at(scouted, cell);
    let radius = penumbra_radius(light, round.widest_gap) / (f32(STRIDE) * own.footprint);
    // A cell that the map settled is checked if a ray anywhere near has found otherwise.
    let is_belied = tally.effort == SETTLED_BY_MAP && count == 1u && disagrees(round);
    let is_doubtful = tally.effort != UNREACHED && (job.leaves_early == 0u || is_belied || is_in_doubt(cell, round, radius));
    let is_listed = is_doubtful && (count > 1u || tally.effort == SETTLED_BY_MAP);

    atomicStore(&listed_count, 0u);
    workgroupBarrier();
    if is_listed {
        listed_lanes[atomicAdd(&listed_count, 1u)] = lane;
        atomicStore(&sums[lane].red_and_blue, 0u);
        atomicStore(&sums[lane].green, 0u);
        atomicStore(&sums[lane].gap, ~0u);
    }
    workgroupBarrier();
    let ray_count = count * atomicLoad(&listed_count);
    for (var ray = lane; ray < ray_count; ray += 64u) {
        let owner = listed_lanes[ray / count];
        let start = cell_of_lane(group, owner);
        let surface = surface_of(start);
        let found = cast_ray(surface, incoming(job.light, surface.position), point_of_ray(start, ray % count));
        let parts = vec3u(saturate(found.passed) * WHOLE_RAY + 0.5);
        if HAS_GLASS {
            atomicAdd(&sums[owner].red_and_blue, parts.r | (parts.b << 16u));
        }
        atomicAdd(&sums[owner].green, parts.g);
        atomicMin(&sums[owner].gap, select(~0u, bitcast<u32>(found.gap), found.gap > 0.0));
    }
    workgroupBarrier();

    if is_listed {
        let green = atomicLoad(&sums[lane].green);
        let others = select(vec2(green), (vec2(atomicLoad(&sums[lane].red_and_blue)) >> vec2(0u, 16u)) & vec2(0xffffu), HAS_GLASS);
        let passed = vec3f(vec3(others.x, green, others.y)) / (WHOLE_RAY * f32(count));
        let gap = atomicLoad(&sums[lane].gap);
        tally = Tally(mean_of(passed), select(bitcast<f32>(gap), 0.0, gap == ~0u), tally.effort);
        store_hue_of_cell(cell, passed);
    }
    if is_doubtful {
        // The denoiser needs a width even where no ray was stopped.
        tally = Tally(tally.lit, select(round.widest_gap, tally.gap, tally.gap > 0.0), select(ONE_RAY, ALL_RAYS, light.spread > 0.0));
    }
    textureStore(refined, cell, packed(tally));
}
