//! Engine profiles: an engine's own settings, its maths, and the code that sets them in it.
//!
//! Each engine has a folder here, which implements `Profile`, and one in `shaders/engines`. Its settings for one kind of light are in a group
//! called `sun`, `spot` or `point`, or `lamps` for both of those, so that what a scene has no use for can be left out.

pub mod bevy;
mod common;
mod engine;
mod export;
pub mod godot;
mod light_kinds;
mod lights;
mod profile;
mod remark;
mod rounding;
mod seen;
pub mod threejs;

pub use engine::{BoxPart, Engine};
pub use export::{Subject, quoted};
pub use light_kinds::LightKinds;
pub use lights::is_light_size;
pub use profile::Levers;
pub use remark::Remark;
pub use rounding::{rounded, rounded_beside};
pub use seen::Seen;
