//!include lib/receiver.wgsl
// The colour of the light that gets past a map's opaque casters, from `glass_layer`, which is declared for it. It is
// filtered as widely as the map is: by the filter's own radius, or under PCSS by the penumbra.

const HAS_GLASS_LAYER = true;

const GLASS_SEARCH_TAPS = 16u;
const GLASS_TAPS = 16u;
// In the map's texels, as all lengths here are.
const GLASS_WIDEST = 64.0;
// Four bilinear taps that are this far from a place each way hide the layer's texels. They are about as soft as a disc.
const GLASS_QUAD_REACH = 0.9;
const GLASS_QUAD_RADIUS = 2.4;

// A receiver, the side of its layer, and the radius of the map's filter.
struct GlassReceiver {
    receiver: Receiver,
    size: f32,
    usual_radius: f32,
    // The least height over its plane that is another surface.
    tolerance: f32,
}

// The colour before the receiver at a place, and the height of the nearest glass there; negative if there is none.
fn glass_over(at: GlassReceiver, place: vec2f) -> vec4f {
    let held = clamp(place, vec2(0.5), vec2(at.size - 0.5));
    let found = address(at.receiver.layer, held, held);
    let stored = textureLoad(glass_layer, vec2i(0.5 * found.texel), found.layer, 0);
    // A half float may have rounded the depth down, and a decal follows its surface downhill.
    let height = 1.001 * stored.a - at.receiver.true_depth;
    let is_before = height > min(dot(at.receiver.true_slope, place - at.receiver.texel), 0.0);
    return select(vec4(1.0, 1.0, 1.0, -1.0), vec4(stored.rgb, max(height, 0.0)), found.exists & (stored.a > 0.0) & is_before);
}

// How far the four opaque depths round a corner are above the receiver's plane.
fn glass_opaque_heights(receiver: Receiver, corner: vec2f) -> vec4f {
    let plane = receiver.true_depth + dot(receiver.true_slope, corner - receiver.texel);
    return stored_quad(receiver.layer, corner, receiver.texel_share) - plane;
}

// How much a texel of the layer says of the receiver's light. Where a caster is over it, the glass behind that is
// missing, and where the light goes on past the receiver, so may panes that are behind it be there.
fn glass_relevance(at: GlassReceiver, centre: vec2f) -> f32 {
    let heights = glass_opaque_heights(at.receiver, centre);
    let tolerance = vec4(at.tolerance * (1.0 + 0.2 * distance(centre, at.receiver.texel)));
    return dot(select(select(vec4(1.0), vec4(0.02), heights < -tolerance), vec4(1e-3), heights > tolerance), vec4(0.25));
}

struct GlassSearch {
    // The mean height of the glass that was found.
    height: f32,
    // The colour at the receiver itself, and whether every tap had the same.
    colour: vec3f,
    is_even: bool,
}

fn search_for_glass(at: GlassReceiver, turn: vec2f) -> GlassSearch {
    let per_height = max(at.receiver.penumbra.x, at.receiver.penumbra.y);
    let widest = select(at.usual_radius, per_height * (1.0 - at.receiver.true_depth), GLASS_FOLLOWS_LIGHT);
    let reach = min(widest + GLASS_QUAD_RADIUS, GLASS_WIDEST);
    let taps = min(GLASS_SEARCH_TAPS, 5u + u32(reach));
    var search = GlassSearch(0.0, vec3(1.0), true);
    var weight = 1e-6;
    var way = turn;
    for (var tap = 0u; tap < taps; tap++) {
        // Taps crowd towards the middle, the only place where a low pane can matter.
        let share = f32(tap) / f32(taps - 1u);
        let radius = reach * share * select(1.0, sqrt(share), GLASS_FOLLOWS_LIGHT);
        let glass = glass_over(at, at.receiver.texel + way * radius);
        let counts = select(1e-3, 1.0, glass.a * per_height > radius - 2.0) * f32(glass.a >= 0.0);
        search.height += counts * glass.a;
        weight += counts;
        search.colour = select(search.colour, glass.rgb, tap == 0u);
        search.is_even &= all(glass.rgb == search.colour);
        way = turned(way, GOLDEN_TURN);
    }
    search.height /= weight;
    return search;
}

fn filter_glass(at: GlassReceiver, turn: vec2f, radius: vec2f) -> vec3f {
    let spread = sqrt(max(radius * radius - GLASS_QUAD_RADIUS * GLASS_QUAD_RADIUS, vec2(0.0)));
    let taps = min(GLASS_TAPS, 4u + 4u * u32(ceil(max(spread.x, spread.y))));
    var sum = vec4(0.0);
    var way = turn;
    for (var tap = 0u; tap < taps; tap++) {
        let in_quad = GLASS_QUAD_REACH * (2.0 * vec2f(vec2(tap & 1u, (tap >> 1u) & 1u)) - 1.0);
        let place = 0.5 * (at.receiver.texel + in_quad + way * sqrt((f32(tap) + 0.5) / f32(taps)) * spread) - 0.5;
        for (var corner = 0u; corner < 4u; corner++) {
            let texel = floor(place) + vec2f(vec2(corner & 1u, corner >> 1u));
            let nearness = 1.0 - abs(place - texel);
            let centre = 2.0 * texel + 1.0;
            sum += nearness.x * nearness.y * glass_relevance(at, centre) * vec4(glass_over(at, centre).rgb, 1.0);
        }
        way = turned(way, GOLDEN_TURN);
    }
    return sum.rgb / sum.a;
}

fn light_through_glass(surface: Surface, is_wanted: bool) -> vec3f {
    let receiver = main_receiver(surface);
    let texel = max(receiver.texel_size.x, receiver.texel_size.y);
    let tolerance = 2.0 * (texel / max(receiver.cosine, 0.1) / receiver.metres_per_depth + shadow.depth_step.x);
    let at = GlassReceiver(receiver, view_of(receiver.layer).size, shadow.radius, tolerance);
    let turn = on_circle(TAU * receiver.noise);
    if !(is_wanted && receiver.inside) {
        return vec3(1.0);
    }
    let search = search_for_glass(at, turn);
    if search.is_even {
        return search.colour;
    }
    var radius = vec2(at.usual_radius);
    if GLASS_FOLLOWS_LIGHT {
        // In the penumbra of a higher caster, the light comes round that caster's edge.
        let over = glass_opaque_heights(receiver, round(receiver.texel));
        let caster = min(min(over.x, over.y), min(over.z, over.w));
        radius = min(receiver.penumbra * max(search.height, 1.2 * caster), vec2(GLASS_WIDEST));
    }
    return filter_glass(at, turn, radius);
}
