//! Cameras, lights and frames whose numbers are each in range, but that show nothing.

use std::collections::HashSet;

use glam::UVec2;
use serde::{Deserialize, Deserializer};
use shadowlab_renderer::Surface;
use shadowlab_scene::{Camera, Emitter, Light, Spot, Sun, limits};

use super::Experiment;
use crate::{Error, Result};

pub(super) trait Checked {
    fn check(&self) -> Result<(), String>;
}

impl Checked for Camera {
    fn check(&self) -> Result<(), String> {
        if (self.target - self.eye).try_normalize().is_none() {
            return Err("the camera's `eye` and `target` are the same point".into());
        }
        match self.near.zip(self.far) {
            Some((near, far)) if near >= far => {
                Err(format!("the camera's `far`, {far}, must be beyond its `near`, {near}"))
            }
            _ => Ok(()),
        }
    }
}

impl Checked for Light {
    fn check(&self) -> Result<(), String> {
        match self.emitter {
            Emitter::Sun(Sun { direction, .. }) | Emitter::Spot(Spot { direction, .. })
                if direction.try_normalize().is_none() =>
            {
                Err("a light's `direction` cannot be 0,0,0".into())
            }
            _ => Ok(()),
        }
    }
}

/// What must hold of an experiment's lights together. An empty list stands for the scene's.
pub(super) fn check_list(lights: &[Light]) -> Result<(), String> {
    let mut names = HashSet::new();
    if lights.len() > limits::LIGHTS {
        Err(format!("it has {} lights, and the limit is {}", lights.len(), limits::LIGHTS))
    } else if let Some(light) = lights.iter().find(|light| !light.name.is_empty() && !names.insert(light.name.key())) {
        Err(format!("two lights are called `{}`", light.name))
    } else if !lights.is_empty() && !lights.iter().any(|light| light.on) {
        Err("at least one light must be on".into())
    } else {
        Ok(())
    }
}

impl Checked for UVec2 {
    fn check(&self) -> Result<(), String> {
        Surface::check_size(*self).map_err(|cause| cause.to_string())
    }
}

impl<T: Checked> Checked for Option<T> {
    fn check(&self) -> Result<(), String> {
        self.iter().try_for_each(T::check)
    }
}

impl<T: Checked> Checked for Vec<T> {
    fn check(&self) -> Result<(), String> {
        let check = |(number, each): (usize, &T)| each.check().map_err(|cause| format!("{cause}, in number {number}"));
        match &self[..] {
            [only] => only.check(),
            all => (1..).zip(all).try_for_each(check),
        }
    }
}

/// Checks a field as it is read, so that the reader can say where in the file it stands.
pub(super) fn read_checked<'de, D: Deserializer<'de>, T: Checked + Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    let value = T::deserialize(from)?;
    value.check().map_err(serde::de::Error::custom)?;
    Ok(value)
}

impl Experiment {
    /// Refuses a camera, a saved view, a light or a frame that a preset could not hold.
    pub fn check_view(&self) -> Result<()> {
        let views = self.views.check().map_err(|cause| format!("among the saved views, {cause}"));
        let lights = self.lights.check().and(check_list(&self.lights));
        self.camera.check().and(views).and(lights).and(self.frame.check()).map_err(Error::Request)
    }
}
