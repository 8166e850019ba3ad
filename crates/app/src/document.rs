//! The experiment being edited, with its history and its file.

use std::path::PathBuf;

use shadowlab_lab::Experiment;

const MOST_UNDO_STEPS: usize = 500;

#[derive(Default)]
pub struct Document {
    pub experiment: Experiment,
    /// Where it was last saved or loaded from, and what is in that file.
    pub file: Option<(PathBuf, Experiment)>,
    /// Every settled state, the oldest first, and the place of the present one among them.
    history: Vec<Experiment>,
    place: usize,
}

impl Document {
    /// Playing an animation is not an edit.
    fn differs_from(&self, other: &Experiment) -> bool {
        let mut other = other.clone();
        other.staging.time = self.experiment.staging.time;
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

    pub fn is_unsaved(&self) -> bool {
        self.file.as_ref().is_some_and(|(_, saved)| self.differs_from(saved))
    }
}
