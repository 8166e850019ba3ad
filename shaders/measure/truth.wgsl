//!include measure/scored.wgsl
// One light's mask beside its truth.

struct Subject {
    pixel: vec2u,
    light: u32,
    has_truth: u32,
}

@group(2) @binding(0) var<uniform> subject: Subject;
@group(2) @binding(1) var mask: texture_2d_array<f32>;
@group(2) @binding(2) var truth: texture_2d_array<f32>;
@group(2) @binding(3) var gaps: texture_2d_array<u32>;
// As `blame.wgsl` writes it. Before that, it is one texel of no cause.
@group(2) @binding(4) var blamed: texture_2d<u32>;

// The metres to the nearest caster that hides any of the light; zero if none does.
fn gap_at(pixel: vec2u) -> f32 {
    return abs(bitcast<f32>(textureLoad(gaps, pixel, subject.light, 0).x & ~1u));
}

// The radius in metres of the penumbra that a caster makes across a gap.
fn penumbra_radius(light: Incoming, gap: f32) -> f32 {
    return gap * light.spread / (1.0 - min(gap / light.distance, 0.99));
}

fn is_scored(surface: Surface) -> bool {
    let light = incoming(frame.lights[subject.light], surface.position);
    let on_soft_edge = (textureLoad(gaps, surface.pixel, subject.light, 0).x & 1u) == 1u;
    return is_lit_enough_to_score(surface, light) && !on_soft_edge;
}

fn truth_at(pixel: vec2u) -> f32 {
    return textureLoad(truth, pixel, subject.light, 0).x;
}

// Positive where the mask is too light.
fn error_at(pixel: vec2u) -> f32 {
    return textureLoad(mask, pixel, subject.light, 0).x - truth_at(pixel);
}

// `CAUSES` if it has none.
fn cause_at(pixel: vec2u) -> u32 {
    let stored = textureLoad(blamed, min(pixel, textureDimensions(blamed) - 1u), 0).x;
    return select(stored - 1u, CAUSES, stored == 0u);
}
