//!include lib/placement.wgsl
// What every draw of meshes binds.

@group(1) @binding(0) var<storage> placements: array<Placement>;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;

// Holes are read from the full-size texture, since mipmaps would thin the foliage with distance and resolution.
fn is_hole(uv: vec2f, alpha: f32, cutoff: f32) -> bool {
    return textureSampleLevel(base_texture, base_sampler, uv, 0.0).a * alpha < cutoff;
}
