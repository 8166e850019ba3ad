//! All that the rest of the renderer asks of an engine.

use shadowlab_scene::{Camera, Emitter, Light};

use super::export::{Notes, Subject};
use super::light_groups::LightGroup;
use super::{LightKinds, Remark, Seen};
use crate::maps::Technique;
use crate::maps::projection::PlanContext;
use crate::stage::Shot;

pub(crate) trait Profile {
    /// What its settings come down to for one light.
    fn technique(&self, emitter: &Emitter, context: PlanContext) -> Technique;
    /// What each of a shot's lights gets of an atlas that they share. It is empty if there is no such atlas.
    fn slots(&self, _: &Shot, _casts: &dyn Fn(&Light) -> bool) -> Vec<Slot> {
        Vec::new()
    }
    /// What to say if that atlas has run out.
    fn remark_on_atlas(&self, _: &[Slot]) -> Option<Remark> {
        None
    }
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
    fn export(&self, subject: &Subject, groups: &[LightGroup], notes: Notes) -> String;
    fn levers(&self, is_sun: bool) -> Levers;
}

/// A light's part of an engine's atlas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    /// It is a sun, is out of view, or casts nothing.
    Unneeded,
    /// In texels.
    Given {
        side: u32,
        wanted: u32,
    },
    NoRoom,
}

impl Slot {
    pub fn side(self) -> Option<u32> {
        if let Self::Given { side, .. } = self { Some(side) } else { None }
    }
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
