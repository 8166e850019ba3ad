//!include lib/reproject.wgsl
//!include lib/mask_store.wgsl
// Blends one light's fresh mask with the last frame's, by the filter's `blended`.

@group(1) @binding(5) var written_mask: texture_storage_2d_array<r32uint, read_write>;

fn averaged(pixel: vec2u) -> f32 {
    let surface = surface_at(pixel);
    let fresh = neighbourhood(pixel);
    let earlier = reprojected(surface);
    // Where the light does not reach, a mask holds 0 and not a shadow.
    let was_reached = is_reached(surface, incoming(blending.earlier_light, surface.position));
    let has_past = earlier.is_stored & was_reached & is_reached(surface, incoming(blending.light, surface.position));
    return select(fresh.own, saturate(blended(surface, fresh, earlier)), has_past);
}

@compute @workgroup_size(8, 8)
fn temporal(@builtin(global_invocation_id) id: vec3u) {
    let place = blending.place;
    let pixel = pixel_in_region(place, id.xy);
    var lit = 0.0;
    // A software adapter reads uniforms slowly under a branch, so a sun has none.
    if IS_WHOLE_PICTURE {
        lit = averaged(pixel);
    } else if reaches_tile(pixel, place.light) {
        lit = averaged(pixel);
    }
    // Rounded to the nearest byte, a long average would never make its last few steps.
    let dither = (fract(pixel_noise(pixel) + blending.dither) - 0.5) * (0.99 / 255.0);
    store_visibility(place, pixel, lit + select(0.0, dither, place.is_bytes != 0u));
}
