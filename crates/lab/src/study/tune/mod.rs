//! The tuner: the least error within a budget, or the least time at no more error.

mod lights;
mod moves;
mod search;
mod starts;
mod worth;

use shadowlab_renderer::Shot;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_scene::Light;
use shadowlab_settings::{entries, is_within, settings, suggestion};

use self::lights::OF_LIGHTS;
use self::search::Search;
pub use self::worth::Worth;
use super::scope::Scope;
use super::{Perception, Study, Trial, assignment, mark_pareto_front};
use crate::units::{fine_percent, mebibytes, milliseconds, percent};
use crate::{Cause, Error, Experiment, Progress, Result};

#[settings]
#[derive(Default)]
pub enum Goal {
    /// The least error within the limits or, with none, in the time that the present settings take.
    #[default]
    LeastError,
    /// The least time with no more error than the present settings have.
    LeastTime,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Budget {
    pub goal: Goal,
    pub ms: Option<f64>,
    pub bytes: Option<u64>,
    /// Whether the filter itself may be changed, or an engine be left.
    pub any_filter: bool,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Tuned {
    pub before: Trial,
    pub after: Trial,
    /// Each as `--set` takes it.
    pub changes: Vec<String>,
    /// What each of those is worth. It is empty if the search was stopped.
    pub worth: Vec<Worth>,
    /// What tuning could not do.
    pub notes: Vec<String>,
    pub within_budget: bool,
    /// Everything that was tried, timed by the shadows' own passes.
    #[serde(skip)]
    pub trials: Vec<Trial>,
    /// The lights as an engine had them, if it has been left.
    #[serde(skip)]
    lights: Option<Vec<Light>>,
}

impl Tuned {
    pub fn both(&self) -> [Trial; 2] {
        [self.before.clone(), self.after.clone()]
    }

    /// Keeps the lights what they were in the search, when the settings that gave them their size have gone.
    pub fn keep_lights(&self, experiment: &mut Experiment) {
        if let Some(lights) = &self.lights {
            experiment.lights.clone_from(lights);
        }
    }

    /// Each change with its worth, and then the notes.
    pub fn summary(&self) -> Vec<String> {
        let changed: Vec<_> = match (&self.changes[..], &self.worth[..]) {
            ([], _) => vec!["Nothing that was tried does better than the starting settings.".into()],
            (changes, []) => changes.iter().map(|change| format!("Changed: {change}")).collect(),
            (_, worth) => {
                let method = "Each saving is against the result with that one change taken back.";
                let method = (worth.len() > 1).then(|| method.into());
                worth.iter().map(|worth| format!("Changed: {worth}")).chain(method).collect()
            }
        };
        changed.into_iter().chain(self.notes.iter().cloned()).collect()
    }
}

const MOST_TRIALS: usize = 160;
/// It needs more, because each of its biases and distances must be fitted to each size of map.
const MOST_TRIALS_OF_AN_ENGINE: usize = 600;
/// How many times a result that proves to be over its time is given up for a quicker one.
const MOST_RETREATS: usize = 3;

/// The faults that are still large.
fn stubborn_faults(best: &Trial, is_sun: bool) -> Vec<String> {
    let causes = best.score.causes.unwrap_or_default();
    let note = |cause: Cause| {
        let (left, title) = (percent(causes.of(cause)), best.settings.title());
        let cure = cause.cure(&best.settings, is_sun);
        format!("The tuned {title} still has {left} of error from {}. To go further, {cure}.", cause.in_sentence())
    };
    let is_large = |cause: &Cause| causes.of(*cause) > (0.25 * best.score.error).max(0.05);
    causes.ranked().into_iter().filter(is_large).map(note).collect()
}

/// The end of a search.
struct Outcome {
    before: Trial,
    after: Trial,
    worth: Vec<Worth>,
    is_stopped: bool,
}

impl Search<'_, '_> {
    /// The best trial without the changes that are worth nothing, and the start, both measured in full.
    async fn conclude(&mut self, budget: Budget, progress: Progress<'_>) -> Result<Outcome> {
        let start = self.trials[0].clone();
        self.study.raise_clock(&start.settings).await?;
        let measured = async |search: &mut Self, label: &str, trial: &Trial| {
            let experiment = search.study.experiment.with_settings(&trial.settings);
            search.study.trial(label.into(), &experiment, Perception::Measured, progress.part(0.5, 0.5)).await
        };
        let before = measured(self, "before", &start).await?;
        let (mut best, mut worth) = self.pruned(&self.best().clone()).await?;
        let mut after = measured(self, "after", &best).await?;

        // The search goes by the least time of the shadows' own passes, which a whole frame may not bear out.
        for _ in 0..MOST_RETREATS {
            let is_slower = budget.is_the_starts_time() && before.time.is_quicker_than(after.time);
            let limit = budget.ms.filter(|limit| after.time.ms > *limit).or(is_slower.then_some(before.time.ms));
            let Some(limit) = limit else { break };
            let Some(quicker) = self.best_within(best.time.ms * limit / after.time.ms) else { break };
            (best, worth) = self.pruned(&quicker).await?;
            after = measured(self, "after", &best).await?;
        }
        let is_noise = budget.goal == Goal::LeastTime && !after.time.is_quicker_than(before.time);
        // What gained on some stretches of a path may lose on the whole of it.
        let is_unconfirmed = after.motion.is_some() && !budget.prefers(&after, &before);
        let is_no_better = budget.is_the_starts_time() && !budget.prefers(&after, &before);
        if is_no_better || ((is_noise || is_unconfirmed) && self.spent(&start) <= 1.0) {
            (after, worth) = (Trial { label: after.label, ..before.clone() }, Vec::new());
        }
        Ok(Outcome { before, after, worth, is_stopped: false })
    }

    /// The best so far, as the search measured it.
    fn stopped(&self) -> Outcome {
        let labelled = |label: &str, trial: &Trial| Trial { label: label.into(), ..trial.clone() };
        let (before, after) = (labelled("before", &self.trials[0]), labelled("after", self.best()));
        Outcome { before, after, worth: Vec::new(), is_stopped: true }
    }
}

impl Budget {
    /// With no limit given, the result may take as long as the start does.
    fn is_the_starts_time(&self) -> bool {
        self.goal == Goal::LeastError && self.ms.is_none() && self.bytes.is_none()
    }

    /// Whether one trial is no more wrong than another, as its goal counts that.
    fn prefers(&self, trial: &Trial, other: &Trial) -> bool {
        match self.goal {
            Goal::LeastError => trial.demerit() <= other.demerit(),
            Goal::LeastTime => trial.score.error <= other.score.error && trial.flicker() <= other.flicker(),
        }
    }

    /// What a trial takes too much of, as a sentence.
    fn overspent_by(&self, trial: &Trial) -> Option<String> {
        let time = self.ms.filter(|limit| trial.time.ms > *limit);
        let memory = self.bytes.filter(|limit| trial.memory_bytes > *limit);
        let time = time.map(|limit| format!("{}, where the limit is {}", trial.time, milliseconds(limit)));
        let memory =
            memory.map(|limit| format!("{}, where the limit is {}", mebibytes(trial.memory_bytes), mebibytes(limit)));
        let overspent: Vec<_> = time.into_iter().chain(memory).collect();
        (!overspent.is_empty())
            .then(|| format!("Nothing that was tried fits the budget. The nearest takes {}.", overspent.join(", and ")))
    }
}

impl Study<'_> {
    fn scope(&self, any_filter: bool, shot: &Shot) -> Result<Scope> {
        let paths = entries(&self.experiment.settings).into_iter().map(|entry| entry.path);
        let known: Vec<_> = paths.chain([OF_LIGHTS.into()]).collect();
        let kept: Vec<_> = self.kept.iter().map(|path| path.trim().replace('-', "_")).collect();
        match kept.iter().find(|kept| !known.iter().any(|path| is_within(path, kept))) {
            Some(unknown) => {
                Err(Error::Request(format!("there is no setting `{unknown}` to keep; {}", suggestion(unknown, &known))))
            }
            None => {
                Ok(Scope { lights: LightKinds::of(&shot.lights), any_filter, in_motion: self.course.is_some(), kept })
            }
        }
    }

    /// An engine may give a light its size or range. This makes those the light's own, and returns the lights if that
    /// changes them.
    fn pin_lights(&mut self) -> Option<Vec<Light>> {
        let own = Shot::with_every_light(self.bench.stage().scene(), self.size);
        let given = self.experiment.lights_given(&own);
        let pinned = Some(self.experiment.settings.sized(&given)).filter(|pinned| **pinned != *given)?;
        self.experiment.lights.clone_from(&pinned);
        Some(pinned)
    }

    /// If it is cancelled once it has found something better, it returns that.
    pub async fn tune(&mut self, budget: Budget, progress: Progress<'_>) -> Result<Tuned> {
        let shots = self.shots(&self.experiment)?;
        // Along a path, stills only tell an engine where to start.
        if self.course.is_none() || !self.experiment.settings.is_general() {
            self.look_at(&shots, Progress::IGNORED).await?;
        }
        let (start, scope) = (self.experiment.settings.clone(), self.scope(budget.any_filter, &shots[0])?);
        let (is_sun, pinned) = (scope.lights.sun, budget.any_filter.then(|| self.pin_lights()).flatten());
        self.raise_clock(&start).await?;
        let (first, starts) =
            (self.quick_trial("start".into(), &start, f64::MAX).await?, self.starts(&start, &scope).await?);
        (self.on_trial)(&first);

        let has_no_limit = budget.is_the_starts_time();
        let searched = Budget { ms: if has_no_limit { Some(first.time.ms) } else { budget.ms }, ..budget };
        let most_trials = if start.is_general() || budget.any_filter { MOST_TRIALS } else { MOST_TRIALS_OF_AN_ENGINE };
        let mut search = Search::new(self, first, searched, scope, most_trials, progress.part(0.0, 0.9));
        let concluded = match search.run(&starts).await {
            Ok(()) => search.conclude(budget, progress.part(0.9, 1.0)).await,
            Err(error) => Err(error),
        };
        let Outcome { before, after, worth, is_stopped } = match concluded {
            Err(Error::Cancelled) if search.best().settings != start => search.stopped(),
            other => other?,
        };
        let mut trials = search.trials;
        mark_pareto_front(&mut trials);
        let mut both = [before, after];
        mark_pareto_front(&mut both);
        let [before, after] = both;

        let overspent = budget.overspent_by(&after);
        let within_budget = overspent.is_none();
        let mut notes: Vec<_> = overspent.into_iter().chain(stubborn_faults(&after, is_sun)).collect();
        if has_no_limit && before.time.is_quicker_than(after.time) {
            notes.insert(
                0,
                format!("In a whole frame it is slower than the start: {} against {}.", after.time, before.time),
            );
        }
        if budget.goal == Goal::LeastTime && !budget.prefers(&after, &before) {
            notes.insert(0, "Within those limits, nothing that was tried has as little error as the start.".into());
        }
        if !after.settings.is_general() && is_sun && shots.len() == 1 && self.course.is_none() {
            notes.push("The distances suit this one view. Save more views first, and they will suit them all.".into());
        }
        if after.flicker() > 1.1 * before.flicker() {
            let [is, was] = [&after, &before].map(|trial| fine_percent(trial.flicker()));
            notes.push(format!("It flickers more than the start: {is} against {was}."));
        }
        if self.course.is_some() {
            let weight = Trial::WEIGHT_OF_FLICKER;
            let counted = match budget.goal {
                Goal::LeastError => format!("Flicker was counted {weight} times as much as error."),
                Goal::LeastTime => "Neither error nor flicker was let rise.".into(),
            };
            notes.push(counted);
            if is_stopped || !worth.is_empty() {
                let judged = if is_stopped { "All figures are" } else { "The savings are" };
                notes.push(format!("{judged} of the short stretches of the path that were searched on."));
            }
        }
        if is_stopped {
            notes.push(format!("It was stopped after {} trials, and this is the best of those.", trials.len()));
        }
        if let Some((was, is)) = before.shimmer.zip(after.shimmer).filter(|(was, is)| *is > 2.0 * was + 0.02) {
            notes.push(format!("It shimmers more while the camera moves: {} against {}.", percent(is), percent(was)));
        }
        let mut changes: Vec<_> = worth::changes(&start, &after.settings).iter().map(assignment).collect();
        changes.extend(worth::overrides(&start, &after.settings));
        if after.settings.lights != start.lights {
            let views = if shots.len() == 1 { "this one view" } else { "these views" };
            notes.push(format!(
                "The overrides of single lights suit {views}. Lights that are out of sight were given none."
            ));
        }
        let lights = pinned.filter(|_| after.settings.is_general());
        Ok(Tuned { before, after, changes, worth, notes, within_budget, trials, lights })
    }
}
