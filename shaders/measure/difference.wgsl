//!include lib/mask.wgsl
// How two masks of one surface differ.

@group(1) @binding(0) var<uniform> places: array<MaskPlace, 2>;
@group(1) @binding(1) var first: texture_2d_array<u32>;
@group(1) @binding(2) var second: texture_2d_array<u32>;
@group(1) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;

// Orange where the first is lighter, and blue where it is darker.
@compute @workgroup_size(8, 8)
fn difference(@builtin(global_invocation_id) id: vec3u) {
    if !on_screen(id.xy) {
        return;
    }
    let surface = surface_at(id.xy);
    let lit = visibility_at(first, places[0], id.xy);
    let change = lit - visibility_at(second, places[1], id.xy);
    let facing = saturate(dot(surface.normal, incoming(frame.lights[places[0].light], surface.position).to_light));
    let grey = vec3(select(0.05, 0.12 + 0.2 * facing * lit, surface.is_seen));
    let colour = select(vec3(0.34, 0.71, 0.91), vec3(0.95, 0.62, 0.0), change > 0.0);
    textureStore(picture, id.xy, vec4(mix(grey, colour, sqrt(abs(change))), 1.0));
}
