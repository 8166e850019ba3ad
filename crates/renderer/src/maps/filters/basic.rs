//! The plain two-pass method.

use shadowlab_settings::settings;

use super::Recipe;
use crate::gpu::Program;

#[settings]
pub struct Basic {}

impl Basic {
    pub(super) fn recipe(&self) -> Recipe {
        Recipe::comparing(Program::new("techniques/basic.wgsl"), 0.6)
    }
}
