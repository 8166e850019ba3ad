//! Measures of a drawn shadow: its error and the causes, its shimmer and flicker, its time, and one pixel in detail.

mod cause;
mod diagnose;
mod explain;
mod inspect;
mod motion;
mod perception;
mod samples;
mod score;
mod timing;

pub use cause::{Cause, Causes};
pub(crate) use diagnose::Diagnosis;
pub use inspect::{Inspection, SectionPoint, Standing, Tap, Truth};
pub use motion::{FrameFigures, RunScore, RunTiming, Steadiness};
pub use score::Score;
pub(crate) use score::paint_errors;
pub(crate) use timing::FEWEST_RUNS;
pub use timing::{Time, TimedBy, Timing};
