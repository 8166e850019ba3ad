//! The inspector's one sentence.

use shadowlab_renderer::Settings;

use super::{Cause, Inspection, Standing, Truth};
use crate::units::length;

pub(super) fn verdict(pixel: &Inspection, settings: &Settings, is_sun: bool) -> String {
    match (pixel.standing, pixel.truth) {
        (Standing::Sky, _) => "This is sky, which has no shadow.".into(),
        (Standing::NotReceiving, _) => "This object is set to receive no shadow, so it is not scored.".into(),
        (Standing::Unreached, _) => {
            "The light cannot reach this surface whatever the map says: it faces away, or is out of range.".into()
        }
        (_, None) => "The true answer has not been traced yet.".into(),
        (_, Some(Truth { differs: false, .. })) if pixel.rays.is_some() => "It agrees with the truth here.".into(),
        (_, Some(Truth { differs: false, .. })) => "The map agrees with the ray tracer here.".into(),
        (_, Some(Truth { is_scored: false, .. })) => {
            "This pixel is not scored: it is almost edge-on to the light, or on the soft edge of a cut-out.".into()
        }
        (_, Some(Truth { cause: None, .. })) => "The shadow is wrong here. The cause has not been found yet.".into(),
        (_, Some(truth @ Truth { cause: Some(cause), .. })) => {
            format!("{}: {}; {}.", cause.label(), reason(cause, pixel, &truth), cause.cure(settings, is_sun))
        }
    }
}

fn reason(cause: Cause, pixel: &Inspection, truth: &Truth) -> String {
    let [texel, gap] = [pixel.texel_size, truth.gap].map(|metres| length(metres.into()));
    let bias = length(pixel.bias.into());
    match cause {
        Cause::Acne => {
            let rise = pixel.texel_size * (1.0 - pixel.cosine.powi(2)).max(0.0).sqrt() / pixel.cosine;
            format!(
                "the surface rises {} towards the light across each {texel} texel, so its own depth in the map shadows it",
                length(rise.into())
            )
        }
        Cause::Detached => format!(
            "the bias moves the receiver by {bias}, where texels are {texel} wide, so the shadow starts in the wrong place"
        ),
        Cause::Leak => format!(
            "the map holds a caster {gap} away all round this point, but the filter's estimate lets light through"
        ),
        Cause::Aliased => {
            format!(
                "the filter reads only {} of the {texel} texels here, which is too few for a smooth edge",
                pixel.taps.len()
            )
        }
        Cause::Texels => format!("a texel is {texel} wide here, which is too coarse for this shadow"),
        Cause::Penumbra if truth.gap == 0.0 => {
            format!("no caster hides any of the light here, but the filter reaches one, over texels of {texel}")
        }
        Cause::Penumbra => {
            let [penumbra, filter] =
                [truth.penumbra_radius, pixel.reach() * pixel.texel_size].map(|radius| length(f64::from(2.0 * radius)));
            format!("a caster {gap} away makes a penumbra {penumbra} wide, and the filter spans {filter}")
        }
        Cause::Outside => "no map covers this point, so it is taken to be lit".into(),
        Cause::Range if pixel.standing == Standing::OutsideMap => {
            "the maps end before this point, so it is taken to be lit".into()
        }
        Cause::Range => "shadows are fading out at this distance from the camera".into(),
        Cause::Clipped if truth.gap == 0.0 => "a triangle is bent over this point by the map's near plane".into(),
        Cause::Clipped => format!("the caster {gap} away is in front of the map's near plane, or crosses it"),
        Cause::Culled => format!("the side of the caster {gap} away that faces the light is left out of the map"),
        Cause::CutOuts => format!("for texels of {texel}, a cut-out is read from a mipmap that has lost its shape"),
        Cause::Glass => {
            "glass lets some of the light through here, and each texel of the map holds all or nothing".into()
        }
        Cause::History => "this frame is nearer to the truth than its average with earlier frames is".into(),
        Cause::Unshadowed => "this light has no map, so it lights all that it reaches".into(),
        Cause::FewRays => "its rays give only a rough share of the light's disc".into(),
        Cause::Untraced => "its shadow is taken from the pixels round it, or from a single test".into(),
        Cause::Inherent => "this pixel stays wrong with fine texels, an exact bias and a true filter".into(),
    }
}
