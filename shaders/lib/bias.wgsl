//!include lib/bias_inputs.wgsl
// The sum of terms that every choice of `bias` comes down to.

struct Bias {
    // Towards the light: in metres, in texels, as a share of the map's range, and in steps of its format.
    metres: f32,
    texels: f32,
    share: f32,
    steps: f32,
    // Texels for each unit of tan θ, and the largest tan θ that counts.
    slope: f32,
    slope_limit: f32,
    // Along the normal: in metres, and in texels for each unit of sin θ.
    normal_metres: f32,
    normal_texels: f32,
    // 1 to follow the receiver's plane, and the texels by which to stay above it.
    plane: f32,
    plane_margin: f32,
    padding: vec2f,
}

fn offset_by_bias(at: BiasInputs) -> vec3f {
    return at.normal * (shadow.bias.normal_metres + shadow.bias.normal_texels * at.texel * at.sine);
}

fn depth_by_bias(at: BiasInputs, w: f32, depth: f32) -> f32 {
    let bias = shadow.bias;
    let texels = bias.texels + bias.slope * min(at.sine * at.secant, bias.slope_limit);
    let above_plane = bias.steps * at.clearance + bias.plane_margin * at.texel;
    let lift = bias.metres + bias.share * at.range + at.texel * texels + above_plane * at.secant;
    let rounding = bias.steps * (shadow.depth_step.x + shadow.depth_step.y * abs(depth));
    return lift / at.metres_per_depth + rounding;
}

fn bias_follows_plane() -> bool {
    return shadow.bias.plane > 0.0;
}

fn summarise_bias(range: f32, metres_per_depth: f32, cosine: f32) -> BiasSummary {
    let bias = shadow.bias;
    let lift = bias.metres + bias.share * range + bias.normal_metres / cosine;
    return BiasSummary(lift, bias.normal_metres + bias.normal_texels > 0.0);
}
