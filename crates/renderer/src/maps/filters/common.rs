//! Settings that several filters share.

use shadowlab_settings::settings;

use crate::maps::precision::Precision;

#[settings]
pub enum KernelShape {
    /// A single bilinear tap, as the hardware gives.
    #[setting(label = "2×2")]
    Bilinear,
    /// Every tap weighs the same.
    Box,
    /// Taps weigh less away from the middle.
    Gaussian,
}

#[settings]
#[derive(Copy)]
pub struct Kernel {
    /// How the taps are weighted.
    #[setting(default = KernelShape::Gaussian, label = "Kernel")]
    pub shape: KernelShape,
    /// The taps along each side. Wider is softer, and hides the texels.
    #[setting(default = 5, range = 1..=63, scale = Odd, unit = Texels, when = self.shape != KernelShape::Bilinear)]
    pub width: u32,
    /// The Gaussian's standard deviation. Automatic is a sixth of the width plus one.
    #[setting(range = 0.2..=32.0, scale = Logarithmic, unit = Texels, advanced, when = self.shape == KernelShape::Gaussian)]
    pub sigma: Option<f64>,
}

impl Kernel {
    /// How far from a receiver the centre of a texel that it reads can be.
    pub fn radius(&self) -> f64 {
        if self.shape == KernelShape::Bilinear { 1.0 } else { f64::from(self.width / 2 + 1) }
    }
}

/// How a prefiltered map is drawn, kept and sampled.
#[settings]
#[derive(Copy)]
pub struct Storage {
    /// The size of each stored moment.
    #[setting(default = Precision::Bits32, label = "Moments")]
    pub precision: Precision,
    /// Keeps smaller copies of the map, so that distant shadows do not sparkle.
    pub mipmaps: bool,
    /// The most taps that the sampler may take along a stretched footprint.
    #[setting(default = 8, range = 1..=16, scale = PowerOfTwo, unit = Times, when = self.mipmaps)]
    pub anisotropy: u32,
    /// Draws the map with four samples in each texel, which keeps thin casters.
    #[setting(label = "4× MSAA")]
    pub msaa: bool,
}

impl Storage {
    /// The largest x for which this format holds exp(x).
    pub fn largest_exponent(&self) -> f64 {
        match self.precision {
            Precision::Bits16 => 11.08,
            Precision::Bits32 => 88.0,
        }
    }
}
