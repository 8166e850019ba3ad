//! Choosing, playing, recording and deleting a path.

use eframe::egui::{self, Ui};
use shadowlab_lab::path::{BuiltIn, Route};
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::{CameraPath, Motion, SunPath};
use shadowlab_scene::Scene;
use shadowlab_settings::{Choice, Setting};

use super::commands;
use crate::actions::Actions;
use crate::widgets;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(loaded) = &state.loaded else { return };
    if let Some(recorder) = &state.recorder {
        commands::RECORD.button(ui, state, actions);
        let text = recorder.seconds().map_or("Waiting for a move".into(), |seconds| format!("Recorded {seconds:.1} s"));
        ui.colored_label(ui.visuals().error_fg_color, text);
        return;
    }
    let route = state.experiment().route();
    dropdown(ui, &route, &loaded.scene, state, actions);
    match route {
        Route::Motion(_) => period(ui, state, actions),
        Route::Path(name) if widgets::named(ui.button("Delete"), "Delete this path").clicked() => {
            actions.push(Action::RemovePath(name));
        }
        _ => {}
    }
    commands::PLAY.button(ui, state, actions);
    ui.separator();
    commands::RECORD.button(ui, state, actions);
    commands::OPEN_PATH.button(ui, state, actions);
    commands::SAVE_FILM.button(ui, state, actions);
}

/// Its label, and its help.
fn described(route: &Route, scene: &Scene) -> (String, &'static str) {
    match route {
        Route::Still if scene.animation.duration() > 0.0 => {
            ("The scene's animation".into(), "The camera and the sun stand still.")
        }
        Route::Still => ("None".into(), "Nothing moves."),
        Route::Motion(BuiltIn::Camera(CameraPath::Tour)) => {
            ("Saved views in turn".into(), CameraPath::Tour.option().help)
        }
        Route::Motion(BuiltIn::Camera(path)) => (path.option().label.into(), path.option().help),
        Route::Motion(BuiltIn::Sun(SunPath::Circle)) => ("Circling sun".into(), SunPath::Circle.option().help),
        Route::Motion(BuiltIn::Sun(path)) => (path.option().label.into(), path.option().help),
        Route::Path(name) => (name.clone(), "It is saved with the preset."),
        Route::Camera(name) => (format!("Camera: {name}"), "An animated camera of the scene."),
    }
}

fn dropdown(ui: &mut Ui, chosen: &Route, scene: &Scene, state: &State, actions: &mut Actions) {
    const WIDTH: f32 = 165.0;
    let (label, (mut text, _)) = (ui.strong("Path"), described(chosen, scene));
    // The settings can give the sun a path beside the camera's.
    let sun = Route::Motion(BuiltIn::Sun(state.experiment().staging.motion.sun));
    if *chosen != sun && sun != Route::Motion(BuiltIn::Sun(SunPath::Still)) {
        text = format!("{text} + {}", described(&sun, scene).0);
    }
    let combo = egui::ComboBox::from_id_salt("path").selected_text(text).width(WIDTH).height(400.0).truncate();
    let lines = |ui: &mut Ui| {
        let mut routes = state.experiment().routes(scene);
        routes.sort_by_key(|route| *route != Route::Still);
        for route in routes {
            let (label, help) = described(&route, scene);
            let fault = state.check_route(&route).err().filter(|_| route != Route::Still);
            let line = ui.add_enabled(fault.is_none(), egui::Button::selectable(route == *chosen, label));
            let why_not = fault.map(|fault| format!("Not here: {fault}.")).unwrap_or_default();
            if line.on_hover_text(help).on_disabled_hover_text(why_not).clicked() {
                actions.push(Action::ChooseRoute(route));
            }
        }
    };
    // A long name is cut short.
    let room = egui::vec2(WIDTH, ui.spacing().interact_size.y);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(room, layout, |ui| combo.show_ui(ui, lines).response.labelled_by(label.id));
}

fn period(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let present = state.experiment().staging;
    let mut motion: Motion = present.motion;
    if let Some(mut field) = motion.value().into_fields().into_iter().find(|field| field.info.name == "period") {
        ui.spacing_mut().slider_width = 0.0;
        widgets::for_readers(widgets::widget(ui, field.info, &mut field.value), field.info.label);
    }
    let mut staging = present;
    // It stays at the same place on the path.
    (staging.motion, staging.time) = (motion, present.time * (motion.period / present.motion.period));
    actions.if_changed(&present, staging, Action::SetStaging);
}
