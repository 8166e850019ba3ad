//! The list of lights, and the settings of the chosen one.

use eframe::egui::{self, Ui};
use glam::DVec3;
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::units::mebibytes;
use shadowlab_renderer::Shot;
use shadowlab_scene::{Bulb, Camera, Emitter, Light, MAX_LIGHTS, Spot};
use shadowlab_settings::{Choice, Info, Unit};

use super::form::Form;
use crate::actions::Actions;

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

pub fn show(ui: &mut Ui, form: &mut Form, state: &State, actions: &mut Actions, own: &Shot) {
    let (experiment, mut chosen) = (state.experiment(), state.viewing.light);
    let camera = state.camera().unwrap_or(own.camera);
    let mut lights = state.lights().to_vec();
    let memory = state.output().map_or(&[][..], |output| &output.figures.bytes_of_each_light);
    if lights.len() > 1 && !form.is_searching() {
        ui.horizontal_wrapped(|ui| {
            for (index, light) in lights.iter().enumerate() {
                let memory = memory.get(index).map_or(String::new(), |bytes| format!(" · {}", mebibytes(*bytes)));
                ui.selectable_value(
                    &mut chosen,
                    index,
                    format!("{} {}{memory}", index + 1, light.emitter.option().label),
                );
            }
        });
    }
    chosen = chosen.min(lights.len() - 1);

    let light = &mut lights[chosen];
    let old = light.emitter;
    // Where the engine gives lights their size, this row and the engine's are one setting.
    let engine = &experiment.settings.engine;
    let given_size = engine.light_size(&old);
    *light.emitter.size_mut() = given_size.unwrap_or(old.size());
    let like_in_scene = own.lights.get(chosen).filter(|own| own.emitter.selected() == old.selected());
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
        if let Some(range) = default_range {
            ui.weak(format!("Its file gives it no range, so its shadows reach {range} m in {name}."));
        }
        ui.horizontal(|ui| {
            for (label, kind) in
                [("Add point", Emitter::Point(Bulb::default())), ("Add spot", Emitter::Spot(Spot::default()))]
            {
                if ui.add_enabled(lights.len() < MAX_LIGHTS, egui::Button::new(label)).clicked() {
                    chosen = lights.len();
                    lights.push(added(kind, &camera));
                }
            }
            if ui.add_enabled(lights.len() > 1, egui::Button::new("Remove light")).clicked() {
                lights.remove(chosen);
            }
        });
    });
    if *lights != *state.lights() {
        actions.push(Action::SetLights(lights));
    }
    actions.if_changed(&state.viewing.light, chosen, Action::ExamineLight);
}
