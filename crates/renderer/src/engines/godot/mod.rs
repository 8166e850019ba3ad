//! Godot 4.6.

mod atlas;
mod export;
mod maths;
mod profile;
mod settings;
mod start;

pub use settings::*;
