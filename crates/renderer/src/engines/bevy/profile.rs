//! What Bevy refuses, what it ignores, and what it calls things.

use shadowlab_scene::{Camera, Emitter};

use super::maths::DEFAULT_RANGE;
use super::{Bevy, Directional};
use crate::engines::Remark;
use crate::engines::export::{Notes, Subject};
use crate::engines::light_groups::LightGroup;
use crate::engines::profile::{Levers, Profile};
use crate::engines::{LightKinds, Seen};
use crate::maps::Technique;
use crate::maps::projection::PlanContext;

impl Profile for Bevy {
    fn technique(&self, emitter: &Emitter, context: PlanContext) -> Technique {
        match emitter {
            Emitter::Sun(sun) => self.for_sun(sun, context),
            Emitter::Spot(spot) => self.for_spot(spot, context),
            Emitter::Point(bulb) => self.for_point(bulb, context),
        }
    }

    fn anti_aliasing(&self) -> Option<&'static str> {
        self.has_taa().then_some("engines/bevy/taa.wgsl")
    }

    fn conflict(&self) -> Option<&'static str> {
        let Directional { minimum_distance, first_cascade_far_bound, maximum_distance, num_cascades, .. } = self.sun;
        if minimum_distance >= maximum_distance {
            return Some("Bevy's maximum_distance must be beyond its minimum_distance");
        }
        (num_cascades > 1
            && (first_cascade_far_bound <= minimum_distance || first_cascade_far_bound >= maximum_distance))
            .then_some("Bevy's first_cascade_far_bound must be between its minimum_distance and its maximum_distance")
    }

    fn suit(&mut self, emitter: &Emitter, seen: &Seen) {
        self.suit_lights_like(emitter, seen);
    }

    fn light_size(&mut self, kind: &Emitter) -> Option<&mut f64> {
        match kind {
            Emitter::Sun(_) => None,
            Emitter::Spot(_) => Some(&mut self.spot.radius),
            Emitter::Point(_) => Some(&mut self.point.radius),
        }
    }

    fn ends_light_at_default_range(&self) -> bool {
        true
    }

    fn default_range(&self) -> f64 {
        DEFAULT_RANGE
    }

    fn remarks(&self, _: &Camera, kinds: LightKinds) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if !kinds.sun && !kinds.spot {
            remarks.push(Remark::idle("engine.size", "DirectionalLightShadowMap does nothing for a point light."));
        }
        let sizes =
            [(kinds.sun, self.sun.soft_shadow_size), (kinds.spot, self.spot.radius), (kinds.point, self.point.radius)];
        if sizes.iter().all(|&(is_there, size)| !is_there || size > 0.0) {
            let text = "Under PCSS, ShadowFilteringMethod does nothing but that Temporal turns the noise each frame.";
            remarks.push(Remark::new("engine.filter", text));
        }
        remarks
    }

    fn export(&self, subject: &Subject, groups: &[LightGroup], notes: Notes) -> String {
        super::export::plugin(self, subject, groups, notes)
    }

    fn levers(&self, is_sun: bool) -> Levers {
        let (sharpen, softness, widen) = match is_sun {
            true => (
                "raise DirectionalLightShadowMap or num_cascades, or shorten maximum_distance",
                "ShadowFilteringMethod or soft_shadow_size",
                "raise maximum_distance",
            ),
            false => (
                "raise PointLightShadowMap or, for a spot, DirectionalLightShadowMap",
                "ShadowFilteringMethod",
                "raise the light's range",
            ),
        };
        Levers {
            bias: "shadow_normal_bias or shadow_depth_bias",
            sharpen,
            softness,
            widen,
            unclip: if is_sun { "set soft_shadow_size to None" } else { "lower shadow_map_near_z" },
            faces: "set the material's cull_mode to None",
        }
    }
}
