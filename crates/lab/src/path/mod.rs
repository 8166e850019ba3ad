//! A path moves the camera and the sun through time. A run draws its frames in order, as a game would.

mod csv;
mod run;

use glam::DVec3;
pub use run::{Run, RunFrame};

/// Where things are at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Key {
    /// In seconds.
    pub time: f64,
    pub eye: DVec3,
    pub target: DVec3,
    /// The direction in which its light travels. Without one, it stays as it is.
    pub sun: Option<DVec3>,
}

/// At least two keys, in order of time.
#[derive(Debug, Clone, PartialEq)]
pub struct MotionPath(Vec<Key>);

impl MotionPath {
    pub fn duration(&self) -> f64 {
        self.0[self.0.len() - 1].time - self.0[0].time
    }

    pub fn moves_sun(&self) -> bool {
        self.0[0].sun.is_some()
    }

    /// Some seconds after its first key. Between keys it goes in straight lines, and it stops at its ends.
    pub fn at(&self, seconds: f64) -> Key {
        let time = self.0[0].time + seconds;
        let next = self.0.partition_point(|key| key.time <= time).clamp(1, self.0.len() - 1);
        let (from, to) = (self.0[next - 1], self.0[next]);
        let share = ((time - from.time) / (to.time - from.time)).clamp(0.0, 1.0);
        Key {
            time,
            eye: from.eye.lerp(to.eye, share),
            target: from.target.lerp(to.target, share),
            sun: from.sun.zip(to.sun).map(|(from, to)| from.lerp(to, share)),
        }
    }
}
