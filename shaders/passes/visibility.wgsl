//!include lib/shadow.wgsl
//!include lib/contact.wgsl
//!include lib/unnoted.wgsl
// Fills one light's layer of the visibility mask.

struct LookUp {
    contact: Contact,
    // Of the mask.
    layer: u32,
}

@group(2) @binding(0) var<uniform> job: LookUp;
@group(2) @binding(1) var mask: texture_storage_2d_array<r32float, write>;

fn look_up_pixel(pixel: vec2u) {
    let surface = surface_at(pixel);
    let light = arriving(surface.position);
    var lit = map_visibility(surface, is_reached(surface, light));
    if CONTACT && lit > 0.0 {
        lit *= contact_visibility(surface, light, job.contact, frame_noise(surface.pixel));
    }
    textureStore(mask, surface.pixel, job.layer, vec4(select(1.0, lit, surface.found)));
}

@compute @workgroup_size(8, 8)
fn look_up(@builtin(global_invocation_id) id: vec3u) {
    // A thread past the edge does the edge's pixel again.
    look_up_pixel(min(id.xy, frame.size - 1u));
}
