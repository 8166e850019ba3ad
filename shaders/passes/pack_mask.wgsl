//!include lib/mask_store.wgsl
// From a plain picture of one light's visibility to its place in a mask.

@group(1) @binding(0) var<uniform> place: MaskPlace;
@group(1) @binding(1) var values: texture_2d<f32>;
@group(1) @binding(2) var written_mask: texture_storage_2d_array<r32uint, read_write>;

@compute @workgroup_size(8, 8)
fn pack_mask(@builtin(global_invocation_id) id: vec3u) {
    let pixel = pixel_in_region(place, id.xy);
    store_visibility(place, pixel, textureLoad(values, pixel, 0).x);
}
