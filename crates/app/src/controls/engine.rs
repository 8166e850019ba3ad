//! An engine's settings under its own names.

use eframe::egui::Ui;
use shadowlab_lab::session::{Action, State, Tab};
use shadowlab_renderer::Settings;

use super::code::{copy_button, shot};
use super::form::Form;
use crate::actions::Actions;

pub fn show(ui: &mut Ui, form: &mut Form, state: &State, actions: &mut Actions, shows_code: &mut bool) {
    let Some(shot) = shot(state) else { return };
    let mut settings = state.settings().clone();
    form.remarks = settings.remarks(&shot);
    // Only side B can differ from the lights, which have the sizes that side A gives them.
    let differs = settings.engine.overrules(&shot.lights).is_some();
    form.fit_labels(ui, Some(&settings.engine));
    form.section(ui, "Engine", &mut settings, &Settings::default(), &["engine"]);
    form.fit_labels(ui, None);
    let is_general = settings.is_general();
    actions.if_changed(state.settings(), settings, |settings| Action::SetSettings(settings.into()));
    form.aside(ui, |ui| {
        if is_general {
            ui.separator();
            return;
        }
        if differs {
            ui.colored_label(ui.visuals().warn_fg_color, "The truth has side A's light, which is of another size.");
        }
        ui.horizontal(|ui| {
            copy_button(ui, state, actions);
            *shows_code ^= ui.selectable_label(*shows_code, "Show code").clicked();
            if ui.button("Tune…").on_hover_text("Finds better values, within what the engine can do.").clicked() {
                actions.push(Action::OpenTab(Some(Tab::Study)));
            }
        });
    });
}
