//! Scenes: meshes, materials, cameras and lights, read from files or built in. Nothing here needs a GPU.

mod animation;
mod bounds;
mod builder;
mod built_in;
mod camera;
mod edits;
mod framing;
mod import;
mod light;
mod light_name;
pub mod limits;
mod model;
mod objects;
pub mod procedural;

pub use animation::{Animation, Deformation, Hull, Pose};
pub use bounds::Bounds;
pub use builder::{Builder, Model};
pub use built_in::{BUILT_IN, BuiltIn};
pub use camera::{Camera, Lens, Orthographic, Perspective};
pub use edits::{AllHidden, Edits, Up};
pub use import::{Cause, Disk, Error, InMemory, Storage, open, open_from};
pub use light::{Bulb, Emitter, Light, MAX_LIGHTS, Spot, Sun};
pub use light_name::{LightName, name_lights};
pub use model::{FileCounts, Glass, GlassAlpha, Influence, Instance, Material, Mesh, Morph, Scene, Texture, Wrap};
pub use objects::{Object, matching};
pub use shadowlab_assets::Asset;
