//! How many pixels the scene is drawn at. A comparison never changes that: it only shows the same frame smaller.

use glam::UVec2;

use crate::{Comparison, Experiment, Magnifier, Side};

/// The shape of [`Experiment::USUAL_FRAME`].
const WIDESCREEN: UVec2 = UVec2::new(16, 9);

/// What stands in for the frame of an experiment that has none, and how closely the frame is looked at.
#[derive(Clone, Copy)]
pub struct Framing {
    /// The pixels that the scene pane has for one picture.
    pub room: Option<UVec2>,
    /// The comparison whose pictures fill the pane: the one that was on when the pane began to be followed.
    pub fitted_for: Comparison,
    /// The size that the open preset was seen at, which holds until the user chooses another.
    pub seen_at: Option<UVec2>,
    /// Whether the picture has the shape that the tuner judged.
    pub is_tuned: bool,
    /// What all that comes to.
    pub size: Option<UVec2>,
    /// Without one, the whole frame is shown.
    pub magnifier: Option<Magnifier>,
    /// The screen's pixels to one of the frame's, while the whole frame is shown.
    pub fit: f32,
}

impl Framing {
    pub fn following(fitted_for: Comparison, room: Option<UVec2>) -> Self {
        Self { room, fitted_for, seen_at: None, is_tuned: false, size: None, magnifier: None, fit: 1.0 }
    }

    /// An engine fits its cascades to the shape of the frame, so it is never given the shape of a pane.
    pub fn is_widescreen(&self, experiment: &Experiment) -> bool {
        let b = experiment.versus.as_ref().and_then(Side::settings);
        self.is_tuned || !experiment.settings.is_general() || b.is_some_and(|b| !b.is_general())
    }

    /// The size for an experiment; `None` until the pane has been laid out.
    pub fn size_for(&self, experiment: &Experiment) -> Option<UVec2> {
        if self.is_widescreen(experiment) {
            self.study_size(experiment)
        } else {
            experiment.frame.or(self.seen_at).or(self.room)
        }
    }

    /// The same for a sweep, a tuning or a report, whose results are for a game and not for this window.
    pub fn study_size(&self, experiment: &Experiment) -> Option<UVec2> {
        experiment.frame.or(self.seen_at.or(self.room).map(widescreen_within))
    }

    /// A size no larger than the frame is on the screen, if the frame itself is.
    pub fn preview_size(&self) -> Option<UVec2> {
        let divisor = self.fit.recip().ceil() as u32;
        self.size.filter(|_| divisor > 1).map(|size| (size / divisor).max(UVec2::ONE))
    }
}

fn widescreen_within(room: UVec2) -> UVec2 {
    WIDESCREEN * (room / WIDESCREEN).min_element().max(1)
}
