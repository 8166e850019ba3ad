//!include lib/wide.wgsl
// With no limit of width: wide penumbras come from the map's pyramid, and the taps have only the narrow ones.

fn visibility(receiver: Receiver) -> f32 {
    let junction = junction_at(receiver);
    if !HAS_PYRAMID {
        return capped_visibility(receiver, junction);
    }
    let wide = wide_at(layer_source(receiver, view_of(receiver.layer)));
    if wide.lit < 1e-3 {
        return 0.0;
    }
    let fade = vec2(1.0 - BAND_FADE, 1.0 + BAND_FADE) * wide.floor;
    let widest = select(wide.widest_left, min(wide.widest_left, fade.y), wide.has_casters);
    let texels = widest / min(receiver.texel_size.x, receiver.texel_size.y);
    let hidden = select(NONE_HIDDEN, fade / widening(receiver), wide.has_casters);
    let taps = filter_taps(receiver, Limits(1.1 * texels + 0.4, texels + 1.0, hidden));

    let in_sight = 1.0 - taps.hidden;
    let lit = mix(1.0 - wide.hidden_shadow, taps.lit / max(in_sight, 1e-6), saturate(in_sight / ENOUGH_IN_SIGHT));
    return wide.lit * settled_if_narrow(junction, taps, lit);
}
