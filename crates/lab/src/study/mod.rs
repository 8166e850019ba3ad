//! Judging many settings against the truth: comparisons, sweeps, advice, the tuner, and their report.

mod advice;
mod along;
mod plot;
mod report;
mod scope;
mod sharing;
mod sweep;
mod table;
mod trial;
mod tune;

use std::time::Duration;

pub use advice::{Advice, Suggestion, Unsteadiness};
pub(crate) use advice::{Adviser, Diagnosed};
pub use along::InMotion;
use glam::UVec2;
pub use scope::is_map_side;
pub(crate) use scope::needs_warm_up;
pub(crate) use scope::with_maps_scaled;
use shadowlab_renderer::{Settings, Shot};
pub use sweep::Axis;
pub use table::TableFormat;
pub use trial::{InView, Trial, mark_pareto_front};
pub use tune::{Budget, Goal, Tuned, Worth};
use web_time::Instant;

use self::along::{Course, Extent};
use crate::measure::KnownTruths;
use crate::warm_up::WarmUp;
use crate::{Error, Experiment, Progress, Result, Score, Time, View, Workbench};

/// An experiment's camera and saved views, each with its converged truth; or else its route.
pub struct Study<'a> {
    bench: &'a mut Workbench,
    experiment: Experiment,
    size: UVec2,
    views: Vec<View>,
    course: Option<Course>,
    /// Of the route, for all its trials.
    truths: KnownTruths,
    /// It compiles while the truth is traced.
    warm_up: Option<WarmUp>,
    /// How many frames each time is the median of.
    pub frames: u32,
    /// The paths of settings, or of groups of them, that the tuner leaves as they are.
    pub kept: Vec<String>,
    /// Told of each trial of a sweep or of the tuner as soon as it is made.
    pub on_trial: Box<dyn FnMut(&Trial) + 'a>,
}

/// Whether a trial takes FLIP and shimmer too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Perception {
    Measured,
    LeftOut,
}

/// As `--set` takes it.
pub fn assignment((path, value): &(String, String)) -> String {
    format!("{path}={value}")
}

impl<'a> Study<'a> {
    /// Each view keeps its surface and its truth on the GPU.
    pub const MOST_VIEWS: usize = 32;

    pub async fn new(
        bench: &'a mut Workbench,
        experiment: &Experiment,
        size: UVec2,
        progress: Progress<'_>,
    ) -> Result<Self> {
        Self::reusing(bench, experiment, size, None, progress).await
    }

    /// `traced` is a view whose truth may be partly traced already. It is used if the study needs it.
    pub(crate) async fn reusing(
        bench: &'a mut Workbench,
        experiment: &Experiment,
        size: UVec2,
        traced: Option<View>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let mut study = Self::untraced(bench, experiment, size);
        study.views.extend(traced);
        let shots = study.shots(experiment)?;
        study.warm_up = Some(WarmUp::for_diagnosis(&study.bench.gpu, &shots[0], &experiment.settings));
        study.look_at(&shots, progress).await?;
        Ok(study)
    }

    fn untraced(bench: &'a mut Workbench, experiment: &Experiment, size: UVec2) -> Self {
        Self {
            bench,
            experiment: experiment.clone(),
            size,
            views: Vec::new(),
            course: None,
            truths: KnownTruths::with_room(),
            warm_up: None,
            frames: 5,
            kept: Vec::new(),
            on_trial: Box::new(|_| {}),
        }
    }

    pub(crate) fn into_first_view(self) -> Option<View> {
        self.views.into_iter().next()
    }

    /// An experiment's present camera, and then each of its saved views that is another; or some frames of its route.
    fn shots(&self, experiment: &Experiment) -> Result<Vec<Shot>> {
        if let Some(course) = &self.course {
            return self.stills_along(course, experiment);
        }
        let first = self.bench.shot(experiment, self.size);
        let others = experiment.views.iter().map(|view| view.seen_in(&first)).filter(|shot| *shot != first);
        Ok(std::iter::once(first.clone()).chain(others).collect())
    }

    /// Makes the views those of some shots. Only what is new is traced.
    async fn look_at(&mut self, shots: &[Shot], progress: Progress<'_>) -> Result<()> {
        if shots.len() > Self::MOST_VIEWS {
            return Err(Error::Request(format!("a study can have at most {} views", Self::MOST_VIEWS)));
        }
        let mut known = std::mem::take(&mut self.views);
        known.retain(|view| shots.contains(&view.surface.shot));
        for (index, shot) in shots.iter().enumerate() {
            let found = known.iter().position(|view| view.surface.shot == *shot);
            let mut view = match found {
                Some(at) => known.swap_remove(at),
                None => self.bench.look(shot).await?,
            };
            self.bench.converge(&mut view, progress.step(index, shots.len())).await?;
            self.views.push(view);
        }
        Ok(())
    }

    fn summed_up(&self, label: String, settings: &Settings, views: Vec<InView>) -> Result<Trial> {
        let shots = self.views.iter().map(|view| view.surface.shot.clone()).collect();
        Some(Trial::new(label, settings.clone(), shots, views))
            .filter(|trial| !trial.score.is_empty())
            .ok_or(Error::NothingToScore)
    }

    /// The error in the present views with no causes, and the time of the shadows' own passes: the least of a few runs,
    /// or of one if that is over `hopeless_ms`. Along a path, it is of some stretches.
    async fn quick_trial(&mut self, label: String, settings: &Settings, hopeless_ms: f64) -> Result<Trial> {
        if self.course.is_some() {
            let experiment = self.experiment.with_settings(settings);
            return self.trial_along(label, &experiment, Extent::Stretches, Progress::IGNORED).await;
        }
        let mut views = Vec::new();
        for view in &self.views {
            let drawn = self.bench.draw(view, settings).await?;
            let (score, memory_bytes) =
                (self.bench.score_all_lights(view, &drawn).await?, drawn.shadows.memory_bytes());
            drop(drawn);
            // The first drawing may have included compiling, so it is not timed.
            let mut runs = vec![self.bench.draw(view, settings).await?.timings.total_ms];
            if runs[0] <= hopeless_ms {
                runs.push(self.bench.draw(view, settings).await?.timings.total_ms);
            }
            views.push(InView { score, time: Time::least_of_passes(&runs), memory_bytes, flip: None, shimmer: None });
        }
        self.summed_up(label, settings, views)
    }

    /// The error and its causes, with what the shadows add to a whole frame. Along a path, it is of the whole.
    async fn trial(
        &mut self,
        label: String,
        experiment: &Experiment,
        perception: Perception,
        progress: Progress<'_>,
    ) -> Result<Trial> {
        if self.course.is_some() {
            return self.trial_along(label, experiment, Extent::Whole, progress).await;
        }
        // An engine's settings can change the size or the range of a light, and so the truth.
        self.look_at(&self.shots(experiment)?, progress.part(0.0, 0.5)).await?;
        let (settings, look) = (&experiment.settings, &experiment.staging.look);
        let mut views = Vec::new();
        for (index, view) in self.views.iter().enumerate() {
            let progress = progress.part(0.5, 1.0).step(index, self.views.len());
            let timing = self.bench.time(&view.surface.shot, settings, look, self.frames, progress).await?;
            let mut drawn = self.bench.draw(view, settings).await?;
            let scores = self.bench.diagnose_worst_lights(view, &mut drawn).await?;
            let score = Score::of_lights(&scores);
            let (mut flip, mut shimmer) = (None, None);
            if perception == Perception::Measured {
                flip = Some(self.bench.flip(view, &drawn, look).await?);
                drop(drawn);
                let of_each_light = self.bench.shimmer(view, settings).await?;
                shimmer = Some(Score::weighed(&scores, &of_each_light));
            }
            views.push(InView { score, time: timing.shadows, memory_bytes: timing.memory_bytes, flip, shimmer });
        }
        self.summed_up(label, settings, views)
    }

    /// A GPU that has had only light work slows its clock, and a few frames are too few to raise it again.
    async fn raise_clock(&mut self, settings: &Settings) -> Result<()> {
        let start = Instant::now();
        let Some(view) = self.views.first().filter(|_| !self.bench.gpu.is_software()) else { return Ok(()) };
        while start.elapsed() < Duration::from_millis(300) {
            self.bench.draw(view, settings).await?;
        }
        Ok(())
    }

    /// Every measure of each of some settings.
    pub async fn compare(&mut self, entrants: &[(String, Settings)], progress: Progress<'_>) -> Result<Vec<Trial>> {
        if let Some((_, first)) = entrants.first() {
            self.raise_clock(first).await?;
        }
        if entrants.len() == 1 {
            // There is nothing to share them with.
            self.truths = KnownTruths::default();
        }
        let mut trials = Vec::new();
        for (index, (label, settings)) in entrants.iter().enumerate() {
            let progress = progress.step(index, entrants.len());
            trials.push(
                self.trial(label.clone(), &self.experiment.with_settings(settings), Perception::Measured, progress)
                    .await?,
            );
        }
        mark_pareto_front(&mut trials);
        Ok(trials)
    }
}
