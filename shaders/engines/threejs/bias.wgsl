//!include lib/bias_inputs.wgsl
// Neither bias of three.js r188 follows the size of a texel.

struct Bias {
    // Added to the stored depth.
    depth: f32,
    // Along the normal.
    normal_metres: f32,
    padding: vec2f,
}

// A surface that is seen from behind keeps its own normal, and so is moved into its own shadow.
fn offset_by_bias(at: BiasInputs) -> vec3f {
    return at.normal * (at.normal_scale * shadow.bias.normal_metres);
}

fn depth_by_bias(at: BiasInputs, w: f32, depth: f32) -> f32 {
    return shadow.bias.depth;
}

fn bias_follows_plane() -> bool {
    return false;
}

fn summarise_bias(range: f32, metres_per_depth: f32, cosine: f32) -> BiasSummary {
    let bias = shadow.bias;
    let lift = bias.depth * metres_per_depth + bias.normal_metres / cosine;
    return BiasSummary(lift, bias.normal_metres > 0.0 || bias.depth > 0.0);
}
