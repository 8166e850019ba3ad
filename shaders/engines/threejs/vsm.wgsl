//!include lib/imitation.wgsl
// How three.js r188 reads a variance map. It holds the mean and the standard deviation of a depth that is 0 at the
// near plane, and not linear in perspective.

@group(1) @binding(6) var moment_map: texture_2d_array<f32>;
@group(1) @binding(7) var moment_sampler: sampler;

fn visibility(receiver: Receiver) -> f32 {
    let stored = textureSampleLevel(moment_map, moment_sampler, receiver.texel * receiver.texel_share, receiver.layer, 0.0).xy;
    let behind = 1.0 - receiver.depth - stored.x;
    let variance = max(stored.y * stored.y, 1e-7);
    let lit = select(saturate((variance / (variance + behind * behind) - 0.3) / 0.65), 1.0, behind <= 0.0);
    note_tap(receiver.texel, 1.0, lit);
    return mix(1.0, lit, settings.opacity * (1.0 - fade_between(receiver, settings.fade_start, settings.fade_end)));
}
