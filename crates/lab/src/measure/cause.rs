//! The kinds of wrong shadow, in the order of `measure/diagnose.wgsl`.

use shadowlab_renderer::Settings;
use shadowlab_renderer::bias::Bias;
use shadowlab_renderer::engines::Levers;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::projection::Projection;
use shadowlab_settings::settings;

#[settings]
pub enum Cause {
    /// A lit surface shadows itself.
    Acne,
    /// The bias lifts a receiver out of a shadow that should touch it, or slides the edge along.
    #[setting(label = "Detached contact")]
    Detached,
    /// The map holds a caster all round the point, and the filter lets light through.
    #[setting(label = "Leak or bleed")]
    Leak,
    /// The texels are too coarse to put the edge in its place, or to hold a thin caster.
    #[setting(label = "Aliased edge")]
    Aliased,
    /// The edge is softer or sharper than the light's size makes it.
    #[setting(label = "Wrong penumbra width")]
    Penumbra,
    /// The point, or its caster, is not in any map.
    #[setting(label = "Outside the map")]
    Outside,
}

impl Cause {
    pub const ALL: [Self; 6] = [Self::Acne, Self::Detached, Self::Leak, Self::Aliased, Self::Penumbra, Self::Outside];

    pub fn label(self) -> &'static str {
        shadowlab_settings::Choice::option(&self).label
    }

    pub fn help(self) -> &'static str {
        shadowlab_settings::Choice::option(&self).help
    }

    /// sRGB, from Okabe and Ito's set, which colour-blind people can tell apart.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Acne => [235, 100, 0],
            Self::Detached => [240, 228, 66],
            Self::Leak => [224, 130, 190],
            Self::Aliased => [86, 180, 233],
            Self::Penumbra => [0, 178, 130],
            Self::Outside => [255, 255, 255],
        }
    }

    /// Which setting to move, as an instruction with no capital and no stop.
    pub fn cure(self, settings: &Settings, is_sun: bool) -> String {
        let Some(Levers { bias, sharpen, softness, widen }) = settings.engine.levers(is_sun) else {
            return self.general_cure(settings, is_sun).into();
        };
        match self {
            Self::Acne => format!("raise {bias}"),
            Self::Detached => format!("lower {bias}"),
            Self::Leak => format!("lower {bias}, or change {softness}"),
            Self::Aliased => sharpen.into(),
            Self::Penumbra => format!("change {softness}"),
            Self::Outside => widen.into(),
        }
    }

    fn general_cure(self, settings: &Settings, is_sun: bool) -> &'static str {
        match (self, &settings.filter, &settings.bias) {
            (Self::Acne, _, Bias::ReceiverPlane(_)) => "raise the bias's margin, or narrow the filter",
            (Self::Acne, _, Bias::None | Bias::BackFaces) => "set the bias to Receiver plane",
            (Self::Acne, ..) => "raise the bias, or set it to Receiver plane",
            (Self::Detached, _, Bias::ReceiverPlane(_)) => "lower the bias's margin, or raise the resolution",
            (Self::Detached, _, Bias::None) => "raise the resolution",
            (Self::Detached, ..) => "lower the bias, or set it to Receiver plane",
            (Self::Leak, Filter::Esm(_), _) => "raise ESM's exponent, or switch to EVSM",
            (Self::Leak, Filter::Vsm(_), _) => "raise the bleed reduction, or switch to EVSM or MSM",
            (Self::Leak, Filter::Evsm(_) | Filter::Msm(_), _) => "raise the bleed reduction, or switch to PCF",
            (Self::Leak, ..) => "narrow the filter, or lower the bias",
            (Self::Aliased, ..) if is_sun && !matches!(settings.projection, Projection::Sdsm(_)) => {
                "raise the resolution, or set the projection to SDSM"
            }
            (Self::Aliased, ..) => "raise the resolution",
            (Self::Penumbra, Filter::Pcss(_), _) => {
                "raise PCSS's taps and its widest radius, though one depth for each texel has its limits"
            }
            (Self::Penumbra, ..) => "change the filter's width, or switch to PCSS, whose width follows the light",
            (Self::Outside, ..) if is_sun => {
                "make the map's distance automatic and its depth range Casters, or fit it to the view"
            }
            (Self::Outside, ..) => "make the lamp map's near and far automatic",
        }
    }
}
