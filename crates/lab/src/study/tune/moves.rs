//! The values that the tuner tries for a setting.

use shadowlab_renderer::engines::rounded;
use shadowlab_settings::{Entry, Info, Scale};

use crate::study::scope::other_options;

/// The values to try for one setting, as runs. A run is followed for as long as each value gains on the one before.
/// `stride` scales the steps of a number.
pub fn moves(entry: &Entry, stride: f64) -> Vec<Vec<String>> {
    let Entry { text, info, alternatives, .. } = entry;
    match (text.parse::<f64>(), alternatives.iter().position(|value| value == text)) {
        (Ok(_), Some(at)) => {
            // Counts of taps go in strides, since one more or less changes nothing that can be measured.
            let stride = if alternatives.len() > 32 { (at / 3).max(1) } else { 1 };
            let lower = alternatives[..at].iter().rev().skip(stride - 1).step_by(stride);
            vec![lower.cloned().collect(), alternatives[at..].iter().step_by(stride).skip(1).cloned().collect()]
        }
        (Ok(value), None) => {
            let written = |value: f64| rounded(value.clamp(info.min, info.max)).to_string();
            number_runs(value, info, stride).into_iter().map(|run| run.into_iter().map(written).collect()).collect()
        }
        // What is automatic stays so.
        (Err(_), _) => other_options(entry).map(|value| vec![value.clone()]).collect(),
    }
}

fn number_runs(value: f64, info: &Info, stride: f64) -> Vec<Vec<f64>> {
    let both_ways = |step: &dyn Fn(f64, f64) -> f64| {
        [-1.0, 1.0].map(|way| (1..6).map(|steps| step(way * stride, steps.into())).collect()).into()
    };
    match info.scale {
        Scale::Logarithmic if value != 0.0 => {
            let mut runs: Vec<_> = both_ways(&|way, steps| value * (way * steps * (steps + 1.0) / 2.5).exp2());
            runs.extend((info.allows(0.0) && info.max <= 1e5).then(|| vec![0.0]));
            runs
        }
        // A length of any scale gives no hint of where to begin.
        Scale::Logarithmic if info.max > 1e5 => Vec::new(),
        Scale::Logarithmic => {
            let ends = [info.min, info.max].into_iter().filter(|end| *end != 0.0);
            ends.flat_map(|end| [0.003, 0.02, 0.1].map(|share| vec![end * share])).collect()
        }
        _ => both_ways(&|way, steps| value + way * (info.max - info.min) * 0.12 * steps),
    }
}
