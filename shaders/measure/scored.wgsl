//!include lib/frame.wgsl
// Which surfaces are scored.

// A surface that faces the light less than this gets almost none of it.
const LEAST_SCORED_COSINE = 0.1;

fn is_lit_enough_to_score(surface: Surface, light: Incoming) -> bool {
    let cosine = min(dot(surface.face_normal, light.to_light), dot(surface.normal, light.to_light));
    return surface.found && light.strength > 0.0 && cosine > LEAST_SCORED_COSINE;
}
