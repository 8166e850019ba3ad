//! A light that casts no shadow, or has only rays. It has a map like any other, so that no pass has to ask: one texel, never drawn, that
//! serves no depth.

use glam::{DMat3, DVec3};
use shadowlab_scene::{Bounds, Emitter};

use super::bias::Bias;
use super::filters::basic::Basic;
use super::filters::{Filter, Precision};
use super::projection::{Layout, Plan, PlanContext};
use super::{Savings, Technique};
use crate::stage::{Casting, Faces, GlassCasting, Holes, MapView, Pancaking};

/// `why_unmapped` in `measure/blame.wgsl` knows it by this.
const SIDE: u32 = 1;

impl Technique {
    pub fn unshadowed(emitter: &Emitter, PlanContext { origin, .. }: PlanContext) -> Self {
        let place = emitter.bulb().map_or(origin, |bulb| bulb.position);
        let speck = Bounds { min: place - DVec3::splat(1e-3), max: place + DVec3::splat(1e-3) };
        let view = MapView::parallel(DMat3::IDENTITY, speck, origin, SIDE).serving(0.0, 0.0, 0.0);
        let plan = Plan::of(vec![view], Layout::ByDepth, Precision::Bits16);
        let recipe = Filter::Basic(Basic {}).recipe();
        Self {
            // Shaders take the light of a parallel map for a sun.
            plan: Plan { parallel: emitter.bulb().is_none(), ..plan },
            casting: Casting {
                faces: Faces::Both,
                pancaking: Pancaking::Off,
                holes: Holes::EXACT,
                glass: GlassCasting::CutOut,
            },
            bias: Bias::None.shader(recipe.radius),
            recipe,
            savings: Savings { by_receivers: false, ..Savings::default() },
            tracing: None,
            needs_mask: false,
        }
    }

    pub fn casts(&self) -> bool {
        self.plan.size > SIDE
    }
}
