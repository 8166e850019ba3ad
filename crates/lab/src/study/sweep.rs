//! Every combination of some values of some settings.

use std::str::FromStr;

use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::rounded;
use shadowlab_settings::{Entry, Scale, entries};

use super::{Study, Trial, mark_pareto_front};
use crate::{Error, Experiment, Progress, Result};

const MOST_COMBINATIONS: usize = 2000;

/// `PATH=VALUES`, where the values are a list with commas, a range `FROM..TO` or `FROM..TO:COUNT`, or `all`.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub path: String,
    pub values: String,
}

impl FromStr for Axis {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let (path, values) =
            text.split_once('=').ok_or("expected PATH=VALUES, such as map.resolution=512,1024,2048")?;
        Ok(Self { path: path.trim().replace('-', "_"), values: values.trim().into() })
    }
}

impl Axis {
    fn expand(&self, entry: &Entry) -> Result<Vec<String>> {
        let bad = |why: &str| Error::Request(format!("cannot sweep `{}={}`: {why}", self.path, self.values));
        if self.values == "all" {
            let all = Some(entry.alternatives.clone()).filter(|all| !all.is_empty());
            return all.ok_or_else(|| bad("it is a number, so give a range such as 0..2:5"));
        }
        let range = self.values.split_once("..").filter(|(from, _)| from.trim().parse::<f64>().is_ok());
        let Some((from, rest)) = range else {
            return Ok(self.values.split(',').map(|value| value.trim().into()).collect());
        };
        let (to, count) = rest.split_once(':').unwrap_or((rest, "5"));
        let (Ok(from), Ok(to), Ok(count @ 2..=MOST_COMBINATIONS)) =
            (from.trim().parse::<f64>(), to.trim().parse::<f64>(), count.trim().parse())
        else {
            return Err(bad("a range is FROM..TO or FROM..TO:COUNT, with a count of at least 2"));
        };
        if !entry.alternatives.is_empty() {
            let is_in_range =
                |value: &&String| value.parse().is_ok_and(|value: f64| (from.min(to)..=from.max(to)).contains(&value));
            let values = Some(entry.alternatives.iter().filter(is_in_range).cloned().collect::<Vec<_>>());
            return values
                .filter(|values| !values.is_empty())
                .ok_or_else(|| bad(&format!("it must be {}", entry.expected)));
        }
        let is_geometric = entry.info.scale == Scale::Logarithmic && from > 0.0 && to > 0.0;
        let at = |share: f64| if is_geometric { from * (to / from).powf(share) } else { from + (to - from) * share };
        Ok((0..count).map(|step| rounded(at(step as f64 / (count - 1) as f64)).to_string()).collect())
    }

    /// The labelled combinations of some axes. An axis is left out of those whose other settings give it no effect.
    pub fn combinations(axes: &[Self], start: &Settings) -> Result<Vec<(String, Settings)>> {
        let mut all = vec![(String::new(), Experiment { settings: start.clone(), ..Experiment::default() })];
        for axis in axes {
            let (mut next, mut has_effect) = (Vec::new(), false);
            for (label, experiment) in &all {
                let Some(entry) = entries(&experiment.settings).into_iter().find(|entry| entry.path == axis.path)
                else {
                    next.push((label.clone(), experiment.clone()));
                    continue;
                };
                has_effect = true;
                for value in axis.expand(&entry)? {
                    let mut changed = experiment.clone();
                    changed.set(&axis.path, &value)?;
                    next.push((format!("{label} {}={value}", axis.path).trim().into(), changed));
                }
                if next.len() > MOST_COMBINATIONS {
                    return Err(Error::Request(format!("a sweep can have at most {MOST_COMBINATIONS} combinations")));
                }
            }
            if !has_effect {
                let known: Vec<_> = entries(start).into_iter().map(|entry| entry.path).collect();
                let hint = shadowlab_settings::suggestion(&axis.path, &known);
                return Err(Error::Request(format!(
                    "no setting `{}` has an effect on these shadows; {hint}",
                    axis.path
                )));
            }
            all = next;
        }
        all.iter().try_for_each(|(_, experiment)| experiment.settings.check())?;
        Ok(all.into_iter().map(|(label, experiment)| (label, experiment.settings)).collect())
    }
}

impl Study<'_> {
    pub fn sweep(&mut self, combinations: &[(String, Settings)], progress: Progress) -> Result<Vec<Trial>> {
        let mut trials = Vec::new();
        for (index, (label, settings)) in combinations.iter().enumerate() {
            progress.step(index, combinations.len()).report(0.0)?;
            trials.push(self.trial(label.clone(), settings)?);
        }
        mark_pareto_front(&mut trials);
        Ok(trials)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axes: &[&str]) -> Result<Vec<String>> {
        let axes: Vec<Axis> = axes.iter().map(|axis| axis.parse().unwrap()).collect();
        Ok(Axis::combinations(&axes, &Settings::default())?.into_iter().map(|(label, _)| label).collect())
    }

    #[test]
    fn ranges_follow_the_scale_of_their_setting() {
        assert_eq!(labels(&["map.resolution=300..2000"]).unwrap(), ["map.resolution=512", "map.resolution=1024"]);
        assert_eq!(
            labels(&["map.distance=1..100:3"]).unwrap(),
            ["map.distance=1", "map.distance=10", "map.distance=100"]
        );
        assert_eq!(labels(&["map.depth=all"]).unwrap(), ["map.depth=bits16", "map.depth=bits32"]);
    }

    #[test]
    fn an_axis_multiplies_only_where_it_has_an_effect() {
        let expected = ["filter=basic", "filter=vsm filter.kernel.width=3", "filter=vsm filter.kernel.width=7"];
        assert_eq!(labels(&["filter=basic,vsm", "filter.kernel.width=3,7"]).unwrap(), expected);
        assert!(labels(&["map.resolutoin=512"]).unwrap_err().to_string().ends_with("did you mean `map.resolution`?"));
        assert!(labels(&["map.resolution=500"]).is_err() && labels(&["map.distance=1..2:99999"]).is_err());
    }
}
