//!include lib/tiles.wgsl
// Notes the lights that miss each tile, for `lib/reach.wgsl`.

// The first pixel of each light's region, and the one past its last.
@group(1) @binding(0) var<uniform> regions: array<vec4u, 256>;
@group(1) @binding(1) var misses: texture_storage_2d_array<r32uint, write>;

@compute @workgroup_size(8, 8)
fn find_reach(@builtin(global_invocation_id) id: vec3u) {
    let pixel = 2u * BLOCK * id.xy;
    var tile = tile_at(id.xy);
    let normals = normals_of_tile(id.xy);
    // What is nearest, and all the rest.
    let has_front = tile.nearest < TAKEN;
    let front = take_ball(&tile, 16.0);
    let has_back = tile.nearest < TAKEN;
    let back = take_ball(&tile, 1e9);
    for (var first = 0u; first < frame.light_count; first += 32u) {
        var reaching = 0u;
        for (var index = first; index < min(first + 32u, frame.light_count); index++) {
            let light = frame.lights[index];
            let is_in_region = all(pixel >= regions[index].xy) & all(pixel < regions[index].zw);
            let is_near = can_reach(light, front, normals) | (has_back & can_reach(light, back, normals));
            reaching |= u32(has_front & is_in_region & is_near) << (index - first);
        }
        if on_screen(pixel) {
            textureStore(misses, id.xy, first >> 5u, vec4(~reaching));
        }
    }
}
