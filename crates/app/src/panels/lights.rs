//! The list of lights, and the settings of the chosen one.

use eframe::egui::{self, Ui};
use glam::DVec3;
use shadowlab_lab::units::mebibytes;
use shadowlab_renderer::Shot;
use shadowlab_scene::{Bulb, Camera, Emitter, Light, MAX_LIGHTS, Spot};
use shadowlab_settings::{Choice, Info, Unit};

use super::settings::section;
use crate::app::App;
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
    }
}

pub fn show(app: &mut App, ui: &mut Ui, own: &Shot) {
    let (experiment, chosen) = (&mut app.document.experiment, &mut app.viewing.light);
    let camera = experiment.camera.unwrap_or(own.camera);
    let before = if experiment.lights.is_empty() { own.lights.clone() } else { experiment.lights.clone() };
    let mut lights = before.clone();
    let memory = app.output.as_ref().map_or(&[][..], |output| &output.figures.memory_bytes);
    ui.horizontal_wrapped(|ui| {
        for (index, light) in lights.iter().enumerate().filter(|_| before.len() > 1) {
            let memory = memory.get(index).map_or(String::new(), |bytes| format!(" · {}", mebibytes(*bytes)));
            ui.selectable_value(chosen, index, format!("{} {}{memory}", index + 1, light.emitter.option().label));
        }
    });
    *chosen = (*chosen).min(lights.len() - 1);

    let light = &mut lights[*chosen];
    let old = light.emitter;
    section(ui, light, &[], |_| {});
    if light.emitter.selected() != old.selected() {
        let kept = old.bulb().copied().unwrap_or_else(|| bulb_in_view(&camera));
        light.emitter.bulb_mut().into_iter().for_each(|bulb| *bulb = kept);
    }
    if let Emitter::Sun(sun) = &mut light.emitter {
        let angles = sun.azimuth_and_elevation();
        let (mut azimuth, mut elevation) = angles;
        for (info, angle) in [(AZIMUTH, &mut azimuth), (ELEVATION, &mut elevation)] {
            widgets::row(ui, info.label, info.help, |ui| widgets::number(ui, &info, angle));
        }
        if (azimuth, elevation) != angles {
            *sun = sun.placed_at(azimuth, elevation);
        }
    }

    ui.horizontal(|ui| {
        let bulb = bulb_in_view(&camera);
        for (label, emitter) in
            [("Add point", Emitter::Point(bulb)), ("Add spot", Emitter::Spot(Spot { bulb, ..Spot::default() }))]
        {
            if ui.add_enabled(lights.len() < MAX_LIGHTS, egui::Button::new(label)).clicked() {
                *chosen = lights.len();
                lights.push(Light::from(emitter));
            }
        }
        if ui.add_enabled(lights.len() > 1, egui::Button::new("Remove light")).clicked() {
            lights.remove(*chosen);
        }
    });
    if lights != before {
        experiment.lights = lights;
    }
}
