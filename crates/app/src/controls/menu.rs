//! The bar along the top.

use eframe::egui::{self, Button, ThemePreference, Ui};
use shadowlab_lab::session::{Action, State, Tab};
use shadowlab_lab::{Experiment, LESSONS, PRESETS, Show};
use shadowlab_scene::BUILT_IN;

use super::{camera, commands};
use crate::actions::{Actions, DraftChoice, FileAction};
use crate::files::{Files, IS_IN_BROWSER};
use crate::widgets;

pub fn show(ui: &mut Ui, state: &State, files: &Files, actions: &mut Actions) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file(ui, state, files, actions));
        libraries(ui, state, actions);
        ui.menu_button("View", |ui| view(ui, state, actions));
        ui.menu_button("Help", |ui| {
            commands::HELP.item(ui, state, actions);
            ui.weak(concat!("shadowlab ", env!("CARGO_PKG_VERSION")));
        });
        ui.separator();
        commands::HISTORY.into_iter().for_each(|command| command.button(ui, state, actions));
        ui.separator();
        showing(ui, state, actions);
        timeline(ui, state, actions);
        if files.saved.is_behind(&state.document) {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let help = format!(
                    "{} saves a preset. Until then, the changes are kept safe from a crash.",
                    commands::SAVE.keys(ui.ctx())
                );
                ui.add(egui::Label::new("* Unsaved").truncate()).on_hover_text(help);
            });
        }
    });
}

/// A submenu of things to choose from, which is greyed out while there are none.
fn list<T>(ui: &mut Ui, title: &str, items: Vec<(String, T)>) -> Option<T> {
    let menu = ui.add_enabled_ui(!items.is_empty(), |ui| {
        ui.menu_button(title, |ui| {
            let is_clicked =
                |(label, _): &(String, T)| ui.add(Button::new(label).wrap_mode(egui::TextWrapMode::Extend)).clicked();
            items.into_iter().filter(is_clicked).last()
        })
    });
    Some(menu.inner.inner??.1)
}

fn file(ui: &mut Ui, state: &State, files: &Files, actions: &mut Actions) {
    commands::OPEN.item(ui, state, actions);
    let recent = files.recent.0.iter().map(|path| (path.display().to_string(), path.clone()));
    if let Some(path) = list(ui, "Open recent", recent.collect()) {
        actions.push(FileAction::Open(path));
    }
    let drafts = files.drafts.left.iter().map(|draft| (draft.note.caption(), draft.folder.clone()));
    if let Some(draft) = list(ui, "Unsaved work", drafts.collect()) {
        actions.push(FileAction::Draft(draft, DraftChoice::Restore));
    }
    for group in [&commands::SAVING[..], &[commands::COPY_LINK], &commands::FILTERS] {
        ui.separator();
        group.iter().for_each(|command| command.item(ui, state, actions));
    }
    if IS_IN_BROWSER {
        return;
    }
    ui.separator();
    if ui.button("Quit").clicked() {
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
    }
}

fn view(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.set_min_width(190.0);
    commands::VIEWS.into_iter().for_each(|command| command.item(ui, state, actions));
    camera::saved_views(ui, state, actions);
    ui.separator();
    let mut theme = ui.ctx().options(|options| options.theme_preference);
    for (option, label) in [
        (ThemePreference::System, "System's theme"),
        (ThemePreference::Dark, "Dark"),
        (ThemePreference::Light, "Light"),
    ] {
        if ui.radio_value(&mut theme, option, label).clicked() {
            ui.ctx().set_theme(theme);
        }
    }
    if ui.button("Reset the layout").clicked() {
        ui.data_mut(|data| data.clear());
        ui.ctx().set_zoom_factor(1.0);
        actions.push(Action::OpenTab(Some(Tab::Error)));
        actions.push(Action::Maximise(None));
    }
}

fn libraries(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.menu_button("Scene", |ui| {
        for scene in BUILT_IN {
            if ui.button(scene.name).on_hover_text(scene.about).clicked() {
                actions.push(FileAction::Open(scene.name.into()));
            }
        }
    });
    ui.menu_button("Preset", |ui| {
        for (preset, experiment) in
            PRESETS.iter().filter_map(|preset| Some((preset, Experiment::built_in(preset).ok()?)))
        {
            if ui
                .selectable_label(*state.settings() == experiment.settings, preset.title)
                .on_hover_text(&experiment.about)
                .clicked()
            {
                actions.push(Action::SetSettings(experiment.settings.into()));
            }
        }
    });
    ui.menu_button("Lessons", |ui| {
        let room = ui.ctx().content_rect().height() - 50.0;
        egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
            for (index, lesson) in LESSONS.iter().enumerate() {
                let button = Button::selectable(state.viewing.lesson == Some(index), lesson.title);
                if ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    actions.push(FileAction::OpenLesson(index));
                }
            }
        });
    });
}

fn showing(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let (mut show, mut comparison) = (state.viewing.show, state.viewing.comparison);
    let label = ui.label("Show");
    // The map has a pane of its own.
    let in_scene_pane =
        |option: &shadowlab_settings::Info| option.name != shadowlab_settings::Choice::option(&Show::Depth).name;
    widgets::dropdown(ui, &mut show, 120.0, in_scene_pane).labelled_by(label.id);
    let label = ui.label("Compare");
    widgets::dropdown(ui, &mut comparison, 100.0, |_| true).labelled_by(label.id);
    actions.if_changed(&state.viewing.show, show, Action::Show);
    actions.if_changed(&state.viewing.comparison, comparison, Action::Compare);
}

fn timeline(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let duration = state.duration();
    if duration > 0.0 && state.recorder.is_none() {
        ui.separator();
        commands::PLAY.button(ui, state, actions);
        ui.spacing_mut().slider_width = (ui.available_width() - 200.0).clamp(60.0, 360.0);
        let label = ui.label("Time");
        let mut time = state.experiment().staging.time;
        if ui
            .add(
                egui::Slider::new(&mut time, 0.0..=duration)
                    .clamping(egui::SliderClamping::Edits)
                    .suffix(" s")
                    .fixed_decimals(2),
            )
            .labelled_by(label.id)
            .changed()
        {
            actions.push(Action::Seek(time));
        }
    }
}
