//! What a plan is made for.

use glam::DVec3;
use shadowlab_scene::{Bounds, Emitter};

use crate::stage::{Shot, Stage};
use crate::surface::Surface;

/// What the planner knows besides the settings.
#[derive(Clone, Copy)]
pub(crate) struct PlanContext<'a> {
    pub shot: &'a Shot,
    pub scene: Bounds,
    pub origin: DVec3,
    /// How far the filter reads from a receiver, in texels.
    pub reach: f64,
    /// The side of the lamp's slot, under an engine whose lamps share an atlas.
    pub slot: Option<u32>,
    /// A box round each instance of glass that casts.
    pub glass: &'a [Bounds],
}

impl<'a> PlanContext<'a> {
    pub fn new(stage: &'a Stage, surface: &'a Surface, reach: f64) -> Self {
        Self {
            shot: &surface.shot,
            scene: stage.bounds(),
            origin: stage.origin(),
            reach,
            slot: None,
            glass: stage.glass_bounds(),
        }
    }

    pub fn has_glass_for(&self, emitter: &Emitter) -> bool {
        self.glass.iter().any(|bounds| emitter.bulb().is_none_or(|bulb| bulb.reaches(bounds)))
    }

    /// The texels that are kept clear at each edge of a layer: the filter's, and two for a normal offset.
    pub fn margin(&self, size: u32) -> f64 {
        (self.reach + 2.0).min(f64::from(size) / 4.0)
    }
}
