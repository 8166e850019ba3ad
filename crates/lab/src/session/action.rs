//! All that can be asked of a session, and what it tells its owner in return.

use glam::UVec2;
use image::DynamicImage;
use shadowlab_renderer::Settings;
use shadowlab_scene::{Camera, Edits, Emitter, Light, LightName};

use super::job::Report;
use super::viewing::{MapPane, OverlayPane, Pane, Tab};
use crate::live::Picture;
use crate::path::{MotionPath, Route};
use crate::study::{Axis, Budget, Suggestion};
use crate::{Comparison, Error, Experiment, FilmFormat, Magnifier, Show, Side, Staging};

pub enum Action {
    // The document.
    /// Whatever fails to load leaves what was open.
    Open(Box<Experiment>, Opening),
    /// Reads the scene again. All the work on it stays.
    ReloadScene,
    Undo,
    Redo,

    // The experiment.
    /// The present one, changed as a whole.
    SetExperiment(Box<Experiment>),
    /// Those of the side that is examined.
    SetSettings(Box<Settings>),
    ApplyAdvice(Box<Suggestion>),
    SetLights(Vec<Light>),
    /// By its place in the list. Its overrides, on both sides, follow it or go with it.
    RenameLight(usize, LightName),
    RemoveLight(usize),
    /// Gives this light's size to the setting that side A's engine has for its kind.
    SetEngineLightSize(Emitter),
    SetEdits(Edits),
    SetStaging(Staging),
    SetFrame(UVec2),
    FollowPane,

    // The camera and the timeline.
    SetCamera(Camera),
    FirstView,
    FrameEverything,
    SaveView,
    GoToView(usize),
    /// Whether a saved view has a sun of its own, which is then the present one.
    KeepSunWithView(usize, bool),
    RemoveView(usize),
    Play(bool),
    /// Pauses at a time, in seconds.
    Seek(f64),
    /// Pauses at a frame of the path, and shows it as it is in the run.
    GoToFrame(u32),
    /// Whether a paused frame is shown so, or as a still.
    ShowInRun(bool),

    // Paths.
    ChooseRoute(Route),
    /// One that has been read from a file, with the warnings of that.
    KeepPath(MotionPath, Vec<String>),
    RemovePath(String),
    Record(bool),

    // Comparing.
    Compare(Comparison),
    /// Begins a wipe against this B.
    CompareWith(Side),
    /// Begins a wipe of the tuner's result against what it started from.
    CompareTuning,
    /// Whether B is the ray tracer, or else a copy of A.
    TraceB(bool),
    SwapSides,
    ExamineB(bool),
    SetWipe(f32),

    // Looking.
    Show(Show),
    /// By its place in the whole list.
    ExamineLight(usize),
    Solo(bool),
    Hover(Option<UVec2>),
    Pin(Option<UVec2>),
    Freeze(Option<Camera>),
    Magnify(Option<Magnifier>),
    Measure(bool),
    OpenTab(Option<Tab>),
    Maximise(Option<Pane>),
    /// The scene pane's [`room`](super::Framing::room) and [`fit`](super::Framing::fit), as it has been laid out.
    SetScenePane {
        room: Option<UVec2>,
        fit: f32,
    },
    SetMapPane(MapPane),
    SetOverlayPane(OverlayPane),
    /// Their pixels come as [`Event::Pictures`].
    CopyPictures(Vec<(String, Picture)>),

    // Jobs. One runs at a time.
    /// Whether sweeps, the tuner and reports go along the path, or else judge the views.
    JudgePath(bool),
    AdviseAlongPath,
    /// Of the examined side's run, as it is shown. The file comes as [`Event::Film`].
    Film(FilmFormat),
    Tune(Budget),
    Sweep(Vec<Axis>),
    TryEveryPreset,
    /// Fills in the [`Timeline`](super::Timeline). The pictures stay live meanwhile.
    MeasureRun,
    /// The page comes as [`Event::Report`].
    WriteReport(Report),
    /// Stops the loading if there is any, or else the job.
    Stop,
    /// The window has learnt of it first, since it draws on the same device.
    NoteLostDevice,

    // Messages.
    Notify(Notice),
    DismissNotice,
    DismissAbout,
    DeclineGround,
}

impl Action {
    pub fn done(text: impl Into<String>) -> Self {
        Self::Notify(Notice::Done(text.into()))
    }

    pub fn failure(error: &Error) -> Self {
        Self::Notify(Notice::Failure(error.to_string()))
    }
}

/// What an experiment that is opened is to the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// A preset file, whose note is shown.
    PresetFile,
    /// A lesson, or anything else that has no file.
    Unfiled,
    /// A scene alone, which is read afresh even if it is the one that is open.
    Scene,
    /// The open preset, as another program has changed it.
    Revision { keeps_viewing: bool },
}

pub enum Event {
    /// The scene that is drawn has been replaced: by another, or by the same one edited or read again.
    SceneLoaded {
        is_another: bool,
    },
    /// The last [`Action::Open`], or the experiment that the session started with, has become the present one.
    Opened(Box<Experiment>),
    /// A page of HTML.
    Report(String),
    Film(FilmFormat, Vec<u8>),
    /// Each with its caption.
    Pictures(Vec<(String, DynamicImage)>),
}

/// The latest message to the user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    Warning(String),
    Failure(String),
}
