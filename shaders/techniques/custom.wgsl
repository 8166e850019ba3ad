//!include lib/taps.wgsl
//!radius 3
//!slider spread 1.5 0 2 How far the four taps are from the middle, in texels.
// Define `visibility`, from 0 in shadow to 1 in light. docs/your-own-filter.md lists what it is given and may call.

fn visibility(receiver: Receiver) -> f32 {
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        lit += lit_bilinear(receiver, vec2(QUAD_X[tap], QUAD_Y[tap]) * settings.spread);
    }
    return lit / 4.0;
}
