//! `PATH=VALUE`: how `--set`, sweeps and advice change an experiment.

use shadowlab_renderer::Shot;
use shadowlab_scene::{Camera, Light};
use shadowlab_settings::{Entry, Setting, entries, same_name};

use super::Experiment;
use crate::{Error, Result};

/// What a path reaches, with the rest of the path.
#[derive(Clone, Copy)]
enum Target<'a> {
    Camera(&'a str),
    /// Counted from 1, as `--light` does.
    Light(usize, &'a str),
    EveryLight(&'a str),
    /// The settings, the staging or the edits.
    Other,
}

impl<'a> Target<'a> {
    fn of(path: &'a str) -> Self {
        let split = |path: &'a str| path.split_once('.').unwrap_or((path, ""));
        let (root, rest) = split(path.trim());
        let (number, in_light) = split(rest);
        if same_name(root, "camera") {
            Self::Camera(rest)
        } else if same_name(root, "lights") || same_name(root, "light") {
            number.parse().map_or(Self::EveryLight(rest), |number| Self::Light(number, in_light))
        } else {
            Self::Other
        }
    }
}

/// Some settings under a root, so that paths and messages read as they are typed.
fn entries_under(root: &str, settings: &(impl Setting + Clone)) -> impl Iterator<Item = Entry> {
    entries(settings).into_iter().map(move |entry| Entry { path: format!("{root}.{}", entry.path), ..entry })
}

/// The whole of a path that may leave out its first parts, as `fov` does of `lens.fov`.
fn completed(settings: &(impl Setting + Clone), typed: &str) -> Option<String> {
    let ends_as_typed = |path: &String| {
        let mut parts = path.rsplit('.');
        typed.rsplit('.').all(|typed| parts.next().is_some_and(|part| same_name(part, typed)))
    };
    entries(settings).into_iter().map(|entry| entry.path).find(ends_as_typed)
}

/// Sets a path in each of some cameras or lights that has it. The first says what is wrong if none has.
fn set_in_each<'a, T: Setting + Clone + 'a>(
    all: impl IntoIterator<Item = &'a mut T>,
    root: &str,
    path: &str,
    text: &str,
) -> Result<()> {
    let (mut known, mut is_set) = (Vec::new(), false);
    for settings in all {
        known.extend(entries_under(root, settings).map(|entry| entry.path));
        if let Some(whole) = completed(settings, path) {
            shadowlab_settings::set(settings, &whole, text)?;
            is_set = true;
        }
    }
    if is_set {
        return Ok(());
    }
    known.sort();
    known.dedup();
    let path = format!("{root}.{path}");
    Err(shadowlab_settings::Error::Unknown { hint: shadowlab_settings::suggestion(&path, &known), path }.into())
}

/// The same light with a range of its own, even if its file gave it none.
fn ranged(mut light: Light) -> Light {
    light.emitter.bulb_mut().into_iter().for_each(|bulb| bulb.unranged = false);
    light
}

fn is_range(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|last| same_name(last, "range"))
}

fn set_in_lights(lights: &mut [Light], root: &str, path: &str, text: &str) -> Result<()> {
    if is_range(path) {
        lights.iter_mut().for_each(|light| *light = ranged(*light));
    }
    set_in_each(lights, root, path, text)
}

impl Experiment {
    /// Whether a path reaches the camera or a light, which may be the scene's own.
    pub fn needs_scene(path: &str) -> bool {
        !matches!(Target::of(path), Target::Other)
    }

    /// Makes some assignments in order, given the scene's own camera and lights. Only what they come to has to make
    /// sense, and on an error nothing changes.
    pub fn apply(&mut self, assignments: &[(impl AsRef<str>, impl AsRef<str>)], own: &Shot) -> Result<()> {
        let mut changed = self.clone();
        for (path, text) in assignments {
            let (path, text) = (path.as_ref(), text.as_ref());
            match Target::of(path) {
                Target::Camera(path) => changed.set_in_cameras(own.camera, path, text)?,
                Target::Light(number, path) => {
                    let light = numbered(changed.own_lights(own), number)?;
                    set_in_lights(std::slice::from_mut(light), &format!("lights.{number}"), path, text)?
                }
                Target::EveryLight(path) => set_in_lights(changed.own_lights(own), "lights", path, text)?,
                Target::Other => changed.set(path, text)?,
            }
        }
        // As with `--eye`, the planes of the scene's own camera give way if they would clip its new view.
        let is_moved = |camera: &&mut Camera| (camera.eye, camera.target) != (own.camera.eye, own.camera.target);
        if let Some(camera) = changed.camera.as_mut().filter(|_| self.camera.is_none()).filter(is_moved) {
            *camera = camera.moved_from(&own.camera);
        }
        changed.check_view()?;
        *self = changed;
        Ok(())
    }

    /// Every path that [`Self::apply`] takes and that has an effect now.
    pub fn entries(&self, own: &Shot) -> Vec<Entry> {
        let lights = self.lights_given(own);
        let mut all = entries(self);
        all.extend(entries_under("camera", &self.camera.unwrap_or(own.camera)));
        for (number, light) in (1..).zip(lights) {
            let root = format!("lights.{number}");
            all.extend(entries_under(&root, light).filter(|entry| !is_range(&entry.path)));
            all.extend(entries_under(&root, &ranged(*light)).filter(|entry| is_range(&entry.path)));
        }
        all
    }

    /// The saved views are places of one game's camera, so they share all but where it stands and looks.
    fn set_in_cameras(&mut self, own: Camera, path: &str, text: &str) -> Result<()> {
        let is_place = same_name(path, "eye") || same_name(path, "target");
        let views = self.views.iter_mut().map(|view| &mut view.camera).filter(|_| !is_place);
        set_in_each(std::iter::once(self.camera.get_or_insert(own)).chain(views), "camera", path, text)
    }

    /// Sets one of the settings, the staging or the edits from text. Naming a filter's file loads it.
    pub fn set(&mut self, path: &str, text: &str) -> Result<()> {
        if Self::needs_scene(path) {
            return Err(Error::Request(format!("`{path}` cannot be set without a scene")));
        }
        let file = |experiment: &mut Self| experiment.custom_filters().next().map(|custom| custom.file.clone());
        let (before, engine, root) = (file(self), self.settings.title(), path.trim().split('.').next());
        let mut axes = self.settings.value().into_fields().into_iter();
        if axes.any(|axis| !axis.applies && root.is_some_and(|root| same_name(root, axis.info.name))) {
            return Err(Error::Request(format!(
                "`{path}` has no effect under the profile of {engine}, whose settings begin with `engine.`; \
                 `shadowlab settings` lists them"
            )));
        }
        drop(axes);
        shadowlab_settings::set(self, path, text)?;
        if before != file(self) { self.reload_filters(&shadowlab_scene::Disk) } else { Ok(()) }
    }
}

fn numbered(lights: &mut [Light], number: usize) -> Result<&mut Light> {
    let count = lights.len();
    let light = number.checked_sub(1).and_then(|index| lights.get_mut(index));
    light.ok_or_else(|| Error::Request(format!("there is no light {number}; they are numbered from 1 to {count}")))
}
