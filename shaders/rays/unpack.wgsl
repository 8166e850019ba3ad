//!include rays/tally.wgsl
// The effort and the gap of each pixel, as plain numbers.

@group(1) @binding(0) var unpacked: texture_storage_2d<rgba32float, write>;
@group(2) @binding(1) var tallies: texture_2d<u32>;

@compute @workgroup_size(8, 8)
fn unpack_tallies(@builtin(global_invocation_id) id: vec3u) {
    let pixel = min(id.xy, frame.size - 1u);
    let tally = tally_of_pixel(tallies, pixel);
    textureStore(unpacked, pixel, vec4(f32(tally.effort), tally.gap, 0.0, 0.0));
}
