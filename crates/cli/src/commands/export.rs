//! The code for an engine.

use std::path::Path;

use shadowlab_lab::{Error, Experiment, Result};
use shadowlab_renderer::Shot;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_scene::{Bulb, Camera, Emitter, Light, Scene, Spot};

use crate::view::load_scene;
use crate::{say, unheeded};

/// The preset's scene has the camera, the lights and the names of objects. The settings are of use without it.
fn scene_of(experiment: &Experiment) -> Option<Scene> {
    experiment.scene.as_ref()?;
    let warn = |error: &Error| say::warning(format!("{error}; the code leaves out what only the scene could tell"));
    load_scene(experiment).inspect_err(warn).ok()
}

/// For the preset's own lights or, if it has none, for every kind.
pub fn export(file: &Path, assignments: &[(String, String)]) -> Result<String> {
    let mut experiment = Experiment::named(file)?;
    let (later, first): (Vec<_>, Vec<_>) =
        assignments.iter().cloned().partition(|(path, _)| Experiment::needs_scene(path));
    first.iter().try_for_each(|(path, value)| experiment.set(path, value))?;
    experiment.settings.check()?;
    unheeded::in_file(file);
    unheeded::among(&first, &experiment, None);

    let scene = (!experiment.settings.is_general()).then(|| scene_of(&experiment)).flatten();
    let each_kind =
        vec![Light::default(), Emitter::Spot(Spot::default()).into(), Emitter::Point(Bulb::default()).into()];
    let size = experiment.size();
    let own = scene
        .as_ref()
        .map_or(Shot::new(Camera::default(), each_kind, size), |scene| Shot::with_every_light(scene, size));
    experiment.apply(&later, &own)?;

    experiment.settings.check()?;
    experiment.warnings_of_lights(&own).iter().for_each(say::warning);

    let shot = experiment.shot(scene.as_ref().unwrap_or(&Scene::default()), &own, size);
    let mut subject = experiment.export_subject(scene.as_ref(), shot);
    if experiment.lights.is_empty() {
        subject.kinds = LightKinds::ALL;
    }
    let code = experiment.settings.export(&subject);
    code.ok_or_else(|| Error::file(file, "it uses no engine's profile; start from the preset bevy, threejs or godot"))
}
