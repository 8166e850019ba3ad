//! What passes between a session and its worker.

use std::sync::Arc;

use async_channel::Sender;
use image::DynamicImage;
use shadowlab_scene::Scene;

use crate::live::{Output, Picture, Request};
use crate::session::job::{Filming, Job, Outcome, Subject};
use crate::session::loaded::Loaded;
use crate::session::platform::Wake;
use crate::session::task::Task;
use crate::session::timeline::TrackNews;
use crate::study::Trial;
use crate::{Experiment, Result};

/// The share of loading a scene that is reading it. The rest is putting it on the GPU.
pub const READING_SHARE: f32 = 0.8;

pub enum Order {
    /// Puts a scene that has been read on the GPU.
    Upload(Arc<Task>, Box<Result<(Experiment, Loaded)>>),
    /// It is for one scene, and is dropped if another has been uploaded since.
    Draw(Arc<Scene>, Box<Request>),
    Run(Arc<Task>, Job, Box<Subject>),
    Film(Arc<Task>, Box<Filming>),
    /// Scores the run of each experiment, between other work. Each has its place in the timeline.
    MeasureRuns(Arc<Task>, Vec<(usize, Experiment)>),
    /// Brings captioned pictures to the CPU.
    Copy(Vec<(String, Picture)>),
    /// If it has been lost, the last request is drawn again on another.
    CheckDevice,
    Quit,
}

pub enum Reply {
    /// The name of the GPU that has been opened.
    Adapter(String),
    Loaded(Arc<Task>, Box<Result<(Experiment, Loaded)>>),
    /// It comes again for one request whenever more has been measured.
    Drawn(Box<Request>, Box<Result<Output>>),
    /// There is nothing left to measure for this request. Its advice may still be to come.
    Settled(Box<Request>),
    /// One trial of the running job.
    Tried(Box<Trial>),
    Finished(Result<Outcome>),
    Measured(Box<TrackNews>),
    /// The runs have been measured to their ends, or have been given up.
    RunsEnded(Result<()>),
    Copied(Result<Vec<(String, DynamicImage)>>),
    Trouble(String),
}

#[derive(Clone)]
pub struct Outbox {
    pub sender: Sender<Reply>,
    pub wake: Wake,
}

impl Outbox {
    pub fn send(&self, reply: Reply) {
        self.leave(reply);
        (self.wake)();
    }

    /// For whenever the next frame comes.
    pub fn leave(&self, reply: Reply) {
        _ = self.sender.try_send(reply);
    }
}
