//! Moving the camera with the mouse and the keys.

use eframe::egui::{self, Key, PointerButton, Response, Ui};
use glam::{DQuat, DVec2, DVec3};
use shadowlab_lab::Standing;
use shadowlab_lab::session::{Action, State};
use shadowlab_scene::{Camera, Lens};

use super::{gizmos, magnify};
use crate::actions::Actions;

const RADIANS_EACH_POINT: f64 = 0.005;
const FLYING: [(Key, DVec3); 6] = [
    (Key::W, DVec3::NEG_Z),
    (Key::S, DVec3::Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Y),
    (Key::E, DVec3::Y),
];

pub fn is_flying(context: &egui::Context) -> bool {
    !context.text_edit_focused()
        && context.input(|input| !input.modifiers.command && FLYING.iter().any(|(key, _)| input.key_down(*key)))
}

/// Turns a line of sight by a drag, stopping short of straight up and down, where the camera would flip.
fn turned(sight: DVec3, drag: DVec2) -> DVec3 {
    let level = sight.with_y(0.0).normalize_or(DVec3::NEG_Z);
    let pitch = (sight.normalize_or(level).y.asin() - drag.y * RADIANS_EACH_POINT).clamp(-1.56, 1.56);
    (DQuat::from_rotation_y(-drag.x * RADIANS_EACH_POINT) * level * pitch.cos() + DVec3::Y * pitch.sin())
        * sight.length()
}

fn moved(camera: Camera, by: DVec3) -> Camera {
    Camera { eye: camera.eye + by, target: camera.target + by, ..camera }
}

pub(super) fn steer(ui: &Ui, response: &Response, height: f32, state: &State, actions: &mut Actions) {
    let Some(loaded) = &state.loaded else { return };
    let before = state.camera().unwrap_or(loaded.own.camera);
    let (mut camera, sight, axes) = (before, before.target - before.eye, before.world_from_view());
    let (modifiers, scroll, seconds) =
        ui.input(|input| (input.modifiers, input.smooth_scroll_delta.y, input.stable_dt.min(0.25)));
    let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());

    if drag != DVec2::ZERO && !magnify::is_panning(&state.viewing, ui, response) {
        if modifiers.command {
            return gizmos::nudge_sun(drag * 0.3, state, actions);
        } else if response.dragged_by(PointerButton::Secondary) {
            camera.target = camera.eye + turned(sight, drag);
        } else if response.dragged_by(PointerButton::Middle) || modifiers.shift {
            let metres = drag * 2.0 * camera.half_height_at(sight.length()) / f64::from(height);
            camera = moved(camera, axes * DVec3::new(-metres.x, metres.y, 0.0));
        } else {
            camera.eye = camera.target - turned(sight, drag);
        }
    }
    if response.hovered() && scroll != 0.0 && state.viewing.framing.magnifier.is_none() {
        let factor = (f64::from(-scroll) * 0.003).exp();
        match &mut camera.lens {
            Lens::Orthographic(lens) => lens.height = (lens.height * factor).clamp(1e-9, 1e12),
            Lens::Perspective(_) => camera.eye = camera.target - (sight * factor).clamp_length(1e-6, 1e10),
        }
    }
    if (response.hovered() || response.dragged()) && is_flying(ui.ctx()) {
        let way: DVec3 =
            FLYING.iter().filter(|(key, _)| ui.input(|input| input.key_down(*key))).map(|(_, way)| *way).sum();
        let speed = sight.length() * if modifiers.shift { 2.0 } else { 0.5 };
        camera = moved(camera, (axes * way.with_y(0.0) + DVec3::Y * way.y) * speed * f64::from(seconds));
        ui.ctx().request_repaint();
    }
    let under_pointer =
        state.output().and_then(|output| output.hovered.as_ref()).filter(|pixel| pixel.standing != Standing::Sky);
    if let Some(pixel) = under_pointer.filter(|_| response.double_clicked()) {
        camera.target = pixel.position;
        actions.push(Action::Pin(None));
    }
    if camera != before {
        actions.push(Action::SetCamera(camera.moved_from(&loaded.own.camera)));
    }
}
