// What glass does to light, for the camera, the maps and the ray tracer alike.

// `Glass::SOLID_ALPHA`.
const SOLID_ALPHA = 0.99;

// `GlassAlpha`.
const ALPHA_IS_COVERAGE = 1u;
const ALPHA_IS_FROSTING = 2u;

// One point of a material that is glass.
struct GlassPoint {
    colour: vec3f,
    // The share of it that is there, and is not a hole.
    coverage: f32,
    transmission: f32,
}

fn glass_point(base_colour: vec4f, meaning: u32, cutoff: f32, transmission: f32) -> GlassPoint {
    let alpha = base_colour.a;
    let unfrosted = select(1.0, (1.0 - alpha) * f32(alpha < SOLID_ALPHA), meaning == ALPHA_IS_FROSTING);
    return GlassPoint(base_colour.rgb, select(step(cutoff, alpha), alpha, meaning == ALPHA_IS_COVERAGE), transmission * unfrosted);
}

// Such a point is treated as any opaque surface is.
fn is_solid(glass: GlassPoint) -> bool {
    return glass.transmission == 0.0 && glass.coverage >= SOLID_ALPHA;
}

fn transmittance(glass: GlassPoint) -> vec3f {
    return 1.0 - glass.coverage + glass.coverage * glass.transmission * glass.colour;
}

// Visibility in grey.
fn mean_of(light: vec3f) -> f32 {
    return (light.r + light.g + light.b) / 3.0;
}
