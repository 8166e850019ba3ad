//! Castaño's PCF.

use shadowlab_settings::settings;

use super::Recipe;
use crate::gpu::Program;

#[settings]
pub struct Castano {
    /// The side of the kernel: 3, 5 or 7, in 4, 9 or 16 fetches.
    #[setting(default = 5, range = 3..=7, scale = Odd, unit = Texels)]
    pub width: u32,
}

impl Castano {
    pub(super) fn recipe(&self) -> Recipe {
        Recipe::comparing(Program::new("techniques/castano.wgsl"), (self.width / 2 + 1).into())
    }
}
