//! The window: panels over a [`Session`](shadowlab_lab::session::Session), and the files that it is opened from and saved to.
//!
//! A panel reads the session's state and asks for actions, which `app` applies. A module uses only those after it:
//! `desktop`, `lasting`, `app`, `notices`, `results`, `controls`, `files`, `pictures`, and the small ones that all of them share.

mod actions;
mod app;
mod controls;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
mod files;
mod lasting;
mod launch;
mod layout;
mod notices;
mod pictures;
mod results;
mod style;
mod widgets;

pub use app::App;
pub use files::{Browsing, Claim, HasChanged, Store};
pub use lasting::Lasting;
pub use launch::{Host, Launch};
pub use pictures::contact_sheet;
