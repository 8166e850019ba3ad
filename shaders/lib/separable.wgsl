//!include lib/taps.wgsl
// A square of 2×2 taps one texel apart, weighted along each axis by the filter's `tap_weight(offset)`.
// N × N such taps cover (N + 1)² texels, and so need only a quarter as many gathers.

// The weights of the two texels on either side of a corner. Each lies under two taps.
fn pair_weights(offset: f32, share: f32) -> vec2f {
    let taps = vec3(tap_weight(offset - 1.0), tap_weight(offset), tap_weight(offset + 1.0));
    return mix(taps.yz, taps.xy, share);
}

fn lit_separable(receiver: Receiver, width: u32) -> f32 {
    let corner = floor(receiver.texel + 0.5);
    let share = receiver.texel + 0.5 - corner;
    let first = -f32(width / 2u);
    var lit = 0.0;
    var total = 0.0;
    for (var row = 0u; row < width; row += 2u) {
        let y = pair_weights(first + f32(row), share.y);
        for (var column = 0u; column < width; column += 2u) {
            let x = pair_weights(first + f32(column), share.x);
            lit += lit_quad(receiver, corner + first + vec2(f32(column), f32(row)), x, y);
            total += (x.x + x.y) * (y.x + y.y);
        }
    }
    return lit / total;
}
