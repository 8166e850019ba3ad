//! Shadows along a path: their time in each frame, and their error and flicker at a sample of its pixels.

use glam::{DMat4, DVec2, UVec2};
use serde::Serialize;
use shadowlab_renderer::gpu::Clock;

use super::samples::{Place, Sampled};
use crate::path::{Part, Run, RunFrame};
use crate::{Error, Progress, Result, Time, Workbench};

const SAMPLES_EACH_FRAME: u32 = 4000;
/// Two samples are of one point if they are within this many pixels of each other in the world.
pub(super) const SAME_POINT_PIXELS: f64 = 4.0;

/// Of the shadows' own passes, with each frame drawn once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RunTiming {
    pub adapter: String,
    pub clock: Clock,
    /// The median frame's.
    #[serde(flatten)]
    pub shadows: Time,
    pub worst_shadow_ms: f64,
    /// The most of any frame.
    pub memory_bytes: u64,
}

/// In percent of full light, over the samples of every light. Each is `None` if there was nothing to score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Steadiness {
    pub error: Option<f64>,
    pub too_dark: Option<f64>,
    pub too_light: Option<f64>,
    pub flipped: Option<f64>,
    /// How much more the shadow changed than the truth did since the frame before, at the same points.
    pub flicker: Option<f64>,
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
    #[serde(skip)]
    pub samples: u64,
    /// The flicker of the worst of those frames, and which that is.
    pub pop: Option<f64>,
    pub worst_frame: Option<u32>,
    #[serde(flatten)]
    pub timing: RunTiming,
    pub frames: Vec<FrameFigures>,
}

/// Sums over some samples.
#[derive(Clone, Copy, Default)]
struct Tally {
    samples: u64,
    too_dark: f64,
    too_light: f64,
    flipped: f64,
    pairs: u64,
    flicker: f64,
}

impl Tally {
    fn add_sample(&mut self, Sampled { drawn, truth, .. }: &Sampled) {
        self.samples += 1;
        self.too_dark += (truth - drawn).max(0.0);
        self.too_light += (drawn - truth).max(0.0);
        self.flipped += f64::from((drawn - truth).abs() > 0.5);
    }

    fn add_pair(&mut self, before: &Sampled, now: &Sampled) {
        self.pairs += 1;
        self.flicker += ((now.drawn - before.drawn).abs() - (now.truth - before.truth).abs()).max(0.0);
    }

    fn steadiness(&self) -> Steadiness {
        let percent = |sum: f64, count: u64| (count > 0).then(|| 100.0 * sum / count as f64);
        Steadiness {
            error: percent(self.too_dark + self.too_light, self.samples),
            too_dark: percent(self.too_dark, self.samples),
            too_light: percent(self.too_light, self.samples),
            flipped: percent(self.flipped, self.samples),
            flicker: percent(self.flicker, self.pairs),
        }
    }
}

/// The times of the frames so far.
#[derive(Default)]
struct Times {
    each_ms: Vec<f64>,
    clock: Clock,
    memory_bytes: u64,
}

impl Times {
    fn add(&mut self, RunFrame { drawn, .. }: &RunFrame) {
        self.each_ms.push(drawn.timings.total_ms);
        (self.clock, self.memory_bytes) = (drawn.timings.clock, self.memory_bytes.max(drawn.shadows.memory_bytes()));
    }

    fn summed_up(&self, adapter: String) -> RunTiming {
        let (shadows, worst_shadow_ms) =
            (Time::of_passes(&self.each_ms), self.each_ms.iter().copied().fold(0.0, f64::max));
        RunTiming { adapter, clock: self.clock, shadows, worst_shadow_ms, memory_bytes: self.memory_bytes }
    }
}

/// A frame's own pixels for each light, spread evenly by the R2 sequence (Roberts, "The Unreasonable Effectiveness of
/// Quasirandom Sequences", 2018). It goes on from frame to frame, so no pixel is favoured.
fn fresh_places(frame: &RunFrame) -> impl Iterator<Item = Place> {
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let shot = &frame.view.surface.shot;
    let (size, first) = (shot.size, f64::from(frame.index) * f64::from(SAMPLES_EACH_FRAME));
    let pixel =
        move |index: u32| ((STEP * (first + f64::from(index))).fract() * size.as_dvec2()).as_uvec2().min(size - 1);
    let count = SAMPLES_EACH_FRAME.min(size.element_product());
    (0..shot.lights.len() as u32)
        .flat_map(move |light| (0..count).map(move |index| Place { pixel: pixel(index), light }))
}

/// Where an earlier sample is now, if that is on the screen.
fn place_of(sample: &Sampled, clip_from_world: DMat4, size: UVec2) -> Option<Place> {
    let clip = clip_from_world * sample.position.extend(1.0);
    let pixel = (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size.as_dvec2();
    (clip.x.abs().max(clip.y.abs()) < clip.w)
        .then(|| Place { pixel: pixel.as_uvec2().min(size - 1), light: sample.light })
}

/// A run that is scored a frame at a time. Anything else may be drawn in between.
pub(crate) struct RunScoring {
    run: Run,
    times: Times,
    /// Of the frames after the warm-up.
    whole: Tally,
    /// The one of them that flickers most, and its flicker.
    worst: Option<(u32, f64)>,
    frames: Vec<FrameFigures>,
    /// The samples of the last frame.
    earlier: Vec<Sampled>,
}

impl RunScoring {
    pub fn new(run: Run) -> Self {
        Self {
            run,
            times: Times::default(),
            whole: Tally::default(),
            worst: None,
            frames: Vec::new(),
            earlier: Vec::new(),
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
                Some(frame) if frame.part == Part::Unseen => self.earlier.clear(),
                Some(frame) => break frame,
            }
        };
        let (now, pairs) = bench.sample_frame(&frame, &self.earlier).await?;
        let (mut own, is_judged) = (Tally::default(), frame.part == Part::Judged);
        for tally in std::iter::once(&mut own).chain(is_judged.then_some(&mut self.whole)) {
            now.iter().for_each(|sample| tally.add_sample(sample));
            pairs.iter().for_each(|[before, now]| tally.add_pair(before, now));
        }
        let figures =
            FrameFigures { time: frame.seconds, steadiness: own.steadiness(), shadow_ms: frame.drawn.timings.total_ms };
        if let Some(flicker) = figures.steadiness.flicker.filter(|_| is_judged) {
            self.worst = self.worst.filter(|(_, worst)| *worst > flicker).or(Some((frame.index, flicker)));
        }
        self.frames.push(figures);
        self.times.add(&frame);
        self.earlier = now;
        Ok(Some(figures))
    }

    pub fn so_far(&self, bench: &Workbench) -> Result<RunScore> {
        if self.whole.samples == 0 {
            return Err(Error::NothingToScore);
        }
        let (worst_frame, pop) = self.worst.unzip();
        Ok(RunScore {
            steadiness: self.whole.steadiness(),
            samples: self.whole.samples,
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
            times.add(&frame);
            progress.report(run.progress())?;
        }
        Ok(times.summed_up(self.gpu.name()))
    }

    pub async fn score_run(&mut self, run: Run, progress: Progress<'_>) -> Result<RunScore> {
        let mut scoring = RunScoring::new(run);
        while scoring.score_next(self).await?.is_some() {
            progress.report(scoring.progress())?;
        }
        scoring.so_far(self)
    }

    /// Fresh samples of a frame, and each earlier one that is still in sight beside what it has become.
    async fn sample_frame(
        &mut self,
        frame: &RunFrame,
        earlier: &[Sampled],
    ) -> Result<(Vec<Sampled>, Vec<[Sampled; 2]>)> {
        let shot = &frame.view.surface.shot;
        let clip_from_world = shot.clip_from_world(&self.stage.bounds());
        let (followed, mut places): (Vec<Sampled>, Vec<Place>) =
            earlier.iter().filter_map(|sample| Some((*sample, place_of(sample, clip_from_world, shot.size)?))).unzip();
        places.extend(fresh_places(frame));
        let mut again = self.sample(&frame.view, &frame.drawn.mask, &places).await?;
        let fresh = again.split_off(followed.len());
        let pair = |(before, now): (Sampled, Option<Sampled>)| {
            let now = now.filter(|now| now.position.distance(before.position) < SAME_POINT_PIXELS * now.footprint)?;
            Some([before, now])
        };
        Ok((fresh.into_iter().flatten().collect(), followed.into_iter().zip(again).filter_map(pair).collect()))
    }
}
