//! Which layer of a mask or a map a pass works on.

use bytemuck::{Pod, Zeroable};

/// `LayerIndex` in `lib/layer_index.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LayerIndex {
    index: u32,
    padding: [u32; 3],
}

impl LayerIndex {
    pub fn new(index: u32) -> Self {
        Self { index, padding: [0; 3] }
    }
}
