//!include lib/receiver.wgsl
// Why a pixel's visibility differs from the truth. The filter is a black box here: the evidence is the two masks, the
// distance to the true caster, and a census of the texels that the filter could have read.

const ACNE = 0u;
const DETACHED = 1u;
const LEAK = 2u;
const ALIASED = 3u;
const PENUMBRA = 4u;
const OUTSIDE = 5u;

// A surface that faces the light less than this gets almost none of it, and is not scored.
const LEAST_SCORED_COSINE = 0.1;

struct Subject {
    pixel: vec2u,
    light: u32,
    has_truth: u32,
}

@group(2) @binding(0) var<uniform> subject: Subject;
@group(2) @binding(1) var mask: texture_2d_array<f32>;
@group(2) @binding(2) var truth: texture_2d_array<f32>;
@group(2) @binding(3) var gaps: texture_2d_array<u32>;

// As `resolve` in the reference writes it.
fn signed_gap_at(pixel: vec2u) -> f32 {
    return bitcast<f32>(textureLoad(gaps, pixel, subject.light, 0).x & ~1u);
}

fn is_scored(surface: Surface) -> bool {
    let light = arriving(surface.position);
    let cosine = min(dot(surface.face_normal, light.to_light), dot(surface.normal, light.to_light));
    let on_soft_edge = (textureLoad(gaps, surface.pixel, subject.light, 0).x & 1u) == 1u;
    return surface.found && !on_soft_edge && light.strength > 0.0 && cosine > LEAST_SCORED_COSINE;
}

// Positive where the mask is too light.
fn error_at(pixel: vec2u) -> f32 {
    return textureLoad(mask, pixel, subject.light, 0).x - textureLoad(truth, pixel, subject.light, 0).x;
}

// Whether a stored depth is of something above the receiver, and not of the receiver's own surface, which may curve.
fn is_caster(receiver: Receiver, centre: vec2f, stored: f32) -> bool {
    let height = stored - receiver.true_depth - dot(receiver.true_slope, centre - receiver.texel);
    let tolerance = (0.5 * max(receiver.texel_size.x, receiver.texel_size.y)) / max(receiver.cosine, LEAST_SCORED_COSINE);
    return stored > 0.0 && height > tolerance / receiver.metres_per_depth + 2.0 * (shadow.depth_step.x + shadow.depth_step.y * stored);
}

// Shares of the texels within a radius.
struct Census {
    casters: f32,
    // Casters that the bias lifts the receiver over.
    overlooked: f32,
    // Texels of the receiver's own surface that shadow it.
    own: f32,
}

fn take_census(receiver: Receiver, radius: f32) -> Census {
    var census: Census;
    for (var at = 0u; at < 25u; at++) {
        let centre = floor(receiver.texel + (vec2f(vec2(at % 5u, at / 5u)) - 2.0) / 2.0 * max(radius - 0.5, 0.5)) + 0.5;
        let stored = stored_depth(receiver.layer, centre);
        let casts = is_caster(receiver, centre, stored);
        let shadows = stored > depth_limit(receiver, centre);
        census.casters += f32(casts) / 25.0;
        census.overlooked += f32(casts && !shadows) / 25.0;
        census.own += f32(!casts && shadows) / 25.0;
    }
    return census;
}

fn diagnose(surface: Surface) -> u32 {
    let receiver = main_receiver(surface);
    if !receiver.inside {
        return OUTSIDE;
    }
    let signed_gap = signed_gap_at(surface.pixel);
    let hidden = signed_gap > 0.0;
    let gap = abs(signed_gap);
    let light = arriving(surface.position);
    let texel = max(receiver.texel_size.x, receiver.texel_size.y);
    let true_radius = gap * light.spread / (1.0 - min(gap / light.distance, 0.99)) / texel;
    let census = take_census(receiver, shadow.radius);

    // What a hard shadow read from the map with no bias would say.
    let view = views[receiver.layer];
    let unbiased = texel_of(view.clip_from_world * vec4(surface.position, 1.0), view.size);
    let nearest = floor(unbiased) + 0.5;
    let map_hides = is_caster(receiver, nearest, stored_depth(receiver.layer, nearest));

    if error_at(surface.pixel) < 0.0 {
        // The margin is the filter's reach and two more. A filter that can reach past the census may have found a caster there.
        let census_is_whole = shadow.margin - 2.5 < shadow.radius;
        if census.own > census.casters || (census.casters == 0.0 && census_is_whole && gap == 0.0) {
            return ACNE;
        }
    } else {
        let caster = view.clip_from_world * vec4(surface.position + light.to_light * gap, 1.0);
        let lift = (receiver.depth - receiver.true_depth) * receiver.metres_per_depth;
        if hidden && census.casters == 0.0 && caster.z > caster.w {
            return OUTSIDE;
        }
        let pushed_out = hidden && map_hides && census.casters == 0.0;
        if 2.0 * census.overlooked > census.casters || (hidden && gap < lift + texel) || pushed_out {
            return DETACHED;
        }
        if census.casters > 0.99 && take_census(receiver, shadow.radius + 1.0).casters > 0.99 {
            return LEAK;
        }
    }
    // A normal offset slides the edge, which may matter more than any fault in its width.
    if distance(receiver.texel, unbiased) > max(1.0, abs(true_radius - shadow.radius)) {
        return DETACHED;
    }
    // At an edge. It is the map's fault if the map has the edge in the wrong place and no penumbra would hide that, or
    // if neither the filter nor the true penumbra is wider than a texel.
    let is_sharp = true_radius < 1.0;
    return select(PENUMBRA, ALIASED, is_sharp && (map_hides != hidden || shadow.radius <= 1.0));
}
