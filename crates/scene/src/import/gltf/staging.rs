//! Reads cameras and lights, holding each value within the range of its setting.

use std::cell::LazyCell;
use std::f64::consts::FRAC_PI_4;

use glam::{DAffine3, DVec3};

use super::hierarchy::Hierarchy;
use super::rigging::Rigging;
use super::schema::{self, LightKind, Root};
use crate::animation::Visibility;
use crate::import::Cause;
use crate::import::error::{abridged, item};
use crate::{Bounds, Bulb, Camera, Emitter, Lens, Light, MAX_LIGHTS, Orthographic, Perspective, Scene, Spot, Sun};

pub fn read(root: &Root, hierarchy: &Hierarchy, rigging: &Rigging, scene: &mut Scene) -> Result<(), Cause> {
    let bounds = LazyCell::new(|| scene.loose_bounds());
    let (mut cameras, mut sources) = (Vec::new(), Vec::new());
    let (switches, mut animated) = (rigging.rig.switches_at(0.0), Vec::new());
    for &index in &hierarchy.shown {
        let (node, place) = (&root.nodes[index], &hierarchy.world_from_node[index]);
        // Hiding a node hides its light, but not its camera.
        let visibility = rigging.visibility(index);
        let light = node.extensions.punctual.light.filter(|_| visibility != Visibility::Never);
        let is_switched = light.is_some() && visibility != Visibility::Always;
        if is_switched || (light.or(node.camera).is_some() && rigging.moves(index)) {
            animated.push(node.name.as_ref().map_or_else(|| format!("node {index}"), |name| format!("{name:?}")));
        }
        if let Some(index) = node.camera {
            cameras.push(camera(item("camera", &root.cameras, index)?, place, &bounds));
        }
        if let Some(index) = light.filter(|_| visibility.is_on(&switches)) {
            sources.push((item("light", &root.extensions.punctual.lights, index)?, place));
        }
    }
    let kept = &sources[..sources.len().min(MAX_LIGHTS)];
    let strongest = |kind| {
        kept.iter().filter(|(source, _)| source.kind == kind).map(|(source, _)| intensity(source)).fold(0.0, f64::max)
    };
    let light = |&(source, place): &(&schema::Light, _)| Light {
        emitter: emitter(source, place, &bounds),
        // Exporters disagree about units by factors of hundreds, so only the ratios within a kind mean anything.
        brightness: intensity(source) / strongest(source.kind).max(f64::MIN_POSITIVE),
        colour: source.color.unwrap_or(DVec3::ONE).clamp(DVec3::ZERO, DVec3::ONE),
    };
    (scene.lights, scene.cameras) = (kept.iter().map(light).collect(), cameras);
    if !animated.is_empty() {
        scene.warnings.push(format!("cameras and lights do not follow their animation: {}", abridged(animated)));
    }
    if sources.len() > MAX_LIGHTS {
        scene.warnings.push(format!("only the first {MAX_LIGHTS} of {} lights are used", sources.len()));
    }
    Ok(())
}

fn intensity(light: &schema::Light) -> f64 {
    light.intensity.unwrap_or(1.0).max(0.0)
}

fn forward(place: &DAffine3) -> DVec3 {
    (-place.matrix3.z_axis).normalize_or(DVec3::NEG_Z)
}

fn length(metres: f64) -> f64 {
    metres.clamp(1e-9, 1e12)
}

fn camera(source: &schema::Camera, place: &DAffine3, scene: &Bounds) -> Camera {
    let (lens, near, far) = match (&source.perspective, &source.orthographic) {
        (Some(schema::Perspective { yfov, znear, zfar }), _) => {
            (Lens::Perspective(Perspective { fov: yfov.to_degrees().clamp(0.1, 170.0) }), *znear, *zfar)
        }
        (None, Some(schema::Orthographic { ymag, znear, zfar })) => {
            (Lens::Orthographic(Orthographic { height: length(2.0 * ymag.abs()) }), *znear, *zfar)
        }
        (None, None) => (Camera::default().lens, None, None),
    };
    // Cascades cannot be measured from a near plane of 0, which an orthographic camera may have.
    let near = near.filter(|&near| near > 0.0).map(length);
    let far = far.filter(|&far| far > 0.0).map(length).filter(|&far| near.is_none_or(|near| far > near));
    let (eye, forward) = (place.translation, forward(place));
    Camera { lens, near, far, ..Camera::looking(eye, eye + forward * focus_distance(eye, forward, scene)) }
}

/// How far it is to the middle of the stretch of the view axis that lies in the scene's box.
fn focus_distance(eye: DVec3, forward: DVec3, scene: &Bounds) -> f64 {
    let (low, high) = ((scene.min - eye) / forward, (scene.max - eye) / forward);
    let (enter, leave) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
    if enter <= leave && leave > 0.0 && leave.is_finite() {
        length((enter + leave) / 2.0)
    } else {
        length(eye.distance(scene.centre()).max(scene.size().length() / 10.0))
    }
}

fn emitter(source: &schema::Light, place: &DAffine3, scene: &Bounds) -> Emitter {
    let (position, direction) = (place.translation, forward(place));
    // Light fades towards the end of its range, so that has to lie beyond the farthest corner.
    let reach = || 1.5 * scene.corners().iter().map(|corner| corner.distance(position)).fold(0.0, f64::max);
    let given = source.range.filter(|&range| range > 0.0);
    let range = length(given.unwrap_or_else(reach));
    let bulb = Bulb { position, range, unranged: given.is_none(), radius: Bulb::default().radius.min(range / 100.0) };
    match source.kind {
        LightKind::Directional => Emitter::Sun(Sun { direction, ..Sun::default() }),
        LightKind::Point => Emitter::Point(bulb),
        LightKind::Spot => {
            let half_angle = source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).to_degrees().clamp(1.0, 90.0);
            Emitter::Spot(Spot { bulb, direction, half_angle })
        }
    }
}
