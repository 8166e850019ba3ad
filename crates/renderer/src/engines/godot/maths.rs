//! Where Godot puts its maps, and how it biases and reads them.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec2, DVec3};
use shadowlab_scene::{Bounds, Bulb, Camera, Lens, Spot, Sun};

use super::{Directional, Godot, Mode, Quality};
use crate::engines::common::{centroid_sphere, cone_tangent, engine_technique};
use crate::engines::remark::ClipPlane;
use crate::gpu::Program;
use crate::maps::Technique;
use crate::maps::bias::BiasShader;
use crate::maps::filters::{NO_FADE, Precision, Recipe};
use crate::maps::projection::{Band, Border, Layout, MapView, Plan, PlanContext, Slice, cube, light_axes};
use crate::stage::Shot;
use crate::stage::{Casting, Cone, Faces, GlassCasting, Holes, Pancaking};

/// Those of a `Camera3D`, which stand in for automatic ones.
pub(super) const CAMERA_RANGE: [f64; 2] = [0.05, 4000.0];
const LAMP_NEAR: f64 = 0.025;
/// What its glTF importer gives a lamp that has no range.
pub(super) const DEFAULT_RANGE: f64 = 4096.0;

pub(super) fn range(bulb: &Bulb) -> f64 {
    if bulb.unranged { DEFAULT_RANGE } else { bulb.range }
}

/// `Bias` in `engines/godot/bias.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct GodotBias {
    texels: [f32; 4],
    share: f32,
    normal_sideways: f32,
    clip_depth: f32,
    metres: f32,
    normal_spread: f32,
    padding: [f32; 3],
}

impl GodotBias {
    fn shader(self) -> BiasShader {
        BiasShader::new("engines/godot/bias.wgsl", &self)
    }
}

/// One light's filter.
struct Softness {
    taps: u32,
    is_pcss: bool,
    /// The radius of PCF in texels, or a factor on that of PCSS. Biases grow with it.
    scale: f64,
}

impl Softness {
    fn new(quality: Quality, blur: f64, light_size: f64) -> Self {
        let (taps, pcss_taps, radius) = match quality {
            Quality::Hard => (0, 4, 1.0),
            Quality::SoftVeryLow => (1, 4, 1.5),
            Quality::SoftLow => (4, 8, 2.0),
            Quality::SoftMedium => (8, 12, 2.0),
            Quality::SoftHigh => (16, 24, 3.0),
            Quality::SoftUltra => (32, 32, 4.0),
        };
        match light_size * blur > 0.0 {
            true => Self { taps: pcss_taps, is_pcss: true, scale: blur },
            false => Self { taps, is_pcss: false, scale: blur * radius },
        }
    }

    fn recipe(&self, file: &'static str) -> Recipe {
        let program = Program::new(file).constant("TAPS", self.taps).flag("PCSS", self.is_pcss);
        let radius = if self.taps == 0 { 1.0 } else { self.scale + 1.0 };
        let recipe = Recipe::comparing(program, radius).with_numbers(&[("scale", self.scale)]);
        Recipe { reach: if self.is_pcss { 32.0 } else { radius }, ..recipe }
    }
}

fn precision(sixteen_bits: bool) -> Precision {
    if sixteen_bits { Precision::Bits16 } else { Precision::Bits32 }
}

fn casting(reverses: bool, pancaking: Pancaking) -> Casting {
    let faces = if reverses { Faces::Opposite } else { Faces::Shown };
    // It imports a blended material with a depth pre-pass, which casts.
    Casting {
        faces,
        pancaking,
        glass: GlassCasting::CutOut,
        holes: Holes { mipmaps: true, blended_cutoff: Some(0.1), ..Holes::EXACT },
    }
}

impl Directional {
    /// The camera's far plane, if shadows end there and not at `max_distance`.
    pub(super) fn ending_plane(&self, camera: &Camera) -> Option<ClipPlane> {
        let [_, far] = ClipPlane::both(camera, CAMERA_RANGE);
        (matches!(camera.lens, Lens::Orthographic(_)) || far.depth < self.max_distance).then_some(far)
    }

    /// From the camera's near plane to the end of the last cascade.
    fn edges(&self, shot: &Shot) -> Vec<f64> {
        let near = shot.camera.near.unwrap_or(CAMERA_RANGE[0]);
        let far = self.ending_plane(&shot.camera).map_or(self.max_distance, |plane| plane.depth).max(near + 0.001);
        let shares = match self.mode {
            Mode::Orthogonal => vec![0.0, 1.0],
            Mode::TwoSplits => vec![0.0, self.split_1, 1.0],
            Mode::FourSplits => vec![0.0, self.split_1, self.split_2, self.split_3, 1.0],
        };
        shares.into_iter().map(|share| near + share * (far - near)).collect()
    }

    /// A cascade, and the width that Godot takes its texels to have.
    fn view(&self, slice: Slice, axes: DMat3, origin: DVec3) -> (MapView, f32) {
        let size = if self.mode == Mode::FourSplits { self.size / 2 } else { self.size };
        let (texels, (centre, radius)) = (f64::from(size), centroid_sphere(slice));
        let (centre, radius) = (axes.transpose() * centre, radius * texels / (texels - 2.0));
        let reach = radius + (2.0 * radius + self.pancake_size) * self.light_angular_distance.to_radians().tan();
        let step = 4.0 * reach / texels;
        let [low, mut high] = [-reach, reach].map(|edge| ((centre.truncate() + edge) / step + 0.5).floor() * step);
        if self.mode == Mode::TwoSplits {
            // Its texels are twice as tall as they are wide. Layers here are square, so half of each is not read.
            high += DVec2::Y * (high.y - low.y);
        }
        let extent =
            Bounds { min: low.extend(centre.z - radius), max: high.extend(centre.z + radius + self.pancake_size) };
        (MapView::parallel(axes, extent, origin, size), (2.0 * radius / texels) as f32)
    }
}

impl Godot {
    pub(super) fn for_sun(&self, sun: &Sun, PlanContext { shot, origin, .. }: PlanContext) -> Technique {
        let (light, axes) = (&self.sun, light_axes(sun.to_light(), DVec3::Y));
        let softness = Softness::new(light.soft_shadow_filter_quality, light.shadow_blur, light.light_angular_distance);
        let edges = light.edges(shot);
        let (mut views, mut texels) = (Vec::new(), [0.0; 4]);
        for index in 0..edges.len() - 1 {
            let (start, far) = (if index == 0 { 0.0 } else { edges[index] }, edges[index + 1]);
            let near = edges[if light.blend_splits { index.saturating_sub(1) } else { index }];
            let band = match (light.blend_splits, softness.is_pcss) {
                (false, _) => 0.0,
                (true, false) => 0.1,
                (true, true) => 1.0 - start / far,
            };
            let (view, texel) = light.view(Slice { shot, near, far }, axes, origin);
            views.push(view.serving(start, far, band));
            texels[index] = texel;
        }
        let plan = Plan::of(views, Layout::ByDepth, precision(light.sixteen_bits));
        let border = if light.blend_splits { Border::Blended(Band::default()) } else { Border::Hard };
        let far = edges[edges.len() - 1];
        engine_technique(
            Plan { border, eases: true, ..plan },
            casting(
                light.shadow_reverse_cull_face,
                if light.pancake_size > 0.0 { Pancaking::Vertices } else { Pancaking::Off },
            ),
            GodotBias {
                texels,
                share: (light.shadow_bias / 100.0 * softness.scale) as f32,
                normal_sideways: light.shadow_normal_bias as f32,
                ..GodotBias::default()
            }
            .shader(),
            softness.recipe("engines/godot/filter.wgsl").with_numbers(&[
                ("fade_start", far * light.fade_start.min(0.999)),
                ("fade_end", far),
                ("light_size", light.light_angular_distance.to_radians().tan()),
                ("eye_height", shot.camera.eye.dot(sun.to_light())),
                ("range", 0.0),
            ]),
        )
    }

    pub(super) fn for_spot(&self, spot: &Spot, size: u32, origin: DVec3) -> Technique {
        let (light, position, range) = (&self.spot, spot.bulb.position, range(&spot.bulb));
        let softness = Softness::new(self.lamps.soft_shadow_filter_quality, light.shadow_blur, light.light_size);
        let cone = Cone { tangent: cone_tangent(spot.half_angle), near: LAMP_NEAR.min(range), far: range };
        let view = MapView::perspective(light_axes(-spot.axis(), DVec3::Y), position, cone, origin, size);
        engine_technique(
            Plan::of(vec![view], Layout::ByDepth, precision(self.lamps.sixteen_bits)),
            casting(light.shadow_reverse_cull_face, Pancaking::Off),
            GodotBias {
                clip_depth: (light.shadow_bias / 100.0 * softness.scale) as f32,
                normal_spread: (10.0 * light.shadow_normal_bias / f64::from(size)) as f32,
                ..GodotBias::default()
            }
            .shader(),
            softness.recipe("engines/godot/filter.wgsl").with_numbers(&[
                ("fade_start", NO_FADE[0]),
                ("fade_end", NO_FADE[1]),
                ("light_size", light.light_size * f64::from(size) / (2.0 * range * cone.tangent)),
                ("eye_height", 0.0),
                ("range", range),
            ]),
        )
    }

    pub(super) fn for_point(&self, bulb: &Bulb, tile: u32, origin: DVec3) -> Technique {
        let (light, range) = (&self.point, range(bulb));
        let softness = Softness::new(self.lamps.soft_shadow_filter_quality, light.shadow_blur, light.light_size);
        let cone = Cone { tangent: 1.0, near: LAMP_NEAR.min(range), far: range };
        engine_technique(
            Plan::of(cube(bulb.position, cone, origin, tile / 2), Layout::Cube, Precision::Bits32),
            casting(light.shadow_reverse_cull_face, Pancaking::Off),
            GodotBias {
                metres: light.shadow_bias as f32,
                normal_spread: (10.0 * light.shadow_normal_bias / f64::from(tile)) as f32,
                ..GodotBias::default()
            }
            .shader(),
            softness.recipe("engines/godot/omni.wgsl").with_numbers(&[
                ("light_size", light.light_size),
                ("range", range),
                ("tile", tile.into()),
                ("depth_steps", if self.lamps.sixteen_bits { 65535.0 } else { f64::from(1 << 24) }),
            ]),
        )
    }
}
