//! The chosen light: its name, kind, size and place.

use eframe::egui::{self, Ui};
use glam::DVec3;
use shadowlab_lab::session::{Action, State, Tab};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Bulb, Camera, Emitter, Light, LightName, Spot, limits};
use shadowlab_settings::{Choice, Info, Unit};

use super::form::Form;
use crate::actions::Actions;
use crate::widgets;

const AZIMUTH: Info = Info {
    min: -180.0,
    max: 180.0,
    unit: Unit::Degrees,
    ..Info::new("azimuth", "Azimuth", "The sun's compass angle, from +Z towards +X.")
};
const ELEVATION: Info = Info {
    min: -10.0,
    max: 90.0,
    unit: Unit::Degrees,
    ..Info::new("elevation", "Elevation", "The sun's height above the horizon.")
};

/// A bulb above what the camera is looking at, of a size to suit it.
fn bulb_in_view(camera: &Camera) -> Bulb {
    let scale = camera.eye.distance(camera.target).max(1e-6);
    Bulb {
        position: camera.eye.lerp(camera.target, 0.7) + DVec3::Y * 0.15 * scale,
        radius: 0.004 * scale,
        range: 1.5 * scale,
        unranged: false,
    }
}

/// A new light of some kind.
fn added(kind: Emitter, camera: &Camera) -> Light {
    let mut emitter = Light::default().emitter;
    emitter.select(kind.selected());
    emitter.bulb_mut().into_iter().for_each(|bulb| *bulb = bulb_in_view(camera));
    emitter.into()
}

/// A dropdown of every light.
pub fn chooser(ui: &mut Ui, width: f32, state: &State, actions: &mut Actions) -> egui::Response {
    let (lights, mut chosen) = (state.lights(), state.viewing.light);
    let label = |place: usize| match lights.get(place) {
        Some(light) if !light.on => format!("{} (off)", light.name),
        light => light.map(|light| light.name.to_string()).unwrap_or_default(),
    };
    let combo = egui::ComboBox::from_id_salt("light").width(width).height(400.0).truncate();
    let response = combo.show_index(ui, &mut chosen, lights.len(), label);
    actions.if_changed(&state.viewing.light, chosen, Action::ExamineLight);
    response
}

/// It is renamed when the typing ends, since half a name may be another light's.
fn name(ui: &mut Ui, place: usize, name: LightName, actions: &mut Actions) {
    let id = egui::Id::unique("light's name").with(place);
    let mut text = ui.data_mut(|data| data.get_temp::<String>(id)).unwrap_or_else(|| name.to_string());
    ui.horizontal(|ui| {
        let label = ui.label("Name").on_hover_text("Overrides, `--set` and exported code know the light by it.");
        let field =
            ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY)).labelled_by(label.id);
        if field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            actions.if_changed(&name, LightName::new(&text), |name| Action::RenameLight(place, name));
        }
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else {
            ui.data_mut(|data| data.remove::<String>(id));
        }
    });
}

pub fn show(ui: &mut Ui, form: &mut Form, state: &State, actions: &mut Actions, own: &Shot) {
    let (experiment, mut chosen) = (state.experiment(), state.viewing.light);
    let camera = state.camera().unwrap_or(own.camera);
    let mut lights = state.lights().to_vec();
    chosen = chosen.min(lights.len() - 1);
    if lights.len() > 1 {
        form.aside(ui, |ui| {
            ui.horizontal(|ui| {
                let help = "Every light's error, time and memory, and the settings that each has of its own.";
                let list = widgets::for_readers(ui.button("List…"), "List the lights");
                if list.on_hover_text(help).clicked() {
                    actions.push(Action::OpenTab(Some(Tab::Lights)));
                }
                widgets::for_readers(chooser(ui, ui.available_width(), state, actions), "Chosen light");
            });
            name(ui, chosen, lights[chosen].name, actions);
        });
    }

    let light = &mut lights[chosen];
    let old = light.emitter;
    // Where the engine gives lights their size, this row and the engine's are one setting.
    let engine = &experiment.settings.engine;
    let overridden_size = experiment.settings.of_light(light.name).engine.light_size(&old);
    let given_size = engine.light_size(&old).filter(|size| overridden_size == Some(*size));
    *light.emitter.size_mut() = given_size.unwrap_or(old.size());
    let like_in_scene =
        own.lights.iter().find(|own| own.name == light.name).filter(|own| own.emitter.selected() == old.selected());
    form.section(ui, "Light", light, &like_in_scene.copied().unwrap_or_else(|| added(old, &camera)), &[]);
    if let Some(given) = given_size.filter(|_| light.emitter.selected() == old.selected()) {
        if light.emitter.size() != given {
            actions.push(Action::SetEngineLightSize(light.emitter));
        }
        // At 0 the engine lets go of the size, and the light must not spring back to its old one.
        *light.emitter.size_mut() = if light.emitter.size() == 0.0 { 0.0 } else { old.size() };
    }
    if light.emitter.selected() != old.selected() {
        let kept = old.bulb().copied().unwrap_or_else(|| bulb_in_view(&camera));
        light.emitter.bulb_mut().into_iter().for_each(|bulb| *bulb = kept);
    }
    if let Emitter::Sun(sun) = &mut light.emitter {
        // Rounding leaves a right angle a hair off, which would be shown as 3.5e-15°.
        let tidy = |degrees: f64| (degrees * 1e6).round() / 1e6 + 0.0;
        let (azimuth, elevation) = sun.azimuth_and_elevation();
        let angles = (tidy(azimuth), tidy(elevation));
        let (mut azimuth, mut elevation) = angles;
        form.number(ui, "Light", &AZIMUTH, &mut azimuth);
        form.number(ui, "Light", &ELEVATION, &mut elevation);
        if (azimuth, elevation) != angles {
            *sun = sun.placed_at(azimuth, elevation);
        }
    }

    let (name, has_no_range) = (engine.option().label, light.emitter.bulb().is_some_and(|bulb| bulb.unranged));
    let default_range = engine.default_range().filter(|_| has_no_range);
    form.aside(ui, |ui| {
        if given_size.is_some() {
            ui.weak(format!("Its size is also a setting of {name}, which all lights of its kind share."));
        }
        if let Some(size) = overridden_size.filter(|_| given_size.is_none()) {
            ui.weak(format!("It overrides its size in {name}, which makes that {size}."));
        }
        if let Some(range) = default_range {
            ui.weak(format!("Its file gives it no range, so its shadows reach {range} m in {name}."));
        }
        ui.horizontal(|ui| {
            for (label, kind) in
                [("Add point", Emitter::Point(Bulb::default())), ("Add spot", Emitter::Spot(Spot::default()))]
            {
                if ui.add_enabled(lights.len() < limits::LIGHTS, egui::Button::new(label)).clicked() {
                    chosen = lights.len();
                    lights.push(added(kind, &camera));
                }
            }
            if ui.add_enabled(lights.len() > 1, egui::Button::new("Remove light")).clicked() {
                actions.push(Action::RemoveLight(chosen));
            }
        });
    });
    if *lights != *state.lights() {
        actions.push(Action::SetLights(lights));
    }
    actions.if_changed(&state.viewing.light, chosen, Action::ExamineLight);
}
