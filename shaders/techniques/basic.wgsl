//!include lib/taps.wgsl
// One comparison (Williams, "Casting Curved Shadows on Curved Surfaces", 1978).

fn visibility(receiver: Receiver) -> f32 {
    return lit_nearest(receiver, vec2(0.0));
}
