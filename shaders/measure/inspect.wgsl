//!include lib/shadow.wgsl
//!include measure/truth.wgsl
// Runs the real filter for one pixel, and records all that it does.

const SECTION = 33u;
const MOST_TAPS = 4096u;

struct Record {
    position: vec3f,
    // 0 sky, 1 not reached by the light, 2 outside the map, 3 in it.
    standing: u32,
    texel: vec2f,
    texel_size: vec2f,
    layer: u32,
    cosine: f32,
    lit: f32,
    truth: f32,
    gap: f32,
    cause: u32,
    is_scored: u32,
    tap_count: u32,
    // The receiver and its nearest texel, as shares of the map's range.
    distance: f32,
    stored_distance: f32,
    penumbra_radius: f32,
    layer_size: f32,
    bias: f32,
    // Along a row or column of texels: the offset, and then in metres above the point, towards the light, the stored
    // depth, the receiver's plane, and the limit that the bias sets.
    section: array<vec4f, SECTION>,
    // The centre of a texel, its weight, and whether it left the point lit.
    taps: array<vec4f, MOST_TAPS>,
}

@group(3) @binding(0) var<storage, read_write> record: Record;

const NOTES_TAPS = true;

fn note_tap(texel: vec2f, weight: f32, lit: f32) {
    if record.tap_count < MOST_TAPS && weight > 0.0 {
        record.taps[record.tap_count] = vec4(texel, weight, lit);
        record.tap_count++;
    }
}

fn cut_section(receiver: Receiver) {
    // The way in which the map changes most: across a caster's edge, or else up the receiver's slope.
    var change = vec2(0.0);
    for (var at = -shadow.radius - 1.0; at <= shadow.radius + 1.0; at += 1.0) {
        let stored = vec2(stored_depth(receiver.layer, receiver.texel + vec2(at, 0.0)), stored_depth(receiver.layer, receiver.texel + vec2(0.0, at)));
        change += abs(stored - stored_depth(receiver.layer, receiver.texel));
    }
    let axis = select(vec2(0.0, 1.0), vec2(1.0, 0.0), change.x > change.y);
    let view = views[receiver.layer];
    let unbiased = view.clip_from_world * vec4(receiver.surface.position, 1.0);
    for (var at = 0u; at < SECTION; at++) {
        let centre = floor(receiver.texel) + 0.5 + axis * (f32(at) - f32(SECTION / 2u));
        let plane = receiver.true_depth + dot(receiver.true_slope, centre - receiver.texel);
        let depths = vec3(stored_depth(receiver.layer, centre), plane, depth_limit(receiver, centre));
        var heights = (depths - unbiased.z / unbiased.w) * receiver.metres_per_depth;
        // Depth is not linear in perspective, and a caster can be far from the receiver.
        if view.depth_ratio < 1.0 {
            heights *= (view.depth_ratio + unbiased.z / unbiased.w * (1.0 - view.depth_ratio)) / (view.depth_ratio + depths * (1.0 - view.depth_ratio));
        }
        record.section[at] = vec4(dot(centre - receiver.texel, axis), heights);
    }
}

@compute @workgroup_size(1)
fn inspect() {
    let surface = surface_at(subject.pixel);
    let light = arriving(surface.position);
    let receiver = main_receiver(surface);
    record.position = surface.position;
    record.standing = select(u32(surface.found), 2u + u32(receiver.inside), is_reached(surface, light));
    record.standing = select(record.standing, 4u, surface.is_seen && !surface.found);
    record.texel = receiver.texel;
    record.texel_size = receiver.texel_size;
    record.layer = receiver.layer;
    record.layer_size = views[receiver.layer].size;
    record.bias = (receiver.depth - receiver.true_depth) * receiver.metres_per_depth;
    record.cosine = receiver.cosine;
    record.distance = receiver.distance;
    record.stored_distance = linear_distance(stored_depth(receiver.layer, receiver.texel), views[receiver.layer].depth_ratio);
    record.lit = drawn_at(subject.pixel);
    record.tap_count = 0u;
    if record.standing == 3u {
        _ = visibility(receiver);
        cut_section(receiver);
    }
    if subject.has_truth != 0u {
        record.truth = truth_at(subject.pixel);
        record.gap = gap_at(subject.pixel);
        record.penumbra_radius = penumbra_radius(light, record.gap);
        record.is_scored = u32(is_scored(surface));
        record.cause = cause_at(subject.pixel);
    }
}
