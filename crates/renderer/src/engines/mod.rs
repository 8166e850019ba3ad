//! Engine profiles: an engine's own settings, its maths, and the code that sets them in it.
//!
//! Each engine has a folder here and a shader in `shaders/engines`. Its settings for one kind of light are in a group
//! called `sun`, `spot` or `point`, or `lamps` for both of those, so that what a scene has no use for can be left out.

pub mod bevy;
pub mod godot;
pub mod threejs;

use glam::DVec3;
use shadowlab_scene::{Bulb, Emitter, Light, Spot, Sun};
use shadowlab_settings::settings;

use crate::projection::{Situation, Slice};
use crate::technique::Technique;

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
    fn sun(&self, sun: &Sun, situation: Situation) -> Technique;
    fn spot(&self, spot: &Spot, situation: Situation) -> Technique;
    fn point(&self, bulb: &Bulb, situation: Situation) -> Technique;
    /// Why the engine would refuse these settings, or make nonsense of them.
    fn conflict(&self) -> Option<&'static str>;
    fn export(&self, kinds: LightKinds) -> String;
    fn levers(&self, is_sun: bool) -> Levers;
    fn suited_to(&self, sun: &Sun, seen: &Seen) -> Engine;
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
}

/// The part of a scene that some cameras see.
#[derive(Debug, Clone, Default)]
pub struct Seen {
    /// Points whose hull holds it.
    pub corners: Vec<DVec3>,
    /// Its greatest depth from any of them.
    pub farthest: f64,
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

    /// Code that gives some kinds of light these settings in the engine.
    pub fn export(&self, kinds: LightKinds) -> Option<String> {
        Some(self.profile()?.export(kinds))
    }

    pub fn levers(&self, is_sun: bool) -> Option<Levers> {
        Some(self.profile()?.levers(is_sun))
    }

    /// The same, with a sun's distances set to take in what some cameras see. It is where a search starts from.
    pub fn suited_to(&self, sun: &Sun, seen: &Seen) -> Self {
        self.profile().map_or(Self::None, |profile| profile.suited_to(sun, seen))
    }
}

/// Depths for a fade that never begins.
const NO_FADE: [f64; 2] = [1e30, 2e30];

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

/// To three figures, which is all that anyone would type.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
