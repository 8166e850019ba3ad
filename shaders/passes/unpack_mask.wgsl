//!include lib/mask.wgsl
// One light's visibility over the whole picture.

@group(1) @binding(0) var<uniform> place: MaskPlace;
@group(1) @binding(1) var mask: texture_2d_array<u32>;
@group(1) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn grey(@builtin(global_invocation_id) id: vec3u) {
    if on_screen(id.xy) {
        // Adapters differ in how they round what is stored.
        let level = floor(255.0 * visibility_at(mask, place, id.xy) + 0.5);
        textureStore(picture, id.xy, vec4(vec3(level / 255.0), 1.0));
    }
}

@group(1) @binding(2) var values: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn floats(@builtin(global_invocation_id) id: vec3u) {
    if on_screen(id.xy) {
        textureStore(values, id.xy, vec4(visibility_at(mask, place, id.xy)));
    }
}
