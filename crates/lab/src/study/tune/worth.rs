//! What each of the tuner's changes is worth: how the result fares with that one change taken back.

use serde::Serialize;
use shadowlab_renderer::Settings;
use shadowlab_settings::{differences, set};

use super::lights::OF_LIGHTS;
use super::search::{Search, TIMING_NOISE};
use crate::study::{Trial, assignment};
use crate::units::{fine_percent, mebibytes, milliseconds, percent};
use crate::{Causes, Result};

/// A change that takes away less than this share of the error takes away none.
const LEAST_GAIN: f64 = 0.01;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Worth {
    /// As `--set` takes it, or `lights` for the overrides of single lights, which are judged together.
    pub set: String,
    /// Those overrides, each as `--set` takes it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<String>,
    /// `None` if the other changes cannot be drawn without it.
    #[serde(flatten)]
    pub saves: Option<Saving>,
}

/// How much more there is of each without a change. What it costs is negative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Saving {
    #[serde(rename = "saves_error")]
    pub error: f64,
    /// Only along a path.
    #[serde(rename = "saves_flicker", skip_serializing_if = "Option::is_none")]
    pub flicker: Option<f64>,
    /// `None` if it is within the noise.
    #[serde(rename = "saves_ms")]
    pub ms: Option<f64>,
    #[serde(rename = "saves_bytes")]
    pub bytes: i64,
}

impl Saving {
    fn between(with: &Trial, without: &Trial) -> Self {
        let differ = with.time.is_quicker_than(without.time) || without.time.is_quicker_than(with.time);
        let is_telling = differ && (with.time.ms / without.time.ms - 1.0).abs() > TIMING_NOISE;
        Self {
            error: without.score.error - with.score.error,
            flicker: with.motion.as_ref().map(|_| without.flicker() - with.flicker()),
            ms: is_telling.then_some(without.time.ms - with.time.ms),
            bytes: without.memory_bytes as i64 - with.memory_bytes as i64,
        }
    }
}

impl std::fmt::Display for Worth {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        let set = if self.overrides.is_empty() { self.set.clone() } else { counted(&self.overrides) };
        let Some(Saving { error, flicker, ms, bytes }) = self.saves else {
            return write!(to, "{set}: the other changes need it");
        };
        let amounts = [
            (error.abs() >= Causes::NEGLIGIBLE).then(|| (error > 0.0, format!("{} of error", percent(error.abs())))),
            flicker
                .filter(|flicker| Trial::WEIGHT_OF_FLICKER * flicker.abs() >= Causes::NEGLIGIBLE)
                .map(|flicker| (flicker > 0.0, format!("{} of flicker", fine_percent(flicker.abs())))),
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
            true => write!(to, "{set}: worth little alone, but the small changes add up"),
            false => write!(to, "{set}: {}", clauses.join(", and ")),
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

/// The same for the overrides of single lights, as `--set` takes them.
pub fn overrides(from: &Settings, to: &Settings) -> Vec<String> {
    let before = Settings { lights: from.lights.clone(), ..to.clone() };
    before.differences(to).into_iter().filter_map(|change| Some(assignment(&(change.path, change.b?)))).collect()
}

/// Some of those in a few words.
pub fn counted(overrides: &[String]) -> String {
    match overrides {
        [] | [_] | [_, _] => overrides.join(" "),
        _ => format!("{} overrides of single lights", overrides.len()),
    }
}

impl Search<'_, '_> {
    /// Some settings, and the same with one of their changes taken back. They are timed one straight after the other,
    /// since a GPU's clock wanders over a search. It is `None` if the second cannot be drawn.
    async fn with_and_without(&mut self, with: &Settings, left_out: &str) -> Result<Option<[Trial; 2]>> {
        let mut without = self.trials[0].settings.clone();
        if left_out != OF_LIGHTS {
            without.lights = with.lights.clone();
        }
        for (path, value) in changes(&without, with).iter().filter(|(path, _)| path != left_out) {
            // A setting of a choice that was taken back has gone with it.
            _ = set(&mut without, path, value);
        }
        let Some(without) = self.measured_afresh(&without, f64::MAX).await? else { return Ok(None) };
        Ok(self.measured_afresh(with, f64::MAX).await?.map(|with| [with, without]))
    }

    /// A trial with the changes that are worth nothing taken back, and what each of the rest is worth.
    pub async fn pruned(&mut self, best: &Trial) -> Result<(Trial, Vec<Worth>)> {
        let allowed = best.demerit() + (LEAST_GAIN * best.demerit()).max(Causes::NEGLIGIBLE);
        let (mut pruned, start) = (best.clone(), self.trials[0].settings.clone());
        // One change may be needed only by another that then goes, so it goes round until none does.
        loop {
            let (mut worth, before) = (Vec::new(), pruned.settings.clone());
            let of_kinds =
                changes(&start, &before).into_iter().map(|change| (assignment(&change), change.0, Vec::new()));
            let of_lights = Some(overrides(&start, &before)).filter(|overrides| !overrides.is_empty());
            let of_lights = of_lights.map(|overrides| (OF_LIGHTS.into(), OF_LIGHTS.into(), overrides));
            for (set, path, overrides) in of_kinds.chain(of_lights).rev() {
                let pair = self.with_and_without(&pruned.settings, &path).await?;
                let saves = pair.as_ref().map(|[with, without]| Saving::between(with, without));
                worth.insert(0, Worth { set, overrides, saves });
                let Some(([_, without], saves)) = pair.zip(saves) else { continue };
                // Its time is no more than the best's, so the noise in it must not count against the budget.
                let fits = self.spent(&Trial { time: best.time, ..without.clone() }) <= self.spent(best).max(1.0);
                let is_no_dearer = saves.bytes <= 0 && saves.ms.is_none_or(|ms| ms < 0.0);
                if without.demerit() <= allowed && is_no_dearer && fits {
                    pruned = without;
                }
            }
            if pruned.settings == before {
                self.note(&pruned);
                return Ok((pruned, worth));
            }
        }
    }
}
