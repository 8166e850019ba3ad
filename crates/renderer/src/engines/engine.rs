//! The choice of an engine. Whatever is asked of it, it asks of that engine's [`Profile`].

use shadowlab_scene::Light;
use shadowlab_settings::{is_within, lights_of, settings};

use super::export::{Notes, Subject};
use super::light_groups::LightGroup;
use super::profile::{Levers, Profile, Slot};
use super::{LightKinds, Remark, Seen, bevy, godot, threejs};
use crate::Settings;
use crate::stage::Shot;

#[settings]
pub enum Engine {
    /// shadowlab's own settings, in which any filter, bias and projection can be combined.
    None,
    /// Bevy 0.19.
    Bevy(bevy::Bevy),
    /// three.js r188, with `WebGLRenderer`.
    #[setting(label = "three.js")]
    Threejs(threejs::Threejs),
    /// Godot 4.6, with Forward+.
    Godot(godot::Godot),
}

impl Engine {
    pub(crate) fn profile(&self) -> Option<&dyn Profile> {
        match self {
            Self::None => None,
            Self::Bevy(profile) => Some(profile),
            Self::Threejs(profile) => Some(profile),
            Self::Godot(profile) => Some(profile),
        }
    }

    pub(super) fn profile_mut(&mut self) -> Option<&mut dyn Profile> {
        match self {
            Self::None => None,
            Self::Bevy(profile) => Some(profile),
            Self::Threejs(profile) => Some(profile),
            Self::Godot(profile) => Some(profile),
        }
    }

    pub fn levers(&self, is_sun: bool) -> Option<Levers> {
        Some(self.profile()?.levers(is_sun))
    }

    /// The same, with plain distances and biases that suit its maps and filters to what some cameras see. It is where a
    /// search starts from. Lights of a kind share their settings, and the first of each speaks for them.
    pub fn suited_to(&self, lights: &[Light], seen: &Seen) -> Self {
        let mut suited = self.clone();
        if let Some(profile) = suited.profile_mut().filter(|_| !seen.is_empty()) {
            lights.iter().rev().for_each(|light| profile.suit(&light.emitter, seen));
        }
        suited
    }

    /// Whether a setting, by its path from `Settings`, can matter to some kinds of light.
    fn is_for(&self, kinds: LightKinds, path: &str) -> bool {
        kinds.include(path.strip_prefix("engine.").and_then(|own| lights_of(self, own)))
    }

    /// Those on kinds of light that the shot lacks are left out.
    pub fn remarks(&self, shot: &Shot) -> Vec<Remark> {
        let kinds = LightKinds::of(&shot.lights);
        let remarks = self.profile().map(|profile| profile.remarks(&shot.camera, kinds)).unwrap_or_default();
        remarks.into_iter().filter(|remark| self.is_for(kinds, remark.path)).collect()
    }

    /// Whether no value of a setting changes this shot.
    pub fn is_idle(&self, path: &str, shot: &Shot) -> bool {
        !self.is_for(LightKinds::of(&shot.lights), path)
            || self.remarks(shot).iter().any(|remark| remark.is_idle && is_within(path, remark.path))
    }
}

impl Settings {
    pub(crate) fn slots(&self, shot: &Shot) -> Vec<Slot> {
        self.engine.profile().map_or(Vec::new(), |profile| profile.slots(shot, &|light| self.lights.casts(light.name)))
    }

    /// What to say if their engine's atlas has too few slots for the lamps of a shot.
    pub fn remark_on_atlas(&self, shot: &Shot) -> Option<Remark> {
        self.engine.profile()?.remark_on_atlas(&self.slots(shot))
    }

    /// Their engine's, with that on its atlas.
    pub fn remarks(&self, shot: &Shot) -> Vec<Remark> {
        self.engine.remarks(shot).into_iter().chain(self.remark_on_atlas(shot)).collect()
    }

    /// Code that gives lights these settings in their engine, if they have one.
    pub fn export(&self, subject: &Subject) -> Option<String> {
        let profile = self.engine.profile()?;
        let mut remarks: Vec<_> = self.remarks(&subject.shot).into_iter().map(|remark| remark.text).collect();
        remarks.dedup();
        let mut notes = Notes { remarks, left_out: subject.left_out.clone() };
        notes.leave_out(
            subject.shot.lights.iter().any(|light| light.emitter.bulb().is_some_and(|bulb| bulb.unranged)),
            format!(
                "A lamp with no range in its file has the engine's default: shadows up to {} m.",
                profile.default_range()
            ),
        );
        let groups = LightGroup::all(self, &subject.lights, &mut notes);
        Some(profile.export(subject, &groups, notes))
    }
}
