//! How far a mask is from the truth, for one light, for all of them, or over several views.

use glam::DVec3;
use serde::Serialize;
use shadowlab_scene::Light;

use super::{Cause, Causes};
use crate::units::percent;

/// In percent of full light, averaged over the pixels that are scored: those that face the light with N·L over 0.1,
/// and are neither sky nor on the soft edge of a cut-out. Of several lights, each counts by its share of the light.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Score {
    /// The absolute difference from the truth.
    pub error: f64,
    /// The part of it where the shadow is too dark.
    pub too_dark: f64,
    pub too_light: f64,
    /// The share of pixels that are off by more than a half.
    pub flipped: f64,
    /// Only where there are several lights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plain: Option<PlainScore>,
    /// The error again, by cause, once the shadow has been diagnosed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes: Option<Causes>,
    /// The error that those leave out, because it is of lights that were not diagnosed.
    #[serde(skip_serializing_if = "is_zero")]
    pub undiagnosed: f64,
    pub scored_pixels: u64,
    /// How much shadow there truly is, which is the error of drawing none.
    #[serde(skip)]
    pub true_shadow: f64,
    /// The luminance that the scored pixels would get with no shadows, added up.
    #[serde(skip)]
    pub unshadowed_light: f64,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

/// The same figures with every scored pixel of every light counted alike, however dim.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct PlainScore {
    pub error: f64,
    pub too_dark: f64,
    pub too_light: f64,
    pub flipped: f64,
}

/// `totals` in `measure/error.wgsl`.
pub(super) const TOTALS: usize = 6 + Cause::ALL.len();

/// The luminance of a light's colour, by the weights of ITU-R BT.709.
pub(super) fn brightness(light: &Light) -> f64 {
    light.brightness * light.colour.dot(DVec3::new(0.2126, 0.7152, 0.0722))
}

/// Each weight as a share of them all.
fn normalised(weights: impl Iterator<Item = f64> + Clone) -> Option<Vec<f64>> {
    let sum: f64 = weights.clone().sum();
    (sum > 0.0).then(|| weights.map(|weight| weight / sum).collect())
}

impl Score {
    pub(super) fn from_totals(
        [scored, flipped, too_dark, too_light, shadow, light, causes @ ..]: [u64; TOTALS],
        brightness: f64,
        is_diagnosed: bool,
    ) -> Self {
        let percent = |sum: u64| 100.0 * sum as f64 / 1024.0 / scored.max(1) as f64;
        Self {
            error: percent(too_dark + too_light),
            too_dark: percent(too_dark),
            too_light: percent(too_light),
            flipped: percent(1024 * flipped),
            plain: None,
            causes: is_diagnosed.then(|| Causes(causes.map(percent))),
            undiagnosed: 0.0,
            scored_pixels: scored,
            true_shadow: percent(shadow),
            unshadowed_light: brightness * light as f64 / 1024.0,
        }
    }

    /// Each light's share of what they add to a picture. If they add nothing, it is its share of the scored pixels.
    pub fn shares(lights: &[Self]) -> Vec<f64> {
        normalised(lights.iter().map(|score| score.unshadowed_light)).unwrap_or_else(|| Self::shares_of_pixels(lights))
    }

    /// The mean of a figure that each light has, by those shares.
    pub fn weighed(lights: &[Self], of_each: &[f64]) -> f64 {
        Self::shares(lights).iter().zip(of_each).map(|(share, figure)| share * figure).sum()
    }

    fn shares_of_pixels(scores: &[Self]) -> Vec<f64> {
        normalised(scores.iter().map(|score| score.scored_pixels as f64)).unwrap_or_else(|| vec![0.0; scores.len()])
    }

    /// The score of a view, from that of each of its lights.
    pub fn of_lights(lights: &[Self]) -> Self {
        let plain = (lights.len() > 1).then(|| Self::plain_over(lights));
        Self { plain, ..Self::mean(lights, &Self::shares(lights)) }
    }

    /// The score of several views, each by its scored pixels.
    pub fn over(views: impl IntoIterator<Item = Self>) -> Self {
        let views: Vec<_> = views.into_iter().collect();
        let plain = views.iter().any(|view| view.plain.is_some()).then(|| Self::plain_over(&views));
        Self { plain, ..Self::mean(&views, &Self::shares_of_pixels(&views)) }
    }

    fn mean(scores: &[Self], shares: &[f64]) -> Self {
        let mean = |of: &dyn Fn(&Self) -> f64| scores.iter().zip(shares).map(|(score, share)| of(score) * share).sum();
        let is_diagnosed = scores.iter().any(|score| score.causes.is_some());
        let mean_cause = |cause| mean(&|score| score.causes.unwrap_or_default().of(cause));
        let undiagnosed = mean(&|score| if score.causes.is_some() { score.undiagnosed } else { score.error });
        Self {
            error: mean(&|score| score.error),
            too_dark: mean(&|score| score.too_dark),
            too_light: mean(&|score| score.too_light),
            flipped: mean(&|score| score.flipped),
            plain: None,
            causes: is_diagnosed.then(|| Causes(Cause::ALL.map(mean_cause))),
            undiagnosed: if is_diagnosed { undiagnosed } else { 0.0 },
            scored_pixels: scores.iter().map(|score| score.scored_pixels).sum(),
            true_shadow: mean(&|score| score.true_shadow),
            unshadowed_light: scores.iter().map(|score| score.unshadowed_light).sum(),
        }
    }

    fn plain_over(scores: &[Self]) -> PlainScore {
        let shares = Self::shares_of_pixels(scores);
        let mean = |of: fn(PlainScore) -> f64| {
            scores.iter().zip(&shares).map(|(score, share)| of(score.unweighted()) * share).sum()
        };
        PlainScore {
            error: mean(|plain| plain.error),
            too_dark: mean(|plain| plain.too_dark),
            too_light: mean(|plain| plain.too_light),
            flipped: mean(|plain| plain.flipped),
        }
    }

    /// The plain figures, which for one light are its only ones.
    pub fn unweighted(&self) -> PlainScore {
        let &Self { error, too_dark, too_light, flipped, .. } = self;
        self.plain.unwrap_or(PlainScore { error, too_dark, too_light, flipped })
    }

    /// A sentence, if the causes leave out any error to speak of.
    pub fn remark_on_causes(&self) -> Option<String> {
        (self.undiagnosed >= Causes::NEGLIGIBLE).then(|| {
            let (share, rest) = (100.0 * (1.0 - self.undiagnosed / self.error), percent(self.undiagnosed));
            format!("The causes are of the worst lights, which hold {share:.0} % of the error. The others add {rest}.")
        })
    }

    /// Whether there was nothing to score, so that its zeros mean nothing.
    pub fn is_empty(&self) -> bool {
        self.scored_pixels == 0
    }

    /// The cause of most of the error, if it has been diagnosed and there is any to speak of.
    pub fn main_cause(&self) -> Option<Cause> {
        self.causes?.main()
    }
}
