//! Recording passes.

use glam::{UVec2, UVec3};
use wgpu::ShaderStages;

use super::cache::Formats;
use super::timing::{Stopwatch, Timestamps};
use super::{Binding, Buffer, Gpu, Program, Raster, Texture};

/// The passes of one submission.
pub struct Commands<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub(super) stopwatch: Option<Stopwatch>,
}

/// The size of a dispatch.
#[derive(Debug, Clone, Copy)]
pub struct Workgroups(pub UVec3);

impl Workgroups {
    pub const ONE: Self = Self(UVec3::ONE);

    /// For a shader with one thread to a pixel, in groups of 8 × 8.
    pub fn covering(size: UVec2) -> Self {
        Self(((size + 7) / 8).extend(1))
    }

    /// For a shader that numbers its groups with `group_number`, since one dimension holds only 65,535.
    pub fn numbered(count: u32) -> Self {
        const ROW: u32 = 1 << 15;
        Self(UVec3::new(count.min(ROW), count.div_ceil(ROW), 1))
    }

    /// The same for each of some layers, numbered by z.
    pub fn for_each(self, layers: u32) -> Self {
        Self(self.0.with_z(layers))
    }
}

/// What a render pass clears and draws into.
pub struct Targets<'a> {
    pub colours: &'a [&'a Texture],
    pub depth: &'a Texture,
    pub layer: u32,
    /// Whether depth is drawn over what is there, and not cleared.
    pub keeps_depth: bool,
}

pub struct RenderPass<'a> {
    pub raw: wgpu::RenderPass<'a>,
    pub gpu: &'a Gpu,
    pub(super) formats: Formats,
}

impl RenderPass<'_> {
    pub fn set(&mut self, program: &Program, raster: &Raster, groups: &[&[Binding]]) {
        self.raw.set_pipeline(&self.gpu.render_pipeline(program, raster, &self.formats, groups));
        for (index, group) in (0..).zip(groups) {
            self.raw.set_bind_group(index, &self.gpu.bind_group(ShaderStages::VERTEX_FRAGMENT, group), &[]);
        }
    }

    pub(crate) fn has_colours(&self) -> bool {
        !self.formats.colours.is_empty()
    }

    /// [`Self::set`], for a draw that replaces whatever is there.
    pub(crate) fn set_overwriting(&mut self, program: &Program, raster: &Raster, groups: &[&[Binding]]) {
        let usual = self.formats.clone();
        self.formats.depth_test = wgpu::CompareFunction::Always;
        self.formats.colours.iter_mut().for_each(|colour| colour.blend = None);
        self.set(program, raster, groups);
        self.formats = usual;
    }
}

pub(crate) struct ComputePass<'a, 'b> {
    pub raw: &'a mut wgpu::ComputePass<'b>,
    gpu: &'a Gpu,
}

impl ComputePass<'_, '_> {
    /// For groups of the same kinds as these.
    pub fn set_pipeline(&mut self, program: &Program, entry: &'static str, groups: &[&[Binding]]) {
        self.raw.set_pipeline(&self.gpu.compute_pipeline(program, entry, groups));
    }

    /// For [`Binding::movable`] ones.
    pub fn make_group(&self, group: &[Binding]) -> wgpu::BindGroup {
        self.gpu.bind_group(ShaderStages::COMPUTE, group)
    }

    /// Binds such a group with the offsets of one that differs in nothing else. That is much quicker than making another.
    pub fn bind_moved(&mut self, index: u32, made: &wgpu::BindGroup, to: &[Binding]) {
        self.raw.set_bind_group(index, made, &to.iter().filter_map(Binding::uniform_offset).collect::<Vec<_>>());
    }

    pub fn bind(&mut self, first: u32, groups: &[&[Binding]]) {
        for (index, group) in (first..).zip(groups) {
            self.raw.set_bind_group(index, &self.gpu.bind_group(ShaderStages::COMPUTE, group), &[]);
        }
    }
}

impl<'a> Commands<'a> {
    /// Records into the caller's encoder, untimed. [`Gpu::time`] records, submits and times.
    pub fn new(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        gpu.shared.pools.age();
        Self { gpu, encoder, stopwatch: None }
    }

    /// One dispatch. Its time is reported under the name of its entry point.
    pub fn compute(&mut self, program: &Program, entry: &'static str, groups: &[&[Binding]], size: Workgroups) {
        self.dispatch(program, entry, groups, |pass| pass.dispatch_workgroups(size.0.x, size.0.y, size.0.z));
    }

    /// The same, of the size that an earlier pass wrote in a buffer.
    pub(crate) fn compute_indirect(
        &mut self,
        program: &Program,
        entry: &'static str,
        groups: &[&[Binding]],
        sizes: &Buffer,
        offset: u64,
    ) {
        self.dispatch(program, entry, groups, |pass| pass.dispatch_workgroups_indirect(sizes, offset));
    }

    fn dispatch(
        &mut self,
        program: &Program,
        entry: &'static str,
        groups: &[&[Binding]],
        start: impl FnOnce(&mut wgpu::ComputePass),
    ) {
        self.compute_together(entry, |pass| {
            pass.set_pipeline(program, entry, groups);
            pass.bind(0, groups);
            start(pass.raw);
        });
    }

    /// Some entry points of one program, one after another, timed as one.
    pub(crate) fn compute_in_turn(
        &mut self,
        label: &'static str,
        program: &Program,
        groups: &[&[Binding]],
        steps: &[(&'static str, Workgroups)],
    ) {
        self.compute_together(label, |pass| {
            pass.bind(0, groups);
            for &(entry, Workgroups(size)) in steps {
                pass.set_pipeline(program, entry, groups);
                pass.raw.dispatch_workgroups(size.x, size.y, size.z);
            }
        });
    }

    /// One pass of many dispatches, which need bind only what differs.
    pub(crate) fn compute_together(&mut self, label: &'static str, record: impl FnOnce(&mut ComputePass)) {
        let gpu = self.gpu;
        self.compute_pass(label, |raw| record(&mut ComputePass { raw, gpu }));
    }

    /// Times some passes as one. A timestamp between two small passes can take longer than they do.
    pub(crate) fn timed_together<T>(&mut self, label: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        let stopwatch = self.stopwatch.take();
        let outcome = record(self);
        self.stopwatch = stopwatch;
        self.mark(label);
        outcome
    }

    /// An empty pass. Only passes have timestamps, so a copy is timed by one on each side of it.
    pub(crate) fn mark(&mut self, label: &'static str) {
        self.compute_pass(label, |_| {});
    }

    fn compute_pass(&mut self, label: &'static str, record: impl FnOnce(&mut wgpu::ComputePass)) {
        let timestamps = self.timestamps(label);
        let timestamp_writes = timestamps.as_ref().map(Timestamps::of_compute_pass);
        record(
            &mut self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes }),
        );
    }

    pub fn render(&mut self, label: &'static str, targets: &Targets, draw: impl FnOnce(&mut RenderPass)) {
        fn cleared<T>(to: T) -> wgpu::Operations<T> {
            wgpu::Operations { load: wgpu::LoadOp::Clear(to), store: wgpu::StoreOp::Store }
        }
        let views: Vec<_> = targets.colours.iter().map(|texture| texture.layer(targets.layer)).collect();
        let kept = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let ops = cleared(wgpu::Color::TRANSPARENT);
        let colour =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        let timestamps = self.timestamps(label);
        let raw = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &views.iter().map(colour).collect::<Vec<_>>(),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &targets.depth.layer(targets.layer),
                depth_ops: Some(if targets.keeps_depth { kept } else { cleared(0.0) }),
                stencil_ops: None,
            }),
            timestamp_writes: timestamps.as_ref().map(Timestamps::of_render_pass),
            ..Default::default()
        });
        let formats = Formats {
            colours: targets.colours.iter().map(|texture| texture.spec.format.into()).collect(),
            depth: Some(targets.depth.spec.format),
            writes_depth: true,
            samples: targets.depth.spec.samples,
            // Depth is reversed everywhere: 1 is nearest, which gives floats even precision in perspective.
            depth_test: wgpu::CompareFunction::Greater,
        };
        draw(&mut RenderPass { raw, gpu: self.gpu, formats });
    }

    pub(super) fn timestamps(&mut self, label: &'static str) -> Option<Timestamps> {
        Some(self.stopwatch.as_mut()?.add_pass(self.gpu, label))
    }
}
