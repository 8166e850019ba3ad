//!include lib/receiver.wgsl
// The second of the two passes, for one surface point: choose the layers, and ask the filter's `visibility`.

// Where `is_wanted` is false, the filter is not run. Everything before the filter is kept out of branches, since on a
// software adapter a uniform that is read inside one is read again for every thread.
fn map_visibility(surface: Surface, is_wanted: bool) -> f32 {
    let layers = choose_layers(surface);
    var receiver = receive(surface, min(layers.first, LAYERS - 1u));
    // A triangle that faces away is in its own shadow, and following its plane would hide that.
    let is_dark = !is_wanted | ((receiver.cosine <= 0.0) & bias_follows_plane());
    var lit = f32(!is_dark);
    var share = 1.0;
    // A loop, so that the filter's code stands once.
    for (var layer = layers.first; ; layer++) {
        if !is_dark && receiver.inside && layer < LAYERS {
            lit = mix(lit, saturate(visibility(receiver)), share);
        } else if BLENDS_TO_LIT && !is_dark {
            lit = mix(lit, 1.0, share);
        }
        if !BLENDED || layer > layers.first || layers.next_share == 0.0 {
            break;
        }
        receiver = receive(surface, layer + 1u);
        share = layers.next_share;
    }
    return lit;
}
