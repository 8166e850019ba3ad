//! Keeping up with a slow adapter: smaller pictures while the view moves, and knowing when a figure is out of date.

use eframe::egui;
use shadowlab_lab::live::{Output, Request};

/// Shadows that take longer than this cannot follow the mouse.
const SLOW_MS: f64 = 25.0;
/// A quick adapter is always a frame behind a drag, and that should not make its figures blink.
const GRACE_SECONDS: f64 = 0.09;
/// A pause between two notches of the wheel is not worth a whole frame.
const REST_SECONDS: f64 = 0.35;

#[derive(Default)]
pub struct Pace {
    /// Judged by the last picture that was drawn at the size of the frame.
    pub is_slow: bool,
    /// Whether the scene has been replaced since the last picture.
    pub has_new_scene: bool,
    pub is_stale: bool,
    behind_since: Option<f64>,
    moved_at: Option<f64>,
}

/// Whether two requests have the same figures.
pub fn measures_alike(a: &Request, b: &Request) -> bool {
    (&a.shot, &a.settings, &a.sides, a.light, a.frozen) == (&b.shot, &b.settings, &b.sides, b.light, b.frozen)
}

impl Pace {
    pub fn note_drawn(&mut self, output: &Output, is_whole_frame: bool) {
        (self.has_new_scene, self.behind_since) = (false, None);
        if is_whole_frame {
            let sides = output.sides.iter().filter_map(|(_, figures)| figures.as_ref());
            self.is_slow = sides.map(|figures| figures.timings.total_ms).sum::<f64>() > SLOW_MS;
        }
    }

    pub fn judge_figures(&mut self, context: &egui::Context, is_behind: bool) {
        let now = context.input(|input| input.time);
        self.behind_since = (is_behind || self.has_new_scene).then(|| self.behind_since.unwrap_or(now));
        self.is_stale = self.behind_since.is_some_and(|since| self.is_slow || now - since >= GRACE_SECONDS);
        if self.behind_since.is_some() && !self.is_stale {
            context.request_repaint_after_secs(GRACE_SECONDS as f32);
        }
    }

    /// Whether a view that is being previewed is moving, or has only just stopped.
    pub fn is_still_moving(&mut self, context: &egui::Context, is_moving: bool, is_previewing: bool) -> bool {
        let now = context.input(|input| input.time);
        self.moved_at = if is_moving { Some(now) } else { self.moved_at };
        is_moving || (is_previewing && self.moved_at.is_some_and(|moved| now - moved < REST_SECONDS))
    }
}

/// Draws figures faintly while they are not those of the present settings.
pub fn dim_if(ui: &mut egui::Ui, is_stale: bool) {
    if is_stale {
        ui.multiply_opacity(0.35);
    }
}
