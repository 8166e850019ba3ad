//!include lib/junction.wgsl
// Percentage-closer soft shadows (Fernando, 2005): find the casters, then filter as widely as their penumbra.
// Its radius is the gap times the light's angular radius as the caster sees it. In a map's own depth that is
// `receiver.penumbra` times the difference of depths, for a sun and for a bulb alike.

// What the taps are to do.
struct Limits {
    // How far to search, and the largest radius to filter, in texels.
    search: f32,
    radius: f32,
    // The heights between which a caster goes from being theirs to filter to only hiding those that are.
    hidden: vec2f,
}

const NONE_HIDDEN = vec2(1e20, 2e20);

// How much of each texel round a corner only hides other casters.
fn hidden_shares(receiver: Receiver, corner: vec2f, heights: vec4f, limits: Limits) -> vec4f {
    if PENUMBRAS_IS_CAPPED {
        return vec4(0.0);
    }
    let over_point = heights + max(quad_rises(receiver, corner), vec4(0.0));
    return saturate((over_point - limits.hidden.x) * (1.0 / (limits.hidden.y - limits.hidden.x))) * vec4f(heights > vec4(0.0));
}

// An atlas has no pyramid to hand a wide penumbra to, so there a disc of some times the usual radius gets up to four times the taps.
fn taps_for(usual: u32, times_as_wide: f32) -> u32 {
    return select(usual, u32(f32(usual) * clamp(times_as_wide, 1.0, 4.0)), IN_ATLAS && PENUMBRAS_IS_ANYWIDTH);
}

struct Casters {
    // The mean height of those that hide some of the light; zero if there are none.
    height: f32,
    // Whether every texel that was read had one.
    everywhere: bool,
    // Whether none was inside the light's cone, so that they only stand in for one that may have been missed.
    are_stand_ins: bool,
}

fn find_casters(receiver: Receiver, turn: vec2f, limits: Limits) -> Casters {
    let per_height = max(receiver.penumbra.x, receiver.penumbra.y);
    let shape = receiver.penumbra / max(per_height, 1e-20);
    let reach = max(limits.search, 1.0);
    let most = taps_for(SEARCH_TAPS, reach / 16.0);
    let taps = select(most, min(most, u32(2.0 * reach * reach - 1.0)), LEAVES_EARLY);
    var sum = vec2(0.0);
    var lowest = vec4(1.0);
    var way = turn;
    for (var tap = 0u; tap < taps; tap++) {
        // Taps crowd towards the middle, the only place where a low caster can matter.
        let radius = reach * f32(tap) / f32(taps);
        let corner = round(receiver.texel + way * radius * shape);
        let heights = quad_heights(receiver, corner);
        // A caster outside the light's cone hides nothing. It still stands in for one that the taps have missed.
        let in_cone = heights * per_height > vec4(radius - 1.5);
        let casts = vec4f(heights > vec4(0.0)) - hidden_shares(receiver, corner, heights, limits);
        let weights = select(vec4(1e-3), vec4(1.0), in_cone) * casts;
        sum += vec2(dot(weights, heights), dot(weights, vec4(1.0)));
        lowest = min(lowest, heights);
        way = turned(way, GOLDEN_TURN);
    }
    return Casters(sum.x / max(sum.y, 1e-6), all(lowest > vec4(0.0)), sum.y < 0.5);
}

// Shares of the taps.
struct Filtered {
    lit: f32,
    hidden: f32,
    is_narrow: bool,
}

fn filter_taps(receiver: Receiver, limits: Limits) -> Filtered {
    var way = on_circle(TAU * receiver.noise);
    let casters = find_casters(receiver, way, limits);
    let radius = min(receiver.penumbra * casters.height, vec2(limits.radius));
    // A 2×2 tap is itself a blur, of about the variance of a disc of radius 0.8.
    let spread = sqrt(max(radius * radius - 0.64, vec2(0.0)));
    // A disc has no use for more taps than it has texels, and an umbra for more than one.
    let useful = select(u32(4.0 * spread.x * spread.y + 3.0 * max(spread.x, spread.y)) + 1u, 1u, casters.everywhere);
    let most = taps_for(TAPS, max(spread.x, spread.y) / 16.0);
    let taps = select(most, min(most, useful), LEAVES_EARLY);
    var lit = 0.0;
    var hidden = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        // Vogel's spiral, a turn at a time.
        let reach = sqrt((f32(tap) + 0.5) / f32(taps)) * f32(taps > 1u);
        // A stand-in is mostly a neighbouring wall, which stays far below the light's cone.
        var raised = receiver;
        raised.depth += 0.45 * reach * casters.height * f32(casters.are_stand_ins);
        let quad = bilinear_quad(raised, way * reach * spread);
        lit += lit_share_of_quad(quad);
        hidden += dot(quad.weights, hidden_shares(raised, quad.corner, quad.heights, limits));
        way = turned(way, GOLDEN_TURN);
    }
    return Filtered(lit / f32(taps), hidden / f32(taps), all(radius < vec2(1.5)));
}

fn settled_if_narrow(junction: Junction, taps: Filtered, lit: f32) -> f32 {
    return select(lit, settled(junction, lit), CHECKS_JUNCTIONS && taps.is_narrow);
}

// With the taps alone, which reach no farther than `widest`, or than an atlas's peaks do.
fn capped_visibility(receiver: Receiver, junction: Junction) -> f32 {
    let widest = select(settings.widest, 1e9, IN_ATLAS && PENUMBRAS_IS_ANYWIDTH);
    let of_highest = max(receiver.penumbra.x, receiver.penumbra.y) * (highest_caster_near(receiver.texel) - receiver.depth);
    let taps = filter_taps(receiver, Limits(min(of_highest, widest), widest, NONE_HIDDEN));
    return settled_if_narrow(junction, taps, taps.lit);
}
