//! Cascades fitted to the visible samples, by `passes/fit_to_samples.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use super::fit::Fitter;
use super::frustum::Slice;
use super::{DepthRange, MapView, Sdsm};
use crate::gpu::{Buffer, Commands, Program, Workgroups};
use crate::surface::Surface;

/// The kinds of [`DepthRange`], as in `lib/light_box.wgsl`.
const UP_TO_CASTERS: u32 = 0;
const ROUND_RECEIVERS: u32 = 1;
const BY_HAND: u32 = 2;
/// Of `bins` in `lib/depth_bins.wgsl`.
const BINS_BYTES: u64 = 64 * 7 * 4;

/// `Fitting` in `lib/light_box.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Fitting {
    world_from_light: [Vec4; 3],
    casters_min: Vec3,
    pub count: u32,
    casters_max: Vec3,
    size: f32,
    near: f32,
    far: f32,
    margin: f32,
    border: f32,
    depth_range: u32,
    size_steps: f32,
    manual: Vec2,
    origin_moved: Vec3,
    thrift: f32,
}

impl Fitting {
    pub fn new(settings: &Sdsm, whole: Slice, fitter: &Fitter) -> Self {
        let context = &fitter.context;
        let (depth_range, manual) = match fitter.depth_range {
            DepthRange::Casters => (UP_TO_CASTERS, Vec2::ZERO),
            DepthRange::Receivers => (ROUND_RECEIVERS, Vec2::ZERO),
            DepthRange::Manual(manual) => (BY_HAND, Vec2::new(-manual.far as f32, manual.near as f32)),
        };
        Self {
            world_from_light: [0, 1, 2].map(|axis| fitter.world_from_light.col(axis).as_vec3().extend(0.0)),
            casters_min: (context.scene.min - context.origin).as_vec3(),
            count: settings.count,
            casters_max: (context.scene.max - context.origin).as_vec3(),
            size: fitter.size as f32,
            near: whole.near as f32,
            far: whole.far as f32,
            margin: context.margin(fitter.size) as f32,
            border: settings.border.width() as f32,
            depth_range,
            size_steps: settings.size_steps as f32,
            manual,
            origin_moved: Vec3::ZERO,
            thrift: settings.thrift as f32,
        }
    }

    /// The same with a depth range of [`DepthRange::Casters`].
    pub fn holding_casters(self) -> Self {
        Self { depth_range: UP_TO_CASTERS, ..self }
    }

    /// The views, which only the GPU knows.
    pub fn fit(&self, commands: &mut Commands, surface: &Surface, earlier: Option<&(Buffer, DVec3)>) -> Buffer {
        let views = MapView::upload(commands.gpu, &[]);
        let bins = commands.gpu.buffer("depth bins", BINS_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        commands.encoder.clear_buffer(&bins, 0, None);
        let (earlier, moved) = match earlier {
            Some((views, origin)) => (views.clone(), *origin - surface.origin),
            None => (MapView::upload(commands.gpu, &[]), DVec3::ZERO),
        };
        let fitting = commands.gpu.uniform(&Self { origin_moved: moved.as_vec3(), ..*self });
        let groups = [surface.bindings(), &[fitting, bins.write(), views.write(), earlier.read()]];
        commands.compute(&Program::new("passes/bin_samples.wgsl"), "bin_samples", &groups, surface.blocks());
        commands.compute(&Program::new("passes/fit_to_samples.wgsl"), "fit_cascades", &groups, Workgroups::ONE);
        views
    }
}
