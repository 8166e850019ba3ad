// Fills a mask with full shadow.

@group(0) @binding(0) var words: texture_storage_2d_array<r32uint, write>;

@compute @workgroup_size(8, 8)
fn clear_mask(@builtin(global_invocation_id) id: vec3u) {
    textureStore(words, id.xy, id.z, vec4(0u));
}
