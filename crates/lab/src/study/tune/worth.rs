//! What each of the tuner's changes is worth: how the result fares with that one change taken back.

use serde::Serialize;
use shadowlab_renderer::Settings;
use shadowlab_settings::{differences, set};

use super::search::Search;
use crate::study::Trial;
use crate::units::{mebibytes, milliseconds, percent};
use crate::{Causes, Result};

/// A change that takes away less than this share of the error takes away none.
const LEAST_GAIN: f64 = 0.01;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Worth {
    /// As `--set` takes it.
    pub set: String,
    /// `None` if the other changes cannot be drawn without it.
    #[serde(flatten)]
    pub saves: Option<Saving>,
}

/// How much more there is of each without a change. What it costs is negative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Saving {
    #[serde(rename = "saves_error")]
    pub error: f64,
    /// `None` if it is within the noise.
    #[serde(rename = "saves_ms")]
    pub ms: Option<f64>,
    #[serde(rename = "saves_bytes")]
    pub bytes: i64,
}

impl Saving {
    fn between(with: &Trial, without: &Trial) -> Self {
        let is_telling = with.time.is_quicker_than(without.time) || without.time.is_quicker_than(with.time);
        Self {
            error: without.score.error - with.score.error,
            ms: is_telling.then_some(without.time.ms - with.time.ms),
            bytes: without.memory_bytes as i64 - with.memory_bytes as i64,
        }
    }
}

impl std::fmt::Display for Worth {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Some(Saving { error, ms, bytes }) = self.saves else {
            return write!(to, "{}: the other changes need it", self.set);
        };
        let amounts = [
            (error.abs() >= Causes::NEGLIGIBLE).then(|| (error > 0.0, format!("{} of error", percent(error.abs())))),
            ms.map(|ms| (ms > 0.0, milliseconds(ms.abs()))),
            (bytes != 0).then(|| (bytes > 0, mebibytes(bytes.unsigned_abs()))),
        ];
        let clause = |(verb, is_saved): (&str, bool)| {
            let those = amounts.iter().flatten().filter(|(saves, _)| *saves == is_saved);
            let those: Vec<_> = those.map(|(_, amount)| amount.as_str()).collect();
            (!those.is_empty()).then(|| format!("{verb} {}", those.join(" and ")))
        };
        let clauses: Vec<_> = [("saves", true), ("costs", false)].into_iter().filter_map(clause).collect();
        match clauses.is_empty() {
            true => write!(to, "{}: worth little alone, but the small changes add up", self.set),
            false => write!(to, "{}: {}", self.set, clauses.join(", and ")),
        }
    }
}

/// What turns one set of settings into another, leaving out what a changed choice brings by default.
pub fn changes(from: &Settings, to: &Settings) -> Vec<(String, String)> {
    let (mut settings, mut changes) = (from.clone(), Vec::new());
    while let Some((path, value)) =
        differences(&settings, to).into_iter().find_map(|change| Some((change.path, change.a.and(change.b)?)))
    {
        if set(&mut settings, &path, &value).is_err() {
            break;
        }
        changes.push((path, value));
    }
    changes
}

pub fn assignment((path, value): &(String, String)) -> String {
    format!("{path}={value}")
}

impl Search<'_, '_> {
    /// The trial with every change of another but one.
    fn without(&mut self, with: &Trial, left_out: &str) -> Result<Option<Trial>> {
        let mut settings = self.trials[0].settings.clone();
        for (path, value) in changes(&settings, &with.settings).iter().filter(|(path, _)| path != left_out) {
            // A setting of a choice that was taken back has gone with it.
            _ = set(&mut settings, path, value);
        }
        self.timed(&settings)
    }

    /// A trial with the changes that are worth nothing taken back, the last first.
    pub fn pruned(&mut self, best: &Trial) -> Result<Trial> {
        let allowed_error = best.score.error + (LEAST_GAIN * best.score.error).max(Causes::NEGLIGIBLE);
        let best = &self.timed(&best.settings)?.unwrap_or_else(|| best.clone());
        let mut pruned = best.clone();
        for (path, _) in changes(&self.trials[0].settings, &best.settings).iter().rev() {
            let Some(without) = self.without(&pruned, path)? else { continue };
            let costs_no_more =
                !pruned.time.is_quicker_than(without.time) && without.memory_bytes <= pruned.memory_bytes;
            // Its time is alike to within the noise, which must not count against the budget either.
            let fits = self.spent(&Trial { time: best.time, ..without.clone() }) <= self.spent(best).max(1.0);
            if without.score.error <= allowed_error && costs_no_more && fits {
                pruned = without;
            }
        }
        Ok(pruned)
    }

    pub fn worth(&mut self, result: &Trial) -> Result<Vec<Worth>> {
        let mut all = Vec::new();
        for change in changes(&self.trials[0].settings, &result.settings) {
            let saves = self.without(result, &change.0)?.map(|without| Saving::between(result, &without));
            all.push(Worth { set: assignment(&change), saves });
        }
        Ok(all)
    }
}
