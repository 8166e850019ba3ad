//! The search: one setting is moved at a time, and the most promising choices then get their numbers fitted afresh.

use shadowlab_renderer::Settings;
use shadowlab_settings::{Entry, Kind, entries};

use super::moves::moves;
use super::worth::{changes, counted, overrides};
use super::{Budget, Goal};
use crate::study::scope::{Scope, is_discrete};
use crate::study::{Study, Trial, assignment};
use crate::{Error, Progress, Result};

/// A change of choice must gain more than timing noise can. A number hardly changes the time.
const LEAST_GAIN: f64 = 0.01;
const LEAST_GAIN_OF_A_NUMBER: f64 = 0.004;
pub const TIMING_NOISE: f64 = 0.08;
/// The share of the starting error that is kept in hand, so that a view a little unlike the tuned one is no worse.
const SPARE_ERROR: f64 = 0.05;
/// The trials that go to the starting settings, besides those of the other starts.
const FIRST_STAGE: usize = 64;

pub struct Search<'s, 'a> {
    pub study: &'s mut Study<'a>,
    pub budget: Budget,
    pub scope: Scope,
    /// The first is of the starting settings.
    pub trials: Vec<Trial>,
    /// How many there may be by the end of the present stage, and of the last.
    pub trial_limit: usize,
    most_trials: usize,
    progress: Progress<'s>,
}

fn is_everyday_number(entry: &Entry) -> bool {
    !is_discrete(entry) && !entry.info.advanced
}

/// The values of those settings that have a list of them, and which numbers are switched off.
fn choices(trial: &Trial) -> Vec<String> {
    let choice = |entry: Entry| {
        if is_discrete(&entry) {
            Some(entry.text)
        } else {
            (entry.text == "0" && !entry.info.advanced).then_some(entry.path)
        }
    };
    entries(&trial.settings).into_iter().filter_map(choice).collect()
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        study: &'s mut Study<'a>,
        first: Trial,
        budget: Budget,
        scope: Scope,
        most_trials: usize,
        progress: Progress<'s>,
    ) -> Self {
        Self { study, budget, scope, trials: vec![first], trial_limit: FIRST_STAGE, most_trials, progress }
    }

    /// From the best of some rounds of other starts, and from the user's own, then from other choices, then in
    /// finer steps, and last light by light.
    pub async fn run(&mut self, starts: &[Vec<Settings>]) -> Result<()> {
        let mut others = Vec::new();
        for round in starts {
            let mut tried = Vec::new();
            for settings in round {
                tried.extend(self.attempt(settings, true).await?);
            }
            let is_too_dear = !others.is_empty() && tried.iter().all(|trial| self.is_too_dear(trial));
            others.extend(tried);
            if is_too_dear {
                break;
            }
        }
        self.trial_limit = self.trials.len() + FIRST_STAGE;
        self.descend(self.trials[0].clone(), 1.0, |_| true).await?;
        self.trial_limit = self.most_trials * 7 / 8;
        if let Some(other) = others.into_iter().min_by(|a, b| self.cost(a).total_cmp(&self.cost(b))) {
            self.descend(other, 1.0, |_| true).await?;
        }
        self.trial_limit = self.most_trials * 5 / 6;
        self.second_guess().await?;
        self.trial_limit = self.most_trials;
        for stride in [0.35, 0.12] {
            self.descend(self.best().clone(), stride, is_everyday_number).await?;
        }
        if self.can_share_among_lights() {
            self.share_among_lights().await?;
        }
        Ok(())
    }

    /// Whether a trial is over the time or the memory that the result may have.
    fn is_too_dear(&self, trial: &Trial) -> bool {
        let ms = self.budget.ms.or((self.budget.goal == Goal::LeastTime).then_some(self.trials[0].time.ms));
        ms.is_some_and(|ms| trial.time.ms > ms) || self.budget.bytes.is_some_and(|bytes| trial.memory_bytes > bytes)
    }

    /// The share of its limit that the most strained quantity takes. Over 1 is over budget.
    pub fn spent(&self, trial: &Trial) -> f64 {
        let time = self.budget.ms.map_or(0.0, |ms| trial.time.ms / ms);
        let memory = self.budget.bytes.map_or(0.0, |bytes| trial.memory_bytes as f64 / bytes as f64);
        let start = &self.trials[0];
        let allowed = if trial.settings == start.settings { 1.0 } else { 1.0 - SPARE_ERROR };
        let share = |own: f64, starts: f64| (own + 1e-4) / (starts * allowed + 1e-4);
        let flicker = trial.motion.as_ref().map_or(0.0, |_| share(trial.flicker(), start.flicker()));
        let error = share(trial.score.error, start.score.error).max(flicker);
        time.max(memory).max(if self.budget.goal == Goal::LeastTime { error } else { 0.0 })
    }

    /// Going over budget is dear but allowed, so that one move can be paid for by the next. Slack counts a little.
    fn cost(&self, trial: &Trial) -> f64 {
        let spent = self.spent(trial).max(1e-3);
        match self.budget.goal {
            Goal::LeastError => (trial.demerit() + 0.01) * spent.max(1.0).powi(3) * spent.powf(0.05),
            // Error falls only slowly with time, so a gentler slope would lead to the quickest and worst of all.
            Goal::LeastTime => trial.time.ms * spent.max(1.0).powi(7) * spent.powf(0.3),
        }
    }

    /// What a trial may lead to. Where time is the goal, a smaller error is worth the time that it can be traded for.
    fn promise(&self, trial: &Trial) -> f64 {
        self.cost(trial) * if self.budget.goal == Goal::LeastTime { (trial.demerit() + 0.01).powi(2) } else { 1.0 }
    }

    /// Within budget if any is, and otherwise the nearest.
    pub fn best(&self) -> &Trial {
        let rank = |trial: &Trial| (self.spent(trial).max(1.0), self.cost(trial));
        self.trials.iter().fold(&self.trials[0], |best, trial| if rank(trial) < rank(best) { trial } else { best })
    }

    /// Lowers the limit of time, and gives the best trial that keeps to it.
    pub fn best_within(&mut self, ms: f64) -> Option<Trial> {
        self.budget.ms = Some(ms);
        Some(self.best().clone()).filter(|best| self.spent(best) <= 1.0)
    }

    /// A trial, unless the present stage has had its share. It is timed with care only if `is_timed`, and the time
    /// could matter.
    pub async fn attempt(&mut self, settings: &Settings, is_timed: bool) -> Result<Option<Trial>> {
        if let Some(known) = self.trials.iter().find(|trial| trial.settings == *settings) {
            return Ok(Some(known.clone()));
        }
        if self.trials.len() >= self.trial_limit {
            return Ok(None);
        }
        let hopeless_ms = if self.budget.goal == Goal::LeastTime { Some(self.best().time.ms) } else { self.budget.ms };
        let trial = self.measured_afresh(settings, hopeless_ms.filter(|_| is_timed).map_or(0.0, |ms| 1.5 * ms)).await?;
        Ok(trial.inspect(|trial| self.note(trial)))
    }

    /// It is also where a search is cancelled.
    pub fn report_progress(&self) -> Result<()> {
        self.progress.report((self.trials.len() as f32 / self.most_trials as f32).min(1.0))
    }

    /// `None` for settings that cannot be drawn.
    pub async fn measured_afresh(&mut self, settings: &Settings, hopeless_ms: f64) -> Result<Option<Trial>> {
        if settings.check().is_err() {
            return Ok(None);
        }
        self.report_progress()?;
        let start = &self.trials[0].settings;
        let mut label: Vec<_> = changes(start, settings).iter().map(assignment).collect();
        label.extend((start.lights != settings.lights).then(|| counted(&overrides(start, settings))));
        let label = label.join(" ");
        Error::unless_refused(self.study.quick_trial(label, settings, hopeless_ms).await)
    }

    /// Adds a trial to the list, if it is new.
    pub fn note(&mut self, trial: &Trial) {
        if self.trials.iter().all(|known| known.settings != trial.settings) {
            (self.study.on_trial)(trial);
            self.trials.push(trial.clone());
        }
    }

    /// The best that moving one setting can do.
    async fn improve(&mut self, from: &Trial, entry: &Entry, stride: f64) -> Result<Trial> {
        let (mut best, is_choice) = (from.clone(), is_discrete(entry));
        let least_gain = if is_choice { LEAST_GAIN } else { LEAST_GAIN_OF_A_NUMBER };
        let weigh = |search: &Self, trial: &Trial| match is_choice {
            true => search.cost(trial),
            false if (trial.time.ms / from.time.ms - 1.0).abs() > TIMING_NOISE => search.promise(trial),
            false => search.promise(&Trial { time: from.time, ..trial.clone() }),
        };
        for run in moves(entry, stride) {
            let mut to_beat = weigh(self, from);
            for value in run {
                let settings = value.put_in(&from.settings, entry)?;
                let trial = self.attempt(&settings, is_choice).await?;
                let Some(trial) = trial.filter(|trial| weigh(self, trial) < to_beat * (1.0 - least_gain)) else {
                    break;
                };
                to_beat = weigh(self, &trial);
                if to_beat < weigh(self, &best) {
                    best = trial;
                }
            }
            // A number that gains one way will not gain the other.
            if best != *from && !is_discrete(entry) && entry.kind != Kind::Number(0.0) {
                break;
            }
        }
        Ok(best)
    }

    /// Moves each of some settings once.
    async fn pass(&mut self, mut current: Trial, stride: f64, is_wanted: fn(&Entry) -> bool) -> Result<Trial> {
        let mut visited = Vec::new();
        loop {
            // A choice brings settings of its own, so the list is made again after each move. The choice of filter goes
            // last, when the map that it is judged on is a good one.
            let open = entries(&current.settings)
                .into_iter()
                .filter(|entry| is_wanted(entry) && self.scope.is_open(entry) && !visited.contains(&entry.path));
            let Some(entry) = open.min_by_key(|entry| {
                (entry.info.advanced, entry.path.contains("filter"), entry.path.matches('.').count())
            }) else {
                return Ok(current);
            };
            current = self.improve(&current, &entry, stride).await?;
            visited.push(entry.path);
        }
    }

    /// Repeats passes until one gains nothing.
    async fn descend(&mut self, mut current: Trial, stride: f64, is_wanted: fn(&Entry) -> bool) -> Result<Trial> {
        // Choices and numbers are weighed differently, so passes could go round in a circle.
        let mut passed = Vec::new();
        while !passed.contains(&current.settings) {
            passed.push(current.settings.clone());
            current = self.pass(current, stride, is_wanted).await?;
        }
        Ok(current)
    }

    /// A choice is first judged with numbers that were fitted to another. This fits them to the best choices in turn,
    /// and goes on from any that then leads.
    async fn second_guess(&mut self) -> Result<()> {
        let mut fitted = Vec::new();
        while self.trials.len() < self.trial_limit {
            let to_beat = self.cost(self.best());
            // What is slower than the best cannot lead to less time.
            let can_lead =
                |trial: &Trial| self.budget.goal == Goal::LeastError || trial.time.ms < 1.1 * self.best().time.ms;
            let waiting = self.trials.iter().filter(|trial| can_lead(trial) && !fitted.contains(&choices(trial)));
            let Some(next) = waiting.min_by(|a, b| self.promise(a).total_cmp(&self.promise(b))).cloned() else { break };
            fitted.push(choices(&next));
            let next = self.descend(next, 1.0, is_everyday_number).await?;
            if self.cost(&next) < 1.1 * to_beat {
                self.pass(next, 1.0, is_discrete).await?;
            }
        }
        Ok(())
    }
}
