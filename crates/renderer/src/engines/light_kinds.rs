//! The kinds of light in a shot, which decide the settings that are of use.

use shadowlab_scene::{Emitter, Light};
use shadowlab_settings::Lights;

/// Which kinds of light there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LightKinds {
    pub sun: bool,
    pub spot: bool,
    pub point: bool,
}

impl LightKinds {
    pub const ALL: Self = Self { sun: true, spot: true, point: true };

    pub fn of(lights: &[Light]) -> Self {
        let has = |is_kind: fn(&Emitter) -> bool| lights.iter().any(|light| is_kind(&light.emitter));
        Self {
            sun: has(|emitter| matches!(emitter, Emitter::Sun(_))),
            spot: has(|emitter| matches!(emitter, Emitter::Spot(_))),
            point: has(|emitter| matches!(emitter, Emitter::Point(_))),
        }
    }

    /// Whether they have any of the lights that a setting is for. One that names none is for all.
    pub fn include(self, lights: Option<Lights>) -> bool {
        match lights {
            None => true,
            Some(Lights::Sun) => self.sun,
            Some(Lights::Spot) => self.spot,
            Some(Lights::Point) => self.point,
            Some(Lights::Lamps) => self.spot || self.point,
        }
    }
}
