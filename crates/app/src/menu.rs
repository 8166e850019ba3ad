//! The bar along the top.

use eframe::egui::{self, Button, ThemePreference, Ui};
use shadowlab_lab::{Experiment, LESSONS, PRESETS, Show};
use shadowlab_scene::BUILT_IN;

use crate::app::App;
use crate::viewing::{Comparison, Tab};
use crate::{actions, panels, widgets};

pub fn show(app: &mut App, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file(app, ui));
        libraries(app, ui);
        ui.menu_button("View", |ui| view(app, ui));
        ui.menu_button("Help", |ui| {
            actions::HELP.item(app, ui);
            ui.weak(concat!("shadowlab ", env!("CARGO_PKG_VERSION")));
        });
        ui.separator();
        actions::HISTORY.into_iter().for_each(|command| command.button(app, ui));
        ui.separator();
        showing(app, ui);
        timeline(app, ui);
        if app.document.is_unsaved() {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let help = format!(
                    "{} saves a preset. Until then, the changes are kept safe from a crash.",
                    actions::SAVE.keys(ui.ctx())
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

fn file(app: &mut App, ui: &mut Ui) {
    actions::OPEN.item(app, ui);
    let recent = app.recent.0.iter().map(|path| (path.display().to_string(), path.clone()));
    if let Some(path) = list(ui, "Open recent", recent.collect()) {
        app.open(&path);
    }
    let drafts = app.drafts.left.iter().map(|draft| (draft.note.caption(), draft.folder.clone()));
    if let Some(draft) = list(ui, "Unsaved work", drafts.collect()) {
        app.restore(draft);
    }
    for commands in [&actions::SAVING[..], &actions::FILTERS] {
        ui.separator();
        commands.iter().for_each(|command| command.item(app, ui));
    }
    ui.separator();
    if ui.button("Quit").clicked() {
        ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
    }
}

fn view(app: &mut App, ui: &mut Ui) {
    ui.set_min_width(190.0);
    actions::VIEWS.into_iter().for_each(|command| command.item(app, ui));
    panels::camera::saved_views(app, ui);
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
        (app.viewing.tab, app.viewing.maximised) = (Some(Tab::Error), None);
    }
}

fn libraries(app: &mut App, ui: &mut Ui) {
    ui.menu_button("Scene", |ui| {
        for scene in BUILT_IN {
            if ui.button(scene.name).on_hover_text(scene.about).clicked() {
                app.open(scene.name.as_ref());
            }
        }
    });
    ui.menu_button("Preset", |ui| {
        for (preset, experiment) in
            PRESETS.iter().filter_map(|preset| Some((preset, Experiment::built_in(preset).ok()?)))
        {
            let edited = app.viewing.edited(&mut app.document.experiment);
            if ui
                .selectable_label(*edited == experiment.settings, preset.title)
                .on_hover_text(&experiment.about)
                .clicked()
            {
                *edited = experiment.settings;
            }
        }
    });
    ui.menu_button("Lessons", |ui| {
        let room = ui.ctx().content_rect().height() - 50.0;
        egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
            for (index, lesson) in LESSONS.iter().enumerate() {
                let button = Button::selectable(app.viewing.lesson == Some(index), lesson.title);
                if ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    app.open_lesson(lesson);
                }
            }
        });
    });
}

fn showing(app: &mut App, ui: &mut Ui) {
    let (viewing, experiment) = (&mut app.viewing, &mut app.document.experiment);
    let label = ui.label("Show");
    // The map has a pane of its own.
    let in_scene_pane =
        |option: &shadowlab_settings::Info| option.name != shadowlab_settings::Choice::option(&Show::Depth).name;
    widgets::dropdown(ui, &mut viewing.show, 120.0, in_scene_pane).labelled_by(label.id);
    let label = ui.label("Compare");
    let had_b = viewing.comparison.has_b();
    widgets::dropdown(ui, &mut viewing.comparison, 100.0, |_| true).labelled_by(label.id);
    if viewing.comparison.has_b() && !had_b {
        experiment.versus.get_or_insert(shadowlab_lab::Side::Reference);
        viewing.tab = Some(Tab::Versus);
    } else if viewing.comparison == Comparison::Off {
        viewing.on_b = false;
    }
}

fn timeline(app: &mut App, ui: &mut Ui) {
    let duration = app.duration();
    if duration > 0.0 {
        ui.separator();
        app.viewing.playing ^= ui.button(if app.viewing.playing { "Pause" } else { "Play" }).clicked();
        ui.spacing_mut().slider_width = (ui.available_width() - 200.0).clamp(60.0, 360.0);
        let label = ui.label("Time");
        let mut time = app.document.experiment.staging.time;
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
            (app.document.experiment.staging.time, app.viewing.playing) = (time, false);
        }
    }
}
