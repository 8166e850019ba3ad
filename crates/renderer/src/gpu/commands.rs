//! Recording passes, and timing each of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use glam::{UVec2, UVec3};
use wgpu::ShaderStages;
use wgpu_profiler::GpuProfiler;

use super::pipelines::Formats;
use super::{Binding, Buffer, Gpu, Program, Raster, Texture};
use crate::{Error, Result};

/// The passes of one submission.
pub struct Commands<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    profiler: Option<&'a GpuProfiler>,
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
    gpu: &'a Gpu,
    formats: Formats,
}

impl RenderPass<'_> {
    pub fn set(&mut self, program: &Program, raster: &Raster, groups: &[&[Binding]]) {
        self.raw.set_pipeline(&self.gpu.render_pipeline(program, raster, &self.formats, groups));
        for (index, group) in (0..).zip(groups) {
            self.raw.set_bind_group(index, &self.gpu.bind_group(ShaderStages::VERTEX_FRAGMENT, group), &[]);
        }
    }
}

impl<'a> Commands<'a> {
    /// Records into the caller's encoder, untimed. [`Gpu::run`] records, submits and times.
    pub fn new(gpu: &'a Gpu, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        gpu.shared.pools.age();
        Self { gpu, encoder, profiler: None }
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
        let gpu = self.gpu;
        self.compute_pass(entry, |pass| {
            pass.set_pipeline(&gpu.compute_pipeline(program, entry, groups));
            for (index, group) in (0..).zip(groups) {
                pass.set_bind_group(index, &gpu.bind_group(ShaderStages::COMPUTE, group), &[]);
            }
            start(pass);
        });
    }

    /// Times some passes as one. A timestamp between two small passes can take longer than they do.
    pub(crate) fn timed_together<T>(&mut self, label: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        let profiler = self.profiler.take();
        let outcome = record(self);
        self.profiler = profiler;
        self.mark(label);
        outcome
    }

    /// An empty pass. Only passes have timestamps, so a copy is timed by one on each side of it.
    pub(crate) fn mark(&mut self, label: &'static str) {
        self.compute_pass(label, |_| {});
    }

    fn compute_pass(&mut self, label: &'static str, record: impl FnOnce(&mut wgpu::ComputePass)) {
        let query = self.profiler.map(|profiler| profiler.begin_pass_query(label, self.encoder));
        let timestamp_writes = query.as_ref().and_then(|query| query.compute_pass_timestamp_writes());
        record(
            &mut self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes }),
        );
        self.end(query);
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
        let query = self.profiler.map(|profiler| profiler.begin_pass_query(label, self.encoder));
        let raw = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &views.iter().map(colour).collect::<Vec<_>>(),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &targets.depth.layer(targets.layer),
                depth_ops: Some(if targets.keeps_depth { kept } else { cleared(0.0) }),
                stencil_ops: None,
            }),
            timestamp_writes: query.as_ref().and_then(|query| query.render_pass_timestamp_writes()),
            ..Default::default()
        });
        let formats = Formats {
            colours: targets.colours.iter().map(|texture| texture.spec.format).collect(),
            depth: targets.depth.spec.format,
            samples: targets.depth.spec.samples,
        };
        draw(&mut RenderPass { raw, gpu: self.gpu, formats });
        self.end(query);
    }

    fn end(&mut self, query: Option<wgpu_profiler::GpuProfilerQuery>) {
        if let Some((profiler, query)) = self.profiler.zip(query) {
            profiler.end_query(self.encoder, query);
        }
    }
}

/// Where a time was taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    #[default]
    Gpu,
    /// The adapter gives no timestamps, so the time is that from submission to completion.
    Cpu,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Timings {
    /// From the start of the first pass to the end of the last.
    pub total_ms: f64,
    /// In order of first appearance; passes of one name are added together. They add up to the total.
    pub passes: Vec<(String, f64)>,
    pub clock: Clock,
    /// Planning and recording, up to submission.
    pub cpu_ms: f64,
}

impl Timings {
    fn new(queries: Vec<wgpu_profiler::GpuTimerQueryResult>, cpu_ms: f64, waited_ms: f64) -> Self {
        let (mut passes, mut first, mut last) = (Vec::<(String, f64)>::new(), None, 0.0f64);
        for (label, time) in queries.into_iter().filter_map(|query| Some((query.label, query.time?))) {
            // A pass runs from the end of the one before. Its own start leaves out the barriers and copies that lead up
            // to it and, on Mesa's software adapter, often the whole of its work.
            let start = *first.get_or_insert(time.start);
            let ms = (time.end - last.max(start)).max(0.0) * 1e3;
            last = last.max(time.end);
            match passes.iter_mut().find(|(name, _)| *name == label) {
                Some((_, sum)) => *sum += ms,
                None => passes.push((label, ms)),
            }
        }
        if let Some(first) = first.filter(|first| *first > 0.0 && last > *first) {
            Self { total_ms: (last - first) * 1e3, passes, clock: Clock::Gpu, cpu_ms }
        } else {
            Self { total_ms: waited_ms, passes: Vec::new(), clock: Clock::Cpu, cpu_ms }
        }
    }
}

impl Gpu {
    /// Records passes, submits them and waits for them.
    pub fn run<T, E: From<Error>>(
        &self,
        record: impl FnOnce(&mut Commands) -> Result<T, E>,
    ) -> Result<(T, Timings), E> {
        self.guard(|| {
            let mut profiler = self.shared.profiler.lock();
            let start = Instant::now();
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let outcome = record(&mut Commands { profiler: Some(&profiler), ..Commands::new(self, &mut encoder) });
            let finished = encoder.finish();
            let recorded = Instant::now();
            self.queue.submit([finished]);
            self.wait()?;
            let waited = recorded.elapsed();

            // Some drivers resolve a timestamp before it is written if both are in one submission.
            let mut encoder = self.device.create_command_encoder(&Default::default());
            profiler.resolve_queries(&mut encoder);
            self.queue.submit([encoder.finish()]);
            profiler.end_frame().map_err(|cause| Error::Refused(cause.to_string()))?;
            self.wait()?;
            // The profiler panics if the device is lost between the wait and its reading of the timestamps.
            let read = AssertUnwindSafe(|| profiler.process_finished_frame(self.queue.get_timestamp_period()));
            let queries = catch_unwind(read).map_err(|_| Error::Lost("its timestamps could not be read".into()))?;
            let cpu_ms = (recorded - start).as_secs_f64() * 1e3;
            Ok((outcome?, Timings::new(queries.unwrap_or_default(), cpu_ms, waited.as_secs_f64() * 1e3)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query(label: &str, time: std::ops::Range<f64>) -> wgpu_profiler::GpuTimerQueryResult {
        let (label, tid) = (label.into(), std::thread::current().id());
        wgpu_profiler::GpuTimerQueryResult { label, pid: 0, tid, time: Some(time), nested_queries: Vec::new() }
    }

    #[test]
    fn the_passes_take_in_the_gaps_between_them_and_add_up_to_the_total() {
        let timings = Timings::new(vec![query("a", 1.0..2.0), query("b", 2.0..3.0), query("a", 4.0..5.0)], 0.0, 7.0);
        assert_eq!((timings.total_ms, timings.clock), (4000.0, Clock::Gpu));
        assert_eq!(timings.passes, [("a".into(), 3000.0), ("b".into(), 1000.0)]);
    }

    #[test]
    fn missing_or_zero_timestamps_give_a_labelled_cpu_time() {
        for queries in [vec![], vec![query("a", 0.0..0.0)]] {
            let timings = Timings::new(queries, 0.0, 7.0);
            assert_eq!((timings.total_ms, timings.clock), (7.0, Clock::Cpu));
        }
    }
}
