//! Rays marched through the map.

use shadowlab_settings::settings;

use super::Recipe;
use crate::gpu::Program;

#[settings]
pub struct March {
    /// The rays over the light's disc. Too few make a penumbra noisy.
    #[setting(default = 16, range = 1..=64)]
    pub rays: u32,
    /// The places along each at which the map is read. Too few let it step over thin casters.
    #[setting(default = 8, range = 2..=32)]
    pub steps: u32,
    /// How far across the map a ray is followed. A wider penumbra is cut off.
    #[setting(default = 24.0, range = 1.0..=256.0, scale = Logarithmic, unit = Texels, advanced)]
    pub widest: f64,
}

impl March {
    pub(super) fn recipe(&self) -> Recipe {
        let recipe = Recipe::comparing(Program::new("techniques/march.wgsl"), 2.0);
        Recipe { reach: self.widest + 1.0, measures_gaps: true, ..recipe }
    }
}
