//! The filters. Each is one file here, one in `shaders/techniques`, and one entry in the list below.
//!
//! A filter's shader defines `visibility(Receiver) -> f32`. Its settings reach it by name: numbers as fields of
//! `settings`, and whole numbers, toggles and choices as constants.

mod as_wgsl;
mod common;
mod custom_check;
mod custom_code;
mod custom_source;
mod recipe;

pub use common::{Kernel, KernelShape, Storage};
pub use recipe::{Blur, Moments, Number, Recipe};
pub(crate) use recipe::{NO_FADE, declare_sampling};
use shadowlab_settings::settings;

pub use super::precision::Precision;

macro_rules! filters {
    ($($(#[$($about:tt)*])* $module:ident::$name:ident,)*) => {
        $(pub mod $module;)*

        #[settings]
        pub enum Filter {
            $($(#[$($about)*])* $name($module::$name),)*
        }

        impl Filter {
            pub fn recipe(&self) -> Recipe {
                match self {
                    $(Self::$name(filter) => filter.recipe().with_settings_of(filter),)*
                }
            }
        }
    };
}

filters! {
    /// One comparison with the nearest texel: hard, jagged edges.
    basic::Basic,
    /// Percentage-closer filtering: the average of a square of comparisons.
    #[setting(label = "PCF")]
    pcf::Pcf,
    /// PCF with Castaño's weights, as in The Witness and Bevy.
    #[setting(label = "Castaño's PCF")]
    castano::Castano,
    /// PCF weighted by a tent, as in Unity's URP.
    #[setting(label = "Tent PCF")]
    tent::Tent,
    /// PCF with taps spread over a disc, in a Poisson or a Vogel pattern.
    #[setting(label = "Disc PCF")]
    disc::Disc,
    /// Percentage-closer soft shadows: sharp at contact, and as soft as the light's size makes them farther away.
    #[setting(label = "PCSS")]
    pcss::Pcss,
    /// A few rays are stepped through the map, so that near and far casters each have their own penumbra.
    #[setting(label = "Marched rays")]
    march::March,
    /// Variance shadow maps: blurred beforehand, but light bleeds where casters overlap.
    #[setting(label = "VSM")]
    vsm::Vsm,
    /// Exponential shadow maps: blurred beforehand in one channel, but light leaks just behind a caster.
    #[setting(label = "ESM")]
    esm::Esm,
    /// Exponential variance shadow maps: VSM with most of the bleeding warped away.
    #[setting(label = "EVSM")]
    evsm::Evsm,
    /// Moment shadow maps: four moments, which tell two layers of casters apart exactly.
    #[setting(label = "MSM")]
    msm::Msm,
    /// A WGSL file of your own, reloaded whenever you save it.
    #[setting(label = "My filter", by_hand)]
    custom::Custom,
}
