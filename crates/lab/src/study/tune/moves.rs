//! The values that the tuner tries for a setting.

use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::rounded;
use shadowlab_settings::{Entry, Info, Kind, Scale, set};

use crate::Result;
use crate::study::scope::other_options;

/// A value to try.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Candidate<'a> {
    Whole(u32),
    Number(f64),
    /// Of a choice or a toggle.
    Option(&'a str),
}

impl Candidate<'_> {
    /// The same settings, with one of them at this value.
    pub fn put_in(self, settings: &Settings, entry: &Entry) -> Result<Settings> {
        let text = match self {
            Self::Whole(count) => count.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Option(name) => name.into(),
        };
        let mut changed = settings.clone();
        set(&mut changed, &entry.path, &text)?;
        Ok(changed)
    }
}

/// The values to try for one setting, as runs. A run is followed for as long as each value gains on the one before.
/// `stride` scales the steps of a number.
pub fn moves(entry: &Entry, stride: f64) -> Vec<Vec<Candidate<'_>>> {
    let info = entry.info;
    match entry.kind {
        Kind::Whole(count) => whole_runs(count, info).map(|run| run.into_iter().map(Candidate::Whole).collect()).into(),
        Kind::Number(value) => {
            let allowed = |value: f64| Candidate::Number(rounded(value.clamp(info.min, info.max)));
            number_runs(value, info, stride).into_iter().map(|run| run.into_iter().map(allowed).collect()).collect()
        }
        Kind::Toggle | Kind::Choice(_) => other_options(entry).map(|name| vec![Candidate::Option(name)]).collect(),
        // What is automatic stays so, and so do lists and places.
        Kind::Other => Vec::new(),
    }
}

/// Down, and then up.
fn whole_runs(count: u32, info: &Info) -> [Vec<u32>; 2] {
    let lower: Vec<_> = info.whole_values().filter(|other| *other < count).collect();
    let higher = info.whole_values().filter(|other| *other > count);
    // Counts of taps go in strides, since one more or less changes nothing that can be measured.
    let stride = if info.whole_values().count() > 32 { (lower.len() / 3).max(1) } else { 1 };
    [
        lower.into_iter().rev().skip(stride - 1).step_by(stride).collect(),
        higher.skip(stride - 1).step_by(stride).collect(),
    ]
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

#[cfg(test)]
mod tests {
    use shadowlab_settings::entries;

    use super::*;

    fn entry(path: &str) -> Entry {
        entries(&Settings::default()).into_iter().find(|entry| entry.path == path).unwrap()
    }

    #[test]
    fn a_count_goes_both_ways_and_a_large_one_in_strides() {
        assert_eq!(whole_runs(1024, entry("map.resolution").info), [vec![512, 256], vec![2048, 4096, 8192]]);
        let [fewer, more] = whole_runs(16, entry("filter.taps").info);
        assert_eq!((&fewer[..], &more[..2]), (&[11, 6, 1][..], &[21, 26][..]));
    }

    #[test]
    fn nothing_that_is_by_hand_or_automatic_is_tried() {
        assert_eq!(moves(&entry("map.depth_range"), 1.0), [[Candidate::Option("receivers")]]);
        assert!(moves(&entry("map.distance"), 1.0).is_empty());
    }
}
