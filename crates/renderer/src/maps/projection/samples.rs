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
    turn: [Vec4; 3],
    room: f32,
    may_keep: u32,
    padding: [u32; 2],
}

/// The views of one frame, for the next to stay close to.
#[derive(Clone)]
pub struct Fit {
    pub views: Buffer,
    origin: DVec3,
    world_from_light: [Vec4; 3],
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
            thrift: settings.thrift as f32,
            ..Self::zeroed()
        }
    }

    /// The same with a depth range of [`DepthRange::Casters`].
    pub fn holding_casters(self) -> Self {
        Self { depth_range: UP_TO_CASTERS, ..self }
    }

    /// Planes that are set by hand follow every move of the receivers.
    pub fn can_be_kept(&self) -> bool {
        self.depth_range != BY_HAND
    }

    /// The same for maps of another side, which take in a share more than is seen.
    pub fn with_room(self, size: u32, room: f64) -> Self {
        Self { size: size as f32, room: room as f32, ..self }
    }

    /// The views, which only the GPU knows. With `may_keep`, those that can stay as they were are marked as kept.
    pub fn fit(&self, commands: &mut Commands, surface: &Surface, earlier: Option<&Fit>, may_keep: bool) -> Fit {
        let gpu = commands.gpu;
        let blank = || Fit {
            views: MapView::upload(gpu, &[]),
            origin: surface.origin,
            world_from_light: self.world_from_light,
        };
        let (fit, earlier) = (blank(), earlier.cloned().unwrap_or_else(blank));
        let bins = gpu.buffer("depth bins", BINS_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        commands.encoder.clear_buffer(&bins, 0, None);
        let fitting = gpu.uniform(&Self {
            origin_moved: (earlier.origin - surface.origin).as_vec3(),
            turn: [0, 1, 2].map(|axis| self.world_from_light[axis] - earlier.world_from_light[axis]),
            may_keep: may_keep.into(),
            ..*self
        });
        let groups = [surface.bindings(), &[fitting, bins.write(), fit.views.write(), earlier.views.read()]];
        commands.compute(&Program::new("passes/bin_samples.wgsl"), "bin_samples", &groups, surface.blocks());
        commands.compute(&Program::new("passes/fit_to_samples.wgsl"), "fit_cascades", &groups, Workgroups::ONE);
        fit
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, UVec2};
    use pollster::FutureExt;
    use shadowlab_scene::{Bounds, Camera, Sun};

    use super::*;
    use crate::gpu::Gpu;
    use crate::maps::projection::{ManualDepth, PlanContext, light_axes};
    use crate::stage::Shot;

    const SCENE: Bounds = Bounds { min: DVec3::new(-60.0, 0.0, -40.0), max: DVec3::new(60.0, 12.0, 40.0) };

    /// It is given the heights of the lowest and highest receivers, the centre, and the texel.
    const FRAME_ONE_BOX: &str = "//!include lib/light_box.wgsl
        @group(1) @binding(1) var<storage> given: array<vec2f, 3>;
        @group(1) @binding(2) var<storage, read_write> framed: MapView;

        @compute @workgroup_size(1)
        fn frame_one_box() {
            let planes = depth_planes(given[0], given[1], given[2]);
            framed = parallel_view(fitting.world_from_light, given[1], given[2] * fitting.size / 2.0, planes, fitting.size);
        }";

    fn framed_on_gpu(gpu: &Gpu, fitter: &Fitter, receivers: Bounds, centre: DVec2, texel: DVec2) -> MapView {
        let fitting = Fitting::new(&Sdsm::default(), Slice { shot: fitter.context.shot, near: 1.0, far: 2.0 }, fitter);
        let given = [DVec2::new(receivers.min.z, receivers.max.z), centre, texel].map(|pair| pair.as_vec2());
        let framed = MapView::upload(gpu, &[]);
        let own = [gpu.uniform(&fitting), gpu.upload("given", &given, BufferUsages::STORAGE).read(), framed.write()];
        gpu.run(|commands| {
            commands.compute(&Program::from_text(FRAME_ONE_BOX.into()), "frame_one_box", &[&[], &own], Workgroups::ONE);
            crate::Result::<_>::Ok(())
        })
        .unwrap();
        gpu.read_value(&framed).block_on().unwrap()
    }

    #[test]
    fn the_gpu_frames_a_box_as_the_cpu_does() {
        let gpu = Gpu::open(None).unwrap();
        let shot = Shot::new(Camera::default(), Vec::new(), UVec2::ONE);
        let context =
            PlanContext { shot: &shot, scene: SCENE, origin: DVec3::ZERO, reach: 5.0, glass: &[], slot: None };
        let by_hand = DepthRange::Manual(ManualDepth { near: 3.0, far: 17.0 });
        for depth_range in [DepthRange::Casters, DepthRange::Receivers, by_hand] {
            for (azimuth, elevation) in [(20.0, 4.0), (-140.0, 50.0), (90.0, 25.0), (0.0, 90.0)] {
                let world_from_light = light_axes(Sun::default().placed_at(azimuth, elevation).to_light(), DVec3::Y);
                let fitter = Fitter { world_from_light, depth_range, size: 512, context };
                for (place, texel) in [(DVec3::new(3.0, 1.0, -7.0), 0.01), (DVec3::new(-50.0, 9.0, 30.0), 0.2)] {
                    let middle = world_from_light.transpose() * place;
                    let receivers = Bounds { min: middle - 2.0, max: middle + 2.0 };
                    let (centre, texel) = (middle.truncate(), DVec2::new(texel, 2.0 * texel));
                    let on_cpu = fitter.view(fitter.framed(receivers, centre, texel)).corners(DVec3::ZERO);
                    let on_gpu = framed_on_gpu(&gpu, &fitter, receivers, centre, texel).corners(DVec3::ZERO);
                    let apart = on_cpu.iter().zip(on_gpu).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
                    assert!(apart < 1e-3, "{depth_range:?}, a sun at {elevation}°, round {place}: {apart} m");
                }
            }
        }
    }
}
