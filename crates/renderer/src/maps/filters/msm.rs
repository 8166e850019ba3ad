//! Moment shadow maps.

use shadowlab_settings::settings;

use super::{Kernel, Moments, Recipe, Storage};

#[settings]
pub struct Msm {
    /// The blur of the map.
    pub kernel: Kernel,
    /// Visibility under this becomes full shadow. It hides bleeding, and fattens every shadow.
    #[setting(default = 0.02, range = 0.0..=0.95)]
    pub bleed_reduction: f64,
    /// Guards against rounding, at the cost of some bleeding. Automatic is 3e-7 in 32 bits, and 6e-5 in 16.
    #[setting(start = 3e-5, range = 1e-8..=1e-2, scale = Logarithmic, advanced, role = Bias)]
    pub moment_bias: Option<f64>,
    /// A share of the map's depth that is taken off the receiver. Four moments resolve a slope well enough for acne.
    #[setting(default = 0.001, range = 0.0..=0.1, scale = Logarithmic, unit = Times, advanced, role = Bias)]
    pub depth_bias: f64,
    /// How the moments are kept.
    #[setting(advanced)]
    pub storage: Storage,
}

impl Msm {
    pub(super) fn recipe(&self) -> Recipe {
        Recipe::prefiltered("techniques/msm.wgsl", &self.kernel, Moments::plain(4, self.storage))
    }
}
