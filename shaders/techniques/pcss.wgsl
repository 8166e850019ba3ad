//!include lib/taps.wgsl
// Percentage-closer soft shadows (Fernando, 2005): find the casters, then filter as widely as their penumbra.
// Its radius is the gap times the light's angular radius as the caster sees it. In a map's own depth that is
// `receiver.penumbra` times the difference of depths, for a sun and for a bulb alike.

// The mean height of the casters that hide some of the light; zero if there are none.
fn find_casters(receiver: Receiver, turn: vec2f) -> f32 {
    let per_height = max(receiver.penumbra.x, receiver.penumbra.y);
    let shape = receiver.penumbra / max(per_height, 1e-20);
    let reach = clamp(per_height * (1.0 - receiver.depth), 1.0, settings.widest);
    var sum = vec2(0.0);
    for (var tap = 0u; tap < SEARCH_TAPS; tap++) {
        // Taps crowd towards the middle, the only place where a low caster can matter.
        let radius = reach * f32(tap) / f32(SEARCH_TAPS);
        let offset = turned(on_circle(f32(tap) * GOLDEN_ANGLE), turn) * radius * shape;
        let heights = quad_heights(receiver, round(receiver.texel + offset));
        let in_cone = vec4f(heights * per_height > vec4(max(radius - 1.5, 0.0)));
        sum += vec2(dot(in_cone, heights), dot(in_cone, vec4(1.0)));
    }
    return sum.x / max(sum.y, 1.0);
}

fn visibility(receiver: Receiver) -> f32 {
    let turn = on_circle(TAU * receiver.noise);
    let radius = min(receiver.penumbra * find_casters(receiver, turn), vec2(settings.widest));
    // A 2×2 tap is itself a blur, of about the variance of a disc of radius 0.8.
    let spread = sqrt(max(radius * radius - 0.64, vec2(0.0)));
    let taps = select(TAPS, 1u, all(spread == vec2(0.0)));
    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        lit += lit_bilinear(receiver, turned(vogel(tap, TAPS), turn) * spread);
    }
    return lit / f32(taps);
}
