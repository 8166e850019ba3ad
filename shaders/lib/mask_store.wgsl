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
