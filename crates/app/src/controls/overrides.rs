//! The settings that one light has in place of its kind's.

use eframe::egui::{self, RichText, Ui};
use shadowlab_lab::session::{Action, State};
use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_scene::Light;
use shadowlab_settings::differences;

use super::form::{Form, Overriding};
use crate::actions::Actions;
use crate::widgets;

/// `alike` are the lights that its overrides can be given to at once.
pub fn show(ui: &mut Ui, light: &Light, alike: &[&Light], state: &State, actions: &mut Actions) {
    let mut settings = state.settings().clone();
    ui.horizontal_wrapped(|ui| header(ui, light, alike, &mut settings));
    for path in state.settings().idle_overrides(light) {
        ui.horizontal(|ui| {
            if widgets::named(ui.small_button("×"), &format!("Reset {path}")).clicked() {
                settings.lights.reset(light.name, path);
            }
            ui.colored_label(ui.visuals().warn_fg_color, format!("Its own {path} has no effect now."));
        });
    }
    if !light.on {
        ui.weak("It is off.");
    } else if !settings.lights.casts(light.name) {
        ui.weak(
            "It casts no shadow, so it has no map to set. The truth keeps the shadow, and its error is what is lost.",
        );
    } else if let Err(error) = rows(ui, light, state.has_glass(), &mut settings) {
        actions.push(Action::failure(&error.into()));
    }
    actions.if_changed(state.settings(), settings, |settings| Action::SetSettings(settings.into()));
}

fn header(ui: &mut Ui, light: &Light, alike: &[&Light], settings: &mut Settings) {
    ui.add(egui::Label::new(RichText::new(light.name.as_str()).strong()).truncate());
    let Some(overrides) = settings.lights.of(light.name).cloned() else {
        ui.weak("follows its kind. Change a row to override it.");
        return;
    };
    if ui.small_button("Reset all").on_hover_text("Lets this light follow its kind again.").clicked() {
        settings.lights.take(light.name);
    }
    let help = "Gives the same overrides to every light of its kind that the list shows. Search to narrow it.";
    if !alike.is_empty() && ui.small_button(format!("Copy to {} listed", alike.len())).on_hover_text(help).clicked() {
        alike.iter().for_each(|other| settings.lights.give(other.name, overrides.clone()));
    }
}

fn rows(ui: &mut Ui, light: &Light, has_glass: bool, settings: &mut Settings) -> shadowlab_renderer::Result<()> {
    let before = settings.of_light(light.name).into_owned();
    let paths = settings.lights.of(light.name).into_iter().flat_map(|own| own.iter()).map(|(path, _)| path.into());
    let mut form = Form::new("", LightKinds::of(&[*light]));
    form.overriding = Some(Overriding { paths: paths.collect(), reset: None });
    form.fit_labels(ui, Some(&before.engine));
    let mut edited = before.clone();
    // What costs most comes first.
    let of_edges = if has_glass { &["filter", "bias", "glass", "savings"][..] } else { &["filter", "bias", "savings"] };
    for names in [&["engine", "method", "lamps", "map", "projection"], of_edges] {
        form.section(ui, "Overrides", &mut edited, &before, names);
    }
    if let Some(path) = form.overriding.and_then(|overriding| overriding.reset) {
        settings.lights.reset(light.name, &path);
    }
    // One row changes in a frame. The other differences are what a new option has brought with it.
    let changed =
        differences(&before, &edited).into_iter().find_map(|change| Some((change.path, change.a.and(change.b)?)));
    changed.map_or(Ok(()), |(path, text)| settings.set_for(light, &path, &text))
}
