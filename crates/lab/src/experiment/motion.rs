//! Paths for the sun and the camera, which show shimmer and long shadows in a scene that does not move.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Camera, Emitter};
use shadowlab_settings::settings;

use super::SavedView;
use crate::path::{first_sun, turn_sun};

#[settings]
#[derive(Copy)]
pub struct Motion {
    /// How the sun moves with time.
    #[setting(default = SunPath::Still, label = "Sun's path", lights = Sun)]
    pub sun: SunPath,
    /// How the camera moves with time.
    #[setting(default = CameraPath::Still, label = "Camera's path")]
    pub camera: CameraPath,
    /// How long one loop takes.
    #[setting(default = 30.0, range = 0.1..=3600.0, scale = Logarithmic, unit = Seconds, when = self.moves())]
    pub period: f64,
}

#[settings]
pub enum SunPath {
    /// It stays where it is.
    Still,
    /// It goes round the sky at its height.
    Circle,
    /// It sinks to the horizon and rises again.
    Sunset,
}

#[settings]
pub enum CameraPath {
    /// It stays where it is.
    Still,
    /// It drifts a little from side to side, which is what shows shimmer.
    Drift,
    /// It goes round its target.
    Orbit,
    /// It flies through the saved views.
    Tour,
}

impl Motion {
    pub fn moves(&self) -> bool {
        self.sun != SunPath::Still || self.camera != CameraPath::Still
    }

    /// Every path starts from the shot as it stands.
    pub(super) fn moved(&self, mut shot: Shot, views: &[SavedView]) -> Shot {
        let phase = (shot.time / self.period).rem_euclid(1.0);
        let camera = shot.camera;
        let back = camera.eye - camera.target;
        shot.camera = match self.camera {
            CameraPath::Still => camera,
            CameraPath::Drift => {
                let aside = camera.world_from_view().x_axis * back.length() * 0.04 * (TAU * phase).sin();
                Camera { eye: camera.eye + aside, target: camera.target + aside / 2.0, ..camera }
            }
            CameraPath::Orbit => Camera { eye: camera.target + DQuat::from_rotation_y(TAU * phase) * back, ..camera },
            CameraPath::Tour => {
                let here = SavedView { camera, sun: first_sun(&mut shot.lights).copied() };
                let reached = toured(here, views, phase);
                turn_sun(&mut shot.lights, reached.sun);
                reached.camera
            }
        };
        for light in &mut shot.lights {
            if let Emitter::Sun(sun) = &mut light.emitter {
                let (azimuth, elevation) = sun.azimuth_and_elevation();
                let sunk = (1.0 - (TAU * phase).cos()) / 2.0;
                *sun = match self.sun {
                    SunPath::Still => *sun,
                    SunPath::Circle => sun.placed_at(azimuth + 360.0 * phase, elevation),
                    SunPath::Sunset => sun.placed_at(azimuth - 40.0 * sunk, elevation + (3.0 - elevation) * sunk),
                };
            }
        }
        shot
    }
}

/// From a view through some others and back, slowing at each. One with no sun of its own has that of the first.
fn toured(first: SavedView, others: &[SavedView], phase: f64) -> SavedView {
    let stops: Vec<_> = std::iter::once(&first).chain(others).collect();
    let place = phase * stops.len() as f64;
    let [from, to] = [0, 1].map(|ahead| stops[(place as usize + ahead) % stops.len()]);
    let eased = place.fract().powi(2) * (3.0 - 2.0 * place.fract());
    let (eye, target) = (from.camera.eye.lerp(to.camera.eye, eased), from.camera.target.lerp(to.camera.target, eased));
    let turned =
        |(from, to): (DVec3, DVec3)| if from == to { from } else { from.normalize().slerp(to.normalize(), eased) };
    let sun = from.sun.or(first.sun).zip(to.sun.or(first.sun)).map(turned);
    SavedView { camera: Camera { eye, target, ..first.camera }, sun }
}
