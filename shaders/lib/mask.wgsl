//!include lib/frame.wgsl
//!include lib/reach.wgsl
// Reading a mask. Each light has only its region there, as tiles of 8 × 8 pixels that follow one another along the rows.

struct MaskPlace {
    // The region, in pixels.
    corner: vec2u,
    size: vec2u,
    light: u32,
    layer: u32,
    first_tile: u32,
    // Where its byte is in a word, in bits.
    shift: u32,
    // The tiles in a row of the mask, and one over that, since a software adapter is slow to divide integers.
    columns: u32,
    per_column: f32,
    is_bytes: u32,
    // Where its hues are, in the same texels; zero if it has none.
    hue_layer: u32,
}

fn is_in_region(place: MaskPlace, pixel: vec2u) -> bool {
    return all(pixel - place.corner < place.size);
}

fn nearest_in_region(place: MaskPlace, pixel: vec2i) -> vec2u {
    let last = place.corner + place.size - 1u;
    return vec2u(min(max(pixel, vec2i(place.corner)), vec2i(last)));
}

// The pixel of a thread in a dispatch that covers a region. A thread past the picture's edge does the edge's pixel again.
fn pixel_in_region(place: MaskPlace, thread: vec2u) -> vec2u {
    return min(place.corner + thread, frame.size - 1u);
}

// Where the word of a pixel of the region is, in the place's layer.
fn mask_texel(place: MaskPlace, pixel: vec2u) -> vec2u {
    let tile = (pixel - place.corner) >> vec2(3u);
    let index = place.first_tile + tile.y * ((place.size.x + 7u) >> 3u) + tile.x;
    let row = u32(i32((f32(i32(index)) + 0.5) * place.per_column));
    return 8u * vec2(index - row * place.columns, row) + (pixel & vec2(7u));
}

fn stored_word(words: texture_2d_array<u32>, place: MaskPlace, pixel: vec2u) -> u32 {
    return textureLoad(words, mask_texel(place, pixel), place.layer, 0).x;
}

// Only for a tile that the light reaches. Any other may hold anything.
fn stored_visibility(words: texture_2d_array<u32>, place: MaskPlace, pixel: vec2u) -> f32 {
    let word = stored_word(words, place, pixel);
    return select(bitcast<f32>(word), unpack4x8unorm(word >> place.shift).x, place.is_bytes != 0u);
}

// The colour of the light that has come through glass, with a mean of 1. What is stored is its shares of red and blue:
// in one word, or for a light of bytes, in a layer each.
fn stored_hue(words: texture_2d_array<u32>, place: MaskPlace, pixel: vec2u) -> vec3f {
    if place.hue_layer == 0u {
        return vec3(1.0);
    }
    var shares = unpack2x16unorm(stored_word(words, hue_place(place, 0u), pixel));
    if place.is_bytes != 0u {
        shares = vec2(stored_visibility(words, hue_place(place, 0u), pixel), stored_visibility(words, hue_place(place, 1u), pixel));
    }
    return 3.0 * vec3(shares.x, max(1.0 - shares.x - shares.y, 0.0), shares.y);
}

fn hue_place(place: MaskPlace, part: u32) -> MaskPlace {
    var moved = place;
    moved.layer = place.hue_layer + part;
    return moved;
}

// For any pixel of the surface in group 0.
fn visibility_at(words: texture_2d_array<u32>, place: MaskPlace, pixel: vec2u) -> f32 {
    if is_in_region(place, pixel) && reaches_tile(pixel, place.light) {
        return stored_visibility(words, place, pixel);
    }
    return f32(!surface_at(pixel).found);
}
