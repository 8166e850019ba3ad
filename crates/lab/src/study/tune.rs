//! The tuner: the least error within a budget, found by moving one setting at a time. It learns what can be moved from
//! the settings' declarations, so a new filter is tuned with no change here.

use shadowlab_renderer::Settings;
use shadowlab_renderer::projection::SunMap;
use shadowlab_scene::Emitter;
use shadowlab_settings::{Choice, Entry, Scale, differences, entries, set};

use super::sweep::rounded;
use super::{Study, Trial, mark_pareto_front};
use crate::units::{mebibytes, milliseconds, percent};
use crate::{Cause, Error, Progress, Result};

/// With neither limit given, the time of the starting settings.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Budget {
    pub ms: Option<f64>,
    pub bytes: Option<u64>,
    /// Whether the filter itself may be changed.
    pub any_filter: bool,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Tuned {
    pub before: Trial,
    pub after: Trial,
    /// Each as `--set` takes it.
    pub changes: Vec<String>,
    /// What tuning could not do.
    pub notes: Vec<String>,
    pub within_budget: bool,
    /// Everything that was tried, timed by the shadows' own passes.
    #[serde(skip)]
    pub trials: Vec<Trial>,
}

impl Tuned {
    pub fn both(&self) -> [Trial; 2] {
        [self.before.clone(), self.after.clone()]
    }

    /// What changed, and then the notes.
    pub fn summary(&self) -> Vec<String> {
        let changed = match self.changes.is_empty() {
            true => "Nothing that was tried does better than the starting settings.".into(),
            false => format!("Changed: {}", self.changes.join(", ")),
        };
        std::iter::once(changed).chain(self.notes.iter().cloned()).collect()
    }
}

const MOST_TRIALS: usize = 140;
/// A move must gain more than timing noise can.
const LEAST_GAIN: f64 = 0.01;

/// Choices whose distances suit one view alone, or that only switch a saving off.
fn is_off_limits(path: &str, value: &str) -> bool {
    ["manual", "custom"].contains(&value)
        || (path, value) == ("projection.fit", "box")
        || path.starts_with("savings.by_")
}

/// The values to try for one setting, as runs. A run is followed for as long as each value gains on the one before.
fn moves(entry: &Entry) -> Vec<Vec<String>> {
    let Entry { text, info, alternatives, .. } = entry;
    match (text.parse::<f64>(), alternatives.iter().position(|value| value == text)) {
        (Ok(_), Some(at)) => {
            // Counts of taps go in strides, since one more or less changes nothing that can be measured.
            let stride = if alternatives.len() > 32 { (at / 3).max(1) } else { 1 };
            let lower = alternatives[..at].iter().rev().skip(stride - 1).step_by(stride);
            vec![lower.cloned().collect(), alternatives[at..].iter().step_by(stride).skip(1).cloned().collect()]
        }
        (Ok(value), None) => [-1.0, 1.0]
            .map(|way: f64| {
                let step = |steps: i32| match info.scale {
                    Scale::Logarithmic if value > 0.0 => value * 2f64.powf(way * f64::from(steps * (steps + 1)) / 2.5),
                    Scale::Logarithmic => way * info.max / 64.0 * f64::from(steps),
                    _ => value + way * (info.max - info.min) * 0.12 * f64::from(steps),
                };
                (1..6).map(|steps| rounded(step(steps).clamp(info.min, info.max))).collect()
            })
            .into(),
        // What is automatic stays so.
        (Err(_), _) => alternatives.iter().filter(|value| *value != text).map(|value| vec![value.clone()]).collect(),
    }
}

struct Search<'s, 'a> {
    study: &'s mut Study<'a>,
    budget: Budget,
    trials: Vec<Trial>,
    trial_limit: usize,
    progress: Progress<'s>,
}

impl Search<'_, '_> {
    /// Over 1 is over budget.
    fn spent(&self, trial: &Trial) -> f64 {
        let time = self.budget.ms.map_or(0.0, |ms| trial.shadow_ms / ms);
        time.max(self.budget.bytes.map_or(0.0, |bytes| trial.memory_bytes as f64 / bytes as f64))
    }

    /// Going over budget is dear but allowed, so that one move can be paid for by the next. Of equals, the cheaper wins.
    fn cost(&self, trial: &Trial) -> f64 {
        let spent = self.spent(trial).max(1e-3);
        (trial.score.error + 0.01) * spent.max(1.0).powi(3) * spent.powf(0.05)
    }

    fn attempt(&mut self, settings: &Settings) -> Result<Option<Trial>> {
        if let Some(known) = self.trials.iter().find(|trial| trial.settings == *settings) {
            return Ok(Some(known.clone()));
        }
        if self.trials.len() >= self.trial_limit || settings.check().is_err() {
            return Ok(None);
        }
        self.progress.report(self.trials.len() as f32 / MOST_TRIALS as f32)?;
        let label = changes(&self.trials[0].settings, settings).join(" ");
        match self.study.glance(label, settings, self.budget.ms.map_or(0.0, |ms| 1.5 * ms)) {
            Ok(trial) => self.trials.push(trial),
            Err(Error::Render(shadowlab_renderer::Error::TooLarge { .. } | shadowlab_renderer::Error::Conflict(_))) => {
                return Ok(None);
            }
            Err(other) => return Err(other),
        }
        Ok(self.trials.last().cloned())
    }

    /// The best that moving one setting can do.
    fn improve(&mut self, from: &Trial, entry: &Entry) -> Result<Trial> {
        let mut best = from.clone();
        for run in moves(entry) {
            let mut to_beat = self.cost(from);
            for value in run.iter().filter(|value| !is_off_limits(&entry.path, value)) {
                let mut settings = from.settings.clone();
                set(&mut settings, &entry.path, value)?;
                let Some(trial) =
                    self.attempt(&settings)?.filter(|trial| self.cost(trial) < to_beat * (1.0 - LEAST_GAIN))
                else {
                    break;
                };
                to_beat = self.cost(&trial);
                if to_beat < self.cost(&best) {
                    best = trial;
                }
            }
        }
        Ok(best)
    }

    fn descend(&mut self, mut current: Trial) -> Result<()> {
        let lights = &self.study.views[0].surface.shot.lights;
        let suns = lights.iter().filter(|light| matches!(light.emitter, Emitter::Sun(_))).count();
        let (has_sun, has_lamp, any_filter) = (suns > 0, suns < lights.len(), self.budget.any_filter);
        let matters = |path: &str| match path.split('.').next() {
            Some("projection" | "map" | "savings") => has_sun,
            Some("lamps") => has_lamp,
            _ => any_filter || !["filter", "contact"].contains(&path),
        };
        loop {
            let (start, mut visited) = (current.clone(), Vec::new());
            // A choice brings settings of its own, so the list is made again after each move. The choice of filter goes
            // last, when the map that it is judged on is a good one.
            let next = |settings: &Settings, visited: &[String]| {
                let open = entries(settings)
                    .into_iter()
                    .filter(|entry| matters(&entry.path) && !visited.contains(&entry.path));
                open.min_by_key(|entry| {
                    (entry.info.advanced, entry.path.starts_with("filter"), entry.path.matches('.').count())
                })
            };
            while let Some(entry) = next(&current.settings, &visited) {
                current = self.improve(&current, &entry)?;
                visited.push(entry.path);
            }
            if current == start {
                return Ok(());
            }
        }
    }

    /// The faults that are still large, and that nothing of a like total error made much smaller.
    fn stubborn_faults(&self, best: &Trial) -> impl Iterator<Item = String> {
        let is_sun = matches!(self.study.views[0].surface.shot.lights[0].emitter, Emitter::Sun(_));
        Cause::ALL.into_iter().filter_map(move |cause| {
            let alike = self.trials.iter().filter(|trial| trial.score.error <= 1.25 * best.score.error);
            let (left, least) =
                (best.score.of(cause), alike.map(|trial| trial.score.of(cause)).fold(f64::MAX, f64::min));
            (left > (0.25 * best.score.error).max(0.05) && least > 0.4 * left).then(|| {
                let (filter, fault) = (best.settings.filter.option().label, cause.label().to_lowercase());
                let cure = cause.cure(&best.settings, is_sun);
                format!(
                    "No value tried for {filter} removes the {fault}, which still costs {}. To go further, {cure}.",
                    percent(left)
                )
            })
        })
    }
}

/// What turns one set of settings into another, leaving out what a changed choice brings by default.
fn changes(from: &Settings, to: &Settings) -> Vec<String> {
    let (mut settings, mut changes) = (from.clone(), Vec::new());
    while let Some((path, value)) =
        differences(&settings, to).into_iter().find_map(|change| Some((change.path, change.a.and(change.b)?)))
    {
        if set(&mut settings, &path, &value).is_err() {
            break;
        }
        changes.push(format!("{path}={value}"));
    }
    changes
}

impl Study<'_> {
    pub fn tune(&mut self, budget: Budget, progress: Progress) -> Result<Tuned> {
        let start = self.experiment.settings.clone();
        let first = self.glance("start".into(), &start, f64::MAX)?;
        let budget = Budget { ms: budget.ms.or(budget.bytes.is_none().then_some(first.shadow_ms)), ..budget };
        let mut search = Search {
            study: self,
            budget,
            trials: vec![first.clone()],
            trial_limit: MOST_TRIALS / 2,
            progress: progress.part(0.0, 0.9),
        };
        search.descend(first.clone())?;
        // Bias, projection and resolution often gain only together, so the search starts again from the default ones.
        search.trial_limit = MOST_TRIALS;
        let filter = if budget.any_filter { Settings::default().filter } else { start.filter.clone() };
        let Settings { bias, projection, map, .. } = Settings::default();
        let map = SunMap { distance: start.map.distance, ..map };
        if let Some(second) = search.attempt(&Settings { filter, bias, projection, map, ..start.clone() })? {
            search.descend(second)?;
        }

        let rank = |trial: &&Trial| (search.spent(trial).max(1.0), search.cost(trial));
        let best =
            search.trials.iter().min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        let best = best.unwrap_or(&first).clone();
        let within_budget = search.spent(&best) <= 1.0;
        let mut notes: Vec<_> = search.stubborn_faults(&best).collect();
        if !within_budget {
            let (ms, memory) = (milliseconds(best.shadow_ms), mebibytes(best.memory_bytes));
            notes.insert(0, format!("Nothing that was tried fits the budget. The nearest takes {ms} and {memory}."));
        }
        let mut trials = search.trials;
        mark_pareto_front(&mut trials);

        let entrants = [("before".into(), start.clone()), ("after".into(), best.settings.clone())];
        let [before, after] =
            <[Trial; 2]>::try_from(self.compare(&entrants, progress.part(0.9, 1.0))?).unwrap_or([first, best]);
        if let Some((was, is)) = before.shimmer.zip(after.shimmer).filter(|(was, is)| *is > 2.0 * was + 0.02) {
            notes.push(format!("It shimmers more while the camera moves: {} against {}.", percent(is), percent(was)));
        }
        Ok(Tuned { changes: changes(&start, &after.settings), before, after, notes, within_budget, trials })
    }
}
