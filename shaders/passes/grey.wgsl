// One light's visibility as a picture, in linear grey.

@group(0) @binding(0) var<uniform> light: vec4u;
@group(0) @binding(1) var mask: texture_2d_array<f32>;
@group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn grey(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < textureDimensions(picture)) {
        // Adapters differ in how they round what is stored.
        let level = floor(255.0 * textureLoad(mask, thread.xy, light.x, 0).r + 0.5);
        textureStore(picture, thread.xy, vec4(vec3(level / 255.0), 1.0));
    }
}
