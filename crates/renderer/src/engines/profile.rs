//! All that the rest of the renderer asks of an engine.

use shadowlab_scene::{Camera, Emitter};

use super::export::{Notes, Subject};
use super::{LightKinds, Remark, Seen};
use crate::maps::Technique;
use crate::maps::projection::PlanContext;

pub(crate) trait Profile {
    /// What its settings come down to for one light.
    fn technique(&self, emitter: &Emitter, context: PlanContext) -> Technique;
    /// The WGSL file of what averages its frames, if anything does.
    fn anti_aliasing(&self) -> Option<&'static str> {
        None
    }
    /// Why the engine would refuse these settings, or make nonsense of them.
    fn conflict(&self) -> Option<&'static str>;
    /// Gives the lights of one kind plain distances and biases that suit what is seen.
    fn suit(&mut self, emitter: &Emitter, seen: &Seen);
    /// Its setting for the size of the lights of one kind, if it has one.
    fn light_size(&mut self, kind: &Emitter) -> Option<&mut f64>;
    /// How far a lamp's shadows reach if its glTF file gives it no range.
    fn default_range(&self) -> f64;
    /// Whether such a lamp's light ends there too, and not only its map.
    fn ends_light_at_default_range(&self) -> bool;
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
