//!include lib/separable.wgsl
// The kernels of Castaño, "Shadow Mapping Summary", 2013: 3×3, 5×5 and 7×7 in 4, 9 and 16 fetches.

fn tap_weight(offset: f32) -> f32 {
    // From the centre outwards.
    let row = select(select(vec4(16.0, 12.0, 5.0, 1.0), vec4(4.0, 3.0, 1.0, 0.0), WIDTH == 5u), vec4(2.0, 1.0, 0.0, 0.0), WIDTH == 3u);
    return dot(row, vec4f(vec4(abs(offset)) == vec4(0.0, 1.0, 2.0, 3.0)));
}

fn visibility(receiver: Receiver) -> f32 {
    return lit_separable(receiver, WIDTH);
}
