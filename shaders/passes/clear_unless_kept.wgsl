//!include lib/map_view.wgsl
// Only the GPU knows whether a layer is kept, so it is cleared by a triangle that may have no area.

@group(0) @binding(0) var<uniform> view: MapView;

@vertex
fn clear_unless_kept(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    let over_all = 4.0 * vec2f(vec2(corner & 1u, corner >> 1u)) - 1.0;
    return vec4(over_all * f32(view.is_kept == 0u), 0.0, 1.0);
}

// For a layer of glass.
@fragment
fn no_glass() -> @location(0) vec4f {
    return vec4(1.0, 1.0, 1.0, 0.0);
}
