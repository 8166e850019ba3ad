//!include lib/light.wgsl

// The radius in metres of the penumbra that a caster makes across a gap.
fn penumbra_radius(light: Incoming, gap: f32) -> f32 {
    return gap * light.spread / (1.0 - min(gap / light.distance, 0.99));
}
