//! Where Bevy puts its maps, and how it biases and reads them.

use std::f64::consts::SQRT_2;

use glam::{DMat3, DVec3};
use shadowlab_scene::{Bounds, Bulb, Camera, Spot, Sun};

use super::{Bevy, Directional, Method};
use crate::engines::export::{Notes, Subject};
use crate::engines::{Levers, LightKinds, Profile, Remark, cone_tangent};
use crate::gpu::Program;
use crate::maps::Technique;
use crate::maps::bias::Terms;
use crate::maps::filters::{Precision, Recipe};
use crate::maps::projection::{Band, Border, Layout, MapView, Plan, PlanContext, Slice, cube, light_axes};
use crate::stage::{Casting, Cone, Faces, Holes, Pancaking};

/// What its glTF loader gives a lamp that has no range.
const DEFAULT_RANGE: f64 = 20.0;

fn range(bulb: &Bulb) -> f64 {
    if bulb.unranged { DEFAULT_RANGE } else { bulb.range }
}

impl Directional {
    /// Where each cascade ends.
    fn far_bounds(&self) -> Vec<f64> {
        let (first, last) = (self.first_cascade_far_bound, self.maximum_distance);
        let steps = self.num_cascades - 1;
        (0..steps).map(|step| first * (last / first).powf(f64::from(step) / f64::from(steps))).chain([last]).collect()
    }
}

/// A square as wide as the slice's longest diagonal, rounded up to a whole metre, and as deep as the slice.
fn fitted(slice: Slice, world_from_light: DMat3, size: u32) -> Bounds {
    let corners = slice.corners();
    let side = corners[0].distance(corners[7]).max(corners[4].distance(corners[7])).ceil();
    let tight = Bounds::around(corners.map(|corner| world_from_light.transpose() * corner));
    let texel = side / f64::from(size);
    let centre = (tight.centre().truncate() / texel).floor() * texel;
    Bounds { min: (centre - side / 2.0).extend(tight.min.z), max: (centre + side / 2.0).extend(tight.max.z) }
}

impl Bevy {
    fn technique(&self, plan: Plan, [depth_bias, normal_bias, softness]: [f64; 3]) -> Technique {
        let program = Program::new("engines/bevy.wgsl").choice("METHOD", &self.filter).flag("SOFT", softness > 0.0);
        let (radius, frame) = match self.filter {
            Method::Hardware2x2 => (1.0, 1),
            Method::Gaussian => (3.0, 1),
            Method::Temporal => (2.5, self.frame),
        };
        let recipe =
            Recipe::comparing(program, radius).with_numbers(&[("softness", softness), ("frame", frame.into())]);
        let holes = Holes { vertex_alpha: false, blended_cutoff: Some(0.05), ..Holes::EXACT };
        let pancaking = if plan.parallel { Pancaking::Fragments } else { Pancaking::Off };
        Technique::of_engine(
            plan,
            Casting { faces: Faces::Shown, pancaking, holes },
            Terms { metres: depth_bias as f32, normal_widths: (SQRT_2 * normal_bias) as f32, ..Terms::default() },
            Recipe { reach: if softness > 0.0 { 32.0 } else { radius }, ..recipe },
        )
    }
}

impl Profile for Bevy {
    fn sun(&self, sun: &Sun, PlanContext { shot, origin, .. }: PlanContext) -> Technique {
        let (light, axes) = (&self.sun, light_axes(sun.to_light(), DVec3::Y));
        let (mut start, mut near) = (0.0, light.minimum_distance);
        let cascade = |far: f64| {
            let view = MapView::parallel(axes, fitted(Slice { shot, near, far }, axes, self.size), origin, self.size);
            let view = view.serving(start, far, light.overlap_proportion);
            (start, near) = (far, far * (1.0 - light.overlap_proportion));
            view
        };
        let plan = Plan::of(light.far_bounds().into_iter().map(cascade).collect(), Layout::ByDepth, Precision::Bits32);
        self.technique(
            Plan { border: Border::Blended(Band { width: light.overlap_proportion }), ..plan },
            [light.shadow_depth_bias, light.shadow_normal_bias, light.soft_shadow_size],
        )
    }

    // Bevy's lamps have no far plane, but nothing past their range is lit.
    fn spot(&self, spot: &Spot, PlanContext { origin, .. }: PlanContext) -> Technique {
        let (light, back) = (&self.spot, -spot.axis());
        let (right, up) = back.any_orthonormal_pair();
        let cone =
            Cone { tangent: cone_tangent(spot.half_angle), near: light.shadow_map_near_z, far: range(&spot.bulb) };
        let view = MapView::perspective(DMat3::from_cols(right, up, back), spot.bulb.position, cone, origin, self.size);
        self.technique(
            Plan::of(vec![view], Layout::ByDepth, Precision::Bits32),
            [light.shadow_depth_bias, light.shadow_normal_bias, light.radius],
        )
    }

    fn point(&self, bulb: &Bulb, PlanContext { origin, .. }: PlanContext) -> Technique {
        let light = &self.point;
        let cone = Cone { tangent: 1.0, near: light.shadow_map_near_z, far: range(bulb) };
        self.technique(
            Plan::of(cube(bulb.position, cone, origin, light.size), Layout::Cube, Precision::Bits32),
            [light.shadow_depth_bias, light.shadow_normal_bias, light.radius],
        )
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

    fn export(&self, subject: &Subject, notes: Notes) -> String {
        super::export::plugin(self, subject, notes)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::rounded;

    #[test]
    fn the_default_cascades_end_where_bevys_do() {
        let bounds = Directional::default().far_bounds();
        assert_eq!(bounds.into_iter().map(rounded).collect::<Vec<_>>(), [10.0, 24.7, 60.8, 150.0]);
        assert_eq!(Directional { num_cascades: 1, ..Directional::default() }.far_bounds(), [150.0]);
    }
}
