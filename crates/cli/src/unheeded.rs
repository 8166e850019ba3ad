//! Warnings of whatever a command was given that has no effect.

use std::path::Path;

use shadowlab_lab::Experiment;
use shadowlab_renderer::Shot;

use crate::say;

pub fn in_file(path: &Path) {
    Experiment::unheeded_in(&shadowlab_scene::Disk, path).iter().for_each(say::warning);
}

/// The camera and lights of a preset that was saved for another scene.
pub fn of_other_scene(name: &Path, preset: &Experiment, opened: &Experiment) {
    let mut lost = preset.lost_in_view_of(&opened.with_preset(preset.clone()));
    lost.retain(|part| *part != "scene");
    if let (Some(scene), false) = (&preset.scene, lost.is_empty()) {
        let (name, parts) = (name.display(), lost.join(", "));
        say::warning(format!("{name} was saved for {scene}, so this of it is not used: {parts}"));
    }
}

/// Presets are compared in the view of the first.
pub fn of_rivals(entrants: &[(String, Experiment)]) {
    let Some(((first_label, first), rivals)) = entrants.split_first() else { return };
    for (label, rival) in rivals {
        let parts = rival.lost_in_view_of(first).join(", ");
        if !parts.is_empty() {
            say::warning(format!(
                "every preset is drawn in the view of the first, {first_label}, so this of {label} is not used: {parts}"
            ));
        }
    }
}

/// `whose` is the label of one preset among several.
pub fn among(assignments: &[(String, String)], experiment: &Experiment, whose: Option<&str>) {
    let whose = whose.map(|label| format!("{label}: ")).unwrap_or_default();
    experiment.unheeded_among(assignments).iter().for_each(|line| say::warning(format!("{whose}{line}")));
}

pub fn in_shot(assignments: &[(String, String)], experiment: &Experiment, shot: &Shot) {
    assignments.iter().filter_map(|(path, _)| experiment.unheeded_in_shot(path, shot)).for_each(say::warning);
}
