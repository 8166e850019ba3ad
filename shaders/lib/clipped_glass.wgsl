//!include passes/casters.wgsl
// A `GlassCaster` that the rasteriser clips to its page or tile.

struct ClippedGlass {
    @builtin(position) clip: vec4f,
    @builtin(clip_distances) inside: array<f32, 4>,
    @location(0) uv: vec2f,
    @location(1) colour: vec4f,
    @location(2) @interpolate(flat, either) glazing: vec4f,
    @location(3) within: vec4f,
}

fn clipped_glass(clip: vec4f, inside: array<f32, 4>, drawn: Drawn, painted: Painted) -> ClippedGlass {
    let glass = glass_caster_at(clip, vec4(1.0), drawn, painted);
    return ClippedGlass(clip, inside, glass.uv, glass.colour, glass.glazing, glass.within);
}
