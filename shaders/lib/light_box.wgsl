//!include lib/math.wgsl
//!include lib/parallel_view.wgsl
// The box of a sun's map, round receivers that only the GPU knows. `Fitter::framed` does the same in `f64` for those
// that the CPU knows, and a test holds the two together.

struct Fitting {
    // The columns are the light's right, its up, and the way towards it.
    world_from_light: mat3x3f,
    casters_min: vec3f,
    // Of cascades.
    count: u32,
    casters_max: vec3f,
    // Of each cascade, in texels.
    size: f32,
    // The part of the camera's depth that gets shadows.
    near: f32,
    far: f32,
    // The texels that are kept clear at each edge.
    margin: f32,
    // The share of a cascade over which it gives way to the next.
    border: f32,
    // One of the three constants below.
    depth_range: u32,
    // How many sizes a texel can have for each doubling.
    size_steps: f32,
    // The far and near planes of a range by hand, as heights above the middle of the receivers.
    manual: vec2f,
    // The earlier views' origin, from the present one.
    origin_moved: vec3f,
    // Cascades are left out for as long as texels then grow by less than this share.
    thrift: f32,
    // `world_from_light` less that of the earlier views.
    turn: mat3x3f,
    // The share by which a cascade is wider than its samples, so that it can be kept while they move.
    room: f32,
    // Whether the earlier layers' texels are still there, and true.
    may_keep: u32,
    padding: vec2u,
}

const UP_TO_CASTERS = 0u;
const ROUND_RECEIVERS = 1u;
const BY_HAND = 2u;

@group(1) @binding(0) var<uniform> fitting: Fitting;

// A bound on the height of a point that is in the casters' box and over a rectangle of the map.
fn highest_caster(centre: vec2f, half: vec2f) -> f32 {
    let axes = fitting.world_from_light;
    let middle = axes[0] * centre.x + axes[1] * centre.y;
    let spread = abs(axes[0]) * half.x + abs(axes[1]) * half.y;
    let corner = select(fitting.casters_min, fitting.casters_max, axes[2] > vec3(0.0));
    let exits = ((corner - middle) * sign(axes[2]) + spread) / abs(axes[2]);
    return min(dot(corner, axes[2]), -largest(-select(vec3(1e30), exits, abs(axes[2]) > vec3(1e-6))));
}

// The heights of the far and near planes, from those of the lowest and highest receivers. A height is towards the light.
fn depth_planes(receivers: vec2f, centre: vec2f, texel: vec2f) -> vec2f {
    let padding = fitting.margin * max(texel.x, texel.y);
    let padded = vec2(receivers.x - padding, receivers.y + padding);
    switch fitting.depth_range {
        case UP_TO_CASTERS: { return vec2(padded.x, max(padded.y, highest_caster(centre, texel * fitting.size / 2.0) + padding)); }
        case BY_HAND: { return (padded.x + padded.y) / 2.0 + fitting.manual; }
        case ROUND_RECEIVERS, default: { return padded; }
    }
}
