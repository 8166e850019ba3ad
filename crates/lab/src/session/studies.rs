//! What the last sweep or tuning found, and whether it still holds.

use crate::Experiment;
use crate::study::{Trial, Tuned, mark_pareto_front};

#[derive(Default)]
pub struct Studies {
    pub trials: Vec<Trial>,
    pub tuned: Option<Tuned>,
    /// It goes up whenever the trials change.
    pub revision: u64,
    arrivals: Arrivals,
    /// The [`conditions`] of the study that was last started, and of the trials that are shown.
    started_in: Experiment,
    judged_in: Experiment,
}

/// The trials that are worth reporting, and what there is to say of them.
#[derive(Clone)]
pub struct Findings {
    pub trials: Vec<Trial>,
    pub notes: Vec<String>,
}

/// What becomes of a trial that comes from the running study.
#[derive(Default, PartialEq, Eq)]
enum Arrivals {
    #[default]
    Ignored,
    /// The first to come takes the place of the last study's.
    Replace,
    Added,
}

/// All that a trial's figures depend on besides its own settings.
fn conditions(experiment: &Experiment) -> Experiment {
    Experiment { about: String::new(), settings: Default::default(), versus: None, ..experiment.clone() }
}

impl Studies {
    /// Whether the view, the lights or the frame have changed since the trials were judged.
    pub fn is_stale(&self, experiment: &Experiment) -> bool {
        !self.trials.is_empty() && self.judged_in != conditions(experiment)
    }

    pub fn findings(&self) -> Option<Findings> {
        match &self.tuned {
            Some(tuned) => Some(Findings { trials: tuned.both().into(), notes: tuned.summary() }),
            None if self.trials.is_empty() => None,
            None => Some(Findings { trials: self.trials.clone(), notes: Vec::new() }),
        }
    }

    pub(super) fn await_trials(&mut self, experiment: &Experiment) {
        (self.arrivals, self.started_in) = (Arrivals::Replace, conditions(experiment));
    }

    pub(super) fn add_trial(&mut self, trial: Trial) {
        match self.arrivals {
            Arrivals::Ignored => return,
            Arrivals::Replace => self.forget(),
            Arrivals::Added => {}
        }
        self.arrivals = Arrivals::Added;
        self.trials.push(trial);
        mark_pareto_front(&mut self.trials);
        self.revision += 1;
    }

    pub(super) fn forget(&mut self) {
        self.show_trials(Vec::new());
    }

    pub(super) fn show_trials(&mut self, trials: Vec<Trial>) {
        (self.trials, self.tuned) = (trials, None);
        (self.arrivals, self.judged_in) = (Arrivals::Ignored, self.started_in.clone());
        self.revision += 1;
    }

    pub(super) fn show_tuned(&mut self, tuned: Tuned) {
        self.show_trials(tuned.trials.clone());
        tuned.keep_lights(&mut self.judged_in);
        self.tuned = Some(tuned);
    }
}
