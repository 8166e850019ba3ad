//! Engine profiles: an engine's own settings, its maths, and the code that sets them in it.
//!
//! Each engine has a folder here and a shader in `shaders/engines`. Its settings for one kind of light are in a group
//! called `sun`, `spot` or `point`, or `lamps` for both of those, so that what a scene has no use for can be left out.

pub mod bevy;
mod export;
pub mod godot;
mod lights;
mod remark;
mod seen;
pub mod threejs;

use glam::DVec3;
use shadowlab_scene::{Bulb, Camera, Emitter, Light, Spot, Sun};
use shadowlab_settings::settings;

use self::export::Notes;
pub use self::export::{Subject, quoted};
pub use self::lights::is_light_size;
pub use self::remark::Remark;
pub use self::seen::Seen;
use crate::maps::Technique;
use crate::maps::projection::{PlanContext, Slice};

#[settings]
pub enum Engine {
    /// shadowlab's own settings, in which any filter, bias and projection can be combined.
    None,
    /// Bevy 0.19.
    Bevy(bevy::Bevy),
    /// three.js r188, with `WebGLRenderer`.
    #[setting(label = "three.js")]
    Threejs(threejs::Threejs),
    /// Godot 4.6, with Forward+.
    Godot(godot::Godot),
}

pub(crate) trait Profile {
    fn sun(&self, sun: &Sun, context: PlanContext) -> Technique;
    fn spot(&self, spot: &Spot, context: PlanContext) -> Technique;
    fn point(&self, bulb: &Bulb, context: PlanContext) -> Technique;
    fn technique(&self, emitter: &Emitter, context: PlanContext) -> Technique {
        match emitter {
            Emitter::Sun(sun) => self.sun(sun, context),
            Emitter::Spot(spot) => self.spot(spot, context),
            Emitter::Point(bulb) => self.point(bulb, context),
        }
    }
    /// Why the engine would refuse these settings, or make nonsense of them.
    fn conflict(&self) -> Option<&'static str>;
    /// How far a lamp's shadows reach if its glTF file gives it no range.
    fn default_range(&self) -> f64;
    fn remarks(&self, camera: &Camera, kinds: LightKinds) -> Vec<Remark>;
    fn export(&self, subject: &Subject, notes: Notes) -> String;
    fn levers(&self, is_sun: bool) -> Levers;
}

/// What an engine calls the settings that cure each kind of fault, each as it would stand in a sentence.
#[derive(Debug, Clone, Copy)]
pub struct Levers {
    /// What to raise against acne.
    pub bias: &'static str,
    /// How to get smaller texels.
    pub sharpen: &'static str,
    /// What sets the width of an edge.
    pub softness: &'static str,
    /// How to take more of the scene into the map.
    pub widen: &'static str,
    /// How to get every caster behind the near plane.
    pub unclip: &'static str,
    /// How to have both sides of a triangle cast.
    pub faces: &'static str,
}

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

impl Engine {
    pub(crate) fn profile(&self) -> Option<&dyn Profile> {
        match self {
            Self::None => None,
            Self::Bevy(profile) => Some(profile),
            Self::Threejs(profile) => Some(profile),
            Self::Godot(profile) => Some(profile),
        }
    }

    pub fn levers(&self, is_sun: bool) -> Option<Levers> {
        Some(self.profile()?.levers(is_sun))
    }

    /// The same, with plain distances and biases that suit its maps and filters to what some cameras see. It is where a
    /// search starts from. Lights of a kind share their settings, and the first of each speaks for them.
    pub fn suited_to(&self, lights: &[Light], seen: &Seen) -> Self {
        let mut suited = self.clone();
        for Light { emitter, .. } in lights.iter().rev().filter(|_| !seen.is_empty()) {
            match &mut suited {
                Self::None => {}
                Self::Bevy(bevy) => bevy.suit(emitter, seen),
                Self::Threejs(three) => three.suit(emitter, seen),
                Self::Godot(godot) => godot.suit(emitter, seen),
            }
        }
        suited
    }
}

/// What a setting is of a shadow camera's box that stays where it is put.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoxPart {
    /// A side or the middle, which is no use to move without the others.
    Across,
    /// An end, along the light.
    Along,
}

impl Engine {
    pub fn box_part(&self, path: &str) -> Option<BoxPart> {
        let has_box =
            matches!(self, Self::Threejs(three) if matches!(three.sun, threejs::SunClass::DirectionalLight(_)));
        match path.strip_prefix("engine.sun.").filter(|_| has_box)? {
            "left" | "right" | "top" | "bottom" | "target" => Some(BoxPart::Across),
            "near" | "far" | "distance" => Some(BoxPart::Along),
            _ => None,
        }
    }
}

/// The mean of a slice's corners, and the distance from that to the farthest.
fn centroid_sphere(slice: Slice) -> (DVec3, f64) {
    let corners = slice.corners();
    let centre = corners.iter().sum::<DVec3>() / 8.0;
    (centre, corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max))
}

/// The tangent of a cone's half-angle. No engine's one map can hold half of all directions.
fn cone_tangent(half_angle: f64) -> f64 {
    half_angle.min(89.0).to_radians().tan()
}

/// A size to three figures, which is all that anyone would type. It is too coarse for a place.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// A place, to the last decimal that matters beside a length: within a thousandth of that, however far from the origin.
pub fn rounded_beside(place: f64, length: f64) -> f64 {
    let decimals = (3.0 - length.log10().floor()).clamp(0.0, 17.0) as usize;
    // Adding zero turns -0 into 0.
    format!("{place:.decimals$}").parse().unwrap_or(place) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_rounded_by_what_stands_there() {
        assert_eq!(rounded_beside(12_345.678_9, 20.0), 12_345.68);
        assert_eq!(rounded_beside(1_000_000.000_123_4, 0.01), 1_000_000.000_12);
        assert_eq!(rounded_beside(-0.001, 5000.0).to_string(), "0");
    }
}
