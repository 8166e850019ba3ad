//! How an experiment was being looked at when it was saved, so that whoever opens it sees the same picture.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};
use shadowlab_scene::Camera;
use shadowlab_settings::settings;

use super::checks::{Checked, read_checked};
use crate::Show;

/// Only the window reads it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Presentation {
    pub show: Show,
    /// Without one, two sides are put side by side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// Whether B is the side that is edited, examined and, in a flip, shown.
    pub on_b: bool,
    /// Whether B is on the left.
    pub b_first: bool,
    /// The share of the width that the left side of a wipe has.
    pub wipe: f32,
    /// The light that is examined, counted from 1.
    pub light: usize,
    /// The inspected pixel, from the top left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel: Option<UVec2>,
    /// The size that the picture had, in an experiment with no frame.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read_checked")]
    pub seen_at: Option<UVec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub magnifier: Option<Magnifier>,
    /// The camera that the maps are frozen for.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read_checked")]
    pub frozen: Option<Camera>,
    /// Without it, the timeline plays if the sun or the camera has a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playing: Option<bool>,
    /// Whether a paused frame is shown as it is in the run, with its history, and not as a still.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_run: bool,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            show: Show::Lit,
            comparison: None,
            on_b: false,
            b_first: false,
            wipe: 0.5,
            light: 1,
            pixel: None,
            seen_at: None,
            magnifier: None,
            frozen: None,
            playing: None,
            in_run: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Magnifier {
    /// How many of the screen's pixels one of the frame's spans, to the nearest whole number.
    pub zoom: f32,
    /// The point of the frame that is in the middle, in pixels.
    pub centre: Vec2,
}

impl Magnifier {
    pub const MOST_ZOOM: f32 = 64.0;
}

#[settings]
pub enum Comparison {
    /// One set of settings.
    Off,
    /// A on the left of a line that can be dragged, and B on its right.
    Wipe,
    /// Two pictures from one camera; one above the other if the pane is narrow.
    SideBySide,
    /// One at a time. Space flips between them.
    Flip,
    /// Orange where A is lighter, and blue where it is darker.
    Difference,
    /// Every filter at once, with A's bias and projection.
    #[setting(label = "Every filter")]
    Grid,
}

impl Comparison {
    pub fn has_b(self) -> bool {
        !matches!(self, Self::Off | Self::Grid)
    }
}

impl Checked for Presentation {
    fn check(&self) -> Result<(), String> {
        let is_usable = |Magnifier { zoom, centre }| zoom > 0.0 && zoom <= Magnifier::MOST_ZOOM && centre.is_finite();
        if !(0.0..=1.0).contains(&self.wipe) {
            Err(format!("`wipe` must be a number from 0 to 1, not {}", self.wipe))
        } else if self.light == 0 {
            Err("`light` is counted from 1".into())
        } else if !self.magnifier.is_none_or(is_usable) {
            Err(format!("a magnifier needs a `zoom` over 0 and up to {}, and a finite `centre`", Magnifier::MOST_ZOOM))
        } else {
            Ok(())
        }
    }
}
