//! The three pictures: the scene, the light's map, and the cascade overlay.

mod atlas;
mod canvas;
mod captions;
mod frame;
mod gizmos;
mod header;
mod magnify;
mod map;
mod navigate;
mod outlines;
mod overlay;
mod rays;
mod scene;
mod sheet;
mod textures;

pub use captions::{BLOCKED_TAP, LIT_TAP, layer_name};
use eframe::egui::{self, Ui};
pub use frame::written_size;
pub use magnify::toggled_magnifier;
pub use navigate::is_flying;
pub use rays::effort_name;
use shadowlab_lab::session::{Action, MapPane, OverlayPane, Pane, State, Viewing};
pub use sheet::contact_sheet;
pub use textures::Textures;

use crate::actions::Actions;

pub fn show(ui: &mut Ui, state: &State, textures: &mut Textures, actions: &mut Actions) {
    let viewing = &state.viewing;
    note_hidden_panes(viewing, actions);
    let frame = egui::Frame::NONE;
    if viewing.maximised.is_none() {
        let room = ui.available_size();
        let side = egui::Panel::right("side")
            .frame(frame)
            .default_size(0.33 * room.x)
            .size_range(60.0..=(0.6 * room.x).max(60.0));
        side.show(ui, |ui| {
            let top = egui::Panel::top("map").frame(frame).resizable(true).default_size(0.55 * room.y);
            top.size_range(40.0..=(0.7 * room.y).max(40.0)).show(ui, |ui| map::show(ui, state, textures, actions));
            egui::CentralPanel::no_frame().show(ui, |ui| overlay::show(ui, state, textures, actions));
        });
    }
    egui::CentralPanel::default().frame(frame).show(ui, |ui| match viewing.maximised {
        None | Some(Pane::Scene) => scene::show(ui, state, textures, actions),
        Some(Pane::Map) => map::show(ui, state, textures, actions),
        Some(Pane::Overlay) => overlay::show(ui, state, textures, actions),
    });
}

/// So that nothing is drawn for them.
fn note_hidden_panes(viewing: &Viewing, actions: &mut Actions) {
    let is_hidden = |pane| viewing.maximised.is_some_and(|maximised| maximised != pane);
    if is_hidden(Pane::Scene) {
        actions.if_changed(&viewing.hovered, None, Action::Hover);
    }
    if is_hidden(Pane::Map) {
        actions.if_changed(&viewing.map, MapPane { size: None, ..viewing.map }, Action::SetMapPane);
    }
    if is_hidden(Pane::Overlay) {
        actions.if_changed(&viewing.overlay, OverlayPane { size: None, ..viewing.overlay }, Action::SetOverlayPane);
    }
}
