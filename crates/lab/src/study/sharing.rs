//! Sharing a budget out among lights.
//!
//! One light's error hardly depends on another's settings. So a single drawing with every light moved one step says
//! what that step is worth to each, and the trials do not grow with the lights. Each then takes the step that is best at
//! one common price (Everett, "Generalized Lagrange Multiplier Method for Solving Problems of Optimum Allocation of
//! Resources", 1963).

use shadowlab_renderer::{CASTS, INHERIT, Settings};
use shadowlab_scene::Light;
use shadowlab_settings::Entry;

use super::scope::{Scope, is_map_side};
use crate::{Error, Result, Score, View, Workbench};

/// A step must gain this share of the mean light's error, after its price, to be worth an override.
const LEAST_GAIN: f64 = 0.05;

/// What is moved in each light.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lever {
    Resolution,
    Taps,
    /// It is only ever switched off.
    Casting,
    /// All of a light's overrides are taken away.
    Overrides,
}

/// One override of one light.
#[derive(Debug, Clone, PartialEq)]
pub struct LightStep {
    pub light: Light,
    /// The setting as it stood.
    pub from: Entry,
    pub to: String,
}

impl LightStep {
    /// As `--set` takes it.
    pub fn assignment(&self) -> (String, String) {
        (format!("lights.{}.{}", self.light.name, self.from.path), self.to.clone())
    }

    /// Some settings after some steps.
    pub fn taken<'a>(settings: &Settings, steps: impl IntoIterator<Item = &'a Self>) -> Result<Settings> {
        let mut changed = settings.clone();
        for Self { light, from, to } in steps {
            changed.set_for(light, &from.path, to)?;
        }
        Ok(changed)
    }
}

/// What a light has of some views' figures.
#[derive(Clone, Copy)]
struct Part {
    light: Light,
    error: f64,
    bytes: f64,
    pixels: f64,
}

/// Those of the lights that reach anything in some views. Nothing is known of the rest, so they are left alone.
async fn parts(bench: &mut Workbench, views: &[&View], settings: &Settings) -> Result<Vec<Part>> {
    let (mut parts, mut all_pixels) = (Vec::<Part>::new(), 0.0);
    for view in views {
        let drawn = bench.draw(view, settings).await?;
        let (scores, bytes) = (bench.score_each_light(view, &drawn).await?, bench.bytes_of_each_light(&drawn).await?);
        let (shares, in_view) = (Score::shares(&scores), Score::of_lights(&scores).scored_pixels as f64);
        all_pixels += in_view;
        for (at, &light) in view.surface.shot.lights.iter().enumerate().filter(|(at, _)| !scores[*at].is_empty()) {
            let known = parts.iter().position(|part| part.light.name == light.name).unwrap_or_else(|| {
                parts.push(Part { light, error: 0.0, bytes: 0.0, pixels: 0.0 });
                parts.len() - 1
            });
            parts[known].error += shares[at] * scores[at].error * in_view;
            parts[known].bytes += bytes[at] as f64;
            parts[known].pixels += scores[at].scored_pixels as f64;
        }
    }
    Ok(parts.into_iter().map(|part| Part { error: part.error / all_pixels, ..part }).collect())
}

/// What one light can do with a lever, as measured.
#[derive(Clone)]
struct Offer {
    steps: Vec<LightStep>,
    /// The error that it takes away. Most that save are negative.
    gain: f64,
    /// As a share of what all lights spend. It is texels or taps that are counted, since one light's time is lost in noise.
    cost: f64,
}

/// Steps of several lights, and the error that they are expected to take away.
pub struct Deal {
    pub steps: Vec<LightStep>,
    pub gain: f64,
}

/// What each light would gain or lose by one lever. It is found a drawing at a time.
pub struct Survey {
    settings: Settings,
    lever: Lever,
    before: Option<Vec<Part>>,
    /// What the setting is still to be multiplied by.
    factors: Vec<f64>,
    /// For each of `before`.
    offers: Vec<Vec<Offer>>,
}

impl Lever {
    fn steps(self, settings: &Settings, light: &Light, factor: f64, scope: &Scope) -> Vec<LightStep> {
        let overrides = settings.lights.of(light.name);
        let step = |from: Entry| {
            let scaled = || Some((from.text.parse::<f64>().ok()? * factor).round().to_string());
            let allowed =
                || scaled().filter(|to| scope.is_open(&from) && *to != from.text && from.alternatives.contains(to));
            let to = match self {
                Self::Resolution if is_map_side(&from) => allowed()?,
                Self::Taps if from.path.ends_with(".taps") => allowed()?,
                Self::Casting if from.path == CASTS && settings.lights.casts(light.name) => false.to_string(),
                Self::Overrides if overrides?.iter().any(|(path, _)| path == from.path) => INHERIT.into(),
                _ => return None,
            };
            Some(LightStep { light: *light, from, to })
        };
        // A setting inside a choice must go before the choice does.
        settings.entries_for(light).into_iter().rev().filter_map(step).collect()
    }

    fn spent(self, part: &Part, factor: f64) -> f64 {
        if self == Self::Taps { part.pixels * factor } else { part.bytes }
    }
}

impl Survey {
    pub fn new(settings: &Settings, lever: Lever) -> Self {
        let factors = match lever {
            Lever::Resolution | Lever::Taps => vec![0.5, 2.0],
            Lever::Casting => vec![0.0],
            Lever::Overrides if settings.lights.is_empty() => Vec::new(),
            Lever::Overrides => vec![1.0],
        };
        Self { settings: settings.clone(), lever, before: None, factors, offers: Vec::new() }
    }

    /// Draws each view at most once. It returns false if there was nothing left to do.
    pub async fn advance(&mut self, bench: &mut Workbench, views: &[&View], scope: &Scope) -> Result<bool> {
        let Some(&factor) = self.factors.last() else { return Ok(false) };
        let Some(before) = &self.before else {
            let before = self.before.insert(parts(bench, views, &self.settings).await?);
            self.offers = vec![Vec::new(); before.len()];
            return Ok(true);
        };
        self.factors.pop();
        let mut steps: Vec<_> =
            before.iter().map(|part| self.lever.steps(&self.settings, &part.light, factor, scope)).collect();
        // What only one light has, such as a sun's resolution, is better moved for its kind.
        let paths: Vec<_> = steps.iter().flatten().map(|step| step.from.path.clone()).collect();
        let is_common = |step: &LightStep| paths.iter().filter(|path| **path == step.from.path).count() > 1;
        steps.iter_mut().for_each(|own| own.retain(|step| self.lever == Lever::Overrides || is_common(step)));
        if steps.iter().all(Vec::is_empty) {
            return Ok(true);
        }
        let moved = LightStep::taken(&self.settings, steps.iter().flatten())?;
        let Some(after) = Error::unless_refused(parts(bench, views, &moved).await)? else { return Ok(true) };
        let spent = before.iter().map(|part| self.lever.spent(part, 1.0)).sum::<f64>().max(1.0);
        for ((was, is), (steps, offers)) in before.iter().zip(&after).zip(steps.into_iter().zip(&mut self.offers)) {
            let cost = (self.lever.spent(is, factor) - self.lever.spent(was, 1.0)) / spent;
            offers.extend((!steps.is_empty()).then_some(Offer { steps, gain: was.error - is.error, cost }));
        }
        Ok(true)
    }

    /// Of all lights, as they were.
    pub fn error(&self) -> f64 {
        self.before.iter().flatten().map(|part| part.error).sum()
    }

    /// The steps that take away most error for at most some share more of what the lights spend. For a negative share,
    /// they are those that save as much with the least harm or, if none do, those that save most.
    pub fn deal(&self, more: f64) -> Deal {
        let least_gain = LEAST_GAIN * self.error() / self.offers.len().max(1) as f64;
        best_deal(&self.offers, least_gain, more)
    }
}

fn best_deal(offers: &[Vec<Offer>], least_gain: f64, more: f64) -> Deal {
    let chosen = |price: f64| {
        let profit = move |offer: &Offer| offer.gain - price * offer.cost;
        let best = offers.iter().filter_map(move |own| own.iter().max_by(|a, b| profit(a).total_cmp(&profit(b))));
        best.filter(move |offer| profit(offer) > least_gain)
    };
    // Just past each of these, some light changes its mind.
    let turning_point = |offer: &Offer| (offer.gain - least_gain) / offer.cost * (1.0 + 1e-9);
    let mut prices: Vec<_> = offers.iter().flatten().map(turning_point).collect();
    prices.retain(|price| price.is_finite() && *price > 0.0);
    prices.push(0.0);
    prices.sort_by(f64::total_cmp);
    let fits = |price: &f64| chosen(*price).map(|offer| offer.cost).sum::<f64>() <= more;
    let price = prices.iter().copied().find(fits).or(prices.last().copied()).unwrap_or(0.0);
    let mut offers: Vec<_> = chosen(price).collect();
    offers.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let steps = offers.iter().flat_map(|offer| offer.steps.clone()).collect();
    Deal { steps, gain: offers.iter().map(|offer| offer.gain).sum() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texels_go_from_the_lights_that_hardly_miss_them_to_the_one_that_gains_most() {
        let offer = |gain, cost| Offer { steps: Vec::new(), gain, cost };
        // Five lights spend alike. Half the side saves three quarters of a light's share, and twice costs three shares.
        let light = |loss: f64, gain: f64| vec![offer(-loss, -0.15), offer(gain, 0.6)];
        let offers = [light(8.0, 4.0), light(0.1, 0.05), light(0.2, 0.1), light(0.3, 0.15), light(0.4, 0.2)];
        let gain = |more| best_deal(&offers, 0.001, more).gain;
        assert!((gain(0.001) - 3.0).abs() < 1e-9 && (gain(10.0) - 4.5).abs() < 1e-9);
        assert!((gain(-0.5) + 1.0).abs() < 1e-9 && (gain(-1.0) + 9.0).abs() < 1e-9);
    }
}
