//! How an experiment becomes the present one: at once if its scene is the one that is drawn, or else when that has loaded.

use std::sync::Arc;

use super::state::{Arrival, Loading};
use super::{Event, Loaded, Notice, Opening, Original, Session, Tab, Task};
use crate::{Error, Experiment, Result};

impl Session {
    pub(super) fn open(&mut self, experiment: Experiment, opening: Opening) {
        match opening {
            Opening::Scene => self.load(experiment, None, Arrival::Opened(opening)),
            _ => self.go_to(experiment, Arrival::Opened(opening)),
        }
    }

    pub(super) fn step_history(&mut self, steps: isize) {
        if let Some(experiment) = self.state.document.peek(steps).cloned() {
            self.go_to(experiment, Arrival::Stepped(steps));
        }
    }

    /// Keeps the scene that is drawn in step with its file and with the experiment's edits.
    pub(super) fn follow_scene(&mut self) {
        let Some(loaded) = self.state.loaded.as_ref().filter(|_| !self.state.is_loading()) else { return };
        let experiment = self.state.experiment();
        if loaded.edits != experiment.edits || !loaded.is_of(experiment) {
            self.go_to(experiment.clone(), Arrival::Edited);
        } else if (loaded.original.has_changed)() {
            self.reload_scene();
        }
    }

    pub(super) fn reload_scene(&mut self) {
        self.load(self.state.experiment().clone(), None, Arrival::Reloaded);
    }

    fn go_to(&mut self, experiment: Experiment, arrival: Arrival) {
        match self.state.loaded.as_ref().filter(|loaded| loaded.is_of(&experiment)) {
            Some(loaded) if loaded.edits == experiment.edits && !self.state.is_loading() => {
                self.arrive(experiment, arrival)
            }
            loaded => self.load(experiment, loaded.map(|loaded| loaded.original.clone()), arrival),
        }
    }

    /// Without an original, the scene is read.
    fn load(&mut self, experiment: Experiment, original: Option<Arc<Original>>, arrival: Arrival) {
        let task = self.worker.load(experiment, None, original);
        if let Some(earlier) = self.state.loading.replace(Loading { task, arrival }) {
            earlier.task.cancel();
        }
    }

    pub(super) fn take_scene(&mut self, task: &Arc<Task>, loaded: Result<(Experiment, Loaded)>) {
        // It has none if another scene has been asked for since.
        let arrival =
            self.state.loading.take_if(|awaited| Arc::ptr_eq(&awaited.task, task)).map(|awaited| awaited.arrival);
        let (experiment, loaded) = match (loaded, arrival) {
            (Ok(loaded), _) => loaded,
            (Err(error), Some(arrival)) => return self.fall_back(&error, arrival),
            (Err(_), None) => return,
        };
        let warnings = loaded.warnings_since(self.state.loaded.as_ref()).join("\n");
        if arrival == Some(Arrival::Reloaded) {
            self.hold_camera(&loaded);
        }
        self.replace_scene(loaded, &experiment);
        if let Some(arrival) = arrival {
            self.arrive(experiment, arrival);
        }
        if !warnings.is_empty() {
            let of_lights = match self.state.notice.take() {
                Some(Notice::Warning(text)) => format!("\n{text}"),
                _ => String::new(),
            };
            self.state.notice = Some(Notice::Warning(warnings + &of_lights));
        }
    }

    /// The view stays where it is, although the scene's own camera has moved.
    fn hold_camera(&mut self, reloaded: &Loaded) {
        if let Some(old) = self.state.loaded.as_ref().filter(|old| old.own.camera != reloaded.own.camera) {
            self.state.document.experiment.camera.get_or_insert(old.own.camera);
        }
    }

    fn replace_scene(&mut self, loaded: Loaded, experiment: &Experiment) {
        let state = &mut self.state;
        let is_another = !state.loaded.replace(loaded).is_some_and(|old| old.is_of(experiment));
        if is_another {
            let viewing = &mut state.viewing;
            (viewing.light, viewing.frozen, viewing.pinned, viewing.offers_ground) = (0, None, None, true);
        }
        state.pace.has_new_scene = true;
        state.drawing.ask_again();
        state.studies.forget();
        state.timeline = Default::default();
        self.events.push(Event::SceneLoaded { is_another });
    }

    /// Goes on with the scene that is drawn.
    fn fall_back(&mut self, error: &Error, arrival: Arrival) {
        let state = &mut self.state;
        state.fail(error);
        match (arrival, &state.loaded, &mut state.notice) {
            (Arrival::Edited, Some(loaded), _) => {
                let experiment = &mut state.document.experiment;
                (experiment.scene, experiment.edits) = (Some(loaded.original.source.clone()), loaded.edits.clone());
            }
            (Arrival::Reloaded, _, Some(Notice::Failure(text))) if !matches!(error, Error::Cancelled) => {
                *text += "\nThe scene stays as it was, until the file is saved again.";
            }
            _ => {}
        }
    }

    fn arrive(&mut self, experiment: Experiment, arrival: Arrival) {
        let state = &mut self.state;
        state.notice = None;
        match arrival {
            Arrival::Edited => {}
            Arrival::Reloaded => state.notice = experiment.scene.map(|scene| Notice::Done(format!("Reloaded {scene}"))),
            Arrival::Stepped(steps) => state.document.step(steps),
            Arrival::Opened(opening) => self.take_over(experiment, opening),
        }
    }

    fn take_over(&mut self, experiment: Experiment, opening: Opening) {
        let viewing = &mut self.state.viewing;
        match opening {
            Opening::Revision { keeps_viewing: true } => {}
            Opening::Revision { keeps_viewing: false } => viewing.present(&experiment),
            Opening::PresetFile | Opening::Unfiled | Opening::Scene => {
                viewing.present(&experiment);
                viewing.lesson = experiment.lesson();
                let tab_shows_note = viewing.comparison.has_b() && viewing.tab == Some(Tab::Versus);
                viewing.shows_about = opening == Opening::PresetFile && !tab_shows_note;
            }
        }
        self.state.recorder = None;
        let warnings = self.state.loaded.as_ref().map(|loaded| experiment.warnings_of_lights(&loaded.own).join("\n"));
        self.state.notice = warnings.filter(|warnings| !warnings.is_empty()).map(Notice::Warning);
        // From here on the way of looking is the session's own, and is taken from it at each save.
        self.state.document.experiment = Experiment { presentation: None, ..experiment.clone() };
        self.events.push(Event::Opened(experiment.into()));
    }
}
