//!include lib/receiver.wgsl
// Reading the depth map. Each texel is compared with the receiver's depth at that texel's own centre, which hardware
// comparison cannot do. The pass supplies `note_tap`, through which the inspector sees every read.

// The four texels round a corner are, in the order of a gather: below left, below right, above right, above left.
const QUAD_X = vec4(-0.5, 0.5, 0.5, -0.5);
const QUAD_Y = vec4(0.5, 0.5, -0.5, -0.5);

// How far a plane through the receiver rises to each of the four texels round a corner.
fn quad_rises(receiver: Receiver, corner: vec2f) -> vec4f {
    return dot(receiver.slope, corner - receiver.texel) + receiver.slope.x * QUAD_X + receiver.slope.y * QUAD_Y;
}

// How far each of them is above its `depth_limit`. A positive one casts a shadow on the receiver.
fn quad_heights(receiver: Receiver, corner: vec2f) -> vec4f {
    let stored = stored_quad(receiver.layer, corner, receiver.texel_share);
    return stored - max(receiver.depth, 0.0) - max(quad_rises(receiver, corner), vec4(0.0));
}

// The four texels round a corner, as one tap.
struct WeightedQuad {
    corner: vec2f,
    weights: vec4f,
    heights: vec4f,
}

// The weights are for left and right, and above and below.
fn weighted_quad(receiver: Receiver, corner: vec2f, x: vec2f, y: vec2f) -> WeightedQuad {
    return WeightedQuad(corner, x.xyyx * y.yyxx, quad_heights(receiver, corner));
}

// The four texels nearest to an offset from the receiver, weighted bilinearly.
fn bilinear_quad(receiver: Receiver, offset: vec2f) -> WeightedQuad {
    let place = receiver.texel + offset + 0.5;
    let share = fract(place);
    return weighted_quad(receiver, floor(place), vec2(1.0 - share.x, share.x), vec2(1.0 - share.y, share.y));
}

// The sum of the weights of those that are lit.
fn lit_share_of_quad(quad: WeightedQuad) -> f32 {
    let lit = step(quad.heights, vec4(0.0));
    for (var at = 0; at < 4 && NOTES_TAPS; at++) {
        note_tap(quad.corner + vec2(QUAD_X[at], QUAD_Y[at]), quad.weights[at], lit[at]);
    }
    return dot(lit, quad.weights);
}

fn lit_quad(receiver: Receiver, corner: vec2f, x: vec2f, y: vec2f) -> f32 {
    return lit_share_of_quad(weighted_quad(receiver, corner, x, y));
}

// 1 if the texel at an offset from the receiver leaves it lit, else 0.
fn lit_nearest(receiver: Receiver, offset: vec2f) -> f32 {
    let centre = floor(receiver.texel + offset) + 0.5;
    let lit = step(stored_depth(receiver.layer, centre), depth_limit(receiver, centre));
    note_tap(centre, 1.0, lit);
    return lit;
}

// The same for the four nearest texels, blended bilinearly: one 2×2 tap.
fn lit_bilinear(receiver: Receiver, offset: vec2f) -> f32 {
    return lit_share_of_quad(bilinear_quad(receiver, offset));
}
