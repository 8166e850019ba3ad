//!include lib/bias_inputs.wgsl
// Godot 4.6 has a bias of its own for each kind of light. The terms of the other kinds are 0.

struct Bias {
    // A directional light's: the width that it takes a texel of each cascade to have, the move towards the light as a
    // share of the cascade's range, and the move in those texels along the part of the normal that is across the light.
    texels: vec4f,
    share: f32,
    normal_sideways: f32,
    // A spot's, added to the depth before the division by w.
    clip_depth: f32,
    // An omni light's, towards the light.
    metres: f32,
    // Either lamp's, along the normal, for each metre from the light and each unit of 1 − |cos θ|.
    normal_spread: f32,
}

fn offset_by_bias(at: BiasInputs) -> vec3f {
    let bias = shadow.bias;
    let cosine = dot(at.normal, at.to_light);
    if PARALLEL {
        let sideways = (at.normal - cosine * at.to_light) * (1.0 + min(cosine, 0.0));
        return at.to_light * (bias.share * at.range) + sideways * bias.normal_sideways * bias.texels[at.layer % 4u];
    }
    return at.to_light * bias.metres + at.normal * (bias.normal_spread * at.light_distance * (1.0 - abs(cosine)));
}

fn depth_by_bias(at: BiasInputs, w: f32, depth: f32) -> f32 {
    return shadow.bias.clip_depth / w;
}

fn bias_follows_plane() -> bool {
    return false;
}

fn summarise_bias(range: f32, metres_per_depth: f32, cosine: f32) -> BiasSummary {
    let bias = shadow.bias;
    return BiasSummary(bias.metres + bias.share * range, bias.normal_sideways + bias.normal_spread > 0.0);
}
