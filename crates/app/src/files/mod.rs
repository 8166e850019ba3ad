//! All that the window does with files and links: opening, saving, following changes, and keeping unsaved work.
//!
//! A session opens no file. [`Files`] reads one and gives the session an action, or takes what the session has and writes it.

mod apply;
mod bookmark;
mod dialog;
mod drafts;
mod editor;
mod format;
mod links;
mod opening;
mod preset_file;
mod recent;
mod report;
mod saving;
mod state;
mod store;
mod typing;
mod waiting;
mod watch;

pub use opening::{scene_reader, take_drops};
pub use state::Files;
pub use store::{Browsing, Claim, HasChanged, IS_IN_BROWSER, Store};
pub use waiting::Waiting;
