//! Where a picture is on the screen. Its corner is on a whole physical pixel, so that its pixels are the screen's.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Pos2, Rect, Ui};
use glam::{UVec2, Vec2};
use shadowlab_lab::Magnifier;

#[derive(Clone, Copy)]
pub struct Canvas {
    /// Of the whole picture, which may be larger than the pane.
    pub rect: Rect,
    /// The part of that which is seen.
    pub visible: Rect,
    /// `None` if it has no area.
    pub pixels: Option<UVec2>,
}

/// The screen's pixels to one of a frame's when all of it is shown. Over 1 it is whole, or pixels would differ in width.
pub fn fit(frame: UVec2, room: UVec2) -> f32 {
    let scale = (room.as_vec2() / frame.as_vec2()).min_element();
    if scale > 1.0 { scale.floor() } else { scale }
}

pub fn whole_zoom(magnifier: Magnifier) -> f32 {
    magnifier.zoom.round().max(1.0)
}

/// The nearest centre that leaves no more of the room empty than it must.
pub fn held_centre(centre: Vec2, frame: UVec2, room: UVec2, scale: f32) -> Vec2 {
    let reach = (room.as_vec2() / scale).min(frame.as_vec2()) / 2.0;
    centre.clamp(reach, frame.as_vec2() - reach)
}

impl Canvas {
    /// A picture that fills some room.
    pub fn new(ui: &Ui, room: Rect) -> Self {
        let scale = ui.pixels_per_point();
        let largest = ui.input(|input| input.max_texture_side) as f32;
        let size = (room.size() * scale + egui::Vec2::splat(1e-3)).floor().min(egui::Vec2::splat(largest));
        let pixels = (size.min_elem() >= 1.0).then(|| UVec2::new(size.x as u32, size.y as u32));
        let rect = Rect::from_min_size(room.min.round_to_pixels(scale), size.max(egui::Vec2::ZERO) / scale);
        Self { rect, visible: rect, pixels }
    }

    /// A frame in the place of this picture, letterboxed or magnified.
    pub fn framing(self, frame: UVec2, magnifier: Option<Magnifier>) -> Self {
        let Some(room) = self.pixels else { return self };
        let scale = magnifier.map_or(fit(frame, room), whole_zoom);
        let centre = held_centre(magnifier.map_or(Vec2::ZERO, |magnifier| magnifier.centre), frame, room, scale);
        let corner = (room.as_vec2() / 2.0 - centre * scale).round();
        let [min, max] = [corner, corner + (frame.as_vec2() * scale).round()].map(|point| self.place_of(point, room));
        let rect = Rect::from_min_max(min, max);
        Self { rect, visible: rect.intersect(self.rect), pixels: Some(frame) }
    }

    /// The point of the picture, in pixels, that is at a place on the screen or would be if it reached so far.
    pub fn point_at(&self, place: Pos2) -> Option<Vec2> {
        let share = (place - self.rect.min) / self.rect.size();
        Some(Vec2::new(share.x, share.y) * self.pixels?.as_vec2())
    }

    pub fn pixel_at(&self, place: Pos2) -> Option<UVec2> {
        let point = self.point_at(place).filter(|_| self.visible.contains(place))?;
        Some(point.as_uvec2().min(self.pixels? - 1))
    }

    /// Where a point of a picture of some size is on the screen.
    pub fn place_of(&self, point: Vec2, size: UVec2) -> Pos2 {
        self.rect.lerp_inside(<[f32; 2]>::from(point / size.as_vec2()))
    }
}
