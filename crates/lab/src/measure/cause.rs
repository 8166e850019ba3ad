//! The kinds of wrong shadow, and an error divided among them.

use serde::Serialize;
use shadowlab_renderer::Settings;
use shadowlab_renderer::bias::Bias;
use shadowlab_renderer::engines::Levers;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::projection::Projection;
use shadowlab_settings::{Choice, settings};

#[settings]
pub enum Cause {
    /// A lit surface shadows itself. It goes away with an exact bias.
    Acne,
    /// The bias lifts a receiver out of a shadow that should touch it, or slides the edge along.
    #[setting(label = "Detached contact")]
    Detached,
    /// The map holds a caster all round the point, and the filter lets light through.
    #[setting(label = "Leak or bleed")]
    Leak,
    /// The filter takes too few taps, so edges are jagged or noisy.
    #[setting(label = "Aliased edge")]
    Aliased,
    /// The filter makes edges softer or sharper than the light's size does.
    #[setting(label = "Wrong penumbra width")]
    Penumbra,
    /// The point is beside the map, and is taken to be lit.
    #[setting(label = "Outside the map")]
    Outside,
    /// The texels are too large to put an edge in its place or to hold a thin caster, and call for much bias and blur.
    #[setting(label = "Coarse texels")]
    Texels,
    /// Casters in front of the map's near plane are lost, or are bent as they are flattened on to it.
    #[setting(label = "Clipping or pancaking")]
    Clipped,
    /// Only one side of each triangle is drawn into the map, and the side that would cast is the other.
    #[setting(label = "Culled faces")]
    Culled,
    /// Shadows end, or fade out, nearer than the point is.
    #[setting(label = "Too short a range")]
    Range,
    /// The mipmaps of a cut-out thin it to nothing, or fill its holes.
    #[setting(label = "Cut-out mipmaps")]
    CutOuts,
    /// Glass casts a full shadow, none, or a dithered one, where it should let some of the light through.
    Glass,
    /// In motion, what is averaged in from earlier frames trails behind the shadow, or blurs it.
    #[setting(label = "Lag of history")]
    History,
    /// The light casts no shadow, by choice or because an engine's atlas has no room for it.
    #[setting(label = "No shadow")]
    Unshadowed,
    /// A traced penumbra is noisy, or is blurred by the denoiser that hides the noise.
    #[setting(label = "Too few rays")]
    FewRays,
    /// The pixel was not given its rays: those round it agreed, the map settled it, or it was interpolated.
    #[setting(label = "Untraced pixels")]
    Untraced,
    /// It is left even with fine texels, an exact bias and a true filter. A map has only one depth for each texel.
    #[setting(label = "Limit of shadow maps")]
    Inherent,
}

impl Cause {
    pub const ALL: [Self; 17] = [
        Self::Acne,
        Self::Detached,
        Self::Leak,
        Self::Aliased,
        Self::Penumbra,
        Self::Outside,
        Self::Texels,
        Self::Clipped,
        Self::Culled,
        Self::Range,
        Self::CutOuts,
        Self::Glass,
        Self::History,
        Self::Unshadowed,
        Self::FewRays,
        Self::Untraced,
        Self::Inherent,
    ];

    pub fn label(self) -> &'static str {
        self.option().label
    }

    pub fn help(self) -> &'static str {
        self.option().help
    }

    /// As it stands after "error from".
    pub fn in_sentence(self) -> String {
        let article = if matches!(self, Self::Penumbra | Self::History | Self::Inherent) { "the " } else { "" };
        match self {
            Self::Outside => "points outside the map".into(),
            Self::Aliased => "aliased edges".into(),
            Self::Unshadowed => "a light with no shadow".into(),
            Self::Range => "a short range".into(),
            _ => format!("{article}{}", self.label().to_lowercase()),
        }
    }

    /// Its name in JSON.
    fn key(self) -> String {
        self.option().name.to_lowercase()
    }

    /// sRGB. The commonest have Okabe and Ito's colours, which colour-blind people can tell apart.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Acne => [235, 100, 0],
            Self::Detached => [240, 228, 66],
            Self::Leak => [224, 130, 190],
            Self::Aliased => [40, 110, 240],
            Self::Penumbra => [0, 178, 130],
            Self::Outside => [255, 255, 255],
            Self::Texels => [86, 180, 233],
            Self::Clipped => [240, 40, 70],
            Self::Culled => [150, 90, 255],
            Self::Range => [255, 200, 150],
            Self::CutOuts => [150, 235, 50],
            Self::Glass => [0, 245, 235],
            Self::History => [255, 40, 230],
            Self::Unshadowed => [160, 110, 50],
            Self::FewRays => [255, 170, 0],
            Self::Untraced => [120, 140, 255],
            Self::Inherent => [150, 150, 150],
        }
    }

    /// Which setting to move, as an instruction with no capital and no stop.
    pub fn cure(self, settings: &Settings, is_sun: bool) -> String {
        let Some(Levers { bias, sharpen, softness, widen, unclip, faces }) = settings.engine.levers(is_sun) else {
            return self.general_cure(settings, is_sun).into();
        };
        match self {
            Self::Acne => format!("raise {bias}"),
            Self::Detached => format!("lower {bias}"),
            Self::Leak => format!("lower {bias}, or change {softness}"),
            Self::Aliased | Self::Penumbra => format!("change {softness}"),
            Self::Texels => sharpen.into(),
            Self::Outside | Self::Range => widen.into(),
            Self::Clipped => unclip.into(),
            Self::Culled => faces.into(),
            Self::CutOuts => format!("{sharpen}, or give the cut-out's texture no mipmaps"),
            Self::Glass => "stop clear glass casting, since this engine's shadows are all or nothing".into(),
            Self::History => "switch temporal anti-aliasing off".into(),
            Self::Unshadowed => "let the light cast, and leave room for it in any atlas".into(),
            Self::FewRays | Self::Untraced | Self::Inherent => self.general_cure(settings, is_sun).into(),
        }
    }

    fn general_cure(self, settings: &Settings, is_sun: bool) -> &'static str {
        match (self, &settings.filter, &settings.bias) {
            (Self::Acne, _, Bias::ReceiverPlane(_)) => "raise the bias's margin, or narrow the filter",
            (Self::Acne, _, Bias::None | Bias::BackFaces) | (Self::Culled, ..) => "set the bias to Receiver plane",
            (Self::Acne, ..) => "raise the bias, or set it to Receiver plane",
            (Self::Detached, _, Bias::ReceiverPlane(_)) => "lower the bias's margin, or raise the resolution",
            (Self::Detached, _, Bias::None) => "raise the resolution",
            (Self::Detached, ..) => "lower the bias, or set it to Receiver plane",
            (Self::Leak, Filter::Esm(_), _) => "raise ESM's exponent, or switch to EVSM",
            (Self::Leak, Filter::Vsm(_), _) => "raise the bleed reduction, or switch to EVSM or MSM",
            (Self::Leak, Filter::Evsm(_) | Filter::Msm(_), _) => "raise the bleed reduction, or switch to PCF",
            (Self::Leak, ..) => "narrow the filter, or lower the bias",
            (Self::Aliased, Filter::Basic(_), _) => "switch to a filter with more taps, such as PCF",
            (Self::Aliased, ..) => "give the filter more taps",
            (Self::Texels | Self::CutOuts, ..) => match settings.projection {
                Projection::OneMap(_) | Projection::Lispsm(_) if is_sun => "add cascades, or raise the resolution",
                Projection::Cascades(_) if is_sun => "raise the resolution, or set the projection to SDSM",
                _ => "raise the resolution",
            },
            (Self::Penumbra, Filter::Pcss(_), _) => "raise PCSS's taps and its widest radius",
            (Self::Penumbra, ..) => "change the filter's width, or switch to PCSS, whose width follows the light",
            (Self::Outside, ..) if is_sun => "fit the map to the view",
            (Self::Range, ..) if is_sun => "make the map's distance automatic, and its depth range Casters",
            (Self::Clipped, ..) if is_sun => "set the map's depth range to Casters",
            (Self::Outside | Self::Range | Self::Clipped, ..) => "make the lamp map's near and far automatic",
            (Self::Glass, ..) => "set Glass to Coloured",
            (Self::History, ..) => "average fewer frames, with the rejection set to Motion",
            (Self::Unshadowed, ..) => "let the light cast",
            (Self::FewRays, ..) if settings.method.rays().is_some_and(|rays| !rays.denoises) => {
                "switch the denoiser on"
            }
            (Self::FewRays, ..) => "raise the number of rays",
            (Self::Untraced, ..) => "trace at full resolution, or with Leaves early off",
            (Self::Inherent, ..) => "set the method to Hybrid or Rays, since no setting of a map will do it",
        }
    }
}

/// An error divided among [`Cause::ALL`], in percent of full light.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Causes(pub [f64; Cause::ALL.len()]);

impl Causes {
    /// An error under this prints as 0.00 %.
    pub const NEGLIGIBLE: f64 = 0.005;

    pub fn of(&self, cause: Cause) -> f64 {
        self.0[cause as usize]
    }

    /// Those that are not negligible, the largest first.
    pub fn ranked(&self) -> Vec<Cause> {
        let mut ranked: Vec<_> = Cause::ALL.into_iter().filter(|cause| self.of(*cause) >= Self::NEGLIGIBLE).collect();
        ranked.sort_by(|a, b| self.of(*b).total_cmp(&self.of(*a)));
        ranked
    }

    /// The cause of most of the error, unless there is next to none.
    pub fn main(&self) -> Option<Cause> {
        self.ranked().first().copied()
    }
}

impl Serialize for Causes {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(Cause::ALL.map(Cause::key).into_iter().zip(self.0))
    }
}
