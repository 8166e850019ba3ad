//! Exponential variance shadow maps.

use shadowlab_settings::settings;

use super::{Kernel, Moments, Precision, Recipe, Storage};

#[settings]
pub struct Evsm {
    /// The blur of the map.
    pub kernel: Kernel,
    /// Which warps are stored.
    #[setting(default = Channels::Four)]
    pub channels: Channels,
    /// Visibility under this becomes full shadow. It hides bleeding, and fattens every shadow.
    #[setting(default = 0.1, range = 0.0..=0.95)]
    pub bleed_reduction: f64,
    /// The strength of the warp that stops bleeding from casters near the light.
    #[setting(default = 40.0, range = 1.0..=100.0, advanced)]
    pub positive_exponent: f64,
    /// The strength of the warp that mends the first one's faults where receivers overlap.
    #[setting(default = 5.0, range = 1.0..=100.0, advanced, when = self.channels == Channels::Four)]
    pub negative_exponent: f64,
    /// The floor on the variance of depth, which runs from 0 to 1. More hides acne, and leaks at contact.
    #[setting(default = 1e-8, range = 1e-10..=1e-2, scale = Logarithmic, advanced)]
    pub least_variance: f64,
    /// How the moments are kept.
    #[setting(advanced)]
    pub storage: Storage,
}

#[settings]
pub enum Channels {
    /// The positive warp alone.
    #[setting(label = "2 (positive)")]
    Two,
    /// Both warps.
    #[setting(label = "4 (both)")]
    Four,
}

impl Evsm {
    pub(super) fn recipe(&self) -> Recipe {
        let (channels, asked) = match self.channels {
            Channels::Two => (2, self.positive_exponent),
            Channels::Four => (4, self.positive_exponent.max(self.negative_exponent)),
        };
        // The square of the warp is stored too, which halves what the format allows.
        let largest = if self.storage.precision == Precision::Bits16 { 5.54 } else { 42.0 };
        let moments = Moments { exponential: true, ..Moments::plain(channels, self.storage) };
        Recipe::prefiltered("techniques/evsm.wgsl", &self.kernel, moments).holding_exponent(asked, largest)
    }
}
