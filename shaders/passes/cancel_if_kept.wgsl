//!include lib/map_view.wgsl
//!include lib/cells.wgsl
// Empties some dispatches if every layer is kept. A software adapter would run each thread to its end for nothing.

@group(0) @binding(0) var<uniform> views: array<MapView, MAX_LAYERS>;
@group(0) @binding(1) var<storage, read_write> sizes: array<vec4u>;

@compute @workgroup_size(1)
fn cancel_if_kept(@builtin(workgroup_id) group: vec3u) {
    var is_any_drawn = false;
    for (var layer = 0u; layer < MAX_LAYERS; layer++) {
        is_any_drawn |= (views[layer].size > 0.0) & (views[layer].is_kept == 0u);
    }
    sizes[group.z].x *= u32(is_any_drawn);
}
