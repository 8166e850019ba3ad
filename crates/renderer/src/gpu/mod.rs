//! A thin layer over wgpu: pooled resources, pipelines cached by what they are made from, and timed passes.
//!
//! Whatever needs an answer from the GPU is `async`, since a browser cannot wait. [`Gpu::open`], [`Gpu::run`] and
//! [`Gpu::read_picture`] block, for a program that has nothing else to do.

#[cfg(not(target_family = "wasm"))]
mod adapters;
mod allocate;
mod binding;
mod blending;
#[cfg(not(target_family = "wasm"))]
mod blocking;
mod cache;
mod commands;
mod device;
mod holdings;
mod pipelines;
mod pool;
mod program;
mod readback;
mod submit;
mod timing;

#[cfg(not(target_family = "wasm"))]
pub use adapters::{adapters, adapters_on, best_among};
pub use binding::Binding;
pub(crate) use blending::{BlendTargets, Blending};
pub use cache::Raster;
pub use commands::{Commands, RenderPass, Targets, Workgroups};
pub use device::Gpu;
pub use holdings::Holdings;
pub use pool::{Buffer, Texture, TextureSpec};
pub use program::Program;
pub use timing::{Clock, Timings};
