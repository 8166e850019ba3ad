//! The presets and lessons that are built in.

use std::path::Path;

pub use shadowlab_presets::{LESSONS, PRESETS, Preset as BuiltInPreset};
use shadowlab_scene::Disk;
use shadowlab_settings::suggestion;

use super::Experiment;
use super::source::is_bare_name;
use crate::{Error, Result};

fn all() -> impl Iterator<Item = &'static BuiltInPreset> {
    PRESETS.iter().chain(LESSONS)
}

impl Experiment {
    pub fn built_in(preset: &BuiltInPreset) -> Result<Self> {
        Self::from_ron(preset.ron, preset.name.as_ref())
    }

    /// A file, or the name of a built-in preset or lesson.
    pub fn named(typed: &Path) -> Result<Self> {
        if !is_bare_name(typed) {
            return Self::load(typed);
        }
        Self::built_in_named(&typed.display().to_string())
    }

    pub(super) fn built_in_named(name: &str) -> Result<Self> {
        match all().find(|preset| preset.name.eq_ignore_ascii_case(name)) {
            Some(preset) => Self::built_in(preset),
            None => {
                let hint = suggestion(name, &all().map(|preset| preset.name).collect::<Vec<_>>());
                Err(Error::Unknown { kind: "preset", name: name.into(), hint })
            }
        }
    }

    /// One that was saved with no extension is known by its opening as a preset.
    pub fn is_preset_file(path: &Path) -> bool {
        match path.extension() {
            Some(extension) => extension.eq_ignore_ascii_case("ron"),
            None => path.is_file() && Self::load_without_filters(&Disk, path).is_ok(),
        }
    }

    /// The place among the lessons of the one that this is, or was saved from. It is known by its note.
    pub fn lesson(&self) -> Option<usize> {
        LESSONS.iter().position(|lesson| Self::built_in(lesson).is_ok_and(|lesson| lesson.about == self.about))
    }

    /// Whether what the user names is a preset or a lesson, and not a scene.
    pub fn names_preset(typed: &Path) -> bool {
        Self::is_preset_file(typed) || (is_bare_name(typed) && all().any(|preset| typed.as_os_str() == preset.name))
    }

    /// Whatever the user names to open: a preset, a lesson, or a scene.
    pub fn opening(typed: &Path) -> Result<Self> {
        if Self::names_preset(typed) {
            Self::named(typed)
        } else {
            Ok(Self { scene: Some(super::SceneSource::typed(typed)), ..Self::default() })
        }
    }
}
