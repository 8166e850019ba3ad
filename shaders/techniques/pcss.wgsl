//!include lib/junction.wgsl
// Percentage-closer soft shadows (Fernando, 2005): find the casters, then filter as widely as their penumbra.
// Its radius is the gap times the light's angular radius as the caster sees it. In a map's own depth that is
// `receiver.penumbra` times the difference of depths, for a sun and for a bulb alike.

struct Casters {
    // The mean height of those that hide some of the light; zero if there are none.
    height: f32,
    // Whether every texel that was read had one.
    everywhere: bool,
    // Whether none was inside the light's cone, so that they only stand in for one that may have been missed.
    are_stand_ins: bool,
}

fn find_casters(receiver: Receiver, turn: vec2f) -> Casters {
    let per_height = max(receiver.penumbra.x, receiver.penumbra.y);
    let shape = receiver.penumbra / max(per_height, 1e-20);
    let reach = clamp(per_height * (1.0 - receiver.depth), 1.0, settings.widest);
    let taps = select(SEARCH_TAPS, min(SEARCH_TAPS, u32(2.0 * reach * reach - 1.0)), LEAVES_EARLY);
    var sum = vec2(0.0);
    var lowest = vec4(1.0);
    var way = turn;
    for (var tap = 0u; tap < taps; tap++) {
        // Taps crowd towards the middle, the only place where a low caster can matter.
        let radius = reach * f32(tap) / f32(taps);
        let heights = quad_heights(receiver, round(receiver.texel + way * radius * shape));
        // A caster outside the light's cone hides nothing. It still stands in for one that the taps have missed.
        let in_cone = heights * per_height > vec4(radius - 1.5);
        let weights = select(vec4(1e-3), vec4(1.0), in_cone) * vec4f(heights > vec4(0.0));
        sum += vec2(dot(weights, heights), dot(weights, vec4(1.0)));
        lowest = min(lowest, heights);
        way = turned(way, GOLDEN_TURN);
    }
    return Casters(sum.x / max(sum.y, 1e-6), all(lowest > vec4(0.0)), sum.y < 0.5);
}

fn visibility(receiver: Receiver) -> f32 {
    let junction = junction_at(receiver);
    var way = on_circle(TAU * receiver.noise);
    let casters = find_casters(receiver, way);
    let radius = min(receiver.penumbra * casters.height, vec2(settings.widest));
    // A 2×2 tap is itself a blur, of about the variance of a disc of radius 0.8.
    let spread = sqrt(max(radius * radius - 0.64, vec2(0.0)));
    // A disc has no use for more taps than it has texels, and an umbra for more than one.
    let useful = select(u32(4.0 * spread.x * spread.y + 3.0 * max(spread.x, spread.y)) + 1u, 1u, casters.everywhere);
    let taps = select(TAPS, min(TAPS, useful), LEAVES_EARLY);
    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        // Vogel's spiral, a turn at a time.
        let reach = sqrt((f32(tap) + 0.5) / f32(taps)) * f32(taps > 1u);
        // A stand-in is mostly a neighbouring wall, which stays far below the light's cone.
        var raised = receiver;
        raised.depth += 0.45 * reach * casters.height * f32(casters.are_stand_ins);
        lit += lit_bilinear(raised, way * reach * spread);
        way = turned(way, GOLDEN_TURN);
    }
    return select(lit / f32(taps), settled(junction, lit / f32(taps)), CHECKS_JUNCTIONS && all(radius < vec2(1.5)));
}
