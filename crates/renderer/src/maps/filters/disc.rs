//! PCF over a disc.

use glam::Vec2;
use shadowlab_settings::settings;

use super::Recipe;
use crate::gpu::Program;

#[settings]
pub struct Disc {
    /// Where the taps lie.
    #[setting(default = Pattern::Vogel)]
    pub pattern: Pattern,
    /// How many 2×2 taps are taken.
    #[setting(default = 16, range = 1..=64)]
    pub taps: u32,
    /// The radius of the disc.
    #[setting(default = 2.5, range = 0.0..=32.0, scale = Logarithmic, unit = Texels)]
    pub radius: f64,
    /// Turns the pattern differently at each pixel, which trades banding for noise.
    #[setting(default = true)]
    pub rotated: bool,
}

#[settings]
pub enum Pattern {
    /// Irregular, with no two taps close together.
    Poisson,
    /// The spiral of a sunflower's seeds.
    Vogel,
}

impl Disc {
    pub(super) fn recipe(&self) -> Recipe {
        let points: String = poisson_disc(self.taps).iter().map(|at| format!("vec2f({:?}, {:?}), ", at.x, at.y)).collect();
        let program = Program::new("techniques/disc.wgsl").declare(format_args!("const POISSON_DISC = array({points});"));
        Recipe::comparing(program, self.radius + 1.0)
    }
}

/// Best-candidate sampling (Mitchell, "Spectrally Optimal Sampling for Distribution Ray Tracing", 1991), recentred so
/// that it does not shift the shadow.
fn poisson_disc(count: u32) -> Vec<Vec2> {
    let mut candidates = (1..).map(|n: u32| {
        let [area, turn] = [0.754_877_666, 0.569_840_291].map(|step: f64| (f64::from(n) * step).fract() as f32);
        Vec2::from_angle(turn * std::f32::consts::TAU) * area.sqrt()
    });
    let mut points: Vec<Vec2> = Vec::new();
    for _ in 0..count {
        // The rim counts as a neighbour, or the points would gather on it.
        let room = |at: &Vec2| points.iter().map(|point| point.distance(*at)).fold(3.0 * (1.0 - at.length()), f32::min);
        points.extend(candidates.by_ref().take(24).max_by(|a, b| room(a).total_cmp(&room(b))));
    }
    let centre = points.iter().sum::<Vec2>() / count as f32;
    points.iter().map(|&point| (point - centre).clamp_length_max(1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poisson_points_are_apart_and_spread_like_a_disc() {
        for count in [8, 16, 64] {
            let points = poisson_disc(count);
            let gaps = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| points[a].distance(points[b]));
            assert!(gaps.fold(f32::MAX, f32::min) > 0.8 / (count as f32).sqrt());
            let mean_square = points.iter().map(|point| point.length_squared()).sum::<f32>() / count as f32;
            assert!((mean_square - 0.5).abs() < 0.12, "{count}: {mean_square}");
        }
    }
}
