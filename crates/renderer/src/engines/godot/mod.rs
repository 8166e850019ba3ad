//! Godot 4.6.

mod export;
mod maths;
mod profile;
mod settings;
mod start;

pub use settings::*;
