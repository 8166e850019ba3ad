//! Shadow maps: from a `Technique` to a drawn map, and from that to a mask. Nothing here knows an engine.

mod arrangement;
mod atlas;
pub mod bias;
mod builder;
pub mod filters;
mod frame;
mod glass;
mod keeping;
mod lattice;
mod look_up;
mod marking;
mod picture;
mod precision;
mod prefilter;
pub mod projection;
mod pyramid;
mod shadow_map;
mod technique;
mod tint;
mod unshadowed;

pub use arrangement::Arrangement;
pub(crate) use atlas::look_up_lamps;
pub use atlas::{AtlasSheet, AtlasTile};
pub(crate) use builder::{FrameInRun, MapBuilder};
pub use frame::MAP_MEMORY_LIMIT;
pub(crate) use frame::{MapHistory, draw_maps, draw_one_map};
pub use glass::GlassShadows;
pub(crate) use keeping::{Change, LightHistory};
pub use keeping::{Keeping, KeptCascades};
pub use look_up::{Contact, ContactMarch};
pub use picture::{MapPicture, MapTile, MapWindow};
pub use shadow_map::ShadowMap;
pub use technique::Savings;
pub(crate) use technique::Technique;
pub use tint::{DENSITY_COLOURS, LAYER_COLOURS, Tint, tint};
