//! What may be carried from one frame to the next. A frame is whole without any of it.

use shadowlab_scene::{Bounds, Light};

use crate::maps::LightHistory;
use crate::settings::Settings;
use crate::stage::Shot;

/// It belongs to one stage and one camera.
///
/// By default it keeps only the last fit of cascades that follow the visible samples, which is then held for as long
/// as it is nearly as good as a fresh one. That stops a fit from flickering between two near ties.
#[derive(Default)]
pub struct History {
    keeps_casters: bool,
    /// What the entries were made for.
    key: Option<(Settings, Vec<Light>)>,
    /// What the kept depths were drawn for, with the time left out.
    still_key: Option<(Shot, Bounds)>,
    lights: Vec<LightHistory>,
}

impl History {
    /// One that also keeps the depth of the casters that do not move, for as long as the camera and lights do not.
    pub fn caching_casters() -> Self {
        Self { keeps_casters: true, ..Self::default() }
    }

    /// An entry for each light, after forgetting what no longer holds.
    pub(crate) fn lights(&mut self, shot: &Shot, settings: &Settings, bounds: Bounds) -> &mut [LightHistory] {
        let key = Some((settings.clone(), shot.lights.clone()));
        if self.key != key {
            let fresh = LightHistory { keeps_casters: self.keeps_casters, ..LightHistory::default() };
            (self.key, self.lights) = (key, vec![fresh; shot.lights.len()]);
        }
        let still_key = Some((Shot { time: 0.0, ..shot.clone() }, bounds));
        if std::mem::replace(&mut self.still_key, still_key) != self.still_key {
            self.lights.iter_mut().for_each(|light| light.still_depth = None);
        }
        &mut self.lights
    }
}
