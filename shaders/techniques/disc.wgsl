//!include lib/taps.wgsl
// 2×2 taps spread over a disc.

fn disc_point(tap: u32) -> vec2f {
    if PATTERN_IS_POISSON {
        return POISSON_DISC[tap];
    }
    return vogel(tap, TAPS);
}

fn visibility(receiver: Receiver) -> f32 {
    let turn = on_circle(select(0.0, TAU * receiver.noise, ROTATED));
    var lit = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        lit += lit_bilinear(receiver, turned(disc_point(tap), turn) * settings.radius);
    }
    return lit / f32(TAPS);
}
