//! Bevy 0.19.

mod export;
mod maths;
mod profile;
mod settings;
mod start;

pub use settings::*;
