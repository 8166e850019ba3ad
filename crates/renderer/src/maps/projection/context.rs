//! What a plan is made for.

use glam::DVec3;
use shadowlab_scene::Bounds;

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
}

impl<'a> PlanContext<'a> {
    pub fn new(stage: &Stage, surface: &'a Surface, reach: f64) -> Self {
        Self { shot: &surface.shot, scene: stage.bounds(), origin: stage.origin(), reach }
    }

    /// The texels that are kept clear at each edge of a layer: the filter's, and two for a normal offset.
    pub fn margin(&self, size: u32) -> f64 {
        (self.reach + 2.0).min(f64::from(size) / 4.0)
    }
}
