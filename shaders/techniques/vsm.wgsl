//!include lib/moments.wgsl
// Variance shadow maps (Donnelly and Lauritzen, 2006).

fn encode(distance: f32, range: f32) -> vec4f {
    return vec4(distance, distance * distance, 0.0, 0.0);
}

fn blend(a: vec4f, b: vec4f, share: f32, range: f32) -> vec4f {
    return mix(a, b, share);
}

fn resolve(moments: vec4f, distance: f32, range: f32) -> f32 {
    // Rounding the mean to 16 bits alone makes a variance of this size.
    let least_variance = max(settings.least_variance, select(0.0, 3e-5, SIXTEEN_BITS));
    return reduce_bleed(chebyshev(moments.xy, distance, least_variance), settings.bleed_reduction);
}
