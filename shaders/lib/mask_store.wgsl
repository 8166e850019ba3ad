//!include lib/mask.wgsl
// Writing a mask. The pass declares it, as `written_mask: texture_storage_2d_array<r32uint, read_write>`.

// For a pixel of the region. The other bytes of its word are other lights', so a dispatch writes only one light.
fn store_visibility(place: MaskPlace, pixel: vec2u, value: f32) {
    let texel = mask_texel(place, pixel);
    let own_bits = 255u << place.shift;
    let byte = u32(255.0 * saturate(value) + 0.5) << place.shift;
    var word = bitcast<u32>(value);
    if place.is_bytes != 0u {
        word = (textureLoad(written_mask, texel, place.layer).x & ~own_bits) | byte;
    }
    textureStore(written_mask, texel, place.layer, vec4(word));
}

// For `stored_hue`, if the light has any.
fn store_hue(place: MaskPlace, pixel: vec2u, colour: vec3f) {
    let sum = colour.r + colour.g + colour.b;
    let shares = select(vec2(1.0 / 3.0), colour.rb / sum, sum > 0.0);
    if place.hue_layer != 0u && place.is_bytes != 0u {
        store_visibility(hue_place(place, 0u), pixel, shares.x);
        store_visibility(hue_place(place, 1u), pixel, shares.y);
    } else if place.hue_layer != 0u {
        textureStore(written_mask, mask_texel(place, pixel), place.hue_layer, vec4(pack2x16unorm(shares)));
    }
}
