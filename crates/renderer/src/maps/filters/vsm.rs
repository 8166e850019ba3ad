//! Variance shadow maps.

use shadowlab_settings::settings;

use super::{Kernel, Moments, Recipe, Storage};

#[settings]
pub struct Vsm {
    /// The blur of the map.
    pub kernel: Kernel,
    /// Visibility under this becomes full shadow. It hides bleeding, and fattens every shadow.
    #[setting(default = 0.2, range = 0.0..=0.95)]
    pub bleed_reduction: f64,
    /// The floor on the variance of depth, which runs from 0 to 1. More hides acne, and leaks at contact.
    #[setting(default = 1e-6, range = 1e-9..=1e-2, scale = Logarithmic, advanced)]
    pub least_variance: f64,
    /// How the moments are kept.
    #[setting(advanced)]
    pub storage: Storage,
}

impl Vsm {
    pub(super) fn recipe(&self) -> Recipe {
        Recipe::prefiltered("techniques/vsm.wgsl", &self.kernel, Moments::plain(2, self.storage))
    }
}
