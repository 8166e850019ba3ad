// Pictures hold sRGB values in a plain 8-bit format, so that gamma is applied once, here.

fn srgb_from_linear(linear: vec3f) -> vec3f {
    return select(1.055 * pow(max(linear, vec3(0.0)), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3(0.0031308));
}

fn linear_from_srgb(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045));
}

fn luma(colour: vec3f) -> f32 {
    return dot(colour, vec3(0.299, 0.587, 0.114));
}
