//! Advice along a path. Cures for error are sought in a few of its frames as stills, and cures for flicker on a few of
//! its stretches. The best of both are then measured on the whole of it.

use serde::Serialize;
use shadowlab_settings::Role;

use super::change::{Change, Move};
use super::price::{Estimate, gains_little_on, price, stake};
use super::runs::{Run, Setup};
use super::topic::is_bias;
use super::{Advice, LEAST_GAIN, MOST_SUGGESTIONS, Suggestion};
use crate::study::along::Extent;
use crate::study::scope::is_discrete;
use crate::study::{Study, Trial};
use crate::{Causes, Error, Progress, Result, Score};

/// How many values of one setting are tried, while each gains on the one before.
const MOST_STEPS: usize = 2;

/// What advice has only along a path.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Unsteadiness {
    pub flicker: Option<f64>,
    pub pop: Option<f64>,
}

impl Unsteadiness {
    fn of(trial: &Trial) -> Option<Self> {
        trial.motion.as_ref().map(|motion| Self { flicker: motion.flicker, pop: motion.pop })
    }
}

/// A change with its trial on the stretches, and its demerit there with its price added.
struct Tried {
    change: Change,
    trial: Trial,
    cost: f64,
}

/// Flicker comes of where the texels lie, how large they are and how they are filtered, and hardly of a bias.
fn may_steady(run: &Run) -> bool {
    let Some(step @ Move::Setting { from, .. }) = run.first() else { return false };
    from.role == Some(Role::Temporal) || (is_discrete(from) && !from.info.advanced && !is_bias(step))
}

impl Study<'_> {
    /// `None` if it cannot be drawn.
    async fn trial_of(&mut self, change: &Change, extent: Extent, progress: Progress<'_>) -> Result<Option<Trial>> {
        let experiment = self.experiment.with_settings(&change.settings);
        Error::unless_refused(self.trial_along(String::new(), &experiment, extent, progress).await)
    }

    /// `None` too if it takes far too much memory.
    async fn tried(&mut self, change: Change, start: &Trial, progress: Progress<'_>) -> Result<Option<Tried>> {
        let Some(trial) = self.trial_of(&change, Extent::Stretches, progress).await? else { return Ok(None) };
        // Jagged edges and lost shadows need no guard here: the first flicker, and the second are no cure for that.
        let [before, after] = [start, &trial].map(|trial| Estimate {
            score: Score::default(),
            memory_bytes: trial.memory_bytes,
            is_jagged: false,
        });
        let cost = trial.demerit() + stake(start.demerit(), trial.demerit()) * price(&change, &before, &after);
        Ok(after.is_sensible_after(&before).then_some(Tried { change, trial, cost }))
    }

    /// The best value of each setting that steadies the shadow.
    async fn cures_for_flicker(&mut self, setup: &Setup, start: &Trial, progress: Progress<'_>) -> Result<Vec<Tried>> {
        let runs: Vec<_> = setup.runs(&start.settings).into_iter().filter(may_steady).collect();
        let mut cures = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            let mut best: Option<Tried> = None;
            let changes = run.iter().filter_map(|step| Change::of(&start.settings, vec![step.clone()]));
            for (step, change) in changes.take(MOST_STEPS).enumerate() {
                let to_beat = best.as_ref().map_or(start.demerit(), |best| best.cost);
                let tried = self.tried(change, start, progress.step(index, runs.len()).step(step, MOST_STEPS)).await?;
                let Some(better) = tried.filter(|it| it.cost < to_beat && it.trial.flicker() < start.flicker()) else {
                    break;
                };
                best = Some(better);
            }
            cures.extend(best);
        }
        cures.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(cures)
    }

    /// `stills` is the score of the frames that `cures_for_error` were found in.
    pub(super) async fn advise_along(
        &mut self,
        stills: Score,
        setup: &Setup,
        cures_for_error: Vec<Change>,
        progress: Progress<'_>,
    ) -> Result<Advice> {
        let experiment = self.experiment.clone();
        let start = self.trial_along(String::new(), &experiment, Extent::Stretches, progress.part(0.0, 0.02)).await?;
        let mut tried = self.cures_for_flicker(setup, &start, progress.part(0.02, 0.5)).await?;

        // A camera's planes that suit a few frames may clip what others see.
        let moves_no_plane = |change: &Change| !change.moves.iter().any(|step| matches!(step, Move::CameraPlane(..)));
        let mut others: Vec<_> = cures_for_error.into_iter().filter(moves_no_plane).collect();
        if let Some((steadiest, rest)) = tried.split_first() {
            let seconds = rest.iter().take(2).map(|second| &second.change).chain(&others);
            let is_one_other = |second: &&Change| second.moves.len() == 1 && !second.keys().eq(steadiest.change.keys());
            let pair =
                |second: &Change| Change::of(&start.settings, [&steadiest.change.moves[..], &second.moves].concat());
            let pairs: Vec<_> = seconds.filter(is_one_other).filter_map(pair).collect();
            others.extend(pairs);
        }
        let count = others.len();
        for (index, change) in others.into_iter().enumerate() {
            if !tried.iter().any(|known| known.change.is_like(&change)) {
                tried.extend(self.tried(change, &start, progress.part(0.5, 0.6).step(index, count)).await?);
            }
        }

        let (finalists, progress) = (finalists(tried, &start), progress.part(0.6, 1.0));
        let runs = finalists.len() + 1;
        let before = self.trial_along(String::new(), &experiment, Extent::Whole, progress.step(0, runs)).await?;
        let mut confirmed = Vec::new();
        for (index, change) in (1..).zip(finalists) {
            let after = self.trial_of(&change, Extent::Whole, progress.step(index, runs)).await?;
            confirmed.extend(after.filter(|after| gains_on(after, &before)).map(|after| (change, after)));
        }
        confirmed.sort_by(|(_, a), (_, b)| a.demerit().total_cmp(&b.demerit()));
        let suggestion = |(change, after): (Change, Trial)| Suggestion {
            set: change.assignments(),
            why: format!("{}. {}", change.instruction(), effect(&before, &after)),
            error: after.score.error,
            motion: Unsteadiness::of(&after),
            time: after.time,
            memory_bytes: after.memory_bytes,
        };
        Ok(Advice {
            score: before.score,
            causes_in_stills: stills.causes,
            cause: stills.main_cause(),
            motion: Unsteadiness::of(&before),
            time: before.time,
            memory_bytes: before.memory_bytes,
            suggestions: confirmed.into_iter().map(suggestion).collect(),
        })
    }
}

fn gains_on(after: &Trial, before: &Trial) -> bool {
    before.demerit() - after.demerit() >= (LEAST_GAIN * before.demerit()).max(Causes::NEGLIGIBLE)
}

/// Those that are most worth their price, and that are not much like each other.
fn finalists(mut tried: Vec<Tried>, start: &Trial) -> Vec<Change> {
    tried.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut chosen: Vec<Tried> = Vec::new();
    for next in tried.into_iter().filter(|tried| gains_on(&tried.trial, start)) {
        let is_outdone = |better: &Tried| {
            let is_within = better.change.keys().all(|key| next.change.keys().any(|own| own == key));
            is_within || gains_little_on(next.trial.demerit(), better.trial.demerit())
        };
        if !chosen.iter().any(is_outdone) {
            chosen.push(next);
        }
    }
    chosen.into_iter().take(MOST_SUGGESTIONS).map(|tried| tried.change).collect()
}

/// What a change does to flicker and to error, as a sentence. What it does less than 3 % to is left out.
fn effect(before: &Trial, after: &Trial) -> String {
    let changes = [("flicker", before.flicker(), after.flicker()), ("error", before.score.error, after.score.error)];
    let shares =
        changes.into_iter().filter(|(_, was, _)| *was > 0.0).map(|(name, was, is)| (name, 100.0 * (is / was - 1.0)));
    let (gains, losses): (Vec<_>, Vec<_>) =
        shares.filter(|(_, share)| share.abs() >= 3.0).partition(|(_, share)| *share < 0.0);
    let gains: Vec<_> = gains.iter().map(|(name, share)| format!("{:.0} % of the {name}", -share)).collect();
    let losses: String = losses.iter().map(|(name, share)| format!(", and adds {share:.0} % to the {name}")).collect();
    format!("That takes away {}{losses}.", if gains.is_empty() { "a little".into() } else { gains.join(" and ") })
}
