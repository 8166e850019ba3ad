//! The kinds of light in a shot, which decide the settings that are of use.

use shadowlab_scene::{Emitter, Light};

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

    /// Whether a setting, or a group of them, can matter to these lights.
    pub fn use_setting(self, path: &str) -> bool {
        match path.trim_start_matches("engine.").split('.').next() {
            Some("sun" | "projection" | "map" | "savings") => self.sun,
            Some("spot") => self.spot,
            Some("point") => self.point,
            Some("lamps") => self.spot || self.point,
            _ => true,
        }
    }
}
