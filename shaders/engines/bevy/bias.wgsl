//!include lib/bias_inputs.wgsl
// Bevy 0.19 moves a point by its whole bias, and only then projects it.

struct Bias {
    // The width of a texel of each cascade. For a lamp all are its width where w is 1.
    texels: vec4f,
    // Towards the light.
    metres: f32,
    // Along the normal, in widths of a texel.
    normal_widths: f32,
    padding: vec2f,
}

fn offset_by_bias(at: BiasInputs) -> vec3f {
    let bias = shadow.bias;
    let texel = bias.texels[at.layer % 4u] * at.w;
    return at.to_light * bias.metres + at.normal * (abs(at.normal_scale) * (bias.normal_widths * texel));
}

fn depth_by_bias(at: BiasInputs, w: f32, depth: f32) -> f32 {
    return 0.0;
}

fn bias_follows_plane() -> bool {
    return false;
}

fn summarise_bias(range: f32, metres_per_depth: f32, cosine: f32) -> BiasSummary {
    return BiasSummary(shadow.bias.metres, shadow.bias.normal_widths > 0.0);
}
