//!include lib/gap.wgsl
//!include lib/mask.wgsl
//!include measure/scored.wgsl
// One light's mask beside its truth.

struct Subject {
    pixel: vec2u,
    light: u32,
    has_truth: u32,
    drawn: MaskPlace,
    // Of the gaps too.
    traced: MaskPlace,
}

// Not a uniform: Mesa 22's software adapter crashes on a branch by the fourth of those, which this can be.
@group(2) @binding(0) var<storage> subject: Subject;
@group(2) @binding(1) var mask: texture_2d_array<u32>;
@group(2) @binding(2) var truth: texture_2d_array<u32>;
@group(2) @binding(3) var gaps: texture_2d_array<u32>;
// As `blame.wgsl` writes it, over the light's region. Before that, it is one texel of no cause.
@group(2) @binding(4) var blamed: texture_2d<u32>;

fn gap_word(pixel: vec2u) -> u32 {
    return select(0u, stored_word(gaps, subject.traced, pixel), is_in_region(subject.traced, pixel));
}

// The metres to the nearest caster that hides any of the light; zero if none does.
fn gap_at(pixel: vec2u) -> f32 {
    return abs(bitcast<f32>(gap_word(pixel) & ~1u));
}

fn is_scored(surface: Surface) -> bool {
    let light = incoming(frame.lights[subject.light], surface.position);
    let on_soft_edge = (gap_word(surface.pixel) & 1u) == 1u;
    return is_lit_enough_to_score(surface, light) && !on_soft_edge;
}

fn drawn_at(pixel: vec2u) -> f32 {
    return visibility_at(mask, subject.drawn, pixel);
}

// It is traced in every tile of the region, so a tile that the look-up wrongly leaves out counts as error.
fn truth_at(pixel: vec2u) -> f32 {
    if is_in_region(subject.traced, pixel) {
        return stored_visibility(truth, subject.traced, pixel);
    }
    return f32(!surface_at(pixel).found);
}

// Positive where the mask is too light.
fn error_at(pixel: vec2u) -> f32 {
    return drawn_at(pixel) - truth_at(pixel);
}

// `CAUSES` if it has none.
fn cause_at(pixel: vec2u) -> u32 {
    let stored = textureLoad(blamed, min(pixel - subject.drawn.corner, textureDimensions(blamed) - 1u), 0).x;
    return select(stored - 1u, CAUSES, stored == 0u || !is_in_region(subject.drawn, pixel));
}
