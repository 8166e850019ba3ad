//!include lib/unnoted.wgsl
//!include lib/layer_index.wgsl
// How three.js r188 blurs a variance map: evenly spaced reads down the nearest texels, and then across blended ones.

@group(2) @binding(0) var<uniform> layer: LayerIndex;
@group(2) @binding(2) var written: MomentImage;
@group(2) @binding(3) var earlier: texture_2d_array<f32>;

fn offset_of(read: u32) -> f32 {
    return settings.radius * (2.0 * f32(read) - f32(BLUR_SAMPLES - 1u)) / f32(max(BLUR_SAMPLES, 2u) - 1u);
}

// From the sums of the means and of the mean squares.
fn mean_and_deviation(sums: vec2f) -> vec4f {
    let means = sums / f32(BLUR_SAMPLES);
    return vec4(means.x, sqrt(max(means.y - means.x * means.x, 0.0)), 0.0, 0.0);
}

@compute @workgroup_size(8, 8)
fn blur_down(@builtin(global_invocation_id) id: vec3u) {
    var sums = vec2(0.0);
    for (var read = 0u; read < BLUR_SAMPLES; read++) {
        let depth = 1.0 - stored_depth(layer.index, vec2f(id.xy) + vec2(0.5, 0.5 - offset_of(read)));
        sums += vec2(depth, depth * depth);
    }
    textureStore(written, id.xy, 0, mean_and_deviation(sums));
}

@compute @workgroup_size(8, 8)
fn blur_across(@builtin(global_invocation_id) id: vec3u) {
    var sums = vec2(0.0);
    for (var read = 0u; read < BLUR_SAMPLES; read++) {
        let x = f32(id.x) + offset_of(read);
        let columns = vec2u(clamp(floor(x) + vec2(0.0, 1.0), vec2(0.0), vec2(f32(shadow.texture_size - 1u))));
        let left = textureLoad(earlier, vec2(columns.x, id.y), 0, 0).xy;
        let stored = mix(left, textureLoad(earlier, vec2(columns.y, id.y), 0, 0).xy, fract(x));
        sums += vec2(stored.x, dot(stored, stored));
    }
    textureStore(written, id.xy, layer.index, mean_and_deviation(sums));
}
