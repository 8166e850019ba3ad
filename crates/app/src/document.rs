//! The experiment being edited, with its history and its file.

use shadowlab_lab::Experiment;

use crate::preset_file::PresetFile;

const MOST_UNDO_STEPS: usize = 500;

#[derive(Default)]
pub struct Document {
    pub experiment: Experiment,
    /// The preset file that it was last saved to or opened from.
    pub file: Option<PresetFile>,
    /// As it was then, or as it was opened if it has no file.
    pub saved: Experiment,
    /// Every settled state, the oldest first, and the place of the present one among them.
    history: Vec<Experiment>,
    place: usize,
}

impl Document {
    /// Playing an animation is not an edit, and nor is the way that it is looked at.
    pub fn differs_from(&self, other: &Experiment) -> bool {
        let mut other = other.clone();
        other.staging.time = self.experiment.staging.time;
        other.presentation = self.experiment.presentation;
        other != self.experiment
    }

    /// Makes the present state a step of undo. Call it while nothing is being dragged, so that a drag is one step.
    pub fn settle(&mut self) {
        if self.history.get(self.place).is_none_or(|settled| self.differs_from(settled)) {
            self.history.truncate(self.place + 1);
            self.history.push(self.experiment.clone());
            self.history.drain(..self.history.len().saturating_sub(MOST_UNDO_STEPS));
            self.place = self.history.len() - 1;
        }
    }

    /// The state some steps back or forward.
    pub fn peek(&self, steps: isize) -> Option<&Experiment> {
        self.history.get(self.place.checked_add_signed(steps)?)
    }

    pub fn step(&mut self, steps: isize) {
        if let Some(experiment) = self.peek(steps).cloned() {
            (self.experiment, self.place) = (experiment, self.place.saturating_add_signed(steps));
        }
    }

    /// Merely looking round a scene that has no preset file is not work to be saved.
    pub fn is_unsaved(&self) -> bool {
        let camera = if self.file.is_some() { self.saved.camera } else { self.experiment.camera };
        self.differs_from(&Experiment { camera, ..self.saved.clone() })
    }

    /// The names of its file and its scene.
    pub fn title(&self) -> String {
        let file = self.file.as_ref().and_then(|file| Some(file.path.file_name()?.display().to_string()));
        let scene = self.experiment.scene.as_ref().map_or("No scene".into(), ToString::to_string);
        file.map_or(scene.clone(), |file| format!("{file} – {scene}"))
    }
}
