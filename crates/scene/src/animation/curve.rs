//! A value that follows keyframes, as in appendix C of the glTF 2.0 specification.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4};
use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    #[serde(rename = "CUBICSPLINE")]
    Cubic,
}

pub trait Key: Copy + Add<Output = Self> + Mul<f64, Output = Self> {
    fn towards(self, next: Self, part: f64) -> Self {
        self * (1.0 - part) + next * part
    }

    /// The nearest value that makes sense.
    fn repaired(self) -> Self {
        self
    }
}

impl Key for f64 {}

impl Key for DVec3 {}

impl Key for DQuat {
    fn towards(self, next: Self, part: f64) -> Self {
        self.repaired().slerp(next.repaired(), part)
    }

    fn repaired(self) -> Self {
        Self::from_vec4(DVec4::from(self).normalize_or(DVec4::W))
    }
}

#[derive(Debug, Clone)]
pub enum Curve<T> {
    Constant(T),
    Keyed {
        /// In order, and at least one.
        times: Arc<[f64]>,
        /// One for each time, or if cubic, three: the slope in, the value and the slope out.
        values: Arc<[T]>,
        interpolation: Interpolation,
        /// It starts again after this long.
        period: f64,
    },
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

impl<T: Key> Curve<T> {
    /// Linear keys of a function whose argument goes from 0 to 1 over a period.
    pub fn sampled(period: f64, steps: u32, value: impl Fn(f64) -> T) -> Self {
        let parts = || (0..=steps).map(|step| f64::from(step) / f64::from(steps));
        let (times, values) = (parts().map(|part| part * period).collect(), parts().map(value).collect());
        Self::Keyed { times, values, interpolation: Interpolation::Linear, period }
    }

    pub fn period(&self) -> f64 {
        match self {
            Self::Constant(_) => 0.0,
            Self::Keyed { period, .. } => *period,
        }
    }

    pub fn at(&self, seconds: f64) -> T {
        match self {
            Self::Constant(value) => *value,
            Self::Keyed { times, values, interpolation, period } => {
                let time = if *period > 0.0 { seconds % period } else { 0.0 };
                interpolate(times, values, *interpolation, time).repaired()
            }
        }
    }
}

fn interpolate<T: Key>(times: &[f64], values: &[T], interpolation: Interpolation, time: f64) -> T {
    let stride = interpolation.values_per_key();
    let value = |key: usize| values[key * stride + stride / 2];
    let next = times.partition_point(|&key| key <= time);
    if next == 0 || next == times.len() {
        return value(next.saturating_sub(1));
    }
    let last = next - 1;
    let span = times[next] - times[last];
    let part = (time - times[last]) / span;
    match interpolation {
        Interpolation::Step => value(last),
        Interpolation::Linear => value(last).towards(value(next), part),
        Interpolation::Cubic => {
            let (rest, arrived) = (1.0 - part, part * part * (3.0 - 2.0 * part));
            let slopes = values[3 * last + 2] * (part * rest * rest) + values[3 * next] * (-part * part * rest);
            value(last) * (1.0 - arrived) + value(next) * arrived + slopes * span
        }
    }
}
