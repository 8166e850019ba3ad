//! What the last sweep or tuning found, and whether it still holds.

use shadowlab_renderer::Settings;

use crate::Experiment;
use crate::study::{Advice, Trial, Tuned, mark_pareto_front};

#[derive(Default)]
pub struct Studies {
    pub trials: Vec<Trial>,
    pub tuned: Option<Tuned>,
    /// It goes up whenever the trials change.
    pub revision: u64,
    arrivals: Arrivals,
    /// Of the study that was last started, and of the trials that are shown.
    started_in: Conditions,
    judged_in: Conditions,
    /// The settings that the last study was of.
    started_with: Settings,
    advice_along_path: Option<(Conditions, Settings, Advice)>,
}

/// The trials that are worth reporting, and what there is to say of them.
#[derive(Clone)]
pub struct Findings {
    pub trials: Vec<Trial>,
    pub notes: Vec<String>,
}

impl Findings {
    pub fn are_along_path(&self) -> bool {
        self.trials.iter().any(|trial| trial.motion.is_some())
    }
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
#[derive(Clone, Default, PartialEq)]
struct Conditions {
    experiment: Experiment,
    is_along_path: bool,
}

impl Conditions {
    fn of(experiment: &Experiment, is_along_path: bool) -> Self {
        let (about, settings, versus) = Default::default();
        let mut experiment = Experiment { about, settings, versus, ..experiment.clone() };
        // A run is the same whatever moment is looked at.
        if is_along_path {
            experiment.staging.time = 0.0;
        }
        Self { experiment, is_along_path }
    }

    fn hold_in(&self, experiment: &Experiment) -> bool {
        *self == Self::of(experiment, self.is_along_path)
    }
}

impl Studies {
    /// Whether the view, the lights or the frame have changed since the trials were judged.
    pub fn is_stale(&self, experiment: &Experiment) -> bool {
        !self.trials.is_empty() && !self.judged_in.hold_in(experiment)
    }

    /// If it was given on these settings, and still holds.
    pub fn advice_along_path(&self, experiment: &Experiment, settings: &Settings) -> Option<&Advice> {
        let (conditions, advised, advice) = self.advice_along_path.as_ref()?;
        (advised == settings && conditions.hold_in(experiment)).then_some(advice)
    }

    pub fn findings(&self) -> Option<Findings> {
        match &self.tuned {
            Some(tuned) => Some(Findings { trials: tuned.both().into(), notes: tuned.summary() }),
            None if self.trials.is_empty() => None,
            None => Some(Findings { trials: self.trials.clone(), notes: Vec::new() }),
        }
    }

    pub(super) fn await_trials(&mut self, experiment: &Experiment, is_along_path: bool) {
        (self.arrivals, self.started_in) = (Arrivals::Replace, Conditions::of(experiment, is_along_path));
        self.started_with = experiment.settings.clone();
    }

    pub(super) fn show_advice(&mut self, advice: Advice) {
        self.advice_along_path = Some((self.started_in.clone(), self.started_with.clone(), advice));
    }

    pub(super) fn add_trial(&mut self, trial: Trial) {
        match self.arrivals {
            Arrivals::Ignored => return,
            Arrivals::Replace => self.show_trials(Vec::new()),
            Arrivals::Added => {}
        }
        self.arrivals = Arrivals::Added;
        self.trials.push(trial);
        mark_pareto_front(&mut self.trials);
        self.revision += 1;
    }

    pub(super) fn forget(&mut self) {
        self.advice_along_path = None;
        self.show_trials(Vec::new());
    }

    pub(super) fn show_trials(&mut self, trials: Vec<Trial>) {
        (self.trials, self.tuned) = (trials, None);
        (self.arrivals, self.judged_in) = (Arrivals::Ignored, self.started_in.clone());
        self.revision += 1;
    }

    pub(super) fn show_tuned(&mut self, tuned: Tuned) {
        self.show_trials(tuned.trials.clone());
        tuned.keep_lights(&mut self.judged_in.experiment);
        self.tuned = Some(tuned);
    }
}
