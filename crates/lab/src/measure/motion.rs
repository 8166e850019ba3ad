//! Shadows along a path: their time in each frame, and their error and flicker at a sample of its pixels.

use serde::Serialize;
use shadowlab_renderer::gpu::{Clock, Gpu};

use super::flicker::{Masked, Steadiness, Tally};
use super::known_truths::KnownTruths;
use crate::path::{Part, Run, RunFrame};
use crate::{Error, Progress, Result, Time, Workbench};

const SAMPLES_EACH_FRAME: u32 = 4000;

/// Of the shadows' own passes, with each frame drawn once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RunTiming {
    pub adapter: String,
    pub clock: Clock,
    /// The median frame's.
    #[serde(flatten)]
    pub shadows: Time,
    /// Kept maps make most frames quick and a few slow, which the median hides.
    pub mean_shadow_ms: f64,
    pub worst_shadow_ms: f64,
    /// Of the maps' layers over all frames, those that were not drawn again.
    pub kept_share: f64,
    /// The most of any frame.
    pub memory_bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct FrameFigures {
    /// Since the start of the run, in seconds.
    pub time: f64,
    #[serde(flatten)]
    pub steadiness: Steadiness,
    pub shadow_ms: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RunScore {
    /// After the warm-up.
    #[serde(flatten)]
    pub steadiness: Steadiness,
    /// The same with every light counted alike, where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plain: Option<Steadiness>,
    #[serde(skip)]
    pub samples: u64,
    /// The flicker of the worst of those frames, and which that is.
    pub pop: Option<f64>,
    pub worst_frame: Option<u32>,
    #[serde(flatten)]
    pub timing: RunTiming,
    pub frames: Vec<FrameFigures>,
}

/// The times of the frames so far.
#[derive(Default)]
struct Times {
    each_ms: Vec<f64>,
    kept_shares: f64,
    clock: Clock,
    memory_bytes: u64,
}

impl Times {
    async fn add(&mut self, gpu: &Gpu, RunFrame { drawn, .. }: &RunFrame) -> Result<()> {
        self.kept_shares += drawn.shadows.read_kept_share(gpu).await?;
        self.each_ms.push(drawn.timings.total_ms);
        (self.clock, self.memory_bytes) = (drawn.timings.clock, self.memory_bytes.max(drawn.shadows.memory_bytes()));
        Ok(())
    }

    fn summed_up(&self, adapter: String) -> RunTiming {
        let frames = self.each_ms.len().max(1) as f64;
        RunTiming {
            adapter,
            clock: self.clock,
            shadows: Time::of_passes(&self.each_ms),
            mean_shadow_ms: self.each_ms.iter().sum::<f64>() / frames,
            worst_shadow_ms: self.each_ms.iter().copied().fold(0.0, f64::max),
            kept_share: self.kept_shares / frames,
            memory_bytes: self.memory_bytes,
        }
    }
}

/// A run that is scored a frame at a time. Anything else may be drawn in between.
pub(crate) struct RunScoring {
    run: Run,
    times: Times,
    /// Of the frames after the warm-up.
    whole: Tally,
    plain: Tally,
    /// The one of them that flickers most, and its flicker.
    worst: Option<(u32, f64)>,
    frames: Vec<FrameFigures>,
    before: Option<Masked>,
    known: KnownTruths,
}

impl RunScoring {
    pub fn new(run: Run) -> Self {
        Self {
            run,
            times: Times::default(),
            whole: Tally::default(),
            plain: Tally::default(),
            worst: None,
            frames: Vec::new(),
            before: None,
            known: KnownTruths::default(),
        }
    }

    pub fn progress(&self) -> f32 {
        self.run.progress()
    }

    /// `None` after the last.
    pub async fn score_next(&mut self, bench: &mut Workbench) -> Result<Option<FrameFigures>> {
        if self.frames.is_empty() {
            self.run.rehearse(bench).await?;
        }
        let frame = loop {
            match self.run.draw_next(bench).await? {
                None => return Ok(None),
                Some(frame) if frame.part == Part::Unseen => self.before = None,
                Some(frame) => break frame,
            }
        };
        self.times.add(&bench.gpu, &frame).await?;
        let RunFrame { index, seconds, part, view, drawn } = frame;
        let (frame, before) = (Masked { view, mask: drawn.mask }, self.before.take());
        let probes = bench.probe(&frame, before.as_ref(), index, SAMPLES_EACH_FRAME).await?;
        let truths = self.known.at(bench, index, &probes, &frame, before.as_ref()).await?;
        let (mut own, is_judged) = (Tally::default(), part == Part::Judged);
        for (probe, truth) in probes.iter().zip(&truths) {
            own.add(probe, truth);
            if is_judged {
                self.whole.add(probe, truth);
                self.plain.add_plainly(probe, truth);
            }
        }
        let figures = FrameFigures { time: seconds, steadiness: own.steadiness(), shadow_ms: drawn.timings.total_ms };
        if let Some(flicker) = figures.steadiness.flicker.filter(|_| is_judged) {
            self.worst = self.worst.filter(|(_, worst)| *worst > flicker).or(Some((index, flicker)));
        }
        self.frames.push(figures);
        self.before = Some(frame);
        Ok(Some(figures))
    }

    pub fn so_far(&self, bench: &Workbench) -> Result<RunScore> {
        if self.whole.samples == 0.0 {
            return Err(Error::NothingToScore);
        }
        let (worst_frame, pop) = self.worst.unzip();
        let has_several_lights = self.run.shot_of_frame(0).lights.len() > 1;
        Ok(RunScore {
            steadiness: self.whole.steadiness(),
            plain: has_several_lights.then(|| self.plain.steadiness()),
            samples: self.plain.samples as u64,
            pop,
            worst_frame,
            timing: self.times.summed_up(bench.gpu.name()),
            frames: self.frames.clone(),
        })
    }
}

impl Workbench {
    pub async fn time_run(&mut self, mut run: Run, progress: Progress<'_>) -> Result<RunTiming> {
        run.rehearse(self).await?;
        let mut times = Times::default();
        while let Some(frame) = run.draw_next(self).await? {
            times.add(&self.gpu, &frame).await?;
            progress.report(run.progress())?;
        }
        Ok(times.summed_up(self.gpu.name()))
    }

    pub async fn score_run(&mut self, run: Run, progress: Progress<'_>) -> Result<RunScore> {
        self.score_run_with(run, &mut KnownTruths::default(), progress).await
    }

    /// Only what is not known yet is traced.
    pub(crate) async fn score_run_with(
        &mut self,
        run: Run,
        known: &mut KnownTruths,
        progress: Progress<'_>,
    ) -> Result<RunScore> {
        let mut scoring = RunScoring { known: std::mem::take(known), ..RunScoring::new(run) };
        let mut score = async || {
            while scoring.score_next(self).await?.is_some() {
                progress.report(scoring.progress())?;
            }
            scoring.so_far(self)
        };
        // A search goes on after settings that cannot be drawn.
        let score = score().await;
        *known = scoring.known;
        score
    }
}
