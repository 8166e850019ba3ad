//! Looking closely at the frame, down to single pixels. The camera, and so every figure, stays as it is.

use eframe::egui::{self, PointerButton, Response, Ui};
use glam::Vec2;
use shadowlab_lab::Magnifier;
use shadowlab_lab::session::{Action, Viewing};

use super::canvas::{Canvas, held_centre, whole_zoom};
use crate::actions::Actions;
use crate::widgets;

const ZOOMS: [f32; 7] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, Magnifier::MOST_ZOOM];
/// Single pixels are plain to see, with some of what is round them.
const CLOSE: f32 = 8.0;

fn percent(zoom: f32) -> String {
    format!("{:.0} %", 100.0 * zoom)
}

/// Magnifies the inspected pixel or, without one, whatever is in the middle.
fn zoomed_to(viewing: &Viewing, zoom: f32) -> Option<Magnifier> {
    let framing = &viewing.framing;
    let middle = framing.magnifier.map(|magnifier| magnifier.centre).or(framing.size.map(|size| size.as_vec2() / 2.0));
    let centre = viewing.pinned.map(|pixel| pixel.as_vec2() + 0.5).or(middle);
    centre.map(|centre| Magnifier { zoom, centre })
}

/// Goes between the whole frame and a close look at what the pointer is on.
pub fn toggled_magnifier(viewing: &Viewing) -> Option<Magnifier> {
    let zoom = CLOSE.max(4.0 * viewing.framing.fit).min(Magnifier::MOST_ZOOM);
    match (viewing.framing.magnifier, viewing.hovered) {
        (Some(_), _) => None,
        (None, Some(pixel)) => Some(Magnifier { zoom, centre: pixel.as_vec2() + 0.5 }),
        (None, None) => zoomed_to(viewing, zoom),
    }
}

pub(super) fn dropdown(ui: &mut Ui, viewing: &Viewing, actions: &mut Actions) {
    let (zoom, fit) = (viewing.framing.magnifier.map(whole_zoom), viewing.framing.fit);
    let whole = if fit == 1.0 { "Fit".into() } else { format!("Fit, {}", percent(fit)) };
    let combo = egui::ComboBox::from_id_salt("zoom").selected_text(zoom.map_or(whole, percent)).width(60.0);
    let shown = combo.height(400.0).show_ui(ui, |ui| {
        if ui.selectable_label(zoom.is_none(), "Fit").clicked() {
            actions.push(Action::Magnify(None));
        }
        for option in ZOOMS.into_iter().filter(|option| *option > fit) {
            if ui.selectable_label(zoom == Some(option), percent(option)).clicked() {
                actions.push(Action::Magnify(zoomed_to(viewing, option)));
            }
        }
    });
    widgets::for_readers(shown.response, "Magnify").on_hover_text("Magnifies the picture. So do M, and Ctrl + scroll.");
}

/// Whether a drag moves the magnified picture, and not the camera.
pub(super) fn is_panning(viewing: &Viewing, ui: &Ui, response: &Response) -> bool {
    viewing.framing.magnifier.is_some()
        && response.dragged_by(PointerButton::Primary)
        && ui.input(|input| input.modifiers.is_none())
}

/// The magnifier after this frame's gestures. `cell` is the room for the picture that the pointer is in.
pub(super) fn steered(viewing: &Viewing, ui: &Ui, response: &Response, cell: Canvas) -> Option<Magnifier> {
    let Some((frame, room)) = viewing.framing.size.zip(cell.pixels) else { return viewing.framing.magnifier };
    let (magnifier, fit) = (viewing.framing.magnifier, viewing.framing.fit);
    let in_pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * ui.pixels_per_point();
    let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));

    let mut moved = magnifier;
    if let Some(pointer) = response.hover_pos().filter(|_| pinch != 1.0) {
        let zoom = (magnifier.map_or(fit, |magnifier| magnifier.zoom) * pinch).min(Magnifier::MOST_ZOOM);
        // The pixel under the pointer stays there.
        let point = cell.framing(frame, magnifier).point_at(pointer).unwrap_or_default();
        let from_middle = in_pixels(pointer - cell.rect.center()) / whole_zoom(Magnifier { zoom, centre: point });
        moved = (zoom > fit).then_some(Magnifier { zoom, centre: point - from_middle });
    }
    if let Some(moved) = &mut moved {
        let drag = if is_panning(viewing, ui, response) { response.drag_delta() } else { egui::Vec2::ZERO };
        let shift = in_pixels(drag + if response.hovered() { scroll } else { egui::Vec2::ZERO });
        if shift != Vec2::ZERO {
            let scale = whole_zoom(*moved);
            let shown = held_centre(moved.centre, frame, room, scale);
            moved.centre = shown - shift / scale;
        }
    }
    moved
}
