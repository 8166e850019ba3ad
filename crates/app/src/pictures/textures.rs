//! Handing pictures to egui. It is given only what is seen, so a frame may be larger than any texture of the window's.

use std::collections::HashMap;

use eframe::egui::{self, Color32, Pos2, Rect, TextureFilter, TextureId};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use glam::{UVec2, Vec2};
use shadowlab_lab::live::{Crop, Picture};

use super::canvas::Canvas;

/// A picture is handed over again only when it, or the part that is seen, has changed.
pub struct Textures {
    window: Option<RenderState>,
    shown: HashMap<(&'static str, usize), Shown>,
}

struct Shown {
    picture: Picture,
    part: Part,
    texture: Texture,
}

/// What egui knows a part of a picture by, for as long as this is kept.
enum Texture {
    Uploaded(egui::TextureHandle),
    /// egui reads the part where it is, and holding it keeps it from being drawn over.
    Registered {
        id: TextureId,
        window: RenderState,
        _part: Picture,
    },
}

#[derive(Clone, Copy, PartialEq)]
struct Part {
    /// It is averaged down, since egui has no mipmaps and would otherwise alias.
    crop: Crop,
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
        Some(Self { crop: Crop { corner, size, shrunk: (size / divisor).max(UVec2::ONE) }, filter })
    }
}

impl Texture {
    /// `None` for a picture that has gone with its device.
    fn of(picture: &Picture, part: Part, context: &egui::Context, window: Option<&RenderState>) -> Option<Self> {
        if matches!(picture, Picture::OnDevice(gpu, _) if gpu.is_lost()) {
            return None;
        }
        let cropped = picture.cropped(part.crop);
        match &cropped {
            Picture::Copied(image) => {
                let sides = [image.width() as usize, image.height() as usize];
                let options = egui::TextureOptions {
                    magnification: part.filter,
                    minification: part.filter,
                    ..Default::default()
                };
                let pixels = egui::ColorImage::from_rgba_premultiplied(sides, image);
                Some(Self::Uploaded(context.load_texture("picture", pixels, options)))
            }
            Picture::OnDevice(gpu, texture) => {
                let filter =
                    if part.filter == TextureFilter::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
                let id = window?.renderer.write().register_native_texture(&gpu.device, &texture.layer(0), filter);
                Some(Self::Registered { id, window: window?.clone(), _part: cropped })
            }
        }
    }

    fn id(&self) -> TextureId {
        match self {
            Self::Uploaded(handle) => handle.id(),
            Self::Registered { id, .. } => *id,
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        if let Self::Registered { id, window, .. } = self {
            window.renderer.write().free_texture(id);
        }
    }
}

impl Textures {
    pub fn new(window: Option<RenderState>) -> Self {
        Self { window, shown: HashMap::new() }
    }

    pub(super) fn paint(
        &mut self,
        painter: &egui::Painter,
        key: (&'static str, usize),
        picture: &Picture,
        canvas: &Canvas,
    ) {
        let whole = picture.size();
        let Some(part) = canvas.pixels.and_then(|_| Part::seen(painter, canvas, whole)) else { return };
        let kept = self.shown.remove(&key).filter(|shown| shown.picture == *picture && shown.part == part);
        let hand_over = || {
            let texture = Texture::of(picture, part, painter.ctx(), self.window.as_ref())?;
            Some(Shown { picture: picture.clone(), part, texture })
        };
        let Some(shown) = kept.or_else(hand_over) else { return };
        let Crop { corner, size, .. } = part.crop;
        let [min, max]: [Vec2; 2] = [corner, corner + size].map(|point| point.as_vec2());
        let rect = Rect::from_min_max(canvas.place_of(min, whole), canvas.place_of(max, whole));
        painter.image(shown.texture.id(), rect, Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0)), Color32::WHITE);
        self.shown.insert(key, shown);
    }
}
