//! Trials along a path. Searches judge a few short stretches of it, and what they find is then judged on the whole.

use glam::UVec2;
use serde::Serialize;
use shadowlab_renderer::Shot;
use shadowlab_renderer::gpu::Clock;

use super::scope::needs_warm_up;
use super::{Study, Trial};
use crate::measure::{PlainScore, Steadiness};
use crate::path::Run;
use crate::{Drawn, Error, Experiment, FrameFigures, Progress, Result, RunScore, Score, Workbench};

const STRETCHES: u32 = 3;
const FRAMES_OF_A_STRETCH: u32 = 4;

/// How a study goes along its experiment's route.
pub(super) struct Course {
    frames_each_second: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Stretches,
    Whole,
}

/// What a trial has only along a path.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct InMotion {
    /// These three are `None` if no point was seen in two frames running.
    pub flicker: Option<f64>,
    pub pop: Option<f64>,
    pub worst_frame: Option<u32>,
    pub adapter: String,
    pub clock: Clock,
    pub mean_shadow_ms: f64,
    pub worst_shadow_ms: f64,
    pub kept_share: f64,
    /// Empty if only some stretches were judged.
    pub frames: Vec<FrameFigures>,
    /// What was run, so that a frame of it can be drawn again.
    #[serde(skip)]
    experiment: Box<Experiment>,
    #[serde(skip)]
    pub frames_each_second: f64,
}

impl InMotion {
    pub fn route_name(&self) -> String {
        self.experiment.route().to_string()
    }

    /// Of a frame, or of its last if it has fewer.
    fn up_to(&self, bench: &Workbench, frame: u32) -> Result<(Run, u32)> {
        let run = Run::new(bench, &self.experiment, self.frames_each_second)?;
        let frame = frame.min(run.frame_count() - 1);
        Ok((run.only(std::slice::from_ref(&(frame..frame + 1)), true), frame))
    }

    pub(super) fn shot_of_frame(&self, bench: &Workbench, frame: u32) -> Result<Shot> {
        self.up_to(bench, frame).map(|(run, frame)| run.shot_of_frame(frame))
    }

    /// With the history of the frames before it.
    pub(super) async fn draw_frame(&self, bench: &mut Workbench, frame: u32) -> Result<Drawn> {
        let (mut run, frame) = self.up_to(bench, frame)?;
        while let Some(drawn) = run.draw_next(bench).await? {
            if drawn.index == frame {
                return Ok(drawn.drawn);
            }
        }
        Err(Error::NothingToScore)
    }
}

impl<'a> Study<'a> {
    /// Of an experiment's route. No whole picture is traced until one is needed.
    pub fn along(
        bench: &'a mut Workbench,
        experiment: &Experiment,
        size: UVec2,
        frames_each_second: f64,
    ) -> Result<Self> {
        let mut study = Self::untraced(bench, experiment, size);
        study.go_along(frames_each_second)?;
        Ok(study)
    }

    /// From now on it judges its experiment's route, in place of its views.
    pub fn go_along(&mut self, frames_each_second: f64) -> Result<()> {
        self.run(&self.experiment, frames_each_second)?;
        self.course = Some(Course { frames_each_second });
        Ok(())
    }

    fn run(&self, experiment: &Experiment, frames_each_second: f64) -> Result<Run> {
        Run::new(self.bench, &Experiment { frame: Some(self.size), ..experiment.clone() }, frames_each_second)
    }

    /// The last frame of each stretch, which stand for the path where stills are needed.
    pub(super) fn stills_along(&self, course: &Course, experiment: &Experiment) -> Result<Vec<Shot>> {
        let run = self.run(experiment, course.frames_each_second)?;
        let stretches = run.stretches(STRETCHES, FRAMES_OF_A_STRETCH);
        Ok(stretches.iter().map(|stretch| run.shot_of_frame(stretch.end - 1)).collect())
    }

    /// Its time is that of the shadows' own passes in the median frame.
    pub(super) async fn trial_along(
        &mut self,
        label: String,
        experiment: &Experiment,
        extent: Extent,
        progress: Progress<'_>,
    ) -> Result<Trial> {
        let frames_each_second = self.course.as_ref().map_or(Run::USUAL_FRAMES_EACH_SECOND, |it| it.frames_each_second);
        let mut run = self.run(experiment, frames_each_second)?;
        let experiment = Box::new(run.experiment().clone());
        if extent == Extent::Stretches {
            let stretches = run.stretches(STRETCHES, FRAMES_OF_A_STRETCH);
            run = run.only(&stretches, needs_warm_up(&experiment.settings));
        }
        // Boxed, or its large state would be in the future of every search that can lead here, many times over.
        let RunScore { steadiness, plain, samples, pop, worst_frame, timing, frames } =
            Box::pin(self.bench.score_run_with(run, &mut self.truths, progress)).await?;
        let figures = |of: Steadiness| {
            let [error, too_dark, too_light, flipped] =
                [of.error, of.too_dark, of.too_light, of.flipped].map(Option::unwrap_or_default);
            PlainScore { error, too_dark, too_light, flipped }
        };
        let (PlainScore { error, too_dark, too_light, flipped }, plain) = (figures(steadiness), plain.map(figures));
        Ok(Trial {
            label,
            score: Score { error, too_dark, too_light, flipped, plain, scored_pixels: samples, ..Score::default() },
            time: timing.shadows,
            memory_bytes: timing.memory_bytes,
            flip: None,
            shimmer: None,
            pareto: true,
            views: Vec::new(),
            settings: experiment.settings.clone(),
            shots: Vec::new(),
            motion: Some(InMotion {
                flicker: steadiness.flicker,
                pop,
                worst_frame,
                adapter: timing.adapter,
                clock: timing.clock,
                mean_shadow_ms: timing.mean_shadow_ms,
                worst_shadow_ms: timing.worst_shadow_ms,
                kept_share: timing.kept_share,
                frames: if extent == Extent::Whole { frames } else { Vec::new() },
                experiment,
                frames_each_second,
            }),
        })
    }
}
