//! The moves that advice tries, as runs. A run is followed for as long as it does no harm, and its steps are long,
//! since a setting that is wrong is often wrong by a hundred times.

use shadowlab_renderer::engines::{Seen, rounded};
use shadowlab_renderer::{Settings, Shot};
use shadowlab_settings::{Entry, Kind, Lights, Role, Scale, entries};

use super::change::{Move, Plane};
use crate::study::scope::{Scope, is_discrete, other_options};

pub type Run = Vec<Move>;

/// Each filter has a shader to compile. No other is less wrong than the best of these.
const FILTERS: [&str; 3] = ["pcss", "pcf", "evsm"];

/// The first three sharpen a still picture, and make its edges crawl as soon as the camera moves. One map is never the
/// sharper, and the last two show where cascades meet.
const POOR_PROJECTIONS: [&str; 6] = ["lispsm", "tight", "corners", "one-map", "hard", "dithered"];

/// What the moves are for.
pub struct Setup {
    pub shot: Shot,
    pub seen: Seen,
    pub in_motion: bool,
    /// Whether much of the error is beyond any map. Rays take away every fault, so they are no advice on any other.
    pub needs_rays: bool,
}

impl Setup {
    /// Every run from some settings.
    pub fn runs(&self, settings: &Settings) -> Vec<Run> {
        let scope = Scope { in_motion: self.in_motion, ..Scope::everything(&self.shot) };
        let (engine, lights) = (&settings.engine, &self.shot.lights);
        let suited = engine.suited_to(lights, &self.seen).with_sizes_of(lights);
        let suited = entries(&Settings { engine: suited, ..settings.clone() });

        let mut runs = Vec::new();
        let can_matter = |entry: &Entry| scope.lights.include(entry.lights) && !engine.is_idle(&entry.path, &self.shot);
        for entry in entries(settings).into_iter().filter(can_matter) {
            let mut values = Vec::new();
            if scope.is_open(&entry) || entry.role == Some(Role::LightSize) {
                let fitted = suited.iter().filter(|other| other.path == entry.path && other.text != entry.text);
                values.extend(fitted.map(|other| vec![other.text.clone()]));
            }
            if entry.path == "method" && !settings.traces() {
                values.extend(self.needs_rays.then(|| vec!["hybrid".into()]));
            } else if scope.is_open(&entry) {
                values.extend(values_of(&entry));
            } else if entry.role == Some(Role::Glass) {
                // The others may score as well, since a score is grey.
                values.push(entry.alternatives.iter().take(1).cloned().collect());
            } else if entry.role == Some(Role::Opacity) {
                values.push(vec![entry.info.max.to_string()]);
            }
            if entry.role != Some(Role::BoxAcross) {
                let name = self.name(settings, &entry);
                let to = |to: String| Move::Setting { from: entry.clone(), name: name.clone(), to };
                runs.extend(values.into_iter().map(|run| run.into_iter().map(to).collect()));
            }
        }
        runs.push(self.boxes(settings));
        runs.extend(self.camera_planes());
        runs
    }

    /// Boxes round less and less of the view. The last few pixels before a horizon can take most of a map.
    fn boxes(&self, settings: &Settings) -> Run {
        let before = entries(settings);
        let fitted = |share: f64| {
            let engine = settings.engine.suited_to(&self.shot.lights, &self.seen.nearest(share));
            let of_box = entries(&Settings { engine, ..settings.clone() })
                .into_iter()
                .filter(|entry| matches!(entry.role, Some(Role::BoxAcross | Role::BoxAlong)));
            let changed = of_box.filter(|entry| !before.contains(entry));
            let assignments: Vec<_> = changed.map(|entry| (entry.path, entry.text)).collect();
            (!assignments.is_empty()).then_some(Move::Box { assignments, share })
        };
        [1.0, 0.98, 0.9, 0.75].into_iter().filter_map(fitted).collect()
    }

    /// Planes just round what is seen, where that is much tighter than they are.
    fn camera_planes(&self) -> Vec<Run> {
        let Some((nearest, farthest)) = self.seen.depths() else { return Vec::new() };
        let (near, far) = (rounded(0.5 * nearest), rounded(1.1 * farthest));
        let camera = &self.shot.camera;
        let nearer = camera.far.is_none_or(|given| given > 1.3 * far).then_some(Move::CameraPlane(Plane::Far, far));
        let farther = camera.near.filter(|given| *given < 0.02 * near).map(|_| Move::CameraPlane(Plane::Near, near));
        nearer.into_iter().chain(farther).map(|step| vec![step]).collect()
    }

    /// What a sentence calls a setting: an engine's by the engine's name for it.
    fn name(&self, settings: &Settings, Entry { path, info, lights: whose, .. }: &Entry) -> String {
        let mut parts = path.split('.');
        let (root, group) = (parts.next().unwrap_or_default(), parts.next());
        if !settings.is_general() {
            let lights = Scope::everything(&self.shot).lights;
            let has_several_kinds = [lights.sun, lights.spot, lights.point].into_iter().filter(|has| *has).count() > 1;
            let whose = match whose {
                Some(Lights::Sun) if has_several_kinds => "the sun's ",
                Some(Lights::Spot) if has_several_kinds => "the spot lights' ",
                Some(Lights::Point) if has_several_kinds => "the point lights' ",
                Some(Lights::Lamps) if has_several_kinds => "the lamps' ",
                _ => "",
            };
            return format!("{whose}{}", info.label);
        }
        let whose = match root {
            _ if group.is_none() => "the",
            "map" => "the sun map's",
            "lamps" => "the lamp map's",
            "savings" => "the saving",
            "method" => "the rays'",
            "temporal" => "the history's",
            "contact" => "the contact shadows'",
            _ => &format!("the {root}'s"),
        };
        format!("{whose} {}", info.label.to_lowercase())
    }
}

/// The runs of values for one setting.
fn values_of(entry: &Entry) -> Vec<Vec<String>> {
    match entry.kind {
        Kind::Whole(count) => {
            let run =
                |factors: [f64; 5]| factors.map(|factor| nearest_alternative(entry, f64::from(count) * factor)).into();
            // A kernel can be too wide, but no other count is less wrong for being smaller.
            let fewer = entry.path.ends_with("width").then(|| run([0.5, 0.25, 0.125, 0.06, 0.03]));
            std::iter::once(run([2.0, 4.0, 8.0, 16.0, 32.0])).chain(fewer).collect()
        }
        Kind::Number(value) => {
            let runs = number_runs(value, entry).into_iter();
            let mut runs: Vec<Vec<_>> =
                runs.map(|run| run.into_iter().map(|value| written(entry, value)).collect()).collect();
            // A number that cannot be automatic refuses this, before anything is drawn.
            runs.insert(0, vec!["auto".into()]);
            runs
        }
        Kind::Toggle | Kind::Choice(_) | Kind::Other => {
            let is_worth_trying = |option: &str| match entry.path.as_str() {
                "filter" => FILTERS.contains(&option),
                path => !(path.starts_with("projection") && POOR_PROJECTIONS.contains(&option)),
            };
            let options = other_options(entry).filter(|option| is_worth_trying(option));
            options.map(|option| vec![option.clone()]).collect()
        }
    }
}

fn nearest_alternative(entry: &Entry, wanted: f64) -> String {
    let distance = |text: &&String| text.parse().map_or(f64::MAX, |value: f64| (value - wanted).abs());
    entry.alternatives.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&entry.text).clone()
}

fn written(entry: &Entry, value: f64) -> String {
    rounded(value.clamp(entry.info.min, entry.info.max)).to_string()
}

fn number_runs(value: f64, Entry { info, .. }: &Entry) -> Vec<Vec<f64>> {
    const FACTORS: [f64; 6] = [2.0, 5.0, 20.0, 100.0, 500.0, 5000.0];
    match info.scale {
        Scale::Logarithmic if value != 0.0 => {
            let mut runs =
                vec![FACTORS.map(|factor| value * factor).into(), FACTORS.map(|factor| value / factor).into()];
            // A length of any scale is no use at 0, but a bias may be off, or have the wrong sign.
            if info.max <= 1e5 {
                runs.extend([0.0, -value].into_iter().filter(|other| info.allows(*other)).map(|other| vec![other]));
            }
            runs
        }
        Scale::Logarithmic if info.max > 1e5 => Vec::new(),
        Scale::Logarithmic => {
            let ends = [info.min, info.max].into_iter().filter(|end| *end != 0.0);
            ends.map(|end| [3e-4, 0.002, 0.01, 0.04, 0.15, 0.5].map(|share| end * share).into()).collect()
        }
        _ => [-1.0, 1.0]
            .map(|way| [0.1, 0.25, 0.5, 1.0].map(|share| value + way * share * (info.max - info.min)).into())
            .into(),
    }
}

/// Short runs either side of a number that a long step has found.
pub fn finer_runs(step: &Move) -> Vec<Run> {
    let Move::Setting { from, name, to } = step else { return Vec::new() };
    let is_free = !is_discrete(from) && !matches!(from.role, Some(Role::LightSize | Role::Opacity));
    let Some(value) = to.parse::<f64>().ok().filter(|_| is_free) else { return Vec::new() };
    let to = |factor: f64| Move::Setting { from: from.clone(), name: name.clone(), to: written(from, value * factor) };
    [[1.4, 2.0, 3.0], [0.7, 0.5, 0.35]].map(|factors| factors.map(to).into()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(path: &str) -> Vec<Vec<String>> {
        values_of(&entries(&Settings::default()).into_iter().find(|entry| entry.path == path).unwrap())
    }

    #[test]
    fn a_whole_number_goes_in_doublings_as_far_as_it_may() {
        assert_eq!(values("map.resolution")[0][..3], ["2048", "4096", "8192"]);
        assert_eq!(values("projection.count"), [["8"; 5]]);
    }

    #[test]
    fn the_filters_that_are_tried_exist_and_no_unsteady_projection_is() {
        assert_eq!(values("projection"), [["cascades"], ["virtual"]]);
        assert_eq!(values("filter"), [["pcf"], ["evsm"]]);
    }
}
