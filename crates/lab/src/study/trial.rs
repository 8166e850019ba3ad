//! The figures of one set of settings.

use serde::Serialize;
use shadowlab_renderer::{Settings, Shot};

use super::InMotion;
use crate::{Score, Time};

/// One set of settings, judged over every light, in every view or along a path.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trial {
    #[serde(rename = "preset")]
    pub label: String,
    /// Over the pixels of all views.
    #[serde(flatten)]
    pub score: Score,
    /// The mean of the views.
    #[serde(flatten)]
    pub time: Time,
    /// The most of any view.
    pub memory_bytes: u64,
    /// The means of the views. These two are slow, and are left out of sweeps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shimmer: Option<f64>,
    #[serde(flatten)]
    pub motion: Option<InMotion>,
    /// Whether every less wrong trial beside it is slower, by more than noise.
    pub pareto: bool,
    /// The present camera, and then each saved view.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub views: Vec<InView>,
    #[serde(skip)]
    pub settings: Settings,
    #[serde(skip)]
    pub(super) shots: Vec<Shot>,
}

/// The figures of a trial in one view, over every light.
#[derive(Debug, Clone, PartialEq)]
pub struct InView {
    pub score: Score,
    pub time: Time,
    pub memory_bytes: u64,
    pub flip: Option<f64>,
    pub shimmer: Option<f64>,
}

impl InView {
    pub fn error_text(&self) -> String {
        if self.score.is_empty() { "nothing to score".into() } else { crate::units::percent(self.score.error) }
    }
}

impl Serialize for InView {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written {
            /// A view with nothing to score has no error, and not one of 0.
            #[serde(flatten)]
            score: Option<Score>,
            #[serde(flatten)]
            time: Time,
            memory_bytes: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            flip: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            shimmer: Option<f64>,
        }
        let &Self { score, time, memory_bytes, flip, shimmer } = self;
        Written { score: (!score.is_empty()).then_some(score), time, memory_bytes, flip, shimmer }.serialize(to)
    }
}

impl Trial {
    /// How much error one of flicker counts as. It is of a single frame, and the eye goes to what changes.
    pub const WEIGHT_OF_FLICKER: f64 = 10.0;

    /// Zero in a still.
    pub(super) fn flicker(&self) -> f64 {
        self.motion.as_ref().and_then(|motion| motion.flicker).unwrap_or(0.0)
    }

    /// How wrong it is, all told: what searches lessen, and the Pareto front goes by.
    pub fn demerit(&self) -> f64 {
        self.score.error + Self::WEIGHT_OF_FLICKER * self.flicker()
    }

    pub(super) fn new(label: String, settings: Settings, shots: Vec<Shot>, views: Vec<InView>) -> Self {
        // A view of the sky would only dilute these.
        let mean = |of: fn(&InView) -> Option<f64>| {
            let scored = views.iter().filter(|view| !view.score.is_empty());
            let values = scored.map(of).collect::<Option<Vec<f64>>>()?;
            Some(values.iter().sum::<f64>() / values.len().max(1) as f64)
        };
        Self {
            label,
            score: Score::over(views.iter().map(|view| view.score)),
            time: Time::mean(&views.iter().map(|view| view.time).collect::<Vec<_>>()),
            memory_bytes: views.iter().map(|view| view.memory_bytes).max().unwrap_or(0),
            flip: mean(|view| view.flip),
            shimmer: mean(|view| view.shimmer),
            motion: None,
            pareto: true,
            views,
            settings,
            shots,
        }
    }
}

/// Marks the trials that are worth their error: the least wrong, and each that is quicker than all less wrong ones by
/// more than noise. Trials that are alike in error, and that noise cannot tell apart, are marked alike.
pub fn mark_pareto_front(trials: &mut [Trial]) {
    let mut by_error: Vec<_> = trials.iter_mut().collect();
    by_error.sort_by(|a, b| a.demerit().total_cmp(&b.demerit()).then(a.time.ms.total_cmp(&b.time.ms)));
    let mut last_marked: Option<(f64, Time)> = None;
    for trial in by_error {
        let (error, time) = (trial.demerit(), trial.time);
        let is_quicker = last_marked.is_none_or(|(_, to_beat)| time.is_quicker_than(to_beat));
        let is_tied = last_marked.is_some_and(|(least, to_beat)| error == least && !to_beat.is_quicker_than(time));
        trial.pareto = is_quicker || is_tied;
        if is_quicker {
            last_marked = Some((error, time));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of trials that are each an error, a time and a spread.
    fn front(points: &[(f64, f64, f64)]) -> Vec<bool> {
        let trial = |&(error, ms, spread)| {
            let score = Score { error, scored_pixels: 1, ..Score::default() };
            let view = InView {
                score,
                time: Time { ms, spread, ..Time::default() },
                memory_bytes: 0,
                flip: None,
                shimmer: None,
            };
            Trial::new(String::new(), Settings::default(), Vec::new(), vec![view])
        };
        let mut trials: Vec<_> = points.iter().map(trial).collect();
        mark_pareto_front(&mut trials);
        trials.iter().map(|trial| trial.pareto).collect()
    }

    #[test]
    fn noise_never_puts_a_trial_on_the_front() {
        assert_eq!(front(&[(2.0, 5.0, 0.1), (1.0, 9.0, 0.1), (3.0, 7.0, 0.1)]), [true, true, false]);
        assert_eq!(front(&[(2.0, 8.0, 1.0), (1.0, 9.0, 0.5)]), [false, true]);
        assert_eq!(front(&[(1.0, 8.0, 1.0), (1.0, 9.0, 0.5), (1.0, 20.0, 0.5)]), [true, true, false]);
    }

    #[test]
    fn small_gains_add_up_to_one_that_is_not_noise() {
        assert_eq!(front(&[(1.0, 10.0, 0.6), (2.0, 9.0, 0.6), (3.0, 8.0, 0.6)]), [true, false, true]);
    }
}
