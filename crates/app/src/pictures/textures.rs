//! Handing pictures to egui. It is given only what is seen, so a frame may be larger than any texture of the window's.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{self, Color32, Pos2, Rect, TextureFilter};
use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};

use super::canvas::Canvas;

/// A picture is sent again only when it, or the part that is seen, has changed.
#[derive(Default)]
pub struct Textures(HashMap<(&'static str, usize), Sent>);

struct Sent {
    image: Arc<RgbaImage>,
    part: Part,
    texture: egui::TextureHandle,
}

#[derive(Clone, Copy, PartialEq)]
struct Part {
    corner: UVec2,
    size: UVec2,
    /// What it is averaged down to, since egui has no mipmaps and would otherwise alias.
    shrunk: UVec2,
    filter: TextureFilter,
}

impl Part {
    fn seen(painter: &egui::Painter, canvas: &Canvas, whole: UVec2) -> Option<Self> {
        let as_drawn = Canvas { pixels: Some(whole), ..*canvas };
        let corner = as_drawn.point_at(canvas.visible.min)?.floor().as_uvec2().min(whole - 1);
        let size = as_drawn.point_at(canvas.visible.max)?.ceil().as_uvec2().clamp(corner + 1, whole) - corner;
        let scale = canvas.rect.width() * painter.pixels_per_point() / whole.x as f32;
        let largest = painter.ctx().input(|input| input.max_texture_side) as u32;
        let divisor = (scale.recip() as u32).max(size.max_element().div_ceil(largest));
        let is_whole = scale > 0.99 && (scale - scale.round()).abs() < 0.01;
        let filter = if is_whole { TextureFilter::Nearest } else { TextureFilter::Linear };
        Some(Self { corner, size, shrunk: (size / divisor).max(UVec2::ONE), filter })
    }

    fn of(&self, image: &RgbaImage) -> egui::ColorImage {
        let sides = [self.shrunk.x as usize, self.shrunk.y as usize];
        let converted = |pixels: &RgbaImage| egui::ColorImage::from_rgba_premultiplied(sides, pixels);
        let cropped = imageops::crop_imm(image, self.corner.x, self.corner.y, self.size.x, self.size.y);
        if self.shrunk != self.size {
            converted(&imageops::thumbnail(&*cropped, self.shrunk.x, self.shrunk.y))
        } else if self.size != image.dimensions().into() {
            converted(&cropped.to_image())
        } else {
            converted(image)
        }
    }
}

impl Textures {
    pub(super) fn paint(
        &mut self,
        painter: &egui::Painter,
        key: (&'static str, usize),
        image: &Arc<RgbaImage>,
        canvas: &Canvas,
    ) {
        let whole = UVec2::from(image.dimensions());
        let Some(part) = canvas.pixels.and_then(|_| Part::seen(painter, canvas, whole)) else { return };
        let options =
            egui::TextureOptions { magnification: part.filter, minification: part.filter, ..Default::default() };
        let sent = self.0.entry(key).or_insert_with(|| Sent {
            image: image.clone(),
            part,
            texture: painter.ctx().load_texture(key.0, part.of(image), options),
        });
        if !Arc::ptr_eq(&sent.image, image) || sent.part != part {
            sent.texture.set(part.of(image), options);
            (sent.image, sent.part) = (image.clone(), part);
        }
        let [min, max]: [Vec2; 2] = [part.corner, part.corner + part.size].map(|point| point.as_vec2());
        let rect = Rect::from_min_max(canvas.place_of(min, whole), canvas.place_of(max, whole));
        painter.image(sent.texture.id(), rect, Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0)), Color32::WHITE);
    }
}
