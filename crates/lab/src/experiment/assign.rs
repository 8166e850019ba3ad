//! `PATH=VALUE`: how `--set`, sweeps and advice change an experiment.

use shadowlab_renderer::Shot;
use shadowlab_scene::Camera;
use shadowlab_settings::{Entry, Setting, entries, same_name};

use super::Experiment;
use crate::{Error, Result};

/// What a path reaches, with the rest of the path.
#[derive(Clone, Copy)]
pub(super) enum Target<'a> {
    Camera(&'a str),
    Lights(&'a str),
    /// The settings, the staging or the edits.
    Other,
}

impl<'a> Target<'a> {
    pub fn of(path: &'a str) -> Self {
        let (root, rest) = path.trim().split_once('.').unwrap_or((path.trim(), ""));
        if same_name(root, "camera") {
            Self::Camera(rest)
        } else if same_name(root, "lights") || same_name(root, "light") {
            Self::Lights(rest)
        } else {
            Self::Other
        }
    }
}

/// Some settings under a root, so that paths and messages read as they are typed.
fn entries_under(root: &str, settings: &(impl Setting + Clone)) -> impl Iterator<Item = Entry> {
    entries(settings).into_iter().map(move |entry| Entry { path: format!("{root}.{}", entry.path), ..entry })
}

/// Whether a path is what was typed, which may leave out its first parts, as `fov` does of `lens.fov`.
pub(super) fn ends_as(path: &str, typed: &str) -> bool {
    let mut parts = path.rsplit('.');
    typed.rsplit('.').all(|typed| parts.next().is_some_and(|part| same_name(part, typed)))
}

pub(super) fn unknown(path: String, mut known: Vec<String>) -> Error {
    known.sort();
    known.dedup();
    shadowlab_settings::Error::Unknown { hint: shadowlab_settings::suggestion(&path, &known), path }.into()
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
                Target::Lights(path) => changed.set_in_lights(own, path, text)?,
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
        [self.entries_outside_lights(own), self.entries_of_every_light(own)].concat()
    }

    pub(crate) fn entries_outside_lights(&self, own: &Shot) -> Vec<Entry> {
        entries(self).into_iter().chain(entries_under("camera", &self.camera.unwrap_or(own.camera))).collect()
    }

    /// The saved views are places of one game's camera, so they share all but where it stands and looks.
    fn set_in_cameras(&mut self, own: Camera, path: &str, text: &str) -> Result<()> {
        let is_place = same_name(path, "eye") || same_name(path, "target");
        let views = self.views.iter_mut().map(|view| &mut view.camera).filter(|_| !is_place);
        let (mut known, mut is_set) = (Vec::new(), false);
        for camera in std::iter::once(self.camera.get_or_insert(own)).chain(views) {
            known.extend(entries_under("camera", camera).map(|entry| entry.path));
            if let Some(entry) = entries(camera).iter().find(|entry| ends_as(&entry.path, path)) {
                shadowlab_settings::set(camera, &entry.path, text)?;
                is_set = true;
            }
        }
        if is_set { Ok(()) } else { Err(unknown(format!("camera.{path}"), known)) }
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
