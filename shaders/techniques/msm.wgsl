//!include lib/moments.wgsl
// Moment shadow maps (Peters and Klein, 2015) in the signed form of Peters et al., "Improved Moment Shadow Maps for
// Translucent Occluders, Soft Shadows and Single Scattering", 2017.

const ROOT_3 = 1.7320508076;

// In 16 bits, the moments go through the paper's affine map, which spreads them over the whole of 0 to 1.
fn encode(distance: f32, range: f32) -> vec4f {
    let z = 2.0 * distance - 1.0;
    let b = vec4(z, z * z, z * z * z, z * z * z * z);
    let spread = vec4(1.5 * b.x - 2.0 * b.z + 0.5, 4.0 * (b.y - b.w), ROOT_3 * (b.x / 2.0 - 2.0 * b.z / 9.0) + 0.5, (b.y + b.w) / 2.0);
    return select(b, spread, SIXTEEN_BITS);
}

fn decode(stored: vec4f) -> vec4f {
    let s = stored - vec4(0.5, 0.0, 0.5, 0.0);
    let b = vec4(ROOT_3 * s.z - s.x / 3.0, s.w + s.y / 8.0, 0.75 * (ROOT_3 * s.z - s.x), s.w - s.y / 8.0);
    return select(stored, b, SIXTEEN_BITS);
}

fn blend(a: vec4f, b: vec4f, share: f32, range: f32) -> vec4f {
    return mix(a, b, share);
}

fn resolve(moments: vec4f, distance: f32, range: f32) -> f32 {
    // A pull towards safe moments keeps the matrix below positive definite through rounding.
    let bias = select(select(3e-7, 6e-5, SIXTEEN_BITS), settings.moment_bias, settings.moment_bias > 0.0);
    let b = mix(decode(moments), vec4(0.0, 1.0, 0.0, 1.0) * select(0.375, 0.628, SIXTEEN_BITS), bias);
    let z = 2.0 * (distance - settings.depth_bias) - 1.0;

    // Solve Hankel(b) · c = (1, z, z²) by LDLᵀ.
    let d1 = max(fma(-b.x, b.x, b.y), 1e-12);
    let l21 = fma(-b.x, b.y, b.z) / d1;
    let d2 = max(fma(-b.y, b.y, b.w) - l21 * l21 * d1, 1e-12);
    let c2 = (z * z - b.y - l21 * (z - b.x)) / d2;
    let c1 = (z - b.x) / d1 - l21 * c2;
    let c0 = 1.0 - c1 * b.x - c2 * b.y;

    // The roots of c, with z, are the three depths of the distribution that has these moments and shadows z least.
    let middle = -0.5 * c1 / c2;
    let gap = sqrt(max(middle * middle - c0 / c2, 0.0));
    let low = middle - gap;
    let high = middle + gap;
    var lit = 1.0;
    if z > high {
        lit = (low * high - b.x * (low + high) + b.y) / ((z - low) * (z - high));
    } else if z > low {
        lit = 1.0 - (z * high - b.x * (z + high) + b.y) / ((high - low) * (z - low));
    }
    return reduce_bleed(lit, settings.bleed_reduction);
}
