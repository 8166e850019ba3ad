//! The words and colours that are drawn over the pictures.

use eframe::egui::{self, Align2, Color32, Pos2, Rect};
use shadowlab_lab::live::{Course, LeadIn, Output, Past};
use shadowlab_renderer::projection::Layout;

pub const LIT_TAP: Color32 = Color32::from_rgb(240, 200, 40);
pub const BLOCKED_TAP: Color32 = Color32::from_rgb(40, 130, 255);

const PADDING: egui::Vec2 = egui::vec2(5.0, 2.0);

fn laid_out(painter: &egui::Painter, text: String) -> std::sync::Arc<egui::Galley> {
    painter.layout_no_wrap(text, egui::FontId::proportional(12.0), Color32::WHITE)
}

pub fn caption_width(painter: &egui::Painter, text: &str) -> f32 {
    laid_out(painter, text.into()).size().x + 2.0 * PADDING.x
}

/// White on a dark plate, which reads over any picture.
pub fn caption(painter: &egui::Painter, place: Pos2, anchor: Align2, text: impl ToString) -> Rect {
    let galley = laid_out(painter, text.to_string());
    let plate = anchor.anchor_size(place, galley.size() + 2.0 * PADDING);
    painter.rect_filled(plate, 3.0, Color32::from_black_alpha(170));
    painter.galley(plate.min + PADDING, galley, Color32::WHITE);
    plate
}

/// What a picture that is not a plain still has come after.
pub fn past(output: &Output) -> Option<String> {
    let LeadIn { course, frame } = output.request.lead_in.as_ref()?;
    let starts = output.sides.iter().filter_map(|(_, figures)| match figures.as_ref()?.past {
        Past::ReplayedFrom(first) => Some(first),
        Past::None | Past::Shown => None,
    });
    Some(match (course, starts.max()?) {
        (Course::StandardMove(_), _) => "After a short standard move".into(),
        (Course::Path(..), 0) => format!("Frame {frame}, as in the run"),
        (Course::Path(..), first) => format!("Frame {frame}, after the {} before it", frame - first),
    })
}

pub fn layer_name(output: &Output, layer: u32) -> String {
    match output.layers.layout {
        Layout::Cube => format!("Face {}", ["+X", "−X", "+Y", "−Y", "+Z", "−Z"][layer as usize % 6]),
        _ if output.layers.paged => format!("Level {}", layer + 1),
        _ if output.layers.views.len() == 1 => "Map".into(),
        _ => format!("Cascade {}", layer + 1),
    }
}

/// A coloured dot and a caption for each line, down from the top left corner.
pub fn legend(painter: &egui::Painter, picture: Rect, lines: impl IntoIterator<Item = (String, [u8; 3])>) {
    let mut corner = picture.left_top() + egui::vec2(20.0, 4.0);
    for (text, fill) in lines {
        let plate = caption(painter, corner, Align2::LEFT_TOP, text);
        painter.circle_filled(plate.left_center() - egui::vec2(9.0, 0.0), 5.5, crate::widgets::colour(fill));
        corner.y = plate.bottom() + 1.0;
    }
}
