//!include lib/layer_index.wgsl
// Glass as a light sees it, after McGuire and Enderton, "Colored Stochastic Shadow Maps", 2011.

// For `colour_of_glass`: the map's depth, and which layer of it is being drawn.
@group(0) @binding(1) var opaque_depth: texture_2d_array<f32>;
@group(0) @binding(2) var<uniform> opaque_layer: LayerIndex;

struct GlassCaster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) colour: vec4f,
    // That of `glazing_of`, and a number from 0 to 1 that differs from one triangle to another.
    @location(2) @interpolate(flat, either) glazing: vec4f,
    // Negative outside its tile, if the rasteriser cannot clip it to that.
    @location(3) within: vec4f,
}

fn glass_caster_at(clip: vec4f, within: vec4f, drawn: Drawn, painted: Painted) -> GlassCaster {
    let instance = drawn.entry.x;
    var hash = drawn.index * 0x9e3779b9u + instance * 0x85ebca6bu;
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    let glazing = vec4(glazing_of(instance), f32(hash >> 8u) / 16777216.0);
    return GlassCaster(clip, painted.uv, painted.colour * placements[instance].colour, glazing, within);
}

@vertex
fn glass_caster(drawn: Drawn, painted: Painted) -> GlassCaster {
    return glass_caster_at(in_map(drawn), vec4(1.0), drawn, painted);
}

// Even noise. Triangles that lie over one another must not share it, or the second would hide nothing more, so each
// takes one of sixteen lattices: the steps of Roberts's R2 sequence, swapped, mirrored or nudged.
fn dither_threshold(texel: vec2f, seed: f32) -> f32 {
    let choice = u32(16.0 * seed);
    var steps = select(vec2(0.7548777, 0.5698403), vec2(0.5698403, 0.7548777), (choice & 1u) != 0u);
    steps.y *= select(1.0, -1.0, (choice & 2u) != 0u);
    steps += select(0.0, 0.0381966, (choice & 4u) != 0u) * vec2(1.0, 0.618034) - select(0.0, 0.0414214, (choice & 8u) != 0u);
    return fract(dot(floor(texel), steps) + 16.0 * seed);
}

// As many texels are left empty as the share of the light that gets through.
@fragment
fn dither_glass(caster: GlassCaster) {
    let glass = glass_at(caster.uv, caster.colour, caster.glazing.xyz);
    if any(caster.within < vec4(0.0)) || dither_threshold(caster.clip.xy, caster.glazing.w) < mean_of(transmittance(glass)) {
        discard;
    }
}

// One texel for each 2 × 2 of the map's: the colours are multiplied, and the greatest depth is kept. Glass behind the
// opaque casters is left out, so whatever the light reaches has the colour of just the panes before it.
@fragment
fn colour_of_glass(caster: GlassCaster) -> @location(0) vec4f {
    let glass = glass_at(caster.uv, caster.colour, caster.glazing.xyz);
    let depth = saturate(caster.clip.z);
    var farthest = 1.0;
    for (var at = 0u; at < 4u; at++) {
        let texel = min(2u * vec2u(caster.clip.xy) + vec2(at & 1u, at >> 1u), textureDimensions(opaque_depth) - 1u);
        farthest = min(farthest, textureLoad(opaque_depth, texel, opaque_layer.index, 0).x);
    }
    if any(caster.within < vec4(0.0)) || depth < farthest || glass.coverage == 0.0 || is_solid(glass) {
        discard;
    }
    return vec4(transmittance(glass), depth);
}
