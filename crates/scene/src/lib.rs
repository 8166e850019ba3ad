//! Scenes: meshes, materials, cameras and lights, read from files or built in. Nothing here needs a GPU.

mod bounds;
mod camera;
mod light;
mod model;

pub use bounds::Bounds;
pub use camera::{Camera, Lens, Orthographic, Perspective};
pub use light::{Bulb, Emitter, Light, MAX_LIGHTS, Spot, Sun};
pub use model::{FileCounts, Instance, Material, Mesh, Scene, Texture, Wrap};
