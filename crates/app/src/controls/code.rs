//! The code that takes settings back to their engine.

use eframe::egui::{self, Ui};
use shadowlab_lab::session::{Action, State};
use shadowlab_renderer::Shot;

use crate::actions::Actions;

/// The name of the edited settings' engine, if there is code to give it.
fn engine_name(state: &State) -> Option<&'static str> {
    let settings = state.settings();
    (state.loaded.is_some() && !settings.is_general() && settings.check().is_ok()).then(|| settings.title())
}

pub fn shot(state: &State) -> Option<Shot> {
    let experiment = state.experiment();
    let size = experiment.frame.or(state.viewing.framing.size).unwrap_or(experiment.size());
    state.shot(size)
}

/// For the edited settings and the present lights.
fn code(state: &State) -> Option<String> {
    let subject = state.experiment().export_subject(Some(&state.loaded.as_ref()?.scene), shot(state)?);
    state.settings().export(&subject)
}

/// It is there only while there is code to copy.
pub fn copy_button(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(engine) = engine_name(state) else { return };
    let button = ui.button(egui::RichText::new("Copy code").strong());
    if button.on_hover_text(format!("Copies code that gives {engine} these settings.")).clicked()
        && let Some(code) = code(state)
    {
        ui.ctx().copy_text(code);
        actions.push(Action::done(format!("Copied the code for {engine}. Its first line says how to use it.")));
    }
}

pub fn window(context: &egui::Context, is_open: &mut bool, state: &State, actions: &mut Actions) {
    let Some((engine, code)) = is_open.then(|| engine_name(state).zip(code(state))).flatten() else { return };
    let window = egui::Window::new(format!("Code for {engine}")).id(egui::Id::unique("code")).collapsible(false);
    window.open(is_open).default_pos([340.0, 60.0]).default_size([900.0, 540.0]).show(context, |ui| {
        copy_button(ui, state, actions);
        egui::ScrollArea::both().show(ui, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(code).monospace()).extend().selectable(true));
        });
    });
}
