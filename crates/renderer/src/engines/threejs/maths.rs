//! Where three.js puts its maps, and how it biases and reads them.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use shadowlab_scene::{Bounds, Bulb, Spot, Sun};

use super::{Directional, MapType, Shadow, ShadowSide, SunClass, SunLight, Threejs};
use crate::engines::common::{centroid_sphere, cone_tangent, engine_technique};
use crate::engines::remark::ClipPlane;
use crate::gpu::Program;
use crate::maps::Technique;
use crate::maps::bias::BiasShader;
use crate::maps::filters::{Blur, Moments, NO_FADE, Precision, Recipe, Storage};
use crate::maps::projection::{Band, Border, Layout, MapView, Plan, PlanContext, Slice, cube, light_axes};
use crate::stage::{Casting, Cone, Faces, GlassCasting, Holes, Pancaking};

/// Those of a `PerspectiveCamera`, which stand in for automatic ones.
pub(super) const CAMERA_RANGE: [f64; 2] = [0.1, 2000.0];
/// The share of each of a `SunLight`'s cascades over which it gives way.
pub(super) const FADE: f64 = 0.1;
/// Where the map of a lamp with no `distance` ends.
pub(super) const LAMP_FAR: f64 = 500.0;

/// `Bias` in `engines/threejs/bias.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct ThreejsBias {
    depth: f32,
    normal_metres: f32,
    padding: [f32; 2],
}

fn far_plane(bulb: &Bulb) -> f64 {
    if bulb.unranged { LAMP_FAR } else { bulb.range }
}

impl Directional {
    fn view(&self, sun: &Sun, origin: DVec3) -> MapView {
        let axes = light_axes(sun.to_light(), DVec3::Y);
        let position = axes.transpose() * self.target + DVec3::Z * self.distance;
        let [min, max] = [[self.left, self.bottom, -self.far], [self.right, self.top, -self.near]].map(DVec3::from);
        MapView::parallel(axes, Bounds { min: position + min, max: position + max }, origin, self.map_size)
    }
}

impl SunLight {
    /// The two cascades, and the depths over which the second fades out.
    fn views(&self, sun: &Sun, PlanContext { shot, origin, .. }: PlanContext) -> (Vec<MapView>, [f64; 2]) {
        let [near, far] = ClipPlane::both(&shot.camera, CAMERA_RANGE).map(|plane| plane.depth);
        let far = self.far.min(far).max(near * 1.01);
        let split = ((near + far) / 2.0 + (near * far).sqrt()) / 2.0;
        let axes = light_axes(sun.to_light(), if sun.to_light().y.abs() > 0.99 { DVec3::Z } else { DVec3::Y });
        let in_light = |slice: Slice| Bounds::around(slice.corners().map(|corner| axes.transpose() * corner));
        let top = in_light(Slice { shot, near, far }).max.z + far;

        // The filter's reach is kept clear at each edge.
        let size = f64::from(self.map_size);
        let usable = size - 2.0 * (self.shadow.radius.ceil() + 1.0).min(size / 4.0);
        let view = |slice: Slice| {
            let (centre, radius) = centroid_sphere(slice);
            let texel = 2.0 * radius / (usable - 1.0);
            let (centre, half) = (((axes.transpose() * centre).truncate() / texel).round() * texel, texel * size / 2.0);
            let extent =
                Bounds { min: (centre - half).extend(in_light(slice).min.z - 0.5), max: (centre + half).extend(top) };
            MapView::parallel(axes, extent, origin, self.map_size)
        };
        let band = FADE * (split - near);
        let views = vec![
            view(Slice { shot, near, far: split }).serving(0.0, split, band / split),
            view(Slice { shot, near: split - band, far }).serving(split, far, 0.0),
        ];
        (views, [far - FADE * (far - split), far])
    }
}

impl Threejs {
    fn with_plan(&self, plan: Plan, shadow: &Shadow, [fade_start, fade_end]: [f64; 2]) -> Technique {
        let recipe = match self.filter {
            MapType::Vsm if plan.layout != Layout::Cube => {
                let blur = Blur { file: "engines/threejs/blur.wgsl", entries: ["blur_down", "blur_across"] };
                let storage = Storage { precision: Precision::Bits16, ..Storage::default() };
                let program = Program::new("engines/threejs/vsm.wgsl").constant("BLUR_SAMPLES", self.blur_samples);
                let moments = Some(Moments { exponential: true, blur, ..Moments::plain(2, storage) });
                Recipe { moments, ..Recipe::comparing(program, shadow.radius + 1.0) }
            }
            filter => Recipe::comparing(
                Program::new("engines/threejs/filter.wgsl").choice("TYPE", &filter),
                if filter == MapType::Basic { 0.6 } else { shadow.radius + 1.0 },
            ),
        };
        let faces = match self.shadow_side {
            ShadowSide::Null if self.filter == MapType::Vsm => Faces::Shown,
            ShadowSide::Null => Faces::Opposite,
            ShadowSide::DoubleSide => Faces::Both,
            ShadowSide::BackSide => Faces::Back,
        };
        // Its depth material is given the texture and `alphaTest`, and nothing else.
        let holes = Holes { mipmaps: true, vertex_alpha: false, material_alpha: false, blended_cutoff: Some(0.0) };
        let Shadow { bias, normal_bias, radius, intensity } = *shadow;
        // Its depth runs the other way.
        let depth_bias = -bias;
        let numbers = [
            ("radius", radius),
            ("opacity", intensity),
            ("depth_bias", depth_bias),
            ("fade_start", fade_start),
            ("fade_end", fade_end),
        ];
        let bias = ThreejsBias { depth: depth_bias as f32, normal_metres: normal_bias as f32, padding: [0.0; 2] };
        engine_technique(
            plan,
            Casting { faces, pancaking: Pancaking::Off, glass: GlassCasting::CutOut, holes },
            BiasShader::new("engines/threejs/bias.wgsl", &bias),
            recipe.with_numbers(&numbers),
        )
    }

    pub(super) fn for_sun(&self, sun: &Sun, context: PlanContext) -> Technique {
        match &self.sun {
            SunClass::DirectionalLight(light) => {
                let plan = Plan::of(vec![light.view(sun, context.origin)], Layout::ByDepth, Precision::Bits32);
                self.with_plan(plan, &light.shadow, NO_FADE)
            }
            SunClass::SunLight(light) => {
                let ((views, fade), border) = (light.views(sun, context), Border::Blended(Band { width: FADE }));
                let plan = Plan { border, eases: true, ..Plan::of(views, Layout::ByDepth, Precision::Bits32) };
                self.with_plan(plan, &light.shadow, fade)
            }
        }
    }

    pub(super) fn for_spot(&self, spot: &Spot, PlanContext { origin, .. }: PlanContext) -> Technique {
        let (light, axes) = (&self.spot, light_axes(-spot.axis(), DVec3::Y));
        let cone =
            Cone { tangent: cone_tangent(spot.half_angle * light.focus), near: light.near, far: far_plane(&spot.bulb) };
        let view = MapView::perspective(axes, spot.bulb.position, cone, origin, light.map_size);
        self.with_plan(Plan::of(vec![view], Layout::ByDepth, Precision::Bits32), &light.shadow, NO_FADE)
    }

    pub(super) fn for_point(&self, bulb: &Bulb, PlanContext { origin, .. }: PlanContext) -> Technique {
        let light = &self.point;
        let views =
            cube(bulb.position, Cone { tangent: 1.0, near: light.near, far: far_plane(bulb) }, origin, light.map_size);
        self.with_plan(Plan::of(views, Layout::Cube, Precision::Bits32), &light.shadow, NO_FADE)
    }
}
