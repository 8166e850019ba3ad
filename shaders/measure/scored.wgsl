//!include lib/frame.wgsl
// Which surfaces are scored.

// A surface that faces the light less than this gets almost none of it.
const LEAST_SCORED_COSINE = 0.1;

// What a light of unit colour would add to a scored surface if nothing shadowed it. It is at most 2.
fn unshadowed_light(surface: Surface, light: Incoming) -> f32 {
    return dot(surface.normal, light.to_light) * light.strength;
}

fn is_lit_enough_to_score(surface: Surface, light: Incoming) -> bool {
    let cosine = min(dot(surface.face_normal, light.to_light), dot(surface.normal, light.to_light));
    return surface.found && light.strength > 0.0 && cosine > LEAST_SCORED_COSINE;
}
