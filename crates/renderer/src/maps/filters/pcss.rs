//! Percentage-closer soft shadows.

use shadowlab_settings::settings;

use super::Recipe;
use crate::gpu::Program;

#[settings]
pub struct Pcss {
    /// The taps that look for casters. Too few miss thin ones.
    #[setting(default = 10, range = 1..=64)]
    pub search_taps: u32,
    /// The taps that are averaged over the penumbra. Too few make a narrow one noisy, and a wide one less exact.
    #[setting(default = 16, range = 1..=128)]
    pub taps: u32,
    /// What becomes of a penumbra that is too wide for the taps.
    #[setting(default = Penumbras::AnyWidth)]
    pub penumbras: Penumbras,
    /// The margin that maps keep for penumbras. A wider one is cut off if they are capped, and otherwise needs the casters
    /// round the map to be drawn too.
    #[setting(default = 32.0, range = 1.0..=256.0, scale = Logarithmic, unit = Texels, advanced)]
    pub widest: f64,
    /// Takes fewer taps where a pixel is wholly lit or wholly dark, or its penumbra is narrow.
    #[setting(default = true, advanced)]
    pub leaves_early: bool,
    /// Keeps creases lit and the feet of thin walls dark, for two more reads. It acts only with the bias Receiver plane.
    #[setting(default = true, advanced)]
    pub checks_junctions: bool,
}

#[settings]
pub enum Penumbras {
    /// It is read from a pyramid of ever coarser copies of the map, at its true width and with no noise. In the lamps' atlas, the
    /// taps spread as far as it does.
    AnyWidth,
    /// It is cut off at the widest radius, as in the paper and in most engines. That takes less time and memory.
    Capped,
}

impl Pcss {
    pub(super) fn recipe(&self) -> Recipe {
        let (file, reads_pyramid) = match self.penumbras {
            Penumbras::AnyWidth => ("techniques/pcss_any_width.wgsl", true),
            Penumbras::Capped => ("techniques/pcss_capped.wgsl", false),
        };
        let recipe = Recipe::comparing(Program::new("techniques/pcss.wgsl").with(file), 2.0);
        Recipe { reach: self.widest + 1.0, measures_gaps: true, reads_pyramid, ..recipe }
    }
}
