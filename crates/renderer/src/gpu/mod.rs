//! A thin layer over wgpu: pooled resources, pipelines cached by what they are made from, and timed passes.

mod binding;
mod commands;
mod device;
mod holdings;
mod pipelines;
mod pool;
mod program;
mod readback;

pub use binding::Binding;
pub use commands::{Clock, Commands, RenderPass, Targets, Timings, Workgroups};
pub use device::{Gpu, adapters, adapters_on};
pub use holdings::Holdings;
pub use pipelines::Raster;
pub use pool::{Buffer, Texture, TextureSpec};
pub use program::Program;
