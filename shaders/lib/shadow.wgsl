//!include lib/receiver.wgsl
// The second of the two passes, for one surface point: choose the layers, and ask the filter's `visibility`.

fn map_visibility(surface: Surface) -> f32 {
    let layers = choose_layers(surface);
    var lit = 1.0;
    // A loop, so that the filter's code stands once.
    for (var turn = 0u; turn <= u32(BLENDED && layers.next_share > 0.0); turn++) {
        let receiver = receive(surface, min(layers.first + turn, LAYERS - 1u));
        // A triangle that faces away is in its own shadow, and following its plane would hide that.
        if receiver.cosine <= 0.0 && shadow.bias.plane > 0.0 {
            lit = 0.0;
        } else if receiver.inside && layers.first < LAYERS {
            lit = mix(lit, saturate(visibility(receiver)), select(1.0, layers.next_share, turn == 1u));
        }
    }
    return lit;
}
