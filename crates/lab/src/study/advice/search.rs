//! The search for advice: each setting alone, then a second beside the best of those, then finer values.

use std::collections::VecDeque;

use shadowlab_renderer::engines::Seen;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_settings::Kind;

use super::change::{Change, Move};
use super::price::{Estimate, PRICE_OF_A_SECOND_MOVE, gains_little_on, price, stake};
use super::runs::{Run, Setup, finer_runs};
use super::topic::{causes_of, is_bias};
use crate::study::scope::{is_discrete, is_map_side};
use crate::{Cause, Causes, Result, Score};

/// How many of the best single moves are given a second.
const PAIRED: usize = 3;
/// How many trials each stage may make, so that a scene with every kind of light is advised on in good time.
const MOST_TRIALS: [usize; 3] = [200, 80, 20];
/// How many values of a run may fail to gain, if its setting is for a fault that matters. A plane that is far from where
/// it should be takes several, and so does a filter that is wide enough to make acne.
const MOST_IDLE_STEPS: u32 = 3;
/// The share of the error from which a fault matters.
const TELLING_SHARE: f64 = 0.25;
const SHARE_WORTH_A_SHADER: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Singles,
    Pairs,
    Finer,
}

struct Tried {
    change: Change,
    error: f64,
    /// The error with the change's price added.
    cost: f64,
}

/// A run that is being followed.
struct Line {
    /// Each is a whole change.
    steps: VecDeque<Vec<Move>>,
    /// That of the step before.
    last_cost: f64,
    idle_steps: u32,
}

pub struct Search {
    pub setup: Setup,
    start: Change,
    /// As shares of the error.
    causes: Causes,
    /// The start's, once it is known.
    before: Option<Estimate>,
    tried: Vec<Tried>,
    stage: Stage,
    trials_in_stage: usize,
    lines: VecDeque<Line>,
    lines_in_stage: usize,
    /// Settings with shaders of their own that are soon to be tried, for the caller to take.
    pub upcoming: Vec<Settings>,
}

impl Search {
    pub fn new(start: Change, score: &Score, shot: Shot, seen: Seen) -> Self {
        let causes = Causes(score.causes.unwrap_or_default().0.map(|error| error / score.error));
        Self {
            setup: Setup { shot, seen, in_motion: false, needs_rays: causes.of(Cause::Inherent) >= TELLING_SHARE },
            start,
            causes,
            before: None,
            tried: Vec::new(),
            stage: Stage::Singles,
            trials_in_stage: 0,
            lines: VecDeque::new(),
            lines_in_stage: 1,
            upcoming: Vec::new(),
        }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        let (from, to) = [(0.0, 0.55), (0.55, 0.9), (0.9, 1.0)][self.stage as usize];
        let left = self.lines.len() as f32 / self.lines_in_stage.max(1) as f32;
        self.before.map_or(0.0, |_| to - (to - from) * left)
    }

    /// Makes at most one trial, which `estimate` draws unless it cannot be drawn. It returns whether there is more to do.
    pub async fn advance(&mut self, estimate: impl AsyncFnOnce(&Change) -> Result<Option<Estimate>>) -> Result<bool> {
        let Some(before) = self.before else {
            self.before = estimate(&self.start).await?;
            let error = self.before.map_or(0.0, |before| before.score.error);
            let runs = self.setup.runs(&self.start.settings).into_iter();
            self.begin(Stage::Singles, runs.map(|run| Line::after(&[], run, error)).collect());
            return Ok(self.before.is_some());
        };
        let has_trials_left = self.trials_in_stage < MOST_TRIALS[self.stage as usize];
        let Some(mut line) = self.lines.pop_front().filter(|_| has_trials_left) else {
            match self.stage {
                Stage::Singles => self.begin(Stage::Pairs, self.pairs(before.score.error)),
                Stage::Pairs => self.begin(Stage::Finer, self.finer()),
                Stage::Finer => return Ok(false),
            }
            return Ok(true);
        };
        let Some(moves) = line.steps.pop_front() else { return Ok(true) };
        // A value may conflict with another setting, while the next one along does not.
        if let Some(change) = Change::of(&self.start.settings, moves) {
            if !self.tried.iter().any(|tried| tried.change.is_like(&change)) {
                self.trials_in_stage += 1;
                let Some(after) = estimate(&change).await?.filter(|after| after.is_sensible_after(&before)) else {
                    return Ok(true);
                };
                let error = after.score.error;
                let cost = error + stake(before.score.error, error) * price(&change, &before, &after);
                self.tried.push(Tried { change: change.clone(), error, cost });
            }
            let tried = self.tried.iter().find(|tried| tried.change.is_like(&change));
            let matters = self.share_addressed(change.moves.last()) >= TELLING_SHARE;
            if !tried.is_some_and(|tried| line.goes_on_after(tried, before.score.error, matters)) {
                return Ok(true);
            }
        }
        self.lines.push_front(line);
        Ok(true)
    }

    fn begin(&mut self, stage: Stage, lines: VecDeque<Line>) {
        // Those that need other shaders go last, which gives other threads the time to compile them. That takes far longer
        // than a trial, so they are tried only against a fault that there is.
        let (mut compiling, ready): (VecDeque<_>, VecDeque<_>) = lines.into_iter().partition(Line::needs_shaders);
        compiling.retain(|line| self.share_addressed(line.last_move()) >= SHARE_WORTH_A_SHADER);
        let next_steps = compiling.iter().flat_map(|line| line.steps.iter().take(2));
        let changes = next_steps.filter_map(|moves| Change::of(&self.start.settings, moves.clone()));
        self.upcoming = changes.map(|change| change.settings).collect();
        self.lines = ready.into_iter().chain(compiling).collect();
        (self.stage, self.trials_in_stage, self.lines_in_stage) = (stage, 0, self.lines.len());
    }

    /// The share of the error that is from the faults which some moves are for.
    fn share_addressed<'a>(&self, moves: impl IntoIterator<Item = &'a Move>) -> f64 {
        let addressed: Vec<_> = moves.into_iter().flat_map(causes_of).collect();
        Cause::ALL.iter().filter(|cause| addressed.contains(cause)).map(|cause| self.causes.of(*cause)).sum()
    }

    /// The trials, but for those that gain much by the way, while others gain nearly as much on purpose.
    fn straightforward(&self) -> Vec<&Tried> {
        let error_before = self.before.map_or(1.0, |before| before.score.error);
        let gain = |tried: &Tried| 1.0 - tried.error / error_before;
        let is_direct = |tried: &&Tried| gain(tried) <= self.share_addressed(&tried.change.moves) + TELLING_SHARE;
        let (direct, roundabout): (Vec<_>, Vec<_>) = self.tried.iter().partition(is_direct);
        let best_direct = direct.iter().copied().map(gain).fold(0.0, f64::max);
        direct.into_iter().chain(roundabout.into_iter().filter(|tried| 0.7 * gain(tried) > best_direct)).collect()
    }

    /// The best trial of each set of settings, the best first.
    fn leaders(&self) -> Vec<&Tried> {
        let mut sorted = self.straightforward();
        sorted.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut leaders: Vec<&Tried> = Vec::new();
        for tried in sorted {
            // A pair is no use if it is no better than one of its halves, nor if it is a second way to finish a move.
            let is_outdone = |better: &&Tried| {
                let is_within = better.change.keys().all(|key| tried.change.keys().any(|own| own == key));
                let are_pairs = better.change.moves.len() > 1 && tried.change.moves.len() > 1;
                is_within || (are_pairs && better.change.keys().next() == tried.change.keys().next())
            };
            if !leaders.iter().any(is_outdone) {
                leaders.push(tried);
            }
        }
        leaders
    }

    fn pairs(&self, error_before: f64) -> VecDeque<Line> {
        let singles = self.leaders();
        let helps = |tried: &Tried| tried.error < 0.99 * error_before;
        // A new box has texels of another size, and may do harm until it has a bias to suit them.
        let is_box = |tried: &Tried| matches!(tried.change.moves[..], [Move::Box { .. }]);
        let boxes = singles.iter().filter(|tried| is_box(tried));
        let firsts = boxes.chain(singles.iter().filter(|tried| helps(tried) && !is_box(tried))).take(PAIRED);

        let mut lines = VecDeque::new();
        for first in firsts {
            // What did nothing alone is left out, but for biases, which must suit whatever else has moved.
            let is_promising = |run: &Run| {
                let Some(step) = run.first() else { return false };
                let key = step.key();
                let alone: Vec<_> = self.tried.iter().filter(|single| single.change.keys().eq([key])).collect();
                let has_effect = |single: &&Tried| (single.error / error_before - 1.0).abs() > 0.002;
                let may_help =
                    self.share_addressed([step]) > 0.005 && (alone.is_empty() || alone.iter().any(has_effect));
                !first.change.keys().eq([key]) && (is_bias(step) || may_help)
            };
            let runs = self.setup.runs(&first.change.settings).into_iter().filter(is_promising);
            let last_cost = first.cost + PRICE_OF_A_SECOND_MOVE * stake(error_before, first.error);
            lines.extend(runs.map(|run| Line::after(&first.change.moves, run, last_cost)));
        }
        lines
    }

    fn finer(&self) -> VecDeque<Line> {
        let mut lines = VecDeque::new();
        for Tried { change, cost, .. } in self.leaders().into_iter().take(PAIRED) {
            for (at, step) in change.moves.iter().enumerate() {
                let in_its_place = |finer: Move| {
                    let mut moves = change.moves.clone();
                    moves[at] = finer;
                    moves
                };
                lines.extend(finer_runs(step).into_iter().map(|run| Line {
                    steps: run.into_iter().map(in_its_place).collect(),
                    last_cost: *cost,
                    idle_steps: MOST_IDLE_STEPS,
                }));
            }
        }
        lines
    }

    /// The changes that are most worth their price, and that are not much like each other.
    pub fn best(&self, count: usize) -> Vec<Change> {
        let error_before = self.before.map_or(0.0, |before| before.score.error);
        let helpful = self.leaders().into_iter().filter(|tried| tried.error < (1.0 - super::LEAST_GAIN) * error_before);
        let mut chosen: Vec<&Tried> = Vec::new();
        for tried in helpful {
            if !chosen.iter().any(|earlier| gains_little_on(tried.error, earlier.error)) {
                chosen.push(tried);
            }
        }
        chosen.into_iter().take(count).map(|tried| tried.change.clone()).collect()
    }
}

impl Line {
    fn after(made: &[Move], run: Run, last_cost: f64) -> Self {
        Self { steps: run.into_iter().map(|step| [made, &[step]].concat()).collect(), last_cost, idle_steps: 0 }
    }

    fn last_move(&self) -> Option<&Move> {
        self.steps.front()?.last()
    }

    /// Choices and counts are constants in shaders, and a size that was 0 may switch a filter on. No bias is either.
    fn needs_shaders(&self) -> bool {
        let Some(step @ Move::Setting { from, .. }) = self.last_move() else { return false };
        let is_constant =
            (is_discrete(from) && !is_map_side(from)) || matches!(from.kind, Kind::Number(0.0) | Kind::Whole(0));
        is_constant && !is_bias(step)
    }

    /// It goes on while it gains and, if its setting `matters`, for a few steps that do little or no harm.
    fn goes_on_after(&mut self, tried: &Tried, error_before: f64, matters: bool) -> bool {
        let gain = (std::mem::replace(&mut self.last_cost, tried.cost) - tried.cost) / stake(error_before, tried.error);
        if gain > 0.004 {
            return true;
        }
        // Another count of taps or cascades is another shader, which is too slow to try on the off chance.
        let is_count = matches!(tried.change.moves.last(), Some(Move::Setting { from, .. }) if is_discrete(from));
        self.idle_steps += 1;
        matters && !is_count && gain > -0.1 && self.idle_steps < MOST_IDLE_STEPS
    }
}
