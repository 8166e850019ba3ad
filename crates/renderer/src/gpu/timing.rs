//! The time of each pass, from the GPU's own timestamps.

use std::ops::Range;
use std::sync::Arc;

use wgpu::BufferUsages;

use super::Gpu;
use crate::Result;

/// Each pass takes two queries. Metal allows few sets, so each is as large as it can be.
const PASSES_IN_A_SET: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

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

/// The name of a pass, and when it began and ended, in seconds.
type Span = (&'static str, Range<f64>);

impl Timings {
    /// `waited_ms` stands in if the spans are missing or empty.
    pub(super) fn new(spans: Vec<Span>, cpu_ms: f64, waited_ms: f64) -> Self {
        let (mut passes, mut first, mut last) = (Vec::<(String, f64)>::new(), None, 0.0f64);
        for (label, time) in spans {
            // A pass runs from the end of the one before. Its own start leaves out the barriers and copies that lead up
            // to it and, on Mesa's software adapter, often the whole of its work.
            let start = *first.get_or_insert(time.start);
            let ms = (time.end - last.max(start)).max(0.0) * 1e3;
            last = last.max(time.end);
            match passes.iter_mut().find(|(name, _)| name == label) {
                Some((_, sum)) => *sum += ms,
                None => passes.push((label.into(), ms)),
            }
        }
        if let Some(first) = first.filter(|first| *first > 0.0 && last > *first) {
            Self { total_ms: (last - first) * 1e3, passes, clock: Clock::Gpu, cpu_ms }
        } else {
            Self { total_ms: waited_ms, passes: Vec::new(), clock: Clock::Cpu, cpu_ms }
        }
    }
}

/// The timestamps of the passes of one submission.
#[derive(Default)]
pub(super) struct Stopwatch {
    labels: Vec<&'static str>,
    sets: Vec<Arc<wgpu::QuerySet>>,
}

/// Where one pass writes its beginning and its end.
pub(super) struct Timestamps {
    set: Arc<wgpu::QuerySet>,
    first: u32,
}

impl Timestamps {
    pub fn of_compute_pass(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.set,
            beginning_of_pass_write_index: Some(self.first),
            end_of_pass_write_index: Some(self.first + 1),
        }
    }

    pub fn of_render_pass(&self) -> wgpu::RenderPassTimestampWrites<'_> {
        let wgpu::ComputePassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index } =
            self.of_compute_pass();
        wgpu::RenderPassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index }
    }
}

impl Stopwatch {
    pub fn add_pass(&mut self, gpu: &Gpu, label: &'static str) -> Timestamps {
        let (set, place) = (self.labels.len() / PASSES_IN_A_SET, self.labels.len() % PASSES_IN_A_SET);
        if set == self.sets.len() {
            self.sets.push(gpu.timestamp_queries(2 * PASSES_IN_A_SET as u32));
        }
        self.labels.push(label);
        Timestamps { set: self.sets[set].clone(), first: 2 * place as u32 }
    }

    /// The passes must have finished: some drivers resolve a timestamp before it is written if both are in one submission.
    pub async fn read(self, gpu: &Gpu) -> Result<Vec<Span>> {
        let seconds = |tick: u64| tick as f64 * f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        let mut spans = Vec::new();
        for (set, labels) in self.sets.iter().zip(self.labels.chunks(PASSES_IN_A_SET)) {
            let bytes = (labels.len() * size_of::<[u64; 2]>()) as u64;
            let resolve = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
                let resolved = gpu.buffer("timestamps", bytes, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
                encoder.resolve_query_set(set, 0..2 * labels.len() as u32, &resolved, 0);
                encoder.copy_buffer_to_buffer(&resolved, 0, staging, 0, bytes);
            };
            let ticks: Vec<[u64; 2]> = gpu.download(bytes, resolve, bytemuck::pod_collect_to_vec).await?;
            spans.extend(labels.iter().zip(ticks).map(|(&label, [start, end])| (label, seconds(start)..seconds(end))));
        }
        Ok(spans)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_passes_take_in_the_gaps_between_them_and_add_up_to_the_total() {
        let timings = Timings::new(vec![("a", 1.0..2.0), ("b", 2.0..3.0), ("a", 4.0..5.0)], 0.0, 7.0);
        assert_eq!((timings.total_ms, timings.clock), (4000.0, Clock::Gpu));
        assert_eq!(timings.passes, [("a".into(), 3000.0), ("b".into(), 1000.0)]);
    }

    #[test]
    fn missing_or_zero_timestamps_give_a_labelled_cpu_time() {
        for spans in [vec![], vec![("a", 0.0..0.0)]] {
            let timings = Timings::new(spans, 0.0, 7.0);
            assert_eq!((timings.total_ms, timings.clock), (7.0, Clock::Cpu));
        }
    }
}
