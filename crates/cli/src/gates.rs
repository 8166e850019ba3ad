//! What makes `compare` fail: a figure over a limit, or worse than a stored one.

use std::path::PathBuf;

use serde::Deserialize;
use shadowlab_lab::study::Trial;
use shadowlab_lab::units::{BYTES_IN_MIB, mebibytes, milliseconds};
use shadowlab_lab::{Causes, Error, Result};

use crate::view::not_negative;

#[derive(clap::Args)]
#[command(next_help_heading = "Exit with 1")]
pub struct Gates {
    /// If any error, in any view, is over this
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    max_error: Option<f64>,
    /// If the flicker along the path, or with no path the shimmer in any view, is over this
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    max_flicker: Option<f64>,
    /// If shadows take longer than this, in any view or in the path's median frame
    #[arg(long, value_name = "MS", value_parser = not_negative)]
    max_ms: Option<f64>,
    /// If shadows take more memory than this
    #[arg(long, value_name = "MIB", value_parser = not_negative)]
    max_mib: Option<f64>,
    /// If error, flicker or memory is worse than in this file, which `compare --json` printed
    #[arg(long, value_name = "X.json")]
    pub baseline: Option<PathBuf>,
    /// How much worse than the baseline those may be
    #[arg(long, value_name = "PERCENT", value_parser = not_negative, default_value_t = 5.0, requires = "baseline")]
    tolerance: f64,
    /// If shadows are this much slower than in the baseline, and by more than noise
    #[arg(long, value_name = "PERCENT", value_parser = not_negative, requires = "baseline")]
    max_slowdown: Option<f64>,
}

/// What a baseline has of a [`Trial`].
#[derive(Deserialize)]
pub struct Stored {
    preset: String,
    error: f64,
    flicker: Option<f64>,
    shimmer: Option<f64>,
    shadow_ms: f64,
    #[serde(default)]
    shadow_ms_spread: f64,
    memory_bytes: u64,
}

/// The figures of one view, or of a whole path.
struct Judged {
    /// As it follows a figure in a sentence.
    place: String,
    /// `None` if there is nothing to score.
    error: Option<f64>,
    flicker: Option<f64>,
    ms: f64,
}

fn judged_in(trial: &Trial) -> Vec<Judged> {
    if let Some(motion) = &trial.motion {
        let place = " along the path".into();
        return vec![Judged { place, error: Some(trial.score.error), flicker: motion.flicker, ms: trial.time.ms }];
    }
    let each = (1..).zip(&trial.views).map(|(number, view)| Judged {
        place: if trial.views.len() > 1 { format!(" in view {number}") } else { String::new() },
        error: (!view.score.is_empty()).then_some(view.score.error),
        flicker: view.shimmer.filter(|_| !view.score.is_empty()),
        ms: view.time.ms,
    });
    each.collect()
}

impl Gates {
    /// It comes before the slow work, and must have each of some presets.
    pub fn read_baseline<'a>(&self, mut labels: impl Iterator<Item = &'a String>) -> Result<Vec<Stored>> {
        let Some(path) = &self.baseline else { return Ok(Vec::new()) };
        let bytes = std::fs::read(path).map_err(|cause| Error::file(path, cause))?;
        // PowerShell's `>` writes UTF-16.
        let stored: Vec<Stored> = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|cause| Error::file(path, format!("it is not what `compare --json` prints: {cause}")))?;
        match labels.find(|label| stored.iter().all(|stored| stored.preset != **label)) {
            Some(label) => Err(Error::file(path, format!("it has no result for `{label}`"))),
            None => Ok(stored),
        }
    }

    /// Every reason, a line each.
    pub fn failure(&self, trials: &[Trial], baseline: &[Stored]) -> Option<String> {
        let mut reasons = Vec::new();
        for trial in trials {
            let stored = baseline.iter().find(|stored| stored.preset == trial.label);
            reasons.extend(self.over_limits(trial));
            reasons.extend(stored.into_iter().flat_map(|stored| self.worse_than(trial, stored)));
        }
        reasons.dedup();
        (!reasons.is_empty()).then(|| reasons.join("\n"))
    }

    fn over_limits(&self, trial: &Trial) -> Vec<String> {
        let (label, mut reasons) = (&trial.label, Vec::new());
        for Judged { place, error, flicker, ms } in judged_in(trial) {
            for (name, figure, limit) in [("an error", error, self.max_error), ("a flicker", flicker, self.max_flicker)]
            {
                reasons.extend(match (figure, limit) {
                    (Some(figure), Some(limit)) if figure > limit => {
                        Some(format!("{label} has {name} of {figure:.3} %{place}, which is over {limit} %"))
                    }
                    // What could not be measured must not pass for perfect.
                    (None, Some(_)) if error.is_none() => {
                        Some(format!("no surface{place} faces a light, so there is nothing to score"))
                    }
                    (None, Some(_)) => {
                        Some(format!("no point{place} is seen in two frames running, so flicker is unknown"))
                    }
                    _ => None,
                });
            }
            if let Some(limit) = self.max_ms.filter(|limit| ms > *limit) {
                reasons.push(format!("{label} takes {}{place}, which is over {limit} ms", milliseconds(ms)));
            }
        }
        if let Some(limit) = self.max_mib.filter(|limit| trial.memory_bytes as f64 > limit * BYTES_IN_MIB) {
            reasons.push(format!("{label} takes {}, which is over {limit} MiB", mebibytes(trial.memory_bytes)));
        }
        reasons
    }

    fn worse_than(&self, trial: &Trial, stored: &Stored) -> Vec<String> {
        let (label, allowed) = (&trial.label, 1.0 + self.tolerance / 100.0);
        if trial.motion.is_some() == stored.shimmer.is_some() {
            return vec![format!("only one of {label} and its baseline is along a path")];
        }
        let flicker = trial.motion.as_ref().and_then(|motion| motion.flicker);
        let mut reasons = Vec::new();
        for (name, figures) in [
            ("error", Some((trial.score.error, stored.error))),
            ("flicker", flicker.zip(stored.flicker)),
            ("shimmer", trial.shimmer.zip(stored.shimmer)),
        ] {
            if let Some((is, was)) = figures.filter(|(is, was)| *is > (allowed * was).max(was + Causes::NEGLIGIBLE)) {
                reasons.push(format!("the {name} of {label} has risen from {was:.3} % to {is:.3} %"));
            }
        }
        if trial.memory_bytes as f64 > allowed * stored.memory_bytes as f64 {
            let [was, is] = [stored.memory_bytes, trial.memory_bytes].map(mebibytes);
            reasons.push(format!("the memory of {label} has risen from {was} to {is}"));
        }
        let noise = trial.time.spread + stored.shadow_ms_spread;
        if self
            .max_slowdown
            .is_some_and(|limit| trial.time.ms - stored.shadow_ms > noise.max(stored.shadow_ms * limit / 100.0))
        {
            reasons.push(format!(
                "the time of {label} has risen from {} to {}",
                milliseconds(stored.shadow_ms),
                trial.time
            ));
        }
        reasons
    }
}
