//! The document: settings and, if wanted, the scene, camera and lights that they were made for.

mod assign;
mod built_in;
mod checks;
mod comments;
mod export;
mod file;
mod light_paths;
mod lights;
mod link;
mod mistakes;
mod motion;
mod presentation;
mod reference_page;
mod saved_view;
mod source;
mod spelling;
mod unheeded;
mod version;

pub use built_in::{BuiltInPreset, LESSONS, PRESETS};
pub(crate) use file::options as ron_options;
use glam::UVec2;
pub(crate) use light_paths::LightEntry;
pub use lights::{light_called, place_of_light};
pub use link::Link;
pub use motion::{CameraPath, Motion, SunPath};
pub use presentation::{Comparison, Magnifier, Presentation};
pub use reference_page::settings_reference;
pub use saved_view::SavedView;
use serde::{Deserialize, Serialize};
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::filters::custom::Custom;
use shadowlab_renderer::{Fog, Look, Settings, Shot};
use shadowlab_scene::{Camera, Disk, Edits, Light, Scene, Storage};
use shadowlab_settings::{Setting, Value, settings};
pub use source::SceneSource;
pub use version::{FORMAT_VERSION, Version};

use self::checks::read_checked;
use crate::path::{Followed, MotionPath};
use crate::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    #[serde(default = "Version::when_left_out")]
    pub version: Version,
    /// What it shows, for whoever opens it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    pub settings: Settings,
    /// The B of an A/B comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub versus: Option<Side>,
    pub staging: Staging,
    /// The game's frame, in pixels. Without one, the window follows its pane.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read_checked")]
    pub frame: Option<UVec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<SceneSource>,
    #[serde(skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// Without one, the scene's own.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read_checked")]
    pub camera: Option<Camera>,
    /// Without any, the scene's own.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "read_checked")]
    pub lights: Vec<Light>,
    /// Comparisons, sweeps and the tuner judge all of them beside the present one.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "read_checked")]
    pub views: Vec<SavedView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<Followed>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "read_checked")]
    pub presentation: Option<Presentation>,
    /// Last, since they are long.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<MotionPath>,
}

/// One side of a comparison.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Settings(Box<Settings>),
    /// The ray tracer.
    Reference,
}

impl From<Settings> for Side {
    fn from(settings: Settings) -> Self {
        Self::Settings(Box::new(settings))
    }
}

impl Side {
    pub fn settings(&self) -> Option<&Settings> {
        match self {
            Self::Settings(settings) => Some(settings),
            Self::Reference => None,
        }
    }
}

/// Everything round the shadows.
#[settings]
#[derive(Copy)]
pub struct Staging {
    /// Fades distant things out, and with them their cost.
    #[setting(default = Fog::Off)]
    pub fog: Fog,
    /// Paths for the sun and the camera.
    pub motion: Motion,
    /// How the picture looks.
    pub look: Look,
    /// The moment of the animation.
    #[setting(range = -1e9..=1e9, unit = Seconds, advanced)]
    pub time: f64,
}

/// `--set` reaches the settings, the staging and the edits by their own names.
impl Setting for Experiment {
    fn value(&mut self) -> Value<'_> {
        let groups = [self.settings.value(), self.staging.value(), self.edits.value()];
        Value::Group(groups.into_iter().flat_map(Value::into_fields).collect())
    }
}

impl Experiment {
    /// The frame that most games are made for.
    pub const USUAL_FRAME: UVec2 = UVec2::new(1920, 1080);

    /// The pixels that it is drawn at where there is no pane to follow.
    pub fn size(&self) -> UVec2 {
        self.frame.unwrap_or(Self::USUAL_FRAME)
    }

    /// Gives it a frame. A pixel that was inspected or magnified in one of another size would be another point.
    pub fn reframe(&mut self, size: UVec2) {
        let old = self.frame.replace(size);
        if let Some(seen) = self.presentation.as_mut().filter(|seen| old.or(seen.seen_at) != Some(size)) {
            (seen.pixel, seen.magnifier, seen.seen_at) = (None, None, None);
        }
    }

    /// The user's own filters, on either side.
    pub fn custom_filters(&mut self) -> impl Iterator<Item = &mut Custom> {
        self.settings_of_each_side().filter_map(|settings| match &mut settings.filter {
            Filter::Custom(custom) => Some(custom),
            _ => None,
        })
    }

    /// The user's own filters, but for the example, which has no file.
    pub fn filters_in_files(&mut self) -> impl Iterator<Item = &mut Custom> {
        self.custom_filters().filter(|custom| !custom.file.as_os_str().is_empty())
    }

    pub fn reload_filters(&mut self, storage: &dyn Storage) -> Result<()> {
        Ok(self.custom_filters().try_for_each(|custom| custom.reload(storage))?)
    }

    /// This one with a preset's settings. The preset's edits, camera and lights come too, unless they are for another scene.
    pub fn with_preset(&self, preset: Self) -> Self {
        let is_elsewhere = preset.scene.as_ref().zip(self.scene.as_ref()).is_some_and(|(a, b)| !a.is_same(b));
        let preset = if is_elsewhere { preset.without_scene() } else { preset };
        let has_route = !preset.paths.is_empty() || preset.follows.is_some() || preset.staging.motion.moves();
        Self {
            follows: if has_route { preset.follows } else { self.follows.clone() },
            paths: if preset.paths.is_empty() { self.paths.clone() } else { preset.paths },
            scene: self.scene.clone().or(preset.scene),
            edits: if preset.edits.is_empty() { self.edits.clone() } else { preset.edits },
            frame: preset.frame.or(self.frame),
            camera: preset.camera.or(self.camera),
            lights: if preset.lights.is_empty() { self.lights.clone() } else { preset.lights },
            views: if preset.views.is_empty() { self.views.clone() } else { preset.views },
            staging: if preset.staging == Staging::default() { self.staging } else { preset.staging },
            ..preset
        }
    }

    pub fn with_settings(&self, settings: &Settings) -> Self {
        Self { settings: settings.clone(), ..self.clone() }
    }

    /// Its scene, with the edits made.
    pub fn load_scene(&self) -> Result<Scene> {
        self.edited(self.scene.clone().unwrap_or_default().load(&Disk, &|_| {})?)
    }

    pub fn edited(&self, scene: Scene) -> Result<Scene> {
        self.edits.apply(scene).map_err(|cause| Error::Request(cause.to_string()))
    }

    /// The same, with nothing in it that belongs to one scene.
    pub fn without_scene(&self) -> Self {
        Self {
            scene: None,
            edits: Edits::default(),
            camera: None,
            lights: Vec::new(),
            views: Vec::new(),
            follows: None,
            paths: Vec::new(),
            presentation: None,
            ..self.clone()
        }
    }

    /// What it shows at its moment. `own` has the scene's own camera and lights, at rest.
    pub fn shot(&self, scene: &Scene, own: &Shot, size: UVec2) -> Shot {
        self.shot_at(self.staging.time, scene, own, size)
    }

    /// The same, some seconds along its route.
    pub(crate) fn shot_at(&self, seconds: f64, scene: &Scene, own: &Shot, size: UVec2) -> Shot {
        let path = self.followed_path();
        let time = seconds + path.map_or(0.0, |path| path.animation_from);
        let lights = self.settings.sized(&self.lights_given(own));
        let at_rest = Shot { fog: self.staging.fog, ..Shot::new(self.camera.unwrap_or(own.camera), lights, size) };
        let mut shot = self.staging.motion.moved(at_rest.at(scene, time), &self.views);
        if let Some(path) = path {
            path.at(seconds).place(&mut shot);
        }
        if let Some(followed) = self.followed_camera(scene).map(|index| scene.camera_at(index, time)) {
            shot.camera = Camera { eye: followed.eye, target: followed.target, ..self.camera.unwrap_or(followed) };
        }
        shot.with_lights_that_matter()
    }
}
