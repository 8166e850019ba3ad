//! Saying why something that a user gave has no effect. None of it is an error: presets and scripts may well hold it.

use std::collections::BTreeMap;
use std::path::Path;

use ron::Value;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_renderer::projection::Sizing;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::Storage;
use shadowlab_settings::{Idle, Role, Setting, entries, idle, is_within, lights_of, same_name, set};

use super::version::field;
use super::{Experiment, Side, Staging};

fn because(idle: &Idle, settings: &(impl Setting + Clone)) -> String {
    idle.cause(settings)
        .map_or("beside the other settings".into(), |cause| format!("while `{}` is {}", cause.path, cause.text))
}

/// Whether an idle setting has a value that it would not have had if nobody had touched it.
fn is_changed<T: Setting + Clone>(changed: &Idle, settings: &T, defaults: &[T]) -> bool {
    defaults.iter().all(|defaults| {
        let mut untouched = defaults.clone();
        entries(settings).iter().for_each(|entry| _ = set(&mut untouched, &entry.path, &entry.text));
        !idle(&untouched).contains(changed)
    })
}

/// A line for each reason that the settings under one of a preset's fields have no effect.
fn idle_under<T: Setting + Clone>(written: &Value, root: &str, settings: &T, defaults: &[T]) -> Vec<String> {
    // A save writes every setting, whether or not anyone has chosen it.
    let is_a_save = [["settings", "savings"], ["staging", "look"]].iter().all(|path| field(written, path).is_some());
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for idle in idle(settings) {
        let path: Vec<_> = std::iter::once(root).chain(idle.path.split('.')).collect();
        if field(written, &path).is_some() && (!is_a_save || is_changed(&idle, settings, defaults)) {
            by_cause.entry(because(&idle, settings)).or_default().push(format!("`{}`", idle.path));
        }
    }
    let side = if root == "versus" { "in side B, " } else { "" };
    let line = |(cause, paths): (String, Vec<String>)| {
        format!("{side}{} {} no effect {cause}", paths.join(", "), if paths.len() == 1 { "has" } else { "have" })
    };
    by_cause.into_iter().map(line).collect()
}

impl Experiment {
    /// The settings that a preset's file names to no effect. A file that does not open has none.
    pub fn unheeded_in(storage: &dyn Storage, path: &Path) -> Vec<String> {
        let Some((preset, written)) = Self::load_with_untyped(storage, path) else { return Vec::new() };
        let of_version_1 = Self::from_ron("()", path).map(|empty| empty.settings);
        let defaults: Vec<_> = of_version_1.into_iter().chain([Settings::default()]).collect();
        let b = preset.versus.as_ref().and_then(Side::settings);
        let lines = [
            idle_under(&written, "settings", &preset.settings, &defaults),
            b.map_or(Vec::new(), |b| idle_under(&written, "versus", b, &defaults)),
            idle_under(&written, "staging", &preset.staging, &[Staging::default()]),
        ];
        lines.concat().iter().map(|line| format!("{}: {line}", path.display())).collect()
    }

    /// Those of some assignments, all of which have been made, that have come to nothing.
    pub fn unheeded_among(&self, assignments: &[(String, String)]) -> Vec<String> {
        let all_idle = idle(self);
        let why = |(at, (path, text)): (usize, &(String, String))| {
            if assignments[at + 1..].iter().any(|(later, _)| same_name(later.trim(), path.trim())) {
                return None;
            }
            let mut again = self.clone();
            if set(&mut again, path, text).is_err() || again != *self {
                return Some(format!(
                    "`{path}={text}` is undone by a later flag; set a choice before what is inside it"
                ));
            }
            let idle = all_idle.iter().find(|idle| idle.holds(path))?;
            Some(format!("`{path}` has no effect {}", because(idle, self)))
        };
        assignments.iter().enumerate().filter_map(why).collect()
    }

    /// Whether a path is of a setting that carries over from frame to frame, which no still shows.
    pub fn acts_only_in_motion(&self, path: &str) -> bool {
        let root = path.trim().split('.').next().unwrap_or_default();
        entries(self).iter().any(|entry| entry.role == Some(Role::Temporal) && same_name(&entry.path, root))
    }

    /// Why a setting does nothing for the lights and the camera of a shot.
    pub fn unheeded_in_shot(&self, path: &str, shot: &Shot) -> Option<String> {
        let path = path.trim().to_lowercase().replace('-', "_");
        if !LightKinds::of(&shot.lights).include(lights_of(self, &path)) {
            return Some(format!("`{path}` has no effect, since there is no light of that kind"));
        }
        let is_atlas = matches!(self.settings.lamps.sizing, Sizing::Atlas(_));
        if is_within(&path, "lamps.sizing") && is_atlas && self.settings.filter.recipe().moments.is_some() {
            return Some(format!("`{path}` has no effect, since a prefiltered map cannot be in the atlas"));
        }
        let remark = self
            .settings
            .engine
            .remarks(shot)
            .into_iter()
            .find(|remark| remark.is_idle && is_within(&path, remark.path))?;
        Some(format!("`{path}` has no effect: {}", remark.text))
    }

    /// The parts of this one that play no part when only its settings are used, in the view of another.
    pub fn lost_in_view_of(&self, other: &Self) -> Vec<&'static str> {
        let parts = [
            ("scene", self.scene.as_ref().is_some_and(|own| !other.scene.as_ref().is_some_and(|it| own.is_same(it)))),
            ("camera", self.camera.is_some() && self.camera != other.camera),
            ("lights", !self.lights.is_empty() && self.lights != other.lights),
            ("saved views", !self.views.is_empty() && self.views != other.views),
            ("paths", self.paths.iter().any(|path| !other.paths.contains(path))),
            ("edits", !self.edits.is_empty() && self.edits != other.edits),
            ("staging", self.staging != Staging::default() && self.staging != other.staging),
            ("frame", self.frame.is_some() && self.frame != other.frame),
        ];
        parts.into_iter().filter_map(|(name, is_lost)| is_lost.then_some(name)).collect()
    }
}
