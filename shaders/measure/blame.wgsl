//!include lib/receiver.wgsl
//!include measure/truth.wgsl
// Gives each wrong pixel to a cause. The shadow has been drawn again with its parts made ideal, one step after another,
// and a step earns the error that goes away with it and stays away. Where one step cures two kinds of fault, or where
// finer texels would have cured the same error, the map itself tells them apart.

// Which `Ideal` a slot of `idealised` is the mask of.
struct Step {
    place: MaskPlace,
    ideal: u32,
    padding: vec2u,
}

struct Steps {
    count: u32,
    padding: vec2u,
    each: array<Step, IDEALS>,
}

@group(3) @binding(0) var<storage> steps: Steps;
@group(3) @binding(1) var idealised: texture_2d_array<u32>;
@group(3) @binding(2) var causes: texture_storage_2d<r32uint, write>;
// The frame as it is with no history. In a still, that is the mask itself.
@group(3) @binding(3) var unaveraged: texture_2d_array<u32>;

// Texels that are this many pixels of a 1080p frame wide are coarse whatever else is wrong.
const COARSE_PIXELS = 6.0;

// The part of this pixel's error that each cause has earned.
var<private> earned: array<f32, CAUSES>;

// Shares an amount between two causes.
fn earn(amount: f32, cause: u32, share: f32, other: u32) {
    earned[cause] += amount * saturate(share);
    earned[other] += amount * (1.0 - saturate(share));
}

// Whether a stored depth is of something above the receiver, and not of the receiver's own surface, which may curve.
fn is_caster(receiver: Receiver, centre: vec2f, stored: f32) -> bool {
    let height = stored - receiver.true_depth - dot(receiver.true_slope, centre - receiver.texel);
    let tolerance = 0.5 * texel_width(receiver) / max(receiver.cosine, LEAST_SCORED_COSINE);
    return stored > 0.0 && height > tolerance / receiver.metres_per_depth + 2.0 * (shadow.depth_step.x + shadow.depth_step.y * stored);
}

fn texel_width(receiver: Receiver) -> f32 {
    return max(receiver.texel_size.x, receiver.texel_size.y);
}

// Shares of the texels under the filter.
struct Census {
    casters: f32,
    // Those that shadow the point, for all its bias.
    blockers: f32,
    // Texels of the receiver's own surface that shadow it.
    own: f32,
}

fn take_census(receiver: Receiver) -> Census {
    var census: Census;
    for (var at = 0u; at < 25u; at++) {
        let offset = (vec2f(vec2(at % 5u, at / 5u)) - 2.0) / 2.0 * (shadow.radius + 0.5);
        let centre = floor(receiver.texel + offset) + 0.5;
        let stored = stored_depth(receiver.layer, centre);
        let casts = is_caster(receiver, centre, stored);
        let shadows = stored > depth_limit(receiver, centre);
        census.casters += f32(casts) / 25.0;
        census.blockers += f32(casts && shadows) / 25.0;
        census.own += f32(!casts && shadows) / 25.0;
    }
    return census;
}

// Where no map holds a point, it is either too far along the view or the light, or beside the map.
fn why_unmapped(receiver: Receiver) -> u32 {
    let clip = views[receiver.layer].clip_from_world * vec4(receiver.position, 1.0);
    let is_too_far = choose_layers(receiver.surface).first >= LAYERS || (clip.w > 0.0 && clip.z < 0.0);
    // A light that casts nothing has a map of one texel.
    return select(select(CAUSE_OUTSIDE, CAUSE_RANGE, is_too_far), CAUSE_UNSHADOWED, views[0].size == 1.0);
}

// The lift towards the light that keeps a plane from shadowing itself under a narrow filter, for each metre of texel.
fn needed_lift(receiver: Receiver) -> f32 {
    let cosine = max(receiver.cosine, LEAST_SCORED_COSINE);
    return min(shadow.radius, NARROW_RADIUS) * sqrt(saturate(1.0 - cosine * cosine)) / cosine;
}

// Whether the texels are coarse, and the part of the bias that does not shrink with them would do for fine ones.
fn finer_texels_cure_acne(receiver: Receiver) -> bool {
    let bias = summarise_bias(receiver.range, receiver.metres_per_depth, max(receiver.cosine, LEAST_SCORED_COSINE));
    let pixel = receiver.surface.footprint * f32(frame.size.y) / 1080.0;
    // With nothing to guard slopes, the lift has more to answer for.
    let needed = select(4.0, 0.5, bias.guards_slopes) * pixel * max(needed_lift(receiver), 0.1);
    return texel_width(receiver) > COARSE_PIXELS * pixel && bias.fixed_lift > needed;
}

// The light that a filter lets into a true umbra, beyond that of the texels under it that are lit.
fn leaked(pixel: vec2u, census: Census) -> f32 {
    // The margin is the filter's reach and two more. One that can reach past the census may have found light there.
    let census_is_whole = shadow.margin - 2.5 < shadow.radius;
    return select(0.0, error_at(pixel) - (1.0 - census.blockers), census_is_whole && truth_at(pixel) < 0.02);
}

fn earn_by_bias(amount: f32, receiver: Receiver, census: Census, is_too_dark: bool) {
    if is_too_dark && (census.own > 0.0 || census.casters == 0.0) {
        earn(amount, CAUSE_TEXELS, f32(finer_texels_cure_acne(receiver)), CAUSE_ACNE);
    } else if leaked(receiver.surface.pixel, census) > 0.5 * amount {
        earned[CAUSE_LEAK] += amount;
    } else {
        // As much bias as the texels call for is their fault. It may lift the point, or slide it across the map.
        let view = views[receiver.layer];
        let slide = distance(receiver.texel, texel_of(view.clip_from_world * vec4(receiver.surface.position, 1.0), view.size));
        let lift = (receiver.depth - receiver.true_depth) * receiver.metres_per_depth / texel_width(receiver);
        let excess = max(slide / NARROW_RADIUS, lift / max(needed_lift(receiver), NARROW_RADIUS));
        earn(amount, CAUSE_TEXELS, 1.0 / max(excess, 1.0), CAUSE_DETACHED);
    }
}

// The share of the mask's variation round a pixel that goes up and down again, where the truth does not.
fn noisiness(pixel: vec2u) -> f32 {
    var variation = vec2(0.0);
    var net = vec2(0.0);
    for (var axis = 0; axis < 2; axis++) {
        var first = vec2(0.0);
        var last = vec2(0.0);
        for (var offset = -2; offset <= 2; offset++) {
            let near = vec2u(clamp(vec2i(pixel) + offset * vec2(1 - axis, axis), vec2(0), vec2i(frame.size) - 1));
            let both = truth_at(near) + vec2(error_at(near), 0.0);
            first = select(first, both, offset == -2);
            variation += select(abs(both - last), vec2(0.0), offset == -2);
            last = both;
        }
        net += abs(last - first);
    }
    let back_and_forth = variation - net;
    return (back_and_forth.x - back_and_forth.y) / max(variation.x, 1e-3);
}

fn earn_by_filter(amount: f32, ideal: u32, receiver: Receiver, census: Census) {
    let surface = receiver.surface;
    let true_radius = penumbra_radius(arriving(surface.position), gap_at(surface.pixel)) / texel_width(receiver);
    if leaked(surface.pixel, census) > 0.3 * amount {
        earned[CAUSE_LEAK] += amount;
    } else if ideal != IDEAL_TRUEFILTER {
        earned[CAUSE_PENUMBRA] += amount;
    } else if true_radius > min(shadow.radius, NARROW_RADIUS) {
        earn(amount, CAUSE_ALIASED, 2.0 * noisiness(surface.pixel), CAUSE_PENUMBRA);
    } else {
        // By now the filter is narrow. What is left of its blur is there to hide the texels, and with none they show.
        earned[select(CAUSE_TEXELS, CAUSE_ALIASED, shadow.radius < 1.0)] += amount;
    }
}

fn cause_of(surface: Surface) -> u32 {
    let receiver = main_receiver(surface);
    if !receiver.inside {
        return why_unmapped(receiver);
    }
    let error = error_at(surface.pixel);
    let true_visibility = truth_at(surface.pixel);
    let census = take_census(receiver);

    // What is left after each step: the worst that it, or any later one, leaves. Chance gains at an edge do not last.
    var left: array<f32, IDEALS>;
    var worst = 0.0;
    for (var step = steps.count; step > 0u; step--) {
        worst = max(worst, abs(stored_visibility(idealised, steps.each[step - 1u].place, surface.pixel) - true_visibility));
        left[step - 1u] = min(worst, abs(error));
    }
    let inherent = left[steps.count - 1u];
    earned[CAUSE_INHERENT] = inherent;

    var visibility_before = stored_visibility(unaveraged, subject.drawn, surface.pixel);
    var before = clamp(abs(visibility_before - true_visibility), left[0], abs(error));
    earned[CAUSE_HISTORY] = abs(error) - before;
    for (var step = 0u; step < steps.count; step++) {
        let ideal = steps.each[step].ideal;
        let visibility = stored_visibility(idealised, steps.each[step].place, surface.pixel);
        // A caster that was missing from the map, or a hole that was, is not the fault of the texels or the filter,
        // however poorly they show it once it is there.
        let was_missing = abs(visibility_before - f32(error > 0.0)) < 0.02 && (visibility_before - visibility) * sign(error) > 0.15;
        let restores = ideal == IDEAL_COLOUREDGLASS || ideal == IDEAL_BOTHFACES || ideal == IDEAL_NOCLIPPING || ideal == IDEAL_SHARPCUTOUTS;
        let after = select(min(left[step], before), inherent, restores && was_missing);
        let amount = before - after;
        switch ideal {
            case IDEAL_NOFADE: { earned[CAUSE_RANGE] += amount; }
            case IDEAL_COLOUREDGLASS: { earned[CAUSE_GLASS] += amount; }
            case IDEAL_EXACTBIAS: { earn_by_bias(amount, receiver, census, error < 0.0); }
            case IDEAL_BOTHFACES: { earned[CAUSE_CULLED] += amount; }
            case IDEAL_NOCLIPPING: { earned[CAUSE_CLIPPED] += amount; }
            case IDEAL_SHARPCUTOUTS: { earned[CAUSE_CUTOUTS] += amount; }
            case IDEAL_FINETEXELS: { earned[CAUSE_TEXELS] += amount; }
            default: { earn_by_filter(amount, ideal, receiver, census); }
        }
        before = after;
        visibility_before = visibility;
    }

    var most = CAUSE_INHERENT;
    for (var cause = 0u; cause < CAUSES; cause++) {
        most = select(most, cause, earned[cause] > earned[most]);
    }
    return most;
}

// It writes one more than the cause, so that 0 is none.
@compute @workgroup_size(8, 8)
fn blame(@builtin(global_invocation_id) id: vec3u) {
    let pixel = subject.drawn.corner + id.xy;
    if !is_in_region(subject.drawn, pixel) {
        return;
    }
    let surface = surface_at(pixel);
    var stored = 0u;
    if is_scored(surface) && error_at(pixel) != 0.0 {
        stored = cause_of(surface) + 1u;
    }
    textureStore(causes, id.xy, vec4(stored));
}
