//! Lines in the world, drawn over a picture.

use eframe::egui::{Color32, Painter, Pos2, Rect, Stroke};
use glam::{DMat4, DVec3, DVec4};
use shadowlab_lab::live::{Outline, OutlineKind};
use shadowlab_renderer::LAYER_COLOURS;

use crate::widgets::colour;

pub struct Projector {
    clip_from_world: DMat4,
    rect: Rect,
}

impl Projector {
    pub fn new(clip_from_world: DMat4, rect: Rect) -> Self {
        Self { clip_from_world, rect }
    }

    fn on_screen(&self, clip: DVec4) -> Pos2 {
        self.rect.lerp_inside([(0.5 + 0.5 * clip.x / clip.w) as f32, (0.5 - 0.5 * clip.y / clip.w) as f32])
    }

    /// `None` behind the camera.
    pub fn point(&self, point: DVec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.z <= clip.w && clip.w > 0.0).then(|| self.on_screen(clip))
    }

    /// The part of a line that is inside the sides of the view, which is also all that is in front of the camera.
    pub fn line(&self, painter: &Painter, ends: [DVec3; 2], stroke: Stroke) {
        let sides = [DVec4::X, DVec4::NEG_X, DVec4::Y, DVec4::NEG_Y].map(|side| side + DVec4::W);
        let [from, to] = ends.map(|end| self.clip_from_world * end.extend(1.0));
        let (start, end) =
            sides.iter().fold((0.0f64, 1.0f64), |(start, end), side| match (side.dot(from), side.dot(to)) {
                (a, b) if a < 0.0 && b < 0.0 => (1.0, 0.0),
                (a, b) if a < 0.0 => (start.max(a / (a - b)), end),
                (a, b) if b < 0.0 => (start, end.min(a / (a - b))),
                _ => (start, end),
            });
        let ends = [start, end].map(|share| self.on_screen(from.lerp(to, share)));
        if start < end && ends.iter().all(|end| end.is_finite()) {
            painter.line_segment(ends, stroke);
        }
    }

    pub fn outlines(&self, painter: &Painter, outlines: &[Outline]) {
        // A layer's lines have the colour of the ground that it tints, so a dark edge sets them off.
        self.edges(painter, outlines, |stroke| Stroke::new(2.0 * stroke.width, Color32::from_black_alpha(150)));
        self.edges(painter, outlines, |stroke| stroke);
    }

    fn edges(&self, painter: &Painter, outlines: &[Outline], style: impl Fn(Stroke) -> Stroke) {
        // A lone layer has no other to be told from, and its lines are clearest in white.
        let is_lone = outlines.iter().filter(|outline| matches!(outline.kind, OutlineKind::Map(_))).count() == 1;
        let paleness = if is_lone { 1.0 } else { 0.4 };
        let paler = |layer: usize| colour(LAYER_COLOURS[layer % 8]).lerp_to_gamma(Color32::WHITE, paleness);
        for Outline { kind, corners } in outlines {
            let stroke = match *kind {
                OutlineKind::Slice(layer) => Stroke::new(2.0, paler(layer)),
                OutlineKind::Map(layer) => Stroke::new(1.0, paler(layer)),
                OutlineKind::Seen => Stroke::new(1.0, Color32::from_white_alpha(110)),
                OutlineKind::Casting => Stroke::new(1.0, Color32::from_rgb(255, 110, 90)),
            };
            for (from, axis) in
                (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
            {
                self.line(painter, [corners[from], corners[from + axis]], style(stroke));
            }
        }
    }
}
