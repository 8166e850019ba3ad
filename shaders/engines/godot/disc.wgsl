//!include lib/imitation.wgsl
// Godot's taps: Vogel's spiral with a rounded golden angle, turned backwards by each pixel's noise. With a `TAPS` of 0
// there is one, in the middle.

const READS = max(TAPS, 1u);

fn disc_point(receiver: Receiver, tap: u32) -> vec2f {
    return f32(TAPS > 0u) * sqrt((f32(tap) + 0.5) / f32(READS)) * on_circle(2.4 * f32(tap) - TAU * receiver.noise);
}
