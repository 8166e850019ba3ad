//! What a device's caches hold, for those who check that they stay small.

use super::{Gpu, Program};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Holdings {
    /// Shader modules, layouts and pipelines.
    pub built: usize,
    /// Pooled textures and buffers, in use or not.
    pub pooled: usize,
    pub pooled_bytes: u64,
}

impl Gpu {
    pub fn holdings(&self) -> Holdings {
        let sizes = self.shared.pools.sizes();
        Holdings { built: self.shared.pipelines.count(), pooled: sizes.len(), pooled_bytes: sizes.iter().sum() }
    }

    /// The program and entry point of each stage of each cached pipeline.
    pub fn shaders(&self) -> Vec<(Program, &'static str)> {
        self.shared.pipelines.shaders()
    }
}
