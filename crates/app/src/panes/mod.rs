//! The three pictures: the scene, the light's map, and the cascade overlay.

mod canvas;
pub mod frame;
mod gizmos;
pub mod magnify;
mod map;
mod navigate;
mod outlines;
mod overlay;
mod scene;
mod textures;

use eframe::egui::{self, Align2, Color32, Pos2, Rect, Ui};
pub use navigate::is_flying;
use shadowlab_lab::live::Output;
use shadowlab_renderer::projection::Layout;
pub use textures::Textures;

use self::canvas::Canvas;
use crate::app::App;
use crate::viewing::{Pane, Viewing};

pub const LIT_TAP: Color32 = Color32::from_rgb(240, 200, 40);
pub const BLOCKED_TAP: Color32 = Color32::from_rgb(40, 130, 255);
const BACKDROP: Color32 = Color32::from_gray(15);

/// White on a dark plate, which reads over any picture.
fn caption(painter: &egui::Painter, place: Pos2, anchor: Align2, text: impl ToString) -> Rect {
    let galley = painter.layout_no_wrap(text.to_string(), egui::FontId::proportional(12.0), Color32::WHITE);
    let plate = anchor.anchor_size(place, galley.size() + egui::vec2(10.0, 4.0));
    painter.rect_filled(plate, 3.0, Color32::from_black_alpha(170));
    painter.galley(plate.min + egui::vec2(5.0, 2.0), galley, Color32::WHITE);
    plate
}

pub fn layer_name(output: &Output, layer: u32) -> String {
    match output.layers.layout {
        Layout::Cube => format!("Face {}", ["+X", "−X", "+Y", "−Y", "+Z", "−Z"][layer as usize % 6]),
        _ if output.layers.paged => format!("Level {}", layer + 1),
        _ if output.layers.views.len() == 1 => "Map".into(),
        _ => format!("Cascade {}", layer + 1),
    }
}

/// A pane's title bar. It returns the room that is left under it.
fn header(
    ui: &mut Ui,
    viewing: &mut Viewing,
    pane: Pane,
    (title, side): (&str, &str),
    controls: impl FnOnce(&mut Ui, &mut Viewing),
) -> Rect {
    let whole = ui.available_rect_before_wrap();
    ui.advance_cursor_after_rect(whole);
    let (bar, room) = whole.split_top_bottom_at_y(whole.top() + 24.0);
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let bar_ui = &mut ui
        .new_child(egui::UiBuilder::new().id_salt(title).max_rect(bar.shrink2(egui::vec2(6.0, 0.0))).layout(layout));
    bar_ui.shrink_clip_rect(bar);
    let is_maximised = viewing.maximised == Some(pane);
    let name = format!("{} {}", if is_maximised { "Restore" } else { "Expand" }, title.to_lowercase());
    if crate::widgets::named(bar_ui.small_button(if is_maximised { "Restore" } else { "Expand" }), &name).clicked() {
        viewing.maximised = Some(pane).filter(|_| !is_maximised);
    }
    controls(bar_ui, viewing);
    bar_ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.add(egui::Label::new(egui::RichText::new([title, side].concat()).strong()).truncate())
    });
    ui.painter().rect_filled(room, 0.0, BACKDROP);
    room
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let viewing = &mut app.viewing;
    (viewing.map_size, viewing.overlay_size, viewing.hovered) = (None, None, None);
    let frame = egui::Frame::new().fill(ui.visuals().panel_fill);
    if viewing.maximised.is_none() {
        let room = ui.available_size();
        let side = egui::Panel::right("side")
            .frame(frame)
            .default_size(0.33 * room.x)
            .size_range(60.0..=(0.6 * room.x).max(60.0));
        side.show(ui, |ui| {
            let top = egui::Panel::top("map").frame(frame).resizable(true).default_size(0.55 * room.y);
            top.size_range(40.0..=(0.7 * room.y).max(40.0)).show(ui, |ui| map::show(app, ui));
            egui::CentralPanel::no_frame().show(ui, |ui| overlay::show(app, ui));
        });
    }
    egui::CentralPanel::default().frame(frame).show(ui, |ui| match app.viewing.maximised {
        None | Some(Pane::Scene) => scene::show(app, ui),
        Some(Pane::Map) => map::show(app, ui),
        Some(Pane::Overlay) => overlay::show(app, ui),
    });
}
