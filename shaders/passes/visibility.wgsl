//!include lib/shadow.wgsl
//!include lib/contact.wgsl
//!include lib/mask_store.wgsl
//!include lib/unnoted.wgsl
// Fills one light's region of the visibility mask.

struct LookUp {
    contact: Contact,
    place: MaskPlace,
    // For `passes/listed_visibility.wgsl`.
    first_listed: u32,
}

@group(2) @binding(0) var<uniform> job: LookUp;
@group(2) @binding(1) var written_mask: texture_storage_2d_array<r32uint, read_write>;

fn look_up_pixel(pixel: vec2u) {
    let surface = surface_at(pixel);
    let light = arriving(surface.position);
    var lit = map_visibility(surface, is_reached(surface, light));
    if CONTACT && lit > 0.0 {
        lit *= contact_visibility(surface, light, job.contact, frame_noise(surface.pixel));
    }
    if HAS_GLASS_LAYER {
        let passed = light_through_glass(surface, lit > 0.0);
        lit *= (passed.r + passed.g + passed.b) / 3.0;
        store_hue(job.place, surface.pixel, passed);
    }
    store_visibility(job.place, surface.pixel, select(1.0, lit, surface.found));
}

@compute @workgroup_size(8, 8)
fn look_up(@builtin(global_invocation_id) id: vec3u) {
    look_up_pixel(pixel_in_region(job.place, id.xy));
}
