//! The panel of settings.

use eframe::egui::{self, Ui};
use shadowlab_lab::path::{BuiltIn, Route};
use shadowlab_lab::session::{Action, State, Tab};
use shadowlab_lab::{CameraPath, Side, Staging};
use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_renderer::filters::Filter;
use shadowlab_scene::Edits;

use super::form::Form;
use super::{camera, code, commands, engine, lights};
use crate::actions::Actions;
use crate::{layout, widgets};

#[derive(Default)]
pub struct SettingsPanel {
    /// What is searched for.
    query: String,
    shows_code: bool,
}

fn search_id() -> egui::Id {
    egui::Id::unique("setting query")
}

impl SettingsPanel {
    pub fn focus_search(context: &egui::Context) {
        context.memory_mut(|memory| memory.request_focus(search_id()));
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let ui = &mut layout::confined(ui);
        let Some(own) = state.loaded.as_ref().map(|loaded| &loaded.own) else { return };
        ui.add_space(4.0);
        widgets::search(ui, search_id(), &mut self.query, "Search the settings");
        ui.add_space(2.0);
        let change_of_sides = if state.viewing.comparison.has_b() { sides(ui, state) } else { None };
        let kinds = LightKinds::of(&state.lights());
        let form = &mut Form::new(&self.query, kinds);
        layout::scrolling(ui, |ui| {
            ui.set_max_width(ui.available_width() - 6.0);
            if !(state.viewing.on_b && state.experiment().versus == Some(Side::Reference)) {
                engine::show(ui, form, state, actions, &mut self.shows_code);
                if state.settings().is_general() {
                    technique(ui, form, state, actions, kinds);
                } else if state.settings().has_history() {
                    form.aside(ui, |ui| only_in_motion(ui, "Temporal anti-aliasing", state, actions));
                }
            }
            form.folded(ui, "Lights", true, |form, ui| lights::show(ui, form, state, actions, own));
            form.folded(ui, "Camera", false, |form, ui| camera::show(ui, form, state, actions, own.camera));
            form.folded(ui, "Scene and picture", false, |form, ui| {
                edits(ui, form, &state.experiment().edits, actions);
                staging(ui, form, &state.experiment().staging, actions);
            });
            if form.has_found_nothing() {
                ui.label("No setting has those words in its name or its help.");
            }
        });
        // It goes last, since the same click may have ended the typing of a number for the side that was being edited.
        change_of_sides.into_iter().for_each(|action| actions.push(action));
    }

    /// In a window of its own.
    pub fn show_code(&mut self, context: &egui::Context, state: &State, actions: &mut Actions) {
        code::window(context, &mut self.shows_code, state, actions);
    }
}

fn edits(ui: &mut Ui, form: &mut Form, present: &Edits, actions: &mut Actions) {
    let mut edits = present.clone();
    form.section(ui, "Scene", &mut edits, &Edits::default(), &[]);
    actions.if_changed(present, edits, Action::SetEdits);
    form.aside(ui, |ui| {
        if ui.button("List the objects").clicked() {
            actions.push(Action::OpenTab(Some(Tab::Objects)));
        }
    });
}

fn staging(ui: &mut Ui, form: &mut Form, present: &Staging, actions: &mut Actions) {
    let mut staging = *present;
    let usual = &Staging::default();
    for (title, name) in [("Fog", "fog"), ("Picture", "look")] {
        form.aside(ui, |ui| _ = ui.separator());
        form.section(ui, title, &mut staging, usual, &[name]);
    }
    // They have a tab of their own.
    if form.is_searching() {
        form.section(ui, "Motion", &mut staging, usual, &["motion"]);
    }
    actions.if_changed(present, staging, Action::SetStaging);
}

fn sides(ui: &mut Ui, state: &State) -> Option<Action> {
    let mut action = None;
    ui.horizontal(|ui| {
        for (is_b, label) in [(false, "Edit A"), (true, "Edit B")] {
            if ui.selectable_label(state.viewing.on_b == is_b, label).clicked() {
                action = Some(Action::ExamineB(is_b));
            }
        }
        let mut is_traced = state.experiment().versus.as_ref().and_then(Side::settings).is_none();
        if ui.checkbox(&mut is_traced, "B is ray-traced").changed() {
            action = Some(Action::TraceB(is_traced));
        }
        if widgets::named(ui.button("Swap"), "Swap A and B").clicked() {
            action = Some(Action::SwapSides);
        }
    });
    ui.separator();
    action
}

fn technique(ui: &mut Ui, form: &mut Form, state: &State, actions: &mut Actions, kinds: LightKinds) {
    let usual = &mut Settings::default();
    let mut settings = state.settings().clone();
    if let Filter::Custom(custom) = &settings.filter {
        // Its sliders go back to the values in its file.
        let mut as_written = custom.clone();
        as_written.sliders.clear();
        usual.filter = Filter::Custom(as_written);
    }
    form.section(ui, "Method", &mut settings, usual, &["method"]);
    if settings.draws_own_maps() {
        maps(ui, form, state, actions, &mut settings, usual, kinds);
    }
    const OVER_TIME: &str = "Temporal filtering";
    form.folded(ui, OVER_TIME, false, |form, ui| {
        form.section(ui, OVER_TIME, &mut settings, usual, &["temporal", "keeping"]);
        form.aside(ui, |ui| only_in_motion(ui, "This", state, actions));
    });
    actions.if_changed(state.settings(), settings, |settings| Action::SetSettings(settings.into()));
}

fn maps(
    ui: &mut Ui,
    form: &mut Form,
    state: &State,
    actions: &mut Actions,
    settings: &mut Settings,
    usual: &Settings,
    kinds: LightKinds,
) {
    form.aside(ui, |ui| _ = ui.separator());
    form.section(ui, "Filter", settings, usual, &["filter"]);
    let (is_custom, note) = (matches!(settings.filter, Filter::Custom(_)), settings.note());
    form.aside(ui, |ui| {
        if is_custom {
            ui.horizontal_wrapped(|ui| {
                commands::FILTERS.into_iter().for_each(|command| command.button(ui, state, actions))
            });
        }
        if let Some(note) = note {
            ui.colored_label(ui.visuals().warn_fg_color, note);
        }
        ui.separator();
    });
    form.section(ui, "Bias", settings, usual, &["bias", "contact"]);
    if kinds.sun {
        form.aside(ui, |ui| _ = ui.separator());
        form.section(ui, "Projection", settings, usual, &["projection", "map", "savings"]);
    }
    if kinds.spot || kinds.point {
        const TITLE: &str = "Maps of spot and point lights";
        form.aside(ui, |ui| _ = (ui.separator(), ui.strong(TITLE)));
        form.section(ui, TITLE, settings, usual, if kinds.sun { &["lamps"] } else { &["lamps", "savings"] });
    }
    if form.is_searching() || state.has_glass() {
        form.aside(ui, |ui| _ = ui.separator());
        form.section(ui, "Glass", settings, usual, &["glass"]);
    }
}

/// Whoever switches it at rest sees no change, and must be told why.
fn only_in_motion(ui: &mut Ui, subject: &str, state: &State, actions: &mut Actions) {
    ui.weak(format!("{subject} acts only in motion. A still is drawn with no history."));
    let help = "Plays the path, or a slow drift if there is none. Dragging the view shows it too.";
    let is_needed = !state.viewing.playing && state.recorder.is_none();
    if ui.add_enabled(is_needed, egui::Button::new("See it in motion")).on_hover_text(help).clicked() {
        actions.push(Action::OpenTab(Some(Tab::Motion)));
        let drift = Route::Motion(BuiltIn::Camera(CameraPath::Drift));
        actions.push(if state.frame_count() > 0 { Action::Play(true) } else { Action::ChooseRoute(drift) });
    }
}
