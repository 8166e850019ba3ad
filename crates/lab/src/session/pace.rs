//! Keeping up with a slow adapter: smaller pictures while the view moves, and knowing when a figure is out of date.

use std::time::Duration;

use crate::live::Output;

/// Shadows that take longer than this cannot follow the mouse.
const SLOW_MS: f64 = 25.0;
/// For a drag to give five pictures a second, they must take less than this.
const SKETCHED_OVER_MS: f64 = 60.0;
/// A quick adapter is always a frame behind a drag, and that should not make its figures blink.
const GRACE_SECONDS: f64 = 0.09;
/// A pause between two notches of the wheel is not worth a whole frame.
const REST_SECONDS: f64 = 0.35;

#[derive(Default)]
pub struct Pace {
    /// Of the last picture that was drawn at the size of the frame.
    shadow_ms: f64,
    /// Whether the scene has been replaced since the last picture.
    pub has_new_scene: bool,
    pub is_stale: bool,
    behind_since: Option<f64>,
    moved_at: Option<f64>,
}

impl Pace {
    pub fn note_drawn(&mut self, output: &Output, is_whole_frame: bool) {
        (self.has_new_scene, self.behind_since) = (false, None);
        if is_whole_frame {
            let sides = output.sides.iter().filter_map(|(_, figures)| figures.as_ref());
            self.shadow_ms = sides.map(|figures| figures.timings.total_ms).sum();
        }
    }

    pub fn is_slow(&self) -> bool {
        self.shadow_ms > SLOW_MS
    }

    /// What the sides of a picture and of its maps must be divided by for it to follow a drag, if they must.
    pub fn sketch_divisor(&self) -> Option<u32> {
        let divisor = (2.0 * self.shadow_ms / SKETCHED_OVER_MS).sqrt().ceil() as u32;
        (self.shadow_ms > SKETCHED_OVER_MS).then(|| divisor.min(6))
    }

    pub fn judge_figures(&mut self, now: f64, is_behind: bool) {
        self.behind_since = (is_behind || self.has_new_scene).then(|| self.behind_since.unwrap_or(now));
        self.is_stale = self.behind_since.is_some_and(|since| self.is_slow() || now - since >= GRACE_SECONDS);
    }

    /// While the figures are behind, and do not yet look it.
    pub fn time_until_stale(&self) -> Option<Duration> {
        (self.behind_since.is_some() && !self.is_stale).then(|| Duration::from_secs_f64(GRACE_SECONDS))
    }

    /// Whether a view that is being previewed is moving, or has only just stopped.
    pub fn is_still_moving(&mut self, now: f64, is_moving: bool, is_previewing: bool) -> bool {
        self.moved_at = if is_moving { Some(now) } else { self.moved_at };
        is_moving || (is_previewing && self.moved_at.is_some_and(|moved| now - moved < REST_SECONDS))
    }
}
