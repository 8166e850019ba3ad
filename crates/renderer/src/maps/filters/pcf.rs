//! Percentage-closer filtering over a square.

use shadowlab_settings::settings;

use super::{Kernel, Recipe};
use crate::gpu::Program;

#[settings]
pub struct Pcf {
    /// The weights of the comparisons.
    pub kernel: Kernel,
}

impl Pcf {
    pub(super) fn recipe(&self) -> Recipe {
        Recipe::comparing(Program::new("techniques/pcf.wgsl"), self.kernel.radius())
    }
}
