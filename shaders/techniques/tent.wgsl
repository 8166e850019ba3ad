//!include lib/taps.wgsl
// Each texel weighs, along each axis, as much as the part of a tent over the receiver that is above it.

// The share of the tent's area that lies before each of some offsets from its peak.
fn area_before(offsets: vec3f) -> vec3f {
    let x = clamp(offsets / (f32(WIDTH) / 2.0), vec3(-1.0), vec3(1.0));
    return 0.5 + x - 0.5 * x * abs(x);
}

// The weights of the two texels on either side of a corner.
fn pair_weights(offset: f32) -> vec2f {
    let areas = area_before(offset + vec3(-1.0, 0.0, 1.0));
    return areas.yz - areas.xy;
}

fn visibility(receiver: Receiver) -> f32 {
    let first = floor(receiver.texel + 0.5) - f32(WIDTH / 2u);
    var lit = 0.0;
    for (var row = 0u; row < WIDTH; row += 2u) {
        for (var column = 0u; column < WIDTH; column += 2u) {
            let corner = first + vec2(f32(column), f32(row));
            let offset = corner - receiver.texel;
            lit += lit_quad(receiver, corner, pair_weights(offset.x), pair_weights(offset.y));
        }
    }
    return lit;
}
