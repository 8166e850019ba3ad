//! A scene as it was read, and as it is drawn.

use std::sync::Arc;

use glam::UVec2;
use shadowlab_renderer::Shot;
use shadowlab_scene::{Bounds, Edits, Scene};

use super::platform::SceneFile;
use crate::{Experiment, Result, SceneSource};

/// A last change to an experiment, made once its scene has loaded.
pub type Aim = Box<dyn FnOnce(&mut Experiment, &Scene) -> Result<()> + Send>;

/// A scene as it was read.
pub struct Original {
    /// Of its objects.
    pub names: Vec<String>,
    pub(super) source: SceneSource,
    pub(super) has_changed: Box<dyn Fn() -> bool + Send + Sync>,
    scene: Arc<Scene>,
}

/// A scene with an experiment's edits made.
pub struct Loaded {
    pub original: Arc<Original>,
    pub scene: Arc<Scene>,
    /// Its own camera and lights.
    pub own: Shot,
    pub bounds: Bounds,
    pub has_floor: bool,
    pub has_glass: bool,
    pub(super) edits: Edits,
}

impl Original {
    pub(super) fn new(source: SceneSource, SceneFile { scene, has_changed }: SceneFile) -> Self {
        Self { names: scene.object_names(), scene: scene.into(), source, has_changed }
    }
}

impl Loaded {
    /// It visits every instance, which is too slow for a frame.
    pub(super) fn new(original: Arc<Original>, experiment: &mut Experiment, aim: Option<Aim>) -> Result<Self> {
        let scene = match experiment.edits.is_empty() {
            true => original.scene.clone(),
            false => experiment.edited(Scene::clone(&original.scene))?.into(),
        };
        aim.map_or(Ok(()), |aim| aim(experiment, &scene))?;
        Ok(Self {
            edits: experiment.edits.clone(),
            own: Shot::with_every_light(&scene, UVec2::ONE),
            bounds: scene.loose_bounds(),
            has_floor: experiment.edits.ground || scene.has_floor(),
            has_glass: scene.has_glass(),
            original,
            scene,
        })
    }

    pub(super) fn is_of(&self, experiment: &Experiment) -> bool {
        experiment.scene.as_ref().is_some_and(|source| self.original.source.is_same(source))
    }

    /// Its warnings, but for those that the same reading of the file has given before.
    pub(super) fn warnings_since(&self, old: Option<&Self>) -> Vec<&str> {
        let given = old.filter(|old| Arc::ptr_eq(&old.original, &self.original)).map(|old| &old.scene.warnings);
        let is_new = |warning: &&String| !given.is_some_and(|given| given.contains(warning));
        self.scene.warnings.iter().filter(is_new).map(String::as_str).collect()
    }
}
