//! PCF under a tent.

use shadowlab_settings::settings;

use super::Recipe;
use crate::gpu::Program;

#[settings]
pub struct Tent {
    /// The base of the tent. Unity's Medium and High qualities have 5 and 7.
    #[setting(default = 5, range = 3..=15, scale = Odd, unit = Texels)]
    pub width: u32,
}

impl Tent {
    pub(super) fn recipe(&self) -> Recipe {
        Recipe::comparing(Program::new("techniques/tent.wgsl"), (self.width / 2 + 1).into())
    }
}
