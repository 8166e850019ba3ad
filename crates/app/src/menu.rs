//! The bar along the top, and the shortcuts for what is in it.

use eframe::egui::{self, Button, Key, KeyboardShortcut, Modifiers, Ui};
use shadowlab_lab::{Experiment, LESSONS, PRESETS, Show};
use shadowlab_scene::BUILT_IN;

use crate::app::{App, Arrival};
use crate::dialog::{Dialog, Purpose};
use crate::viewing::{Comparison, Tab};
use crate::widgets;

#[derive(Clone, Copy)]
enum Action {
    Ask(Purpose),
    Save,
    Step(isize),
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const FILE: [(&str, KeyboardShortcut, Action); 4] = [
    ("Open…", command(Key::O), Action::Ask(Purpose::Open)),
    ("Save preset", command(Key::S), Action::Save),
    ("Save preset as…", shifted(Key::S), Action::Ask(Purpose::SavePreset)),
    ("Save picture…", command(Key::P), Action::Ask(Purpose::SavePicture)),
];
const EDIT: [(&str, KeyboardShortcut, Action); 2] =
    [("Undo", command(Key::Z), Action::Step(-1)), ("Redo", shifted(Key::Z), Action::Step(1))];

const CONTROLS: [(&str, &str); 11] = [
    ("Drag", "Orbit"),
    ("Middle drag, or Shift + drag", "Pan"),
    ("Scroll", "Move in and out; zoom the map"),
    ("Right drag", "Look round"),
    ("W A S D, Q E", "Fly; Shift is faster"),
    ("Ctrl + drag, or drag on the dial", "Move the sun"),
    ("Click", "Inspect a pixel"),
    ("Double-click", "Orbit round that point; reset the map or overlay"),
    ("Space", "Switch between A and B"),
    ("Esc", "Let go of the inspected pixel"),
    ("Drop a file", "Open it"),
];

fn perform(app: &mut App, action: Action) {
    match (action, &app.document.file) {
        (Action::Ask(purpose), _) => Dialog::ask(app, purpose),
        (Action::Save, Some((path, _))) => {
            let (path, whole) = (path.clone(), Experiment::load(path).map_or(true, |saved| saved.scene.is_some()));
            crate::dialog::save_preset(app, &path, whole);
        }
        (Action::Save, None) => Dialog::ask(app, Purpose::SavePreset),
        (Action::Step(steps), _) => app.step_history(steps),
    }
}

fn take_shortcuts(app: &mut App, ui: &Ui) {
    if app.dialog.is_some() || ui.ctx().text_edit_focused() {
        return;
    }
    // A shortcut also matches with Shift held, so those that need Shift are tried first.
    for (_, shortcut, action) in FILE.iter().chain(&EDIT).rev() {
        if ui.input_mut(|input| input.consume_shortcut(shortcut)) {
            perform(app, *action);
        }
    }
    if app.viewing.comparison.has_b() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space)) {
        app.viewing.on_b ^= true;
    }
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        app.viewing.pinned = None;
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    take_shortcuts(app, ui);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            for (label, shortcut, action) in FILE {
                if ui.add(Button::new(label).shortcut_text(ui.ctx().format_shortcut(&shortcut))).clicked() {
                    perform(app, action);
                }
            }
            ui.separator();
            if ui.button("Quit").clicked() {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
            }
        });
        libraries(app, ui);
        ui.menu_button("Help", |ui| {
            egui::Grid::new("controls").striped(true).show(ui, |ui| {
                for (gesture, effect) in CONTROLS {
                    ui.strong(gesture);
                    ui.add(egui::Label::new(effect).extend());
                    ui.end_row();
                }
            });
            ui.separator();
            egui::global_theme_preference_buttons(ui);
        });
        ui.separator();
        for (label, shortcut, action) in EDIT {
            let is_possible = matches!(action, Action::Step(steps) if app.document.peek(steps).is_some());
            if ui
                .add_enabled(is_possible, Button::new(label))
                .on_hover_text(ui.ctx().format_shortcut(&shortcut))
                .clicked()
            {
                perform(app, action);
            }
        }
        ui.separator();
        views(app, ui);
        timeline(app, ui);
    });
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
        for lesson in LESSONS {
            if ui.add(Button::new(lesson.title).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                match Experiment::built_in(lesson) {
                    Ok(experiment) => app.go_to(experiment, Arrival::Opened(None)),
                    Err(error) => app.fail(&error),
                }
            }
        }
    });
}

fn views(app: &mut App, ui: &mut Ui) {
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
        ui.spacing_mut().slider_width = (ui.available_width() - 130.0).clamp(60.0, 360.0);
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
