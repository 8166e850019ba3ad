//!include lib/reproject.wgsl
// Blends one light's fresh mask with the last frame's, by the filter's `blended`.

@group(1) @binding(5) var mask: texture_storage_2d_array<r32float, write>;

@compute @workgroup_size(8, 8)
fn temporal(@builtin(global_invocation_id) id: vec3u) {
    // A thread past the edge does the edge's pixel again.
    let surface = surface_at(min(id.xy, frame.size - 1u));
    let fresh = neighbourhood(surface.pixel);
    let earlier = reprojected(surface);
    // Where the light does not reach, a mask holds 0 and not a shadow.
    let was_reached = is_reached(surface, incoming(blending.earlier_light, surface.position));
    let has_past = earlier.is_on_screen & was_reached & is_reached(surface, incoming(blending.light, surface.position));
    let lit = select(fresh.own, saturate(blended(surface, fresh, earlier)), has_past);
    textureStore(mask, surface.pixel, blending.layer, vec4(lit));
}
