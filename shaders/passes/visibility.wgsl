//!include lib/shadow.wgsl
//!include lib/contact.wgsl
//!include lib/unnoted.wgsl
// Fills one light's layer of the visibility mask.

struct LookUp {
    contact: Contact,
    @align(16) light: u32,
}

@group(2) @binding(0) var<uniform> job: LookUp;
@group(2) @binding(1) var mask: texture_storage_2d_array<r32float, write>;

@compute @workgroup_size(8, 8)
fn look_up(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    let light = arriving(surface.position);
    var lit = f32(!surface.found);
    if is_reached(surface, light) {
        lit = map_visibility(surface);
        if CONTACT && lit > 0.0 {
            lit *= contact_visibility(surface, light, job.contact);
        }
    }
    textureStore(mask, id.xy, job.light, vec4(lit));
}
