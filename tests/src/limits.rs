//! Limits on a shadow's score, with the proof that wrong shadows fail them.

use shadowlab_lab::Score;

use crate::support::{Rig, settings};

pub const NO_SHADOW: &str = "map.distance=1e-9 lamps.far=1e-9";
const ACNE: &str = "filter=pcf bias=none";
const SHIFTED: &str = "filter=pcf bias=normal-offset bias.unit=metres bias.metres=0.3";

/// In percent. A blurred edge adds to the error, but only one in the wrong place flips many pixels.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub error: f64,
    pub flipped: f64,
}

impl Limits {
    pub fn allow(self, score: &Score) -> bool {
        score.error < self.error && score.flipped < self.flipped
    }

    /// The same, once no shadow, too little bias and too much have each failed them in a view.
    #[track_caller]
    pub fn proven_on(self, rig: &mut Rig) -> Self {
        for wrong in [NO_SHADOW, ACNE, SHIFTED] {
            let score = rig.score(&settings(wrong));
            assert!(!self.allow(&score), "{self:?} let `{wrong}` pass: {score:?}");
        }
        self
    }
}
