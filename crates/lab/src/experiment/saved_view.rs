//! A place to come back to: a camera and, if wanted, the sun that it is seen under.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Camera, Lens};

use super::checks::Checked;
use crate::path::turn_sun;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct SavedView {
    pub camera: Camera,
    /// The direction in which the first sun's light travels. Without one, it is the experiment's.
    pub sun: Option<DVec3>,
}

/// A camera's fields and one more, so that a plain camera is a view. RON cannot flatten the one into the other.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Camera", default, deny_unknown_fields)]
struct Written {
    eye: DVec3,
    target: DVec3,
    lens: Lens,
    near: Option<f64>,
    far: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sun: Option<DVec3>,
}

impl Default for Written {
    fn default() -> Self {
        SavedView::default().into()
    }
}

impl From<SavedView> for Written {
    fn from(SavedView { camera: Camera { eye, target, lens, near, far }, sun }: SavedView) -> Self {
        Self { eye, target, lens, near, far, sun }
    }
}

impl From<Written> for SavedView {
    fn from(Written { eye, target, lens, near, far, sun }: Written) -> Self {
        Self { camera: Camera { eye, target, lens, near, far }, sun }
    }
}

impl From<Camera> for SavedView {
    fn from(camera: Camera) -> Self {
        Self { camera, sun: None }
    }
}

impl Checked for SavedView {
    fn check(&self) -> Result<(), String> {
        shadowlab_settings::validate(&self.camera).map_err(|cause| cause.to_string())?;
        if self.sun.is_some_and(|sun| sun.try_normalize().is_none()) {
            return Err("a view's `sun` must be a direction, and not 0,0,0".into());
        }
        self.camera.check()
    }
}

impl SavedView {
    /// A shot as it is from here.
    pub fn seen_in(&self, shot: &Shot) -> Shot {
        let mut seen = Shot { camera: self.camera, ..shot.clone() };
        turn_sun(&mut seen.lights, self.sun);
        seen
    }
}
