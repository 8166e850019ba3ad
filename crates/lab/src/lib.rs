//! Experiments on shadows: presets, ray-traced truth, error, timing, sweeps and tuning.
//!
//! The window and the command line both edit an [`Experiment`] and hand it to a [`Workbench`], so what the one shows,
//! the other reproduces to the pixel.

mod error;
mod experiment;
mod film;
mod inputs;
mod light_list;
pub mod live;
mod measure;
pub mod path;
mod reference;
mod save;
mod sequence;
pub mod session;
pub mod study;
pub mod units;
mod warm_up;
mod workbench;

pub use error::{Error, Progress, Result};
pub use experiment::*;
pub use film::FilmFormat;
pub use inputs::{FileKind, Inputs, is_same_file};
pub use light_list::{LightColumn, LightRow};
pub use measure::{
    Cause, Causes, FLICKER_COLOURS, ForeignPicture, ForeignScore, FrameFigures, Inspection, LightFigures, PlainScore,
    RunScore, RunTiming, Score, SectionPoint, Standing, Steadiness, Tap, Time, TimedBy, Timing, Truth,
};
pub use save::{NewFile, png_bytes, save_atomically};
pub use workbench::{Drawn, Show, View, Workbench};
