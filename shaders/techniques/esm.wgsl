//!include lib/moments.wgsl
// Exponential shadow maps (Annen et al., 2008): the step of the comparison becomes exp(c · (caster − receiver)),
// and the caster's half of that can be filtered beforehand.

fn exponent(range: f32) -> f32 {
    let c = select(settings.exponent, settings.darkening * range, FALLOFF_IS_PERMETRE);
    return select(c, min(c, LARGEST_EXPONENT), BLUR_IS_EXPONENTIAL);
}

fn encode(distance: f32, range: f32) -> vec4f {
    return vec4(select(distance, exp(exponent(range) * distance), BLUR_IS_EXPONENTIAL));
}

fn blend(a: vec4f, b: vec4f, share: f32, range: f32) -> vec4f {
    if !BLUR_IS_LOGARITHMIC {
        return mix(a, b, share);
    }
    // log(mean(exp(c · z))) / c, about the larger depth so that nothing overflows.
    let c = exponent(range);
    let pivot = max(a.x, b.x);
    let mean = (1.0 - share) * exp(c * (a.x - pivot)) + share * exp(c * (b.x - pivot));
    return vec4(select(min(a.x, b.x), pivot + log(mean) / c, mean > 1e-36));
}

fn resolve(moments: vec4f, distance: f32, range: f32) -> f32 {
    let c = exponent(range);
    let caster = select(c * moments.x, log(max(moments.x, 1e-30)), BLUR_IS_EXPONENTIAL);
    return exp(min(caster - c * distance, 0.0));
}
