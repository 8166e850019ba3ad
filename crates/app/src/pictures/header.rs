//! A pane's title bar.

use eframe::egui::{self, Color32, Rect, Ui};
use shadowlab_lab::session::{Action, Pane, State, Viewing};

use crate::actions::Actions;
use crate::widgets;

const BACKDROP: Color32 = Color32::from_gray(15);

/// It returns the room that is left under it.
pub fn header(
    ui: &mut Ui,
    viewing: &Viewing,
    pane: Pane,
    (title, side): (&str, &str),
    actions: &mut Actions,
    controls: impl FnOnce(&mut Ui, &mut Actions),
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
    if widgets::named(bar_ui.small_button(if is_maximised { "Restore" } else { "Expand" }), &name).clicked() {
        actions.push(Action::Maximise(Some(pane).filter(|_| !is_maximised)));
    }
    controls(bar_ui, actions);
    bar_ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.add(egui::Label::new(egui::RichText::new([title, side].concat()).strong()).truncate())
    });
    room
}

pub fn freeze_toggle(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let mut is_frozen = state.viewing.frozen.is_some();
    let help = "Keeps the maps as they are, so that you can fly round them.";
    if ui.checkbox(&mut is_frozen, "Freeze").on_hover_text(help).changed() {
        let camera = state.output().map(|output| output.request.shot.camera);
        actions.push(Action::Freeze(camera.filter(|_| is_frozen)));
    }
}

/// For room that no picture fills. Under one it would only cost a software adapter time.
pub fn backdrop(ui: &Ui, room: Rect) {
    ui.painter().rect_filled(room, 0.0, BACKDROP);
}
