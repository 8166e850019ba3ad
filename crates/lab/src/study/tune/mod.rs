//! The tuner: the least error within a budget, or the least time at no more error.

mod moves;
mod search;

use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::{LightKinds, Seen};
use shadowlab_renderer::projection::SunMap;
use shadowlab_settings::{differences, entries, set, settings, suggestion};

use self::moves::{Scope, is_within};
use self::search::Search;
use super::{Study, Trial, mark_pareto_front};
use crate::units::{mebibytes, milliseconds, percent};
use crate::{Cause, Error, Progress, Result};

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

const MOST_TRIALS: usize = 160;
/// It needs more, because each of its biases and distances must be fitted to each size of map.
const MOST_TRIALS_OF_AN_ENGINE: usize = 600;

/// The faults that are still large, and that nothing of a like total error made much smaller.
fn stubborn_faults(trials: &[Trial], best: &Trial, is_sun: bool) -> Vec<String> {
    let note = |cause: Cause| {
        let alike = trials.iter().filter(|trial| trial.score.error <= 1.25 * best.score.error);
        let (left, least) = (best.score.of(cause), alike.map(|trial| trial.score.of(cause)).fold(f64::MAX, f64::min));
        (left > (0.25 * best.score.error).max(0.05) && least > 0.4 * left).then(|| {
            let (title, fault) = (best.settings.title(), cause.label().to_lowercase());
            let cure = cause.cure(&best.settings, is_sun);
            format!(
                "No value tried for {title} removes the {fault}, which still costs {}. To go further, {cure}.",
                percent(left)
            )
        })
    };
    Cause::ALL.into_iter().filter_map(note).collect()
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
    fn seen(&self) -> Result<Seen> {
        let mut seen = Seen::new(self.bench.stage().bounds());
        self.views.iter().try_for_each(|view| seen.add(&self.bench.gpu, &view.surface))?;
        Ok(seen)
    }

    /// Bias, projection and resolution often gain only together, so the search starts a second time: from the default
    /// ones or, in an engine, from distances that suit the view.
    fn second_start(&mut self, start: &Settings, scope: &Scope) -> Result<Settings> {
        let Settings { engine, filter, bias, projection, map, .. } = Settings::default();
        let mut second = if start.is_general() || scope.any_filter {
            let filter = if scope.any_filter { filter } else { start.filter.clone() };
            let map = SunMap { distance: start.map.distance, ..map };
            Settings { engine, filter, bias, projection, map, ..start.clone() }
        } else {
            let engine = start.engine.suited_to(&self.views[0].surface.shot.lights, &self.seen()?);
            Settings { engine, ..start.clone() }
        };
        for entry in entries(start).into_iter().filter(|entry| scope.is_kept(&entry.path)) {
            set(&mut second, &entry.path, &entry.text)?;
        }
        Ok(second)
    }

    fn scope(&self, any_filter: bool) -> Result<Scope> {
        let known: Vec<_> = entries(&self.experiment.settings).into_iter().map(|entry| entry.path).collect();
        let kept: Vec<_> = self.kept.iter().map(|path| path.trim().replace('-', "_")).collect();
        match kept.iter().find(|kept| !known.iter().any(|path| is_within(path, kept))) {
            Some(unknown) => {
                Err(Error::Request(format!("there is no setting `{unknown}` to keep; {}", suggestion(unknown, &known))))
            }
            None => Ok(Scope { lights: LightKinds::of(&self.views[0].surface.shot.lights), any_filter, kept }),
        }
    }

    /// If it is cancelled once it has found something better, it returns that.
    pub fn tune(&mut self, mut budget: Budget, progress: Progress) -> Result<Tuned> {
        let (start, scope) = (self.experiment.settings.clone(), self.scope(budget.any_filter)?);
        let (first, second) = (self.glance("start".into(), &start, f64::MAX)?, self.second_start(&start, &scope)?);
        if budget.goal == Goal::LeastError && budget.bytes.is_none() {
            budget.ms.get_or_insert(first.shadow_ms);
        }
        let is_sun = scope.lights.sun;
        let most_trials = if second.is_general() { MOST_TRIALS } else { MOST_TRIALS_OF_AN_ENGINE };
        let mut search = Search::new(self, first.clone(), budget, scope, most_trials, progress.part(0.0, 0.9));
        let is_stopped = match search.run(&second) {
            Err(Error::Cancelled) if *search.best() != first => true,
            other => other.map(|()| false)?,
        };

        let best = search.best().clone();
        let within_budget = search.spent(&best) <= 1.0;
        let mut notes = stubborn_faults(&search.trials, &best, is_sun);
        if !within_budget {
            let (ms, memory) = (milliseconds(best.shadow_ms), mebibytes(best.memory_bytes));
            notes.insert(0, format!("Nothing that was tried fits the budget. The nearest takes {ms} and {memory}."));
        }
        if !best.settings.is_general() && is_sun && search.study.views.len() == 1 {
            notes.push("The distances suit this one view. Save more views first, and they will suit them all.".into());
        }
        let mut trials = search.trials;
        mark_pareto_front(&mut trials);

        let entrants = [("before".into(), start.clone()), ("after".into(), best.settings.clone())];
        let measured = if is_stopped { Vec::new() } else { self.compare(&entrants, progress.part(0.9, 1.0))? };
        let [before, after] = <[Trial; 2]>::try_from(measured).unwrap_or([first, best]);
        notes.extend(
            is_stopped.then(|| format!("It was stopped after {} trials, and this is the best of those.", trials.len())),
        );
        if let Some((was, is)) = before.shimmer.zip(after.shimmer).filter(|(was, is)| *is > 2.0 * was + 0.02) {
            notes.push(format!("It shimmers more while the camera moves: {} against {}.", percent(is), percent(was)));
        }
        Ok(Tuned { changes: changes(&start, &after.settings), before, after, notes, within_budget, trials })
    }
}
