//! Every combination of some values of some settings.

use std::str::FromStr;

use shadowlab_renderer::Shot;
use shadowlab_settings::{Entry, Scale, same_name, suggestion};

use super::{Perception, Study, Trial, mark_pareto_front};
use crate::experiment::LightEntry;
use crate::{Error, Experiment, Progress, Result};

const MOST_COMBINATIONS: usize = 2000;
const USUAL_COUNT: usize = 5;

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
            return Ok(listed(&self.values));
        };
        let (to, count) = rest.split_once(':').map_or((rest, None), |(to, count)| (to, Some(count.trim().parse())));
        let (Ok(from), Ok(to), Ok(count @ (None | Some(2..=MOST_COMBINATIONS)))) =
            (from.trim().parse::<f64>(), to.trim().parse::<f64>(), count.transpose())
        else {
            return Err(bad("a range is FROM..TO or FROM..TO:COUNT, with a count of at least 2"));
        };
        if entry.alternatives.is_empty() {
            let count = count.unwrap_or(USUAL_COUNT);
            let values = if from == to { vec![from] } else { spaced(from, to, count, entry.info.scale) };
            let are_apart = values.windows(2).all(|pair| pair[0] != pair[1]);
            let values = are_apart.then(|| values.iter().map(f64::to_string).collect());
            return values.ok_or_else(|| bad("its ends are too close together to give that many values"));
        }
        let is_in_range =
            |value: &&String| value.parse().is_ok_and(|value: f64| (from.min(to)..=from.max(to)).contains(&value));
        let mut allowed: Vec<_> = entry.alternatives.iter().filter(is_in_range).cloned().collect();
        if from > to {
            allowed.reverse();
        }
        let Some(last) = allowed.len().checked_sub(1) else {
            return Err(bad(&format!("it must be {}", entry.expected)));
        };
        Ok(match count.filter(|count| *count <= last) {
            Some(count) => {
                (0..count).map(|step| allowed[(step * last + (count - 1) / 2) / (count - 1)].clone()).collect()
            }
            None => allowed,
        })
    }

    /// Whether it is an entry's path, or is short for it as `--set` allows of the camera.
    fn names(&self, entry: &Entry) -> bool {
        let (own, whole): (Vec<_>, Vec<_>) = (self.path.split('.').collect(), entry.path.split('.').collect());
        let mut rest = whole.iter();
        let is_short_for = Experiment::needs_scene(&self.path)
            && own.last().zip(whole.last()).is_some_and(|(a, b)| same_name(a, b))
            && own.iter().all(|part| rest.any(|other| same_name(part, other)));
        same_name(&self.path, &entry.path) || is_short_for
    }

    /// The labelled combinations of some axes, given the scene's own camera and lights. They are the same in whichever
    /// order the axes come. An axis is left out of those whose other settings give it no effect.
    pub fn combinations(axes: &[Self], start: &Experiment, own: &Shot) -> Result<Vec<(String, Experiment)>> {
        let mut rows = Rows { own, unused: axes.iter().collect(), rows: Vec::new() };
        rows.add(String::new(), start.clone(), &axes.iter().collect::<Vec<_>>())?;
        if let Some(Self { path, .. }) = rows.unused.first() {
            if start.light_entries(own, path).is_some() {
                // No light has it, and setting it says why.
                start.clone().apply(&[(path, "")], own)?;
            }
            let known: Vec<_> = start.entries_outside_lights(own).into_iter().map(|entry| entry.path).collect();
            let hint = suggestion(path, &known);
            return Err(Error::Request(format!("no setting `{path}` has an effect on these shadows; {hint}")));
        }
        if rows.rows.iter().any(|(_, experiment)| experiment.edits != start.edits) {
            return Err(Error::Request(
                "a sweep cannot edit the scene; run `compare` with each `--set` in turn".into(),
            ));
        }
        Ok(rows.rows)
    }
}

/// The values of a list. One that has commas of its own, such as a direction, is in brackets.
fn listed(values: &str) -> Vec<String> {
    let mut depth = 0;
    let ends_a_value = |letter| {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        letter == ',' && depth <= 0
    };
    values.split(ends_a_value).map(|value| value.trim().into()).collect()
}

/// Values from one end to the other, to as few figures as keep them well apart.
fn spaced(from: f64, to: f64, count: usize, scale: Scale) -> Vec<f64> {
    let is_geometric = scale == Scale::Logarithmic && from > 0.0 && to > 0.0;
    let at = |step: usize| {
        let share = step as f64 / (count - 1) as f64;
        if is_geometric { from * (to / from).powf(share) } else { from + (to - from) * share }
    };
    let short = |step: usize| {
        let (exact, gap) = (at(step), (at(step + 1) - at(step)).abs());
        let mut roundings = (2..17).filter_map(|decimals| format!("{exact:.decimals$e}").parse::<f64>().ok());
        roundings.find(|value| (value - exact).abs() <= 0.02 * gap).unwrap_or(exact)
    };
    std::iter::once(from).chain((1..count - 1).map(short)).chain([to]).collect()
}

/// The combinations so far.
struct Rows<'a> {
    own: &'a Shot,
    /// The axes that have had no effect in any of them.
    unused: Vec<&'a Axis>,
    rows: Vec<(String, Experiment)>,
}

impl<'a> Rows<'a> {
    /// The first setting that any of some axes reaches, with that axis. Those of lights come last.
    fn next(&self, experiment: &Experiment, axes: &[&'a Axis]) -> Result<Option<(Entry, &'a Axis)>> {
        let entries = experiment.entries_outside_lights(self.own);
        let mut reached = Vec::new();
        for &axis in axes {
            match experiment.light_entries(self.own, &axis.path) {
                Some(of_lights) => reached
                    .extend(of_lights.into_iter().map(|LightEntry { place, entry, .. }| ((1, place), entry, axis))),
                None => {
                    let place = entries.iter().position(|entry| axis.names(entry));
                    reached.extend(place.map(|place| ((0, (0, place)), entries[place].clone(), axis)))
                }
            }
        }
        reached.sort_by_key(|(order, ..)| *order);
        if let Some(pair) = reached.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let path = &pair[0].2.path;
            return Err(Error::Request(format!("`{path}` is swept over twice; give all its values at once")));
        }
        Ok(reached.into_iter().next().map(|(_, entry, axis)| (entry, axis)))
    }

    /// Axes are taken in the order in which settings are declared, so a choice comes before the settings that it brings.
    fn add(&mut self, label: String, experiment: Experiment, axes: &[&'a Axis]) -> Result<()> {
        let Some((entry, axis)) = self.next(&experiment, axes)? else {
            if self.rows.len() == MOST_COMBINATIONS {
                return Err(Error::Request(format!("a sweep can have at most {MOST_COMBINATIONS} combinations")));
            }
            experiment.settings.check()?;
            self.rows.push((label, experiment));
            return Ok(());
        };
        self.unused.retain(|unused| *unused != axis);
        let others: Vec<_> = axes.iter().copied().filter(|other| *other != axis).collect();
        for value in axis.expand(&entry)? {
            let mut changed = experiment.clone();
            changed.apply(&[(&axis.path, &value)], self.own)?;
            self.add(format!("{label} {}={value}", axis.path).trim().into(), changed, &others)?;
        }
        Ok(())
    }
}

impl Study<'_> {
    /// The experiments must be of the study's scene. One with another camera or light has its own truth traced.
    pub async fn sweep(&mut self, combinations: &[(String, Experiment)], progress: Progress<'_>) -> Result<Vec<Trial>> {
        if let Some((_, first)) = combinations.first() {
            if self.course.is_some() && combinations.iter().any(|(_, other)| other.staging.time != first.staging.time) {
                return Err(Error::Request(
                    "a path goes through every `time`, so that cannot be swept along one".into(),
                ));
            }
            self.raise_clock(&first.settings).await?;
        }
        let mut trials = Vec::new();
        for (index, (label, experiment)) in combinations.iter().enumerate() {
            let trial = self
                .trial(label.clone(), experiment, Perception::LeftOut, progress.step(index, combinations.len()))
                .await;
            let trial = trial.map_err(|error| match error {
                Error::NothingToScore => Error::NothingToScoreWith(label.clone()),
                other => other,
            })?;
            (self.on_trial)(&trial);
            trials.push(trial);
        }
        mark_pareto_front(&mut trials);
        Ok(trials)
    }
}

#[cfg(test)]
mod tests {
    use shadowlab_scene::{Camera, Light};

    use super::*;

    fn rows(axes: &[&str]) -> Result<Vec<(String, Experiment)>> {
        let axes: Vec<Axis> = axes.iter().map(|axis| axis.parse().unwrap()).collect();
        let own = Shot::new(Camera::default(), vec![Light::default()], glam::UVec2::ONE);
        Axis::combinations(&axes, &Experiment::default(), &own)
    }

    fn labels(axes: &[&str]) -> Result<Vec<String>> {
        Ok(rows(axes)?.into_iter().map(|(label, _)| label).collect())
    }

    fn values(axis: &str) -> String {
        let labels = labels(&[axis]).unwrap();
        labels.iter().map(|label| label.split_once('=').unwrap().1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ranges_follow_the_scale_of_their_setting() {
        assert_eq!(values("map.resolution=300..2000"), "512 1024");
        assert_eq!(values("map.distance=1..100:3"), "1 10 100");
        assert_eq!(values("map.depth=all"), "bits16 bits32");
    }

    #[test]
    fn a_range_gives_as_many_values_as_were_asked_for_and_keeps_its_ends() {
        assert_eq!(values("map.distance=1000..1004:5"), "1000 1001 1002 1003 1004");
        assert_eq!(values("bias.margin=0.12345..0.12346:2"), "0.12345 0.12346");
        assert_eq!(values("filter.taps=1..31:4"), "1 11 21 31");
        assert_eq!(values("map.resolution=2048..512"), "2048 1024 512");
        assert_eq!(values("map.distance=7..7:3"), "7");
        assert!(labels(&["map.distance=7..7.000000000000001:9"]).unwrap_err().to_string().contains("too close"));
    }

    #[test]
    fn a_value_in_brackets_keeps_its_commas() {
        assert_eq!(values("lights.direction=(0,-1,0),(1,-1,0)"), "(0,-1,0) (1,-1,0)");
        assert_eq!(rows(&["camera.eye=(1, 2, 3)"]).unwrap()[0].1.camera.unwrap().eye, glam::dvec3(1.0, 2.0, 3.0));
        assert_eq!(labels(&["projection=cascades", "projection.resolutions=[256,512],1024"]).unwrap().len(), 2);
    }

    #[test]
    fn one_setting_is_not_swept_over_by_two_of_its_names() {
        for axes in [["lights.size=0,5", "lights.1.size=1,2"], ["camera.lens.fov=30", "camera.fov=40,50"]] {
            assert!(labels(&axes).unwrap_err().to_string().contains("twice"), "{axes:?}");
        }
    }

    #[test]
    fn an_axis_multiplies_only_where_it_has_an_effect() {
        let expected = ["filter=basic", "filter=vsm filter.kernel.width=3", "filter=vsm filter.kernel.width=7"];
        assert_eq!(labels(&["filter=basic,vsm", "filter.kernel.width=3,7"]).unwrap(), expected);
        assert!(labels(&["map.resolutoin=512"]).unwrap_err().to_string().ends_with("did you mean `map.resolution`?"));
        assert!(labels(&["map.resolution=500"]).is_err() && labels(&["map.distance=1..2:99999"]).is_err());
        assert!(labels(&["filter.taps=1,2", "filter.taps=3"]).unwrap_err().to_string().contains("twice"));
    }

    #[test]
    fn the_order_of_the_axes_changes_nothing() {
        for mut axes in [
            vec!["filter.taps=1,32", "filter=pcss,disc"],
            vec!["bias.metres=0.1,0.2", "bias.unit=metres", "bias=constant"],
            vec!["camera.far=50,100", "lights.size=0,2", "engine.size=512,1024", "engine=bevy"],
        ] {
            let one_way = rows(&axes).unwrap();
            axes.reverse();
            assert_eq!(rows(&axes).unwrap(), one_way);
            assert!(one_way.iter().all(|(label, _)| label.split(' ').count() == axes.len()));
            assert!(one_way.windows(2).all(|pair| pair[0].1 != pair[1].1));
        }
    }
}
