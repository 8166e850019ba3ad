//! Measures of a drawn shadow: its error and the causes, its shimmer and flicker, its time, and one pixel in detail.

mod cause;
mod diagnose;
mod explain;
mod flicker;
mod flicker_picture;
mod foreign;
mod inspect;
mod known_truths;
mod lights;
mod motion;
mod perception;
mod rays;
mod samples;
mod score;
mod scoring;
mod shimmer;
mod timing;

pub use cause::{Cause, Causes};
pub(crate) use diagnose::{Diagnosis, worth_diagnosing};
pub use flicker::Steadiness;
pub use flicker_picture::FLICKER_COLOURS;
pub(crate) use flicker_picture::FrameBefore;
pub use foreign::{ForeignPicture, ForeignScore};
pub use inspect::{Inspection, SectionPoint, Standing, Tap, Truth};
pub(crate) use known_truths::KnownTruths;
pub use lights::LightFigures;
pub(crate) use motion::RunScoring;
pub use motion::{FrameFigures, RunScore, RunTiming};
pub(crate) use rays::RaysBy;
pub use score::{PlainScore, Score};
pub(crate) use scoring::paint_errors;
pub(crate) use shimmer::{STANDARD_MOVE_FRAMES, standard_move};
pub(crate) use timing::FEWEST_RUNS;
pub use timing::{Time, TimedBy, Timing};
