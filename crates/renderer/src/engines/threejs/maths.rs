//! Where three.js puts its maps, and how it biases and reads them.

use glam::DVec3;
use shadowlab_scene::{Bounds, Bulb, Camera, Spot, Sun};

use super::{Directional, MapType, Shadow, ShadowSide, SunClass, SunLight, Threejs};
use crate::engines::export::{Notes, Subject};
use crate::engines::remark::{ClipPlane, Remark};
use crate::engines::{Levers, LightKinds, Profile, centroid_sphere, cone_tangent};
use crate::gpu::Program;
use crate::maps::Technique;
use crate::maps::bias::Terms;
use crate::maps::filters::{Blur, Moments, NO_FADE, Precision, Recipe, Storage};
use crate::maps::projection::{Band, Border, Layout, MapView, Plan, PlanContext, Slice, cube, light_axes};
use crate::stage::{Casting, Cone, Faces, Holes, Pancaking};

/// Those of a `PerspectiveCamera`, which stand in for automatic ones.
const CAMERA_RANGE: [f64; 2] = [0.1, 2000.0];
/// The share of each of a `SunLight`'s cascades over which it gives way.
pub(super) const FADE: f64 = 0.1;
/// Where the map of a lamp with no `distance` ends.
pub(super) const LAMP_FAR: f64 = 500.0;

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
    fn technique(&self, plan: Plan, shadow: &Shadow, [fade_start, fade_end]: [f64; 2]) -> Technique {
        let recipe = match self.filter {
            MapType::Vsm if plan.layout != Layout::Cube => {
                let blur = Blur { file: "engines/threejs_blur.wgsl", entries: ["blur_down", "blur_across"] };
                let storage = Storage { precision: Precision::Bits16, ..Storage::default() };
                let program = Program::new("engines/threejs_vsm.wgsl").constant("BLUR_SAMPLES", self.blur_samples);
                let moments = Some(Moments { exponential: true, blur, ..Moments::plain(2, storage) });
                Recipe { moments, ..Recipe::comparing(program, shadow.radius + 1.0) }
            }
            filter => Recipe::comparing(
                Program::new("engines/threejs.wgsl").choice("TYPE", &filter),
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
        let numbers = [("radius", radius), ("opacity", intensity), ("fade_start", fade_start), ("fade_end", fade_end)];
        Technique::of_engine(
            plan,
            Casting { faces, pancaking: Pancaking::Off, holes },
            // Its depth runs the other way.
            Terms { depth: -bias as f32, normal_metres: normal_bias as f32, keeps_side: 1.0, ..Terms::default() },
            recipe.with_numbers(&numbers),
        )
    }
}

impl Profile for Threejs {
    fn sun(&self, sun: &Sun, context: PlanContext) -> Technique {
        match &self.sun {
            SunClass::DirectionalLight(light) => {
                let plan = Plan::of(vec![light.view(sun, context.origin)], Layout::ByDepth, Precision::Bits32);
                self.technique(plan, &light.shadow, NO_FADE)
            }
            SunClass::SunLight(light) => {
                let ((views, fade), border) = (light.views(sun, context), Border::Blended(Band { width: FADE }));
                let plan = Plan { border, eases: true, ..Plan::of(views, Layout::ByDepth, Precision::Bits32) };
                self.technique(plan, &light.shadow, fade)
            }
        }
    }

    fn spot(&self, spot: &Spot, PlanContext { origin, .. }: PlanContext) -> Technique {
        let (light, axes) = (&self.spot, light_axes(-spot.axis(), DVec3::Y));
        let cone =
            Cone { tangent: cone_tangent(spot.half_angle * light.focus), near: light.near, far: far_plane(&spot.bulb) };
        let view = MapView::perspective(axes, spot.bulb.position, cone, origin, light.map_size);
        self.technique(Plan::of(vec![view], Layout::ByDepth, Precision::Bits32), &light.shadow, NO_FADE)
    }

    fn point(&self, bulb: &Bulb, PlanContext { origin, .. }: PlanContext) -> Technique {
        let light = &self.point;
        let views =
            cube(bulb.position, Cone { tangent: 1.0, near: light.near, far: far_plane(bulb) }, origin, light.map_size);
        self.technique(Plan::of(views, Layout::Cube, Precision::Bits32), &light.shadow, NO_FADE)
    }

    fn conflict(&self) -> Option<&'static str> {
        let SunClass::DirectionalLight(Directional { left, right, bottom, top, near, far, .. }) = self.sun else {
            return None;
        };
        (left >= right || bottom >= top || near >= far)
            .then_some("the shadow camera's left, bottom and near must be less than its right, top and far")
    }

    fn default_range(&self) -> f64 {
        LAMP_FAR
    }

    fn remarks(&self, camera: &Camera, kinds: LightKinds) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if let (SunClass::SunLight(light), true) = (self.sun, kinds.sun) {
            let [near, far] = ClipPlane::both(camera, CAMERA_RANGE);
            remarks.push(near.as_near());
            if far.depth < light.far {
                const PATH: &str = "engine.sun.far";
                let text = "The shadow's camera.far does nothing while it is beyond the camera's own far plane.";
                remarks.extend([Remark::new(PATH, text), far.as_far(PATH)]);
            }
        }
        let no_radius = match self.filter {
            MapType::Basic => Some("radius does nothing under BasicShadowMap."),
            MapType::Vsm if self.blur_samples == 1 => Some("radius does nothing while blurSamples is 1."),
            MapType::Pcf | MapType::Vsm => None,
        };
        if let Some(text) = no_radius {
            // A `SunLight` keeps that many texels clear all the same.
            let sun = matches!(self.sun, SunClass::DirectionalLight(_)).then_some("engine.sun.shadow.radius");
            let paths = sun.into_iter().chain(["engine.spot.shadow.radius", "engine.point.shadow.radius"]);
            remarks.extend(paths.map(|path| Remark::idle(path, text)));
        }
        if self.filter == MapType::Vsm {
            let text = "A PointLight has no shadow under VSMShadowMap, so its settings do nothing.";
            remarks.push(Remark::idle("engine.point", text));
            if !kinds.sun && !kinds.spot {
                remarks.push(Remark::idle("engine.blur_samples", "blurSamples does nothing for a PointLight."));
                remarks.push(Remark::idle("engine.shadow_side", "shadowSide does nothing where there is no shadow."));
            }
        }
        remarks
    }

    fn export(&self, subject: &Subject, notes: Notes) -> String {
        super::export::module(self, subject, notes)
    }

    fn levers(&self, is_sun: bool) -> Levers {
        let (sharpen, widen) = match (is_sun, &self.sun) {
            (true, SunClass::DirectionalLight(_)) => (
                "raise mapSize, or narrow the shadow camera's box",
                "widen the shadow camera's box and its camera.far, or use a SunLight",
            ),
            (true, SunClass::SunLight(_)) => ("raise mapSize, or shorten camera.far", "raise camera.far"),
            _ => ("raise mapSize", "raise the light's distance, or a spot's focus"),
        };
        Levers {
            bias: "normalBias or the size of a negative bias",
            sharpen,
            softness: "radius or shadowMap.type",
            widen,
            unclip: if is_sun {
                "move the light back from its target, or lower camera.near"
            } else {
                "lower camera.near"
            },
            faces: "set the material's shadowSide to DoubleSide",
        }
    }
}
