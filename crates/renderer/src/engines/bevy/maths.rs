//! Where Bevy puts its maps, and how it biases and reads them.

use std::f64::consts::SQRT_2;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3};
use shadowlab_scene::{Bounds, Bulb, Spot, Sun};

use super::{Bevy, Directional, Method};
use crate::engines::common::{cone_tangent, engine_technique};
use crate::gpu::Program;
use crate::maps::Technique;
use crate::maps::bias::BiasShader;
use crate::maps::filters::{Precision, Recipe};
use crate::maps::projection::{Band, Border, Layout, MapView, Plan, PlanContext, Slice, cube, light_axes};
use crate::stage::{Casting, Cone, Faces, GlassCasting, Holes, Pancaking};

/// What its glTF loader gives a lamp that has no range.
pub(super) const DEFAULT_RANGE: f64 = 20.0;

/// `Bias` in `engines/bevy/bias.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct BevyBias {
    texels: [f32; 4],
    metres: f32,
    normal_widths: f32,
    padding: [f32; 2],
}

impl BevyBias {
    fn new(texels: [f64; 4], depth_bias: f64, normal_bias: f64) -> Self {
        Self {
            texels: texels.map(|texel| texel as f32),
            metres: depth_bias as f32,
            normal_widths: (SQRT_2 * normal_bias) as f32,
            padding: [0.0; 2],
        }
    }
}

/// The width of a lamp's texel, one metre along its axis.
fn lamp_texels(cone: Cone, size: u32) -> [f64; 4] {
    [2.0 * cone.tangent / f64::from(size); 4]
}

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
    pub(super) fn has_taa(&self) -> bool {
        self.filter == Method::Temporal && self.taa
    }

    fn with_plan(&self, plan: Plan, bias: BevyBias, softness: f64) -> Technique {
        let program =
            Program::new("engines/bevy/filter.wgsl").choice("METHOD", &self.filter).flag("SOFT", softness > 0.0);
        let program = program.flag("HAS_TAA", self.has_taa());
        let (radius, frame) = match self.filter {
            Method::Hardware2x2 => (1.0, 1),
            Method::Gaussian => (3.0, 1),
            Method::Temporal => (2.5, self.frame),
        };
        let recipe =
            Recipe::comparing(program, radius).with_numbers(&[("softness", softness), ("frame", frame.into())]);
        let holes = Holes { vertex_alpha: false, blended_cutoff: Some(0.05), ..Holes::EXACT };
        let pancaking = if plan.parallel { Pancaking::Fragments } else { Pancaking::Off };
        engine_technique(
            plan,
            Casting { faces: Faces::Shown, pancaking, glass: GlassCasting::CutOut, holes },
            BiasShader::new("engines/bevy/bias.wgsl", &bias),
            Recipe { reach: if softness > 0.0 { 32.0 } else { radius }, ..recipe },
        )
    }

    pub(super) fn for_sun(&self, sun: &Sun, PlanContext { shot, origin, .. }: PlanContext) -> Technique {
        let (light, axes) = (&self.sun, light_axes(sun.to_light(), DVec3::Y));
        let (mut start, mut near) = (0.0, light.minimum_distance);
        let (mut views, mut texels) = (Vec::new(), [0.0; 4]);
        for (far, texel) in light.far_bounds().into_iter().zip(&mut texels) {
            let extent = fitted(Slice { shot, near, far }, axes, self.size);
            views.push(MapView::parallel(axes, extent, origin, self.size).serving(
                start,
                far,
                light.overlap_proportion,
            ));
            *texel = extent.size().x / f64::from(self.size);
            (start, near) = (far, far * (1.0 - light.overlap_proportion));
        }
        let plan = Plan::of(views, Layout::ByDepth, Precision::Bits32);
        self.with_plan(
            Plan { border: Border::Blended(Band { width: light.overlap_proportion }), ..plan },
            BevyBias::new(texels, light.shadow_depth_bias, light.shadow_normal_bias),
            light.soft_shadow_size,
        )
    }

    // Bevy's lamps have no far plane, but nothing past their range is lit.
    pub(super) fn for_spot(&self, spot: &Spot, PlanContext { origin, .. }: PlanContext) -> Technique {
        let (light, back) = (&self.spot, -spot.axis());
        let (right, up) = back.any_orthonormal_pair();
        let cone =
            Cone { tangent: cone_tangent(spot.half_angle), near: light.shadow_map_near_z, far: range(&spot.bulb) };
        let view = MapView::perspective(DMat3::from_cols(right, up, back), spot.bulb.position, cone, origin, self.size);
        self.with_plan(
            Plan::of(vec![view], Layout::ByDepth, Precision::Bits32),
            BevyBias::new(lamp_texels(cone, self.size), light.shadow_depth_bias, light.shadow_normal_bias),
            light.radius,
        )
    }

    pub(super) fn for_point(&self, bulb: &Bulb, PlanContext { origin, .. }: PlanContext) -> Technique {
        let light = &self.point;
        let cone = Cone { tangent: 1.0, near: light.shadow_map_near_z, far: range(bulb) };
        self.with_plan(
            Plan::of(cube(bulb.position, cone, origin, light.size), Layout::Cube, Precision::Bits32),
            BevyBias::new(lamp_texels(cone, light.size), light.shadow_depth_bias, light.shadow_normal_bias),
            light.radius,
        )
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
