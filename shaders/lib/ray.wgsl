//!include lib/receiver.wgsl
//!include rays/to_light.wgsl
// For a filter of your own: rays through the scene's triangles.

const HAS_CUT_OUTS = true;
const HAS_GLASS = true;

// The metres to some caster on the way to a point of the light's disc, whose radius is 1; `MISS` if there is none. Glass
// stops no ray, since the map's own layer tints the result.
fn gap_by_ray(receiver: Receiver, point: vec2f) -> f32 {
    let light = arriving(receiver.surface.position);
    return trace(start_of(receiver.surface), towards_disc(light, point), light.distance, false);
}

fn lit_by_ray(receiver: Receiver, point: vec2f) -> f32 {
    return f32(gap_by_ray(receiver, point) == MISS);
}
