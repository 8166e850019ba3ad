//! What a window is a view of: the experiment with its undo, how it is looked at, its pictures, and the running jobs.
//!
//! A [`Session`] knows no widget and opens no file. Its owner, once in each frame:
//!
//! 1. calls [`Session::begin_frame`], which takes in what has been drawn;
//! 2. shows the [`State`], and gives [`Session::apply`] an [`Action`] for whatever the user does;
//! 3. calls [`Session::end_frame`], which asks for the pictures that are now needed.
//!
//! None of these waits for the GPU.

mod action;
mod apply;
mod document;
mod drawing;
mod framing;
mod job;
mod loaded;
mod motion;
mod opening;
mod pace;
mod platform;
mod recorder;
mod request;
mod state;
mod studies;
mod task;
mod timeline;
mod viewing;
mod worker;

use std::time::Duration;

pub use action::{Action, Event, Notice, Opening};
pub use document::Document;
pub use framing::Framing;
pub use job::Report;
pub use loaded::{Aim, Loaded, Original};
pub use platform::{OpenGpu, Platform, ReadScene, SceneFile, Wake};
pub use recorder::Recorder;
pub use state::State;
pub use studies::{Findings, Studies};
pub use task::Task;
pub use timeline::{ShownTrack, Timeline, Track};
pub use viewing::{MapPane, OverlayPane, Pane, Tab, Viewing, with_each_filter};

use self::job::Outcome;
use self::state::{Arrival, Loading};
use self::worker::{Reply, Worker};
use crate::{Experiment, Result};

/// A long stall does not make the timeline leap.
const LONGEST_STEP_SECONDS: f64 = 0.5;
/// How soon to look again at a picture that has been asked for, and at a progress bar or a view that may have stopped.
const DRAWING_INTERVAL: Duration = Duration::from_millis(100);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

pub struct Session {
    state: State,
    worker: Worker,
    events: Vec<Event>,
    /// The time of the present frame, in seconds.
    now: f64,
}

/// What the user's hands are in the middle of. All that one gesture changes is one step of undo.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    None,
    /// A button is down, and has not moved.
    Holding,
    /// Dragging, scrolling or flying.
    Moving,
}

impl Session {
    /// With nothing open.
    pub fn new(platform: Platform) -> Self {
        Self { state: State::default(), worker: Worker::start(platform), events: Vec::new(), now: 0.0 }
    }

    /// Opens its first experiment, which becomes the present one once its scene has loaded.
    pub fn start(&mut self, experiment: Experiment, opening: Opening, aim: Option<Aim>) {
        let task = self.worker.load(experiment, aim, None);
        self.state.loading = Some(Loading { task, arrival: Arrival::Opened(opening) });
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Whether the camera is being moved, and the sketch of its last move has not come yet.
    pub fn awaits_sketch(&self) -> bool {
        let Some((asked, shown)) = self.state.drawing.asked().zip(self.state.output()) else { return false };
        let is_due = asked.is_sketch && asked.shot.camera != shown.request.shot.camera;
        is_due && self.state.task().is_none() && !self.worker.has_replied()
    }

    /// What has happened since it was last asked.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Takes in what the worker has done, and moves the timeline on by the seconds since the last frame.
    pub fn begin_frame(&mut self, now: f64, elapsed: f64) {
        self.now = now;
        while let Some(reply) = self.worker.next_reply() {
            self.take_reply(reply);
        }
        self.play(elapsed.min(LONGEST_STEP_SECONDS));
        self.state.pace.judge_figures(now, self.state.is_behind());
    }

    /// Asks for whatever the frame's actions have made necessary. It returns how soon the next frame is due, if one is
    /// before [`Platform::wake`] is called.
    pub fn end_frame(&mut self, gesture: Gesture) -> Option<Duration> {
        self.follow_scene();
        let state = &mut self.state;
        if let Err(error) = state.record(self.now) {
            state.fail(&error);
        }
        if gesture == Gesture::None && state.is_open() {
            state.document.settle();
        }
        let is_dragged = state.pace.is_still_moving(self.now, gesture == Gesture::Moving, state.is_previewing());
        let is_moving = is_dragged || state.viewing.playing;
        let has_asked = self.ask_for_pictures(is_moving);

        let state = &self.state;
        let waits = [
            state.viewing.playing.then_some(Duration::ZERO),
            state.pace.time_until_stale(),
            (has_asked || state.recorder.is_some()).then_some(DRAWING_INTERVAL),
            (is_moving || state.task().is_some()).then_some(PROGRESS_INTERVAL),
        ];
        waits.into_iter().flatten().min()
    }

    fn take_reply(&mut self, reply: Reply) {
        let state = &mut self.state;
        match reply {
            Reply::Adapter(name) => state.adapter = name,
            Reply::Loaded(task, loaded) => self.take_scene(&task, *loaded),
            Reply::Drawn(request, output) => {
                if let Ok(output) = &*output {
                    state.pace.note_drawn(output, Some(request.shot.size) == state.viewing.framing.size);
                }
                state.drawing.note_drawn(*request, *output);
            }
            Reply::Settled(request) => state.drawing.note_settled(*request),
            Reply::Tried(trial) => state.studies.add_trial(*trial),
            Reply::Measured(news) => state.timeline.add(*news),
            Reply::RunsEnded(outcome) => {
                state.job = None;
                outcome.unwrap_or_else(|error| state.fail(&error));
            }
            Reply::Finished(outcome) => self.finish_job(outcome),
            Reply::Copied(Ok(pictures)) => self.events.push(Event::Pictures(pictures)),
            Reply::Copied(Err(error)) => state.fail(&error),
            Reply::Trouble(message) => state.notice = Some(Notice::Failure(message)),
        }
    }

    fn finish_job(&mut self, outcome: Result<Outcome>) {
        let state = &mut self.state;
        state.job = None;
        // A study borrows the view.
        state.drawing.ask_again();
        match outcome {
            Ok(Outcome::Report(page)) => self.events.push(Event::Report(page)),
            Ok(Outcome::Film(format, bytes)) => self.events.push(Event::Film(format, bytes)),
            Ok(Outcome::Advice(advice)) => state.studies.show_advice(*advice),
            Ok(Outcome::Trials(trials)) => state.studies.show_trials(trials),
            Ok(Outcome::Tuned(tuned)) => {
                *state.settings_mut() = tuned.after.settings.clone();
                tuned.keep_lights(&mut state.document.experiment);
                state.viewing.framing.is_tuned = true;
                state.studies.show_tuned(*tuned);
            }
            Err(error) => state.fail(&error),
        }
    }

    fn play(&mut self, seconds: f64) {
        let state = &mut self.state;
        let duration = state.duration();
        state.viewing.playing &= duration > 0.0;
        if state.viewing.playing {
            let time = &mut state.document.experiment.staging.time;
            *time = (*time + seconds) % duration;
        }
    }

    /// It returns whether they differ from those that were last asked for.
    fn ask_for_pictures(&mut self, is_moving: bool) -> bool {
        let state = &mut self.state;
        state.viewing.refit(&state.document.experiment);
        let light_count = state.lights().len();
        if light_count > 0 {
            state.viewing.light = state.viewing.light.min(light_count - 1);
        }
        let request = state.request(is_moving).filter(|request| Some(request) != state.drawing.asked());
        let Some((request, loaded)) = request.zip(state.loaded.as_ref()) else { return false };
        self.worker.draw(&loaded.scene, request.clone());
        state.drawing.note_asked(request);
        true
    }
}
