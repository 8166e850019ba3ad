//! What the camera sees, the mask of what reaches it, and the picture that the two make. Nothing here knows a technique.

mod buffer;
mod layer_index;
mod mask;
mod mask_layout;
mod panes;
mod reach;
mod region;
mod shade;

pub use buffer::{Motion, Surface};
pub use layer_index::LayerIndex;
pub use mask::Mask;
pub use mask_layout::{MaskDepth, MaskPlace};
pub use region::Region;
pub(crate) use region::TILE;
pub use shade::{Look, shade};
