//! Lights and cameras that ride on moving nodes.
//!
//! One is carried for as long as it stands where its file put it. So a list of lights that has been edited, shortened
//! or saved needs no link to the scene, and only a light that has itself been moved stays behind.

use std::collections::VecDeque;

use glam::{DAffine3, DVec3};

use super::{Anchor, Visibility};
use crate::{Camera, Emitter, Light, Scene};

/// The node that a light or a camera is on. It points along the node's −Z.
#[derive(Debug, Clone, Copy)]
pub struct Carrier {
    pub anchor: Anchor,
    pub visibility: Visibility,
}

impl Carrier {
    pub fn changes(&self) -> bool {
        self.anchor.moves() || self.visibility != Visibility::Always
    }
}

pub fn forward(place: &DAffine3) -> DVec3 {
    (-place.matrix3.z_axis).normalize_or(DVec3::NEG_Z)
}

/// Its position and its direction, where it has them.
fn place_of(light: &Light) -> [Option<DVec3>; 2] {
    match light.emitter {
        Emitter::Sun(sun) => [None, Some(sun.direction)],
        Emitter::Spot(spot) => [Some(spot.bulb.position), Some(spot.direction)],
        Emitter::Point(bulb) => [Some(bulb.position), None],
    }
}

fn put_at(light: &mut Light, place: &DAffine3) {
    match &mut light.emitter {
        Emitter::Sun(sun) => sun.direction = forward(place),
        Emitter::Spot(spot) => (spot.bulb.position, spot.direction) = (place.translation, forward(place)),
        Emitter::Point(bulb) => bulb.position = place.translation,
    }
}

impl Scene {
    /// Some lights at a moment. Each that stands where one of the scene's own does follows that one's node, and has no
    /// brightness while the node is hidden. The others stay as they are.
    pub fn carried_lights(&self, lights: &[Light], seconds: f64) -> Vec<Light> {
        let animation = &self.animation;
        let carriers = if animation.is_carrying() { &animation.rig.lights[..] } else { &[] };
        let mut unclaimed: VecDeque<_> = self.lights.iter().map(place_of).zip(carriers).collect();
        let carried = |mut light: Light| {
            // Of several lights at one place, the first takes the first node.
            let own = unclaimed.iter().position(|(place, _)| *place == place_of(&light));
            let Some((_, carrier)) = own.and_then(|own| unclaimed.remove(own)) else { return light };
            if carrier.anchor.moves() {
                put_at(&mut light, &animation.place(carrier.anchor, seconds));
            }
            if !animation.shows(carrier.visibility, seconds) {
                light.brightness = 0.0;
            }
            light
        };
        lights.iter().copied().map(carried).collect()
    }

    /// A camera at a moment. If it stands where one of the scene's own does, it follows that one's node.
    pub fn carried_camera(&self, camera: Camera, seconds: f64) -> Camera {
        let own = self.cameras.iter().position(|own| (own.eye, own.target) == (camera.eye, camera.target));
        let anchor = own.filter(|_| self.animation.is_carrying()).and_then(|index| self.camera_anchor(index));
        anchor.map_or(camera, |anchor| self.camera_on(anchor, camera, seconds))
    }

    /// One of [`Self::cameras`] at a moment.
    pub fn camera_at(&self, index: usize, seconds: f64) -> Camera {
        let camera = self.cameras[index];
        self.camera_anchor(index).map_or(camera, |anchor| self.camera_on(anchor, camera, seconds))
    }

    /// The seconds after which a camera's motion starts again, if it moves.
    pub fn camera_duration(&self, index: usize) -> Option<f64> {
        Some(self.animation.rig.period_of(self.camera_anchor(index)?)).filter(|seconds| *seconds > 0.0)
    }

    fn camera_anchor(&self, index: usize) -> Option<Anchor> {
        self.animation.rig.cameras.get(index).copied().filter(Anchor::moves)
    }

    fn camera_on(&self, anchor: Anchor, camera: Camera, seconds: f64) -> Camera {
        let place = self.animation.place(anchor, seconds);
        let target = place.translation + forward(&place) * camera.eye.distance(camera.target);
        Camera { eye: place.translation, target, ..camera }
    }

    /// Leaves the lights and cameras at rest, and takes out the lights that are hidden at the start.
    pub(crate) fn stop_carrying(&mut self) {
        let (animation, mut carriers) = (&self.animation, self.animation.rig.lights.iter());
        self.lights.retain(|_| carriers.next().is_none_or(|carrier| animation.shows(carrier.visibility, 0.0)));
        self.animation.leaves_at_rest = true;
    }
}
