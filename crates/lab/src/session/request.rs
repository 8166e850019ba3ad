//! What to ask the worker for: the pictures that the state describes or, on a slow adapter, a quicker stand-in.

use glam::UVec2;
use shadowlab_renderer::{Look, Settings, Shot};

use super::{State, Tab};
use crate::live::{LeadIn, Request};
use crate::study::with_maps_scaled;
use crate::{Comparison, Show, Side};

impl State {
    /// `None` until there is a scene, and a size to draw it at.
    pub(super) fn request(&self, is_moving: bool) -> Option<Request> {
        let mut whole = self.whole_request(is_moving)?;
        // A drag that changes the frame has no time to replay those before it.
        if is_moving && !self.drawing.asked().is_some_and(|asked| asked.has_figures_of(&whole)) {
            whole.lead_in = None;
        }
        // A view that stays where it is keeps its frame, and so the truth that has been traced for it.
        let has_moved = is_moving && self.drawing.asked().is_some_and(|asked| asked.shot != whole.shot);
        let size_on_screen = self.viewing.framing.preview_size();
        // An animation is watched for its shadows' edges, which a sketch does not have.
        Some(match (size_on_screen, self.pace.sketch_divisor().filter(|_| !self.viewing.playing)) {
            _ if !has_moved || !self.pace.is_slow() => whole,
            (Some(size), Some(divisor)) => sketch(resized(whole, size), divisor),
            (None, Some(divisor)) => sketch(whole, divisor),
            (Some(size), None) => resized(whole, size),
            (None, None) => whole,
        })
    }

    fn whole_request(&self, is_moving: bool) -> Option<Request> {
        let viewing = &self.viewing;
        let shot = self.shot(viewing.framing.size?)?;
        let (lead_in, scene) = (self.lead_in(&shot), &self.loaded.as_ref()?.scene);
        let shot = lead_in.as_ref().map_or(shot, |lead_in| lead_in.course.shot(scene, lead_in.frame));
        let solo = self.chosen_light_in(&shot).filter(|_| viewing.solo);
        Some(Request {
            light: self.examined_light(&shot),
            shot,
            look: Look { solo, ..self.experiment().staging.look },
            sides: self.sides().into_iter().map(|(_, side)| side).collect(),
            settings: self.settings().clone(),
            show: viewing.show,
            difference: viewing.comparison == Comparison::Difference,
            frozen: viewing.frozen,
            map: viewing.map.window(),
            map_pixel: viewing.map.pointed.filter(|_| !is_moving),
            overlay: viewing.overlay.overlay(),
            hovered: viewing.hovered.filter(|_| !viewing.playing),
            pinned: viewing.pinned,
            measures: viewing.measures,
            advises: viewing.tab == Some(Tab::Error),
            times_lights: viewing.tab == Some(Tab::Lights),
            is_moving,
            lead_in,
            is_sketch: false,
        })
    }

    /// Flicker needs a frame before, so where the path has none it is that of the standard move.
    fn lead_in(&self, shot: &Shot) -> Option<LeadIn> {
        let shows_flicker = self.viewing.show == Show::Flicker;
        match self.frame() {
            _ if self.viewing.playing => None,
            Some(frame @ 1..) if self.viewing.is_in_run || shows_flicker => {
                Some(LeadIn { course: self.course()?, frame })
            }
            _ => shows_flicker.then(|| LeadIn::standard_move(shot.clone())),
        }
    }
}

/// Its pixels are other points than the frame's, so none is inspected.
fn resized(mut request: Request, size: UVec2) -> Request {
    request.shot.size = size.max(UVec2::ONE);
    Request { hovered: None, pinned: None, ..request }
}

/// Fewer pixels, coarser maps, and the scene pane alone.
fn sketch(request: Request, divisor: u32) -> Request {
    let coarser =
        |settings: &Settings| with_maps_scaled(settings, f64::from(divisor.next_power_of_two()).recip(), |_| true);
    let sides =
        request.sides.iter().map(|side| side.settings().map_or(Side::Reference, |settings| coarser(settings).into()));
    let (sides, settings, size) = (sides.collect(), coarser(&request.settings), request.shot.size / divisor);
    Request { sides, settings, map: None, overlay: None, is_sketch: true, ..resized(request, size) }
}
