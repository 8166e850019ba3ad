//!include lib/moments.wgsl
// Exponential variance shadow maps (Lauritzen and McCool, "Layered Variance Shadow Maps", 2008): variance maps of a
// warped depth, in which a far caster no longer looks like a near one.

fn exponents() -> vec2f {
    return min(vec2(settings.positive_exponent, settings.negative_exponent), vec2(LARGEST_EXPONENT));
}

fn warped(distance: f32) -> vec2f {
    let signed = 2.0 * distance - 1.0;
    return vec2(exp(exponents().x * signed), -exp(-exponents().y * signed));
}

fn encode(distance: f32, range: f32) -> vec4f {
    let warp = warped(distance);
    return vec4(warp.x, warp.x * warp.x, warp.y, warp.y * warp.y);
}

fn blend(a: vec4f, b: vec4f, share: f32, range: f32) -> vec4f {
    return mix(a, b, share);
}

fn resolve(moments: vec4f, distance: f32, range: f32) -> f32 {
    let warp = warped(distance);
    // The floor on the deviation goes through the warp's slope, and is never under what the format's rounding makes.
    let least = abs(warp) * max(2.0 * exponents() * sqrt(settings.least_variance), vec2(select(1e-3, 0.03, SIXTEEN_BITS)));
    var lit = chebyshev(moments.xy, warp.x, max(least.x * least.x, 1e-37));
    if CHANNELS_IS_FOUR {
        lit = min(lit, chebyshev(moments.zw, warp.y, max(least.y * least.y, 1e-37)));
    }
    return reduce_bleed(lit, settings.bleed_reduction);
}
