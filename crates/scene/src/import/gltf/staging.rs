//! Reads cameras and lights, holding each value within the range of its setting.

use std::cell::LazyCell;
use std::f64::consts::FRAC_PI_4;

use glam::{DAffine3, DVec3};

use super::hierarchy::Hierarchy;
use super::rigging::Rigging;
use super::schema::{self, LightKind, Root};
use crate::animation::{Visibility, forward};
use crate::import::Cause;
use crate::import::error::item;
use crate::light::scale_to_brightest;
use crate::{
    Bounds, Bulb, Camera, Emitter, Lens, Light, LightName, Orthographic, Perspective, Scene, Spot, Sun, limits,
    name_lights,
};

/// A light of the file, on one node.
struct Source<'a> {
    light: &'a schema::Light,
    /// That of its node, or else its own.
    name: Option<&'a str>,
    node: usize,
    starts_hidden: bool,
}

pub fn read(root: &Root, hierarchy: &Hierarchy, rigging: &mut Rigging, scene: &mut Scene) -> Result<(), Cause> {
    let bounds = LazyCell::new(|| scene.loose_bounds());
    let (mut cameras, mut camera_names, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    let switches = rigging.rig.switches_at(0.0);
    for &index in &hierarchy.shown {
        let (node, carrier) = (&root.nodes[index], rigging.carrier(index));
        if let Some(source) = node.camera {
            let source = item("camera", &root.cameras, source)?;
            cameras.push(camera(source, &hierarchy.world_from_node[index], &bounds));
            camera_names.push(node.name.clone().or_else(|| source.name.clone()).unwrap_or_default());
            rigging.rig.cameras.push(carrier.anchor);
        }
        // Hiding a node hides its light, but not its camera.
        if let Some(light) = node.extensions.punctual.light.filter(|_| carrier.visibility != Visibility::Never) {
            let light = item("light", &root.extensions.punctual.lights, light)?;
            let name =
                [&node.name, &light.name].into_iter().flatten().map(String::as_str).find(|name| !name.is_empty());
            sources.push(Source { light, name, node: index, starts_hidden: !carrier.visibility.is_on(&switches) });
        }
    }
    // Lights that come on later change neither the numbers nor the brightness of those that shine at the start.
    sources.sort_by_key(|source| source.starts_hidden);
    let kept = &sources[..sources.len().min(limits::LIGHTS)];
    let light = |source: &Source| Light {
        name: LightName::new(source.name.unwrap_or_default()),
        emitter: emitter(source.light, &hierarchy.world_from_node[source.node], &bounds),
        brightness: source.light.intensity.unwrap_or(1.0).max(0.0),
        colour: source.light.color.unwrap_or(DVec3::ONE).clamp(DVec3::ZERO, DVec3::ONE),
        on: true,
    };
    (scene.lights, scene.cameras, scene.camera_names) = (kept.iter().map(light).collect(), cameras, camera_names);
    // Exporters disagree about units by factors of hundreds, so only the ratios within a kind mean anything.
    scale_to_brightest(&mut scene.lights, kept.partition_point(|source| !source.starts_hidden));
    name_lights(&mut scene.lights);
    let node_of = |(light, source): (&Light, &Source)| Some((light.name, source.name?.to_owned()));
    scene.light_nodes = scene.lights.iter().zip(kept).filter_map(node_of).collect();
    rigging.rig.lights = kept.iter().map(|source| rigging.carrier(source.node)).collect();
    if sources.len() > kept.len() {
        scene.warnings.push(format!("only the first {} of {} lights are read", kept.len(), sources.len()));
    }
    Ok(())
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
