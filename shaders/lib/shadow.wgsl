//!include lib/receiver.wgsl
// The second of the two passes, for one surface point: choose the layers, and ask the filter's `visibility`.

fn map_visibility(surface: Surface) -> f32 {
    let layers = choose_layers(surface);
    var lit = 1.0;
    // A loop, so that the filter's code stands once.
    for (var turn = 0u; turn <= u32(layers.next_share > 0.0) && layers.first < shadow.layer_count; turn++) {
        let receiver = receive(surface, layers.first + turn);
        // A triangle that faces away is in its own shadow, and following its plane would hide that.
        if receiver.cosine <= 0.0 && shadow.bias.plane > 0.0 {
            return 0.0;
        }
        if receiver.inside {
            lit = mix(lit, saturate(visibility(receiver)), select(1.0, layers.next_share, turn == 1u));
        }
    }
    return lit;
}
