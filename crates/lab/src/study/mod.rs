//! Judging many settings against one truth: comparisons, sweeps, the tuner, and their report.

mod plot;
mod report;
mod sweep;
mod tune;

use std::time::{Duration, Instant};

use glam::UVec2;
use serde::Serialize;
use shadowlab_renderer::{Settings, Shot};
pub use sweep::Axis;
pub use tune::{Budget, Goal, Tuned};

use crate::{Experiment, Progress, Result, Score, View, Workbench};

/// An experiment's camera and saved views, each with its converged truth.
pub struct Study<'a> {
    bench: &'a mut Workbench,
    experiment: Experiment,
    views: Vec<View>,
    /// How many frames each time is the median of.
    pub frames: u32,
    /// The paths of settings, or of groups of them, that the tuner leaves as they are.
    pub kept: Vec<String>,
}

/// One set of settings, judged over every view and light.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trial {
    #[serde(rename = "preset")]
    pub label: String,
    #[serde(flatten)]
    pub score: Score,
    pub shadow_ms: f64,
    pub memory_bytes: u64,
    /// These two are slow, and are left out of sweeps. They are of the first view and light.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shimmer: Option<f64>,
    /// Whether no other trial beside it is both quicker and less wrong.
    pub pareto: bool,
    #[serde(skip)]
    pub settings: Settings,
}

/// Marks the trials that no other beats in both error and time.
pub fn mark_pareto_front(trials: &mut [Trial]) {
    let points: Vec<_> = trials.iter().map(|trial| (trial.score.error, trial.shadow_ms)).collect();
    for (trial, &(error, ms)) in trials.iter_mut().zip(&points) {
        trial.pareto = !points.iter().any(|&other| other.0 <= error && other.1 <= ms && other != (error, ms));
    }
}

impl<'a> Study<'a> {
    /// Each view keeps its surface and its truth on the GPU.
    pub const MOST_VIEWS: usize = 32;

    pub fn new(bench: &'a mut Workbench, experiment: &Experiment, size: UVec2, progress: Progress) -> Result<Self> {
        Self::reusing(bench, experiment, size, None, progress)
    }

    /// `traced` is a view whose truth may be partly traced already. It is used if the study needs it.
    pub(crate) fn reusing(
        bench: &'a mut Workbench,
        experiment: &Experiment,
        size: UVec2,
        mut traced: Option<View>,
        progress: Progress,
    ) -> Result<Self> {
        let shot = bench.shot(experiment, size);
        let others = experiment.views.iter().filter(|camera| **camera != shot.camera);
        let cameras: Vec<_> = std::iter::once(&shot.camera).chain(others).copied().collect();
        if cameras.len() > Self::MOST_VIEWS {
            return Err(crate::Error::Request(format!("a study can have at most {} views", Self::MOST_VIEWS)));
        }
        let mut views = Vec::new();
        for (index, &camera) in cameras.iter().enumerate() {
            let shot = Shot { camera, ..shot.clone() };
            let mut view = traced.take_if(|view| view.surface.shot == shot).map_or_else(|| bench.look(&shot), Ok)?;
            bench.converge(&mut view, progress.step(index, cameras.len()))?;
            views.push(view);
        }
        Ok(Self { bench, experiment: experiment.clone(), views, frames: 5, kept: Vec::new() })
    }

    pub(crate) fn into_first_view(mut self) -> View {
        self.views.swap_remove(0)
    }

    /// The error, with the time of the shadows' own passes: the least of a few runs, or of one if that is over `hopeless_ms`.
    fn glance(&mut self, label: String, settings: &Settings, hopeless_ms: f64) -> Result<Trial> {
        let (mut score, mut shadow_ms, mut memory_bytes) = (Score::default(), 0.0, 0);
        for view in &self.views {
            let drawn = self.bench.draw(view, settings)?;
            score = score.merged(self.bench.score_all_lights(view, &drawn)?);
            memory_bytes = drawn.shadows.memory_bytes();
            let mut least_ms = drawn.timings.total_ms;
            drop(drawn);
            for _ in 0..2 {
                least_ms = least_ms.min(self.bench.draw(view, settings)?.timings.total_ms);
                if least_ms > hopeless_ms {
                    break;
                }
            }
            shadow_ms += least_ms / self.views.len() as f64;
        }
        Ok(Trial {
            label,
            score,
            shadow_ms,
            memory_bytes,
            flip: None,
            shimmer: None,
            pareto: true,
            settings: settings.clone(),
        })
    }

    /// The error, with what the shadows add to a whole frame.
    fn trial(&mut self, label: String, settings: &Settings) -> Result<Trial> {
        let mut shadow_ms = 0.0;
        for view in &self.views {
            let look = &self.experiment.staging.look;
            shadow_ms += self.bench.time(&view.surface.shot, settings, look, self.frames, Progress::IGNORED)?.shadow_ms;
        }
        Ok(Trial { shadow_ms: shadow_ms / self.views.len() as f64, ..self.glance(label, settings, 0.0)? })
    }

    /// A GPU that has had only light work slows its clock, and a few frames are too few to raise it again.
    fn rouse(&mut self, settings: &Settings) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < Duration::from_millis(300) {
            self.bench.draw(&self.views[0], settings)?;
        }
        Ok(())
    }

    /// Every measure of each of some settings.
    pub fn compare(&mut self, entrants: &[(String, Settings)], progress: Progress) -> Result<Vec<Trial>> {
        entrants.first().map_or(Ok(()), |(_, settings)| self.rouse(settings))?;
        let mut trials = Vec::new();
        for (index, (label, settings)) in entrants.iter().enumerate() {
            progress.step(index, entrants.len()).report(0.0)?;
            let trial = self.trial(label.clone(), settings)?;
            let view = &self.views[0];
            let drawn = self.bench.draw(view, settings)?;
            let flip = Some(self.bench.flip(view, &drawn, &self.experiment.staging.look)?);
            drop(drawn);
            trials.push(Trial { flip, shimmer: Some(self.bench.shimmer(view, settings, 0)?), ..trial });
        }
        mark_pareto_front(&mut trials);
        Ok(trials)
    }
}
