//!include rays/aim.wgsl
//!include rays/hue.wgsl
// One ray from each cell, but for those that a hybrid's map has settled.

@group(2) @binding(1) var blocks: texture_2d<u32>;
@group(2) @binding(2) var scouted: texture_storage_2d<r32uint, write>;
@group(2) @binding(3) var written_mask: texture_storage_2d_array<r32uint, read_write>;

@compute @workgroup_size(64)
fn first_rays(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Threads that run together are of one block, so their rays go alike, or are all spared.
    let within = vec2((lane & 3u) | ((lane >> 2u) & 4u), ((lane >> 2u) & 3u) | ((lane >> 3u) & 4u));
    let cell = square_of_thread(8u * group.xy + within, STRIDE);
    let surface = surface_of(cell);
    let light = incoming(job.light, surface.position);
    let point = select(point_near_rim(cell), point_of_ray(cell, 0u, 1u), job.count == 1u);
    var effort = select(UNREACHED, ONE_RAY, is_reached(surface, light));
    var found = Found(vec3(0.0), 0.0);
    if STARTS_FROM_MAP {
        let of_map = summary_round(blocks, cell);
        effort = select(min(effort, SETTLED_BY_MAP), effort, disagrees(of_map));
        found.passed = vec3(round(of_map.lightest));
    }
    if effort == ONE_RAY {
        found = cast_ray(surface, light, point);
    }
    store_hue_of_cell(cell, found.passed);
    textureStore(scouted, cell, packed(Tally(mean_of(found.passed), found.gap, effort)));
}
