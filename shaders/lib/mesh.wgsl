//!include lib/placement.wgsl
//!include lib/glass.wgsl
// What every draw of meshes binds.

@group(1) @binding(0) var<storage> placements: array<Placement>;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var<storage> deformed_positions: array<f32>;

// A vertex of one instance. An entry of a draw's list is an instance and, for a virtual map, its page.
struct Drawn {
    @location(0) entry: vec2u,
    @location(1) at_rest: vec3f,
    @builtin(vertex_index) index: u32,
}

fn deformed_index(drawn: Drawn) -> u32 {
    return placements[drawn.entry.x].vertex_shift + drawn.index;
}

// In mesh space. The copies of a mesh that deforms are instances of one draw, so each fetches its own.
fn position_of(drawn: Drawn) -> vec3f {
    if !DEFORMS {
        return drawn.at_rest;
    }
    let first = 3u * deformed_index(drawn);
    return vec3(deformed_positions[first], deformed_positions[first + 1u], deformed_positions[first + 2u]);
}

// Holes are read from the full-size texture, since mipmaps would thin the foliage with distance and resolution.
fn is_hole(uv: vec2f, alpha: f32, cutoff: f32) -> bool {
    return textureSampleLevel(base_texture, base_sampler, uv, 0.0).a * alpha < cutoff;
}

// What `glass_at` needs to know of an instance: what its alpha means, its cutoff and its transmission.
fn glazing_of(instance: u32) -> vec3f {
    let placement = placements[instance];
    let meaning = select(0u, ALPHA_IS_COVERAGE, (placement.flags & IS_BLENDED) != 0u) + select(0u, ALPHA_IS_FROSTING, (placement.flags & IS_FROSTED) != 0u);
    return vec3(f32(meaning), placement.alpha_cutoff, placement.transmission);
}

// `colour` is the factor on the texture. Alpha is read at full size, as it is for holes.
fn glass_at(uv: vec2f, colour: vec4f, glazing: vec3f) -> GlassPoint {
    let texel = vec4(textureSample(base_texture, base_sampler, uv).rgb, textureSampleLevel(base_texture, base_sampler, uv, 0.0).a);
    return glass_point(texel * colour, u32(glazing.x), glazing.y, glazing.z);
}
