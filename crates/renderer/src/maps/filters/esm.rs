//! Exponential shadow maps.

use shadowlab_settings::settings;

use super::{Kernel, Moments, Recipe, Storage};

#[settings]
pub struct Esm {
    /// The blur of the map.
    pub kernel: Kernel,
    /// What the steepness of the exponential is measured against.
    #[setting(default = Falloff::MapDepth)]
    pub falloff: Falloff,
    /// c in exp(−c × gap), with the gap as a share of the map's depth. More leaks less, and hardens the edge.
    #[setting(default = 80.0, range = 1.0..=10000.0, scale = Logarithmic, when = self.falloff == Falloff::MapDepth)]
    pub exponent: f64,
    /// c in exp(−c × gap), with the gap in metres: the over-darkening factor.
    #[setting(default = 3.0, range = 0.001..=10000.0, scale = Logarithmic, label = "Over-darkening", when = self.falloff == Falloff::PerMetre)]
    pub darkening: f64,
    /// What is stored and blurred.
    #[setting(default = BlurSpace::Logarithmic, advanced)]
    pub blur: BlurSpace,
    /// How the map is kept.
    #[setting(advanced)]
    pub storage: Storage,
}

#[settings]
pub enum Falloff {
    /// The map's depth range, so the leak grows with each cascade.
    MapDepth,
    /// The scene's metres, so the leak is the same everywhere.
    PerMetre,
}

#[settings]
pub enum BlurSpace {
    /// The logarithm of the averaged exponential. It is exact, and cannot overflow.
    Logarithmic,
    /// The exponential itself, which limits c to what the format can hold.
    Exponential,
    /// Plain depth. It is cheap and common, and not what the theory asks for.
    Depth,
}

impl Esm {
    pub(super) fn recipe(&self) -> Recipe {
        let exponential = self.blur == BlurSpace::Exponential;
        let linear = self.blur != BlurSpace::Logarithmic;
        let moments = Moments { exponential, linear, ..Moments::plain(1, self.storage) };
        let largest = self.storage.largest_exponent();
        let limited = if exponential && self.falloff == Falloff::MapDepth { self.exponent } else { 0.0 };
        let recipe = Recipe::prefiltered("techniques/esm.wgsl", &self.kernel, moments).holding_exponent(limited, largest);
        let may_be_held = exponential && self.falloff == Falloff::PerMetre;
        let note = may_be_held.then(|| format!("Over-darkening × a map's depth is held to {largest}, its format's limit."));
        Recipe { note: recipe.note.clone().or(note), ..recipe }
    }
}
