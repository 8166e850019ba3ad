//! Handles on the lights: a dial for the sun, and arrows on spot and point lights.

use eframe::egui::{self, Color32, Pos2, Rect, Response, Sense, Stroke, Ui, vec2};
use glam::{DVec2, DVec3, UVec2};
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::{Comparison, place_of_light};
use shadowlab_scene::{Camera, Emitter, Light, Sun};

use super::canvas::Canvas;
use super::outlines::Projector;
use crate::actions::Actions;

const SUN: Color32 = Color32::from_rgb(255, 205, 60);
const DIAL_RADIUS: f32 = 34.0;
const ARROW_POINTS: f64 = 56.0;
/// With more lamps in view than this, only the nearest are marked, and only the chosen one can be dragged.
const MOST_MARKS: usize = 24;
const MARK_RADIUS: f32 = 8.0;
const AXES: [(DVec3, &str, Color32); 3] = [
    (DVec3::X, "X", Color32::from_rgb(235, 100, 0)),
    (DVec3::Y, "Y", Color32::from_rgb(0, 178, 130)),
    (DVec3::Z, "Z", Color32::from_rgb(86, 180, 233)),
];

/// Changes a light, which until now may have been the scene's.
fn edit(index: usize, state: &State, actions: &mut Actions, change: impl FnOnce(&mut Light)) {
    let mut lights = state.lights().to_vec();
    if let Some(((light, loaded), shot)) = lights.get_mut(index).zip(state.loaded.as_ref()).zip(state.shot(UVec2::ONE))
    {
        // One that the scene's animation carries is taken from where it is now.
        light.emitter = loaded.scene.carried_lights(&state.lights(), shot.time)[index].emitter;
        change(light);
        actions.push(Action::SetLights(lights));
    }
}

/// Moves the chosen light, if it is a sun, by degrees across and down.
pub(super) fn nudge_sun(degrees: DVec2, state: &State, actions: &mut Actions) {
    edit(state.viewing.light, state, actions, |light| {
        if let Emitter::Sun(sun) = &mut light.emitter {
            let (azimuth, elevation) = sun.azimuth_and_elevation();
            *sun = sun.placed_at(azimuth - degrees.x, (elevation - degrees.y).clamp(1.0, 89.9));
        }
    });
}

fn handle(ui: &Ui, centre: Pos2, radius: f32, sense: Sense, name: &str) -> Response {
    let response = ui.interact(Rect::from_center_size(centre, vec2(2.0, 2.0) * radius), egui::Id::unique(name), sense);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    let cursor = if sense.senses_drag() { egui::CursorIcon::Grab } else { egui::CursorIcon::PointingHand };
    response.on_hover_cursor(cursor).on_hover_text(name)
}

/// Lamps are marked in one picture, and the dial is in a corner of the whole pane.
pub(super) fn show(ui: &Ui, canvas: &Canvas, pane: Rect, state: &State, actions: &mut Actions) {
    let Some((loaded, size)) = state.loaded.as_ref().zip(canvas.pixels) else { return };
    let Canvas { rect, visible, .. } = *canvas;
    let shot = state.experiment().shot(&loaded.scene, &loaded.own, size);
    let projector = Projector::new(shot.clip_from_world(&loaded.bounds), rect);
    let lights = state.lights();
    let chosen = state.chosen_light_in(&shot).map(|place| &shot.lights[place]);
    let on_screen = |light| Some((light, projector.point(Light::position(light)?).filter(|at| visible.contains(*at))?));
    let mut lamps: Vec<_> = shot.lights.iter().filter_map(on_screen).collect();
    let is_crowded = lamps.len() > MOST_MARKS;
    let distance =
        |lamp: &Light| lamp.position().filter(|_| Some(lamp) != chosen).map_or(-1.0, |at| at.distance(shot.camera.eye));
    lamps.sort_by(|(a, _), (b, _)| distance(a).total_cmp(&distance(b)));

    let (mut marked, painter) = (Vec::<Pos2>::new(), ui.painter_at(visible));
    for (lamp, place) in lamps {
        if marked.len() == MOST_MARKS || marked.iter().any(|other| other.distance(place) < MARK_RADIUS) {
            continue;
        }
        marked.push(place);
        let is_chosen = Some(lamp) == chosen;
        let (radius, fill) = match (is_chosen, is_crowded) {
            (true, _) => (5.0, SUN),
            (false, true) => (3.0, Color32::from_white_alpha(170)),
            (false, false) => (5.0, Color32::from_gray(220)),
        };
        painter.circle(place, radius, fill, Stroke::new(1.0, Color32::BLACK));
        // A drag that starts on one of many marks was most likely meant for the camera.
        let sense = if is_chosen || !is_crowded { Sense::click_and_drag() } else { Sense::click() };
        let response = handle(ui, place, MARK_RADIUS, sense, &format!("Light: {}", lamp.name));
        if (response.clicked() || response.dragged()) && !is_chosen {
            actions.push(state.examining(lamp.name));
        }
        if let Some(index) = response.dragged().then(|| place_of_light(&lights, lamp.name)).flatten() {
            let by = across_screen(&shot.camera, lamp, rect, response.drag_delta());
            edit(index, state, actions, |light| {
                light.emitter.bulb_mut().into_iter().for_each(|bulb| bulb.position += by)
            });
        }
    }
    match chosen {
        Some(Light { emitter: Emitter::Sun(sun), .. }) if pane.height() > 200.0 => {
            dial(ui, pane, &shot.camera, sun, state, actions)
        }
        Some(lamp) => arrows(ui, canvas, &projector, &shot.camera, lamp, state, actions),
        None => {}
    }
}

/// The metres that one point of the screen spans at a lamp.
fn metres_each_point(camera: &Camera, light: &Light, rect: Rect) -> f64 {
    let depth = light.emitter.bulb().map_or(1.0, |bulb| (bulb.position - camera.eye).dot(camera.forward()));
    2.0 * camera.half_height_at(depth) / f64::from(rect.height())
}

fn across_screen(camera: &Camera, light: &Light, rect: Rect, drag: egui::Vec2) -> DVec3 {
    camera.world_from_view() * DVec3::new(drag.x.into(), (-drag.y).into(), 0.0) * metres_each_point(camera, light, rect)
}

/// The sky from above, turned so that up is the way that the camera looks. The rim is the horizon.
fn dial(ui: &Ui, rect: Rect, camera: &Camera, sun: &Sun, state: &State, actions: &mut Actions) {
    let centre = rect.right_top()
        + vec2(-1.0, 1.0) * (DIAL_RADIUS + 10.0)
        + vec2(0.0, if state.viewing.comparison == Comparison::Off { 0.0 } else { 22.0 });
    let heading = camera.forward().x.atan2(camera.forward().z);
    let (azimuth, elevation) = sun.azimuth_and_elevation();
    let (left, ahead) = (azimuth.to_radians() - heading).sin_cos();
    let offset = -vec2(left as f32, ahead as f32) * DIAL_RADIUS * (1.0 - elevation.max(0.0) as f32 / 90.0);
    let painter = ui.painter_at(rect);
    painter.circle(
        centre,
        DIAL_RADIUS,
        Color32::from_black_alpha(110),
        Stroke::new(1.0, Color32::from_white_alpha(160)),
    );
    painter.circle_stroke(centre, DIAL_RADIUS / 2.0, Stroke::new(1.0, Color32::from_white_alpha(50)));
    painter.line_segment([centre, centre + offset], Stroke::new(1.0, SUN));
    painter.circle_filled(centre + offset, 6.0, SUN);

    let response = handle(ui, centre, DIAL_RADIUS + 4.0, Sense::click_and_drag(), "Drag to move the sun");
    if let Some(place) = response.interact_pointer_pos().map(|place| (place - centre) / DIAL_RADIUS) {
        let azimuth = (heading + f64::from((-place.x).atan2(-place.y))).to_degrees();
        let elevation = f64::from(90.0 * (1.0 - place.length())).max(1.0);
        edit(state.viewing.light, state, actions, |light| {
            light.emitter = Emitter::Sun(sun.placed_at(azimuth, elevation))
        });
    }
}

fn arrows(
    ui: &Ui,
    canvas: &Canvas,
    projector: &Projector,
    camera: &Camera,
    lamp: &Light,
    state: &State,
    actions: &mut Actions,
) {
    let Canvas { rect, visible, .. } = *canvas;
    let Some((bulb, base)) = lamp.emitter.bulb().and_then(|bulb| Some((bulb, projector.point(bulb.position)?))) else {
        return;
    };
    let (length, painter) = (ARROW_POINTS * metres_each_point(camera, lamp, rect), ui.painter_at(visible));
    let grip = |way: DVec3, ink: Color32, name: &str| {
        let tip =
            projector.point(bulb.position + way).filter(|tip| visible.contains(*tip) && tip.distance(base) > 12.0)?;
        painter.line_segment([base, tip], Stroke::new(2.0, ink));
        painter.circle(tip, 4.5, ink, Stroke::new(1.0, Color32::BLACK));
        Some(handle(ui, tip, MARK_RADIUS, Sense::click_and_drag(), name))
            .filter(Response::dragged)
            .map(|response| (tip - base, response.drag_delta()))
    };
    for (axis, name, ink) in AXES {
        if let Some((arrow, drag)) = grip(axis * length, ink, &format!("Move along {name}")) {
            let by = axis * length * f64::from(drag.dot(arrow) / arrow.length_sq());
            edit(state.viewing.light, state, actions, |light| {
                light.emitter.bulb_mut().into_iter().for_each(|bulb| bulb.position += by)
            });
        }
    }
    if let Emitter::Spot(mut spot) = lamp.emitter
        && let Some((_, drag)) = grip(spot.axis() * 1.6 * length, SUN, "Aim the spot")
    {
        spot.direction =
            (spot.axis() * 1.6 * length + across_screen(camera, lamp, rect, drag)).normalize_or(spot.axis());
        edit(state.viewing.light, state, actions, |light| light.emitter = Emitter::Spot(spot));
    }
}
