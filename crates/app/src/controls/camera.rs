//! The camera's settings, the scene's own cameras, and the saved views.

use eframe::egui::{self, Ui};
use shadowlab_lab::session::{Action, State};
use shadowlab_renderer::engines::LightKinds;
use shadowlab_scene::Camera;

use super::commands;
use super::form::Form;
use crate::actions::Actions;
use crate::widgets;

const MOST_OWN_CAMERAS: usize = 24;

pub fn show(ui: &mut Ui, form: &mut Form, state: &State, actions: &mut Actions, own: Camera) {
    let before = state.camera().unwrap_or(own);
    let mut camera = before;
    form.section(ui, "Camera", &mut camera, &own, &[]);
    actions.if_changed(&before, camera, Action::SetCamera);
    form.aside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            commands::VIEWS.into_iter().for_each(|command| command.button(ui, state, actions));
            let cameras = state.loaded.iter().flat_map(|loaded| &loaded.scene.cameras);
            for (number, own) in (1..).zip(cameras).take(MOST_OWN_CAMERAS).skip(1) {
                if ui.button(format!("Camera {number}")).clicked() {
                    actions.push(Action::SetCamera(*own));
                }
            }
        });
        saved_views(ui, state, actions);
    });
}

pub fn saved_views(ui: &mut Ui, state: &State, actions: &mut Actions) {
    for (place, view) in state.experiment().views.iter().enumerate() {
        let name = format!("View {}", place + 1);
        ui.horizontal(|ui| {
            if ui.add(egui::Button::selectable(Some(view.camera) == state.camera(), &name)).clicked() {
                actions.push(Action::GoToView(place));
            }
            let mut keeps_sun = view.sun.is_some();
            if keeps_sun || LightKinds::of(&state.lights()).sun {
                let help = "Keeps the sun, as it stands now, with this view. A tour and the tuner then use it there.";
                widgets::for_readers(ui.checkbox(&mut keeps_sun, "Own sun"), format!("{name} has its own sun"))
                    .on_hover_text(help);
                actions.if_changed(&view.sun.is_some(), keeps_sun, |keeps| Action::KeepSunWithView(place, keeps));
            }
            if widgets::named(ui.small_button("×"), &format!("Remove {name}")).clicked() {
                actions.push(Action::RemoveView(place));
            }
        });
    }
}
