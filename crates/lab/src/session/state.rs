//! What a panel may read. A session lends it out only to be read.

use std::borrow::Cow;
use std::sync::Arc;

use glam::UVec2;
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Camera, Light, LightName};

use super::action::{Action, Notice, Opening};
use super::document::Document;
use super::drawing::Drawing;
use super::loaded::Loaded;
use super::pace::Pace;
use super::recorder::Recorder;
use super::studies::Studies;
use super::task::Task;
use super::timeline::Timeline;
use super::viewing::Viewing;
use crate::live::Output;
use crate::{Error, Experiment, Side, place_of_light};

#[derive(Default)]
pub struct State {
    pub document: Document,
    pub viewing: Viewing,
    pub loaded: Option<Loaded>,
    pub studies: Studies,
    pub timeline: Timeline,
    /// While a path is being recorded.
    pub recorder: Option<Recorder>,
    pub notice: Option<Notice>,
    /// The name of the GPU.
    pub adapter: String,
    pub(super) drawing: Drawing,
    pub(super) pace: Pace,
    pub(super) loading: Option<Loading>,
    pub(super) job: Option<Arc<Task>>,
}

/// The scene that is waited for.
pub(super) struct Loading {
    pub task: Arc<Task>,
    pub arrival: Arrival,
}

/// How an experiment comes to be the present one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Opened(Opening),
    /// By undo or redo.
    Stepped(isize),
    /// It is the present one already, and its edits have changed.
    Edited,
    /// It is the present one already, and the file of its scene has changed.
    Reloaded,
}

impl State {
    pub fn experiment(&self) -> &Experiment {
        &self.document.experiment
    }

    /// The experiment, with the way that it is being looked at.
    pub fn presented(&self) -> Experiment {
        Experiment { presentation: Some(self.viewing.presentation(self.experiment())), ..self.experiment().clone() }
    }

    /// Those of the side that is examined, which is also the one that is edited.
    pub fn settings(&self) -> &Settings {
        match &self.experiment().versus {
            Some(Side::Settings(b)) if self.viewing.examines_b() => b,
            _ => &self.experiment().settings,
        }
    }

    pub(super) fn settings_mut(&mut self) -> &mut Settings {
        let experiment = &mut self.document.experiment;
        match &mut experiment.versus {
            Some(Side::Settings(b)) if self.viewing.examines_b() => b,
            _ => &mut experiment.settings,
        }
    }

    pub(super) fn examined_experiment(&self) -> Experiment {
        self.experiment().with_settings(self.settings())
    }

    /// What the scene pane pictures, each with its caption.
    pub fn sides(&self) -> Vec<(String, Side)> {
        self.viewing.sides(self.experiment())
    }

    /// The experiment's, or else the scene's own, wherever a path or the scene's animation has taken it.
    pub fn camera(&self) -> Option<Camera> {
        let (experiment, Some(loaded)) = (self.experiment(), &self.loaded) else { return self.experiment().camera };
        Some(match experiment.follows {
            Some(_) => self.shot(UVec2::ONE)?.camera,
            None => {
                loaded.scene.carried_camera(experiment.camera.unwrap_or(loaded.own.camera), experiment.staging.time)
            }
        })
    }

    /// The experiment's, or else the scene's own.
    pub fn lights(&self) -> Cow<'_, [Light]> {
        let experiment = self.experiment();
        self.loaded.as_ref().map_or(Cow::from(&experiment.lights), |loaded| experiment.lights_given(&loaded.own))
    }

    /// What makes a light the chosen one.
    pub fn examining(&self, name: LightName) -> Action {
        Action::ExamineLight(place_of_light(&self.lights(), name).unwrap_or(self.viewing.light))
    }

    /// The place of the chosen light among a shot's, if it is drawn.
    pub fn chosen_light_in(&self, shot: &Shot) -> Option<usize> {
        place_of_light(&shot.lights, self.lights().get(self.viewing.light)?.name)
    }

    /// The same, where one that is not drawn gives way to the first.
    pub(super) fn examined_light(&self, shot: &Shot) -> usize {
        self.chosen_light_in(shot).unwrap_or(0)
    }

    pub fn shot(&self, size: UVec2) -> Option<Shot> {
        self.loaded.as_ref().map(|loaded| self.experiment().shot(&loaded.scene, &loaded.own, size))
    }

    /// The length of the loop that the timeline plays; zero if nothing moves.
    pub fn duration(&self) -> f64 {
        self.loaded.as_ref().map_or(0.0, |loaded| self.experiment().duration(&loaded.scene))
    }

    /// The latest pictures and figures.
    pub fn output(&self) -> Option<&Output> {
        self.drawing.output.as_ref()
    }

    /// Why the present settings cannot be drawn.
    pub fn refusal(&self) -> Option<&str> {
        self.drawing.refusal.as_deref()
    }

    /// The loading if there is any, or else the job.
    pub fn task(&self) -> Option<&Task> {
        self.loading.as_ref().map(|loading| &*loading.task).or(self.job.as_deref())
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub fn has_job(&self) -> bool {
        self.job.is_some()
    }

    /// Whether the experiment has its scene. Until then, its edits may yet be refused.
    pub fn is_open(&self) -> bool {
        self.loaded.is_some() && !self.is_loading()
    }

    pub fn has_glass(&self) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| loaded.has_glass)
    }

    /// Whether the pictures are those of the present settings, and nothing is loading or running.
    pub fn is_drawn(&self) -> bool {
        self.task().is_none() && self.drawing.is_answered()
    }

    /// Whether the measuring is over too.
    pub fn is_settled(&self) -> bool {
        self.is_drawn() && self.drawing.is_settled()
    }

    /// Whether the figures are of something other than the present settings, view and frame.
    pub fn figures_are_stale(&self) -> bool {
        self.pace.is_stale
    }

    /// Whether the picture that was last asked for is a smaller stand-in for the frame.
    pub fn is_previewing(&self) -> bool {
        self.drawing.asked().is_some_and(|asked| asked.is_moving && Some(asked.shot.size) != self.viewing.framing.size)
    }

    /// Whether the scene pane has a sketch in it, while the other two wait for the view to rest.
    pub fn shows_sketch(&self) -> bool {
        self.output().is_some_and(|output| output.request.is_sketch)
    }

    pub(super) fn is_behind(&self) -> bool {
        let Some(shown) = self.output().map(|output| &output.request) else { return false };
        self.is_loading()
            || Some(shown.shot.size) != self.viewing.framing.size
            || self.drawing.asked().is_some_and(|asked| !asked.has_figures_of(shown))
    }

    pub(super) fn fail(&mut self, error: &Error) {
        if !matches!(error, Error::Cancelled) {
            self.notice = Some(Notice::Failure(error.to_string()));
        }
    }
}
