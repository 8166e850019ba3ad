//! All that the window does with the disk: opening, saving, following changes, and keeping unsaved work.
//!
//! A session opens no file. [`Files`] reads one and gives the session an action, or takes what the session has and writes it.

mod apply;
mod dialog;
mod drafts;
mod format;
mod opening;
mod preset_file;
mod recent;
mod report;
mod saving;
mod state;
mod watch;

pub use opening::{scene_reader, take_drops};
pub use state::Files;
