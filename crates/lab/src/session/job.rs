//! The studies that a session can run, and the filming of a path.

use glam::UVec2;
use shadowlab_renderer::Settings;

use super::studies::Findings;
use crate::live::FRAMES_EACH_SECOND;
use crate::path::Run;
use crate::study::{Advice, Budget, Study, Trial, Tuned};
use crate::{Experiment, FilmFormat, PRESETS, Progress, Result, Show, Workbench};

pub enum Job {
    Tune(Budget),
    /// Of labelled experiments.
    Sweep(Vec<(String, Experiment)>),
    EveryPreset,
    Advise,
    Report(Report),
}

/// What a job studies.
pub struct Subject {
    pub experiment: Experiment,
    pub size: UVec2,
    /// Whether it judges the experiment's route, or else its views.
    pub is_along_path: bool,
}

/// An experiment's run, to be made into one animated picture.
pub struct Filming {
    pub experiment: Experiment,
    pub show: Show,
    pub light: usize,
    pub format: FilmFormat,
}

impl Filming {
    pub async fn run(self, bench: &mut Workbench, progress: Progress<'_>) -> Result<Outcome> {
        let (run, mut bytes) = (Run::new(bench, &self.experiment, FRAMES_EACH_SECOND)?, Vec::new());
        bench.film(run, self.show, self.light, self.format, &mut bytes, progress).await?;
        Ok(Outcome::Film(self.format, bytes))
    }
}

/// What a report is of.
pub enum Report {
    Findings(Findings),
    /// Named settings, which are judged first.
    Comparison(Vec<(String, Settings)>),
}

pub enum Outcome {
    Trials(Vec<Trial>),
    Tuned(Box<Tuned>),
    /// A page of HTML.
    Report(String),
    Advice(Box<Advice>),
    Film(FilmFormat, Vec<u8>),
}

impl Job {
    pub fn doing(&self) -> &'static str {
        match self {
            Self::Tune(_) => "Tuning",
            Self::Sweep(_) => "Sweeping",
            Self::EveryPreset => "Comparing",
            Self::Advise => "Trying changes",
            Self::Report(_) => "Writing the report",
        }
    }

    /// The experiment is the one that the study is of.
    pub async fn run(self, study: &mut Study<'_>, experiment: &Experiment, progress: Progress<'_>) -> Result<Outcome> {
        Ok(match self {
            Self::Tune(budget) => Outcome::Tuned(study.tune(budget, progress).await?.into()),
            Self::Sweep(combinations) => Outcome::Trials(study.sweep(&combinations, progress).await?),
            Self::EveryPreset => Outcome::Trials(study.sweep(&with_each_preset(experiment)?, progress).await?),
            Self::Advise => Outcome::Advice(study.advise(progress).await?.into()),
            Self::Report(Report::Findings(Findings { trials, notes })) => {
                Outcome::Report(study.report(&trials, &notes).await?)
            }
            Self::Report(Report::Comparison(entrants)) => {
                let trials = study.compare(&entrants, progress).await?;
                Outcome::Report(study.report(&trials, &[]).await?)
            }
        })
    }
}

fn with_each_preset(experiment: &Experiment) -> Result<Vec<(String, Experiment)>> {
    let with = |preset| Experiment::built_in(preset).map(|preset| experiment.with_settings(&preset.settings));
    PRESETS.iter().map(|preset| Ok((preset.name.into(), with(preset)?))).collect()
}
