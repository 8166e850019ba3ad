//! Engine profiles: an engine's own settings, its maths, and the code that sets them in it.
//!
//! Each engine has a folder here, which implements `Profile`, and one in `shaders/engines`. Its settings
//! declare their `role` and `lights`, by which the window, the tuner and the advice know them.

pub mod bevy;
mod common;
mod engine;
mod export;
pub mod godot;
mod light_groups;
mod light_kinds;
mod lights;
mod profile;
mod remark;
mod rounding;
mod seen;
pub mod threejs;

pub use engine::Engine;
pub use export::{Subject, quoted};
pub use light_groups::LightInFile;
pub use light_kinds::LightKinds;
pub use profile::Levers;
pub(crate) use profile::Slot;
pub use remark::Remark;
pub use rounding::{rounded, rounded_beside};
pub use seen::Seen;
