//! Scenes: meshes, materials, cameras and lights, read from files or built in. Nothing here needs a GPU.

mod bounds;
mod camera;
mod import;
mod light;
pub mod limits;
mod model;

pub use bounds::Bounds;
pub use camera::{Camera, Lens, Orthographic, Perspective};
pub use import::{Cause, Error, open};
pub use light::{Bulb, Emitter, Light, MAX_LIGHTS, Spot, Sun};
pub use model::{FileCounts, Instance, Material, Mesh, Scene, Texture, Wrap};
