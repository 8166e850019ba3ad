//! The experiment being edited, with its history.

use crate::Experiment;

const MOST_UNDO_STEPS: usize = 500;

#[derive(Default)]
pub struct Document {
    pub experiment: Experiment,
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

    pub fn can_undo(&self) -> bool {
        self.peek(-1).is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.peek(1).is_some()
    }

    /// Makes the present state a step of undo. Call it while nothing is being dragged, so that a drag is one step.
    pub(super) fn settle(&mut self) {
        if self.history.get(self.place).is_none_or(|settled| self.differs_from(settled)) {
            self.history.truncate(self.place + 1);
            self.history.push(self.experiment.clone());
            self.history.drain(..self.history.len().saturating_sub(MOST_UNDO_STEPS));
            self.place = self.history.len() - 1;
        }
    }

    /// The state some steps back or forward.
    pub(super) fn peek(&self, steps: isize) -> Option<&Experiment> {
        self.history.get(self.place.checked_add_signed(steps)?)
    }

    pub(super) fn step(&mut self, steps: isize) {
        if let Some(experiment) = self.peek(steps).cloned() {
            (self.experiment, self.place) = (experiment, self.place.saturating_add_signed(steps));
        }
    }
}
