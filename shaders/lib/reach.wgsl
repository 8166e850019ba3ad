//!include lib/frame.wgsl
// Which lights can reach each tile of the picture. A tile that a light misses has no pixel for which `is_reached` holds.

const TILE = 8u;

// A bit for each light that misses a tile, 32 to a layer. Under suns alone it is one texel of zero.
@group(0) @binding(4) var misses: texture_2d_array<u32>;

// The bits of the lights from `32 * word` on.
fn tile_lights(pixel: vec2u, word: u32) -> u32 {
    let count = min(frame.light_count - min(32u * word, frame.light_count), 32u);
    let existing = select((1u << count) - 1u, ~0u, count == 32u);
    return existing & ~textureLoad(misses, min(pixel / TILE, textureDimensions(misses) - 1u), word, 0).x;
}

fn reaches_tile(pixel: vec2u, light: u32) -> bool {
    return ((tile_lights(pixel, light >> 5u) >> (light & 31u)) & 1u) == 1u;
}
