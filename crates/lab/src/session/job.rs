//! The studies that a session can run.

use shadowlab_renderer::Settings;

use super::studies::Findings;
use crate::study::{Budget, Study, Trial, Tuned};
use crate::{Experiment, PRESETS, Progress, Result};

pub enum Job {
    Tune(Budget),
    /// Of labelled experiments.
    Sweep(Vec<(String, Experiment)>),
    EveryPreset,
    Report(Report),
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
}

impl Job {
    pub fn doing(&self) -> &'static str {
        match self {
            Self::Tune(_) => "Tuning",
            Self::Sweep(_) => "Sweeping",
            Self::EveryPreset => "Comparing",
            Self::Report(_) => "Writing the report",
        }
    }

    /// The experiment is the one that the study is of.
    pub async fn run(self, study: &mut Study<'_>, experiment: &Experiment, progress: Progress<'_>) -> Result<Outcome> {
        Ok(match self {
            Self::Tune(budget) => Outcome::Tuned(study.tune(budget, progress).await?.into()),
            Self::Sweep(combinations) => Outcome::Trials(study.sweep(&combinations, progress).await?),
            Self::EveryPreset => Outcome::Trials(study.sweep(&with_each_preset(experiment)?, progress).await?),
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
