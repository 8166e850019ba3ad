//! Error and flicker at a sample of a frame's points, each of which is followed back to the frame before.

use glam::{DMat4, DVec2, UVec2};
use serde::Serialize;
use shadowlab_renderer::Mask;

use super::samples::{self, Place, Sampled, spread_places};
use crate::{Result, View, Workbench};

/// Two samples are of one point if they are within this many pixels of each other on their object.
pub(super) const SAME_POINT_PIXELS: f64 = 4.0;

/// In a frame, however many lights there are.
pub(super) const MOST_PROBES: u32 = 48_000;

/// In percent of full light, over the samples of every light, each of which counts by its share of the light. Each is
/// `None` if there was nothing to score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Steadiness {
    pub error: Option<f64>,
    pub too_dark: Option<f64>,
    pub too_light: Option<f64>,
    pub flipped: Option<f64>,
    /// How much more the shadow changed than the truth did since the frame before, at the same points.
    pub flicker: Option<f64>,
}

/// A frame, as far as its samples need it.
pub(super) struct Masked {
    pub view: View,
    pub mask: Mask,
}

/// One point under one light.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    now: Sampled,
    /// In the frame before, if it was in sight.
    before: Option<Sampled>,
    /// How many probes it stands for.
    weight: f64,
    /// How much its light adds to each pixel that it reaches, where the mean of the frame's probes is 1.
    prominence: f64,
}

/// The truth at a probe, where it is scored. No setting of the shadows changes it, or the probes of a frame.
#[derive(Clone, Copy)]
pub(crate) struct ProbedTruth {
    now: Option<f32>,
    before: Option<f32>,
}

/// Weighted sums over some probes.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub samples: f64,
    too_dark: f64,
    too_light: f64,
    flipped: f64,
    pairs: f64,
    flicker: f64,
}

impl Probe {
    pub fn light(&self) -> usize {
        self.now.place.light as usize
    }

    fn change(&self) -> Option<f64> {
        Some((self.now.drawn - self.before?.drawn).abs())
    }
}

impl Tally {
    pub fn add(&mut self, probe: &Probe, truth: &ProbedTruth) {
        self.add_by(probe.weight * probe.prominence, probe, truth);
    }

    /// With every light counted alike.
    pub fn add_plainly(&mut self, probe: &Probe, truth: &ProbedTruth) {
        self.add_by(probe.weight, probe, truth);
    }

    fn add_by(&mut self, weight: f64, probe: &Probe, truth: &ProbedTruth) {
        let Some(now) = truth.now else { return };
        let excess = probe.now.drawn - f64::from(now);
        self.samples += weight;
        self.too_dark += weight * (-excess).max(0.0);
        self.too_light += weight * excess.max(0.0);
        self.flipped += weight * f64::from(excess.abs() > 0.5);
        if let Some((change, before)) = probe.change().zip(truth.before) {
            self.pairs += weight;
            self.flicker += weight * (change - f64::from(now - before).abs()).max(0.0);
        }
    }

    pub fn steadiness(&self) -> Steadiness {
        let percent = |sum: f64, count: f64| (count > 0.0).then(|| 100.0 * sum / count);
        Steadiness {
            error: percent(self.too_dark + self.too_light, self.samples),
            too_dark: percent(self.too_dark, self.samples),
            too_light: percent(self.too_light, self.samples),
            flipped: percent(self.flipped, self.samples),
            flicker: percent(self.flicker, self.pairs),
        }
    }
}

/// Far fewer probes, for flicker alone. One can flicker no more than its shadow changed, so that sets its chance of
/// being kept, and those that are kept stand for the others.
pub(super) fn thinned_for_flicker(probes: Vec<Probe>) -> Vec<Probe> {
    const LARGE_CHANGE: f64 = 0.25;
    const LEAST_CHANCE: f64 = 1.0 / 128.0;
    const MOST_KEPT: f64 = 800.0;
    let worth = |probe: &Probe| Some((probe.change()? / LARGE_CHANGE).clamp(LEAST_CHANCE, 1.0));
    let share = (MOST_KEPT / probes.iter().filter_map(worth).sum::<f64>()).min(1.0);
    let mut owed = 0.5;
    let kept = |probe: Probe| {
        let chance = share * worth(&probe)?;
        owed += chance;
        let is_kept = owed >= 1.0;
        owed -= f64::from(is_kept);
        is_kept.then_some(Probe { weight: probe.weight / chance, ..probe })
    };
    probes.into_iter().filter_map(kept).collect()
}

/// Probes of some samples, which come light by light.
fn probes_of(samples: &[Sampled]) -> Vec<Probe> {
    let mean_light = |of: &[Sampled]| of.iter().map(|sample| sample.unshadowed_light).sum::<f64>() / of.len() as f64;
    let (mut probes, overall) = (Vec::new(), mean_light(samples));
    for own in samples.chunk_by(|a, b| a.place.light == b.place.light) {
        let prominence = if overall > 0.0 { mean_light(own) / overall } else { 1.0 };
        probes.extend(own.iter().map(|&now| Probe { now, before: None, weight: 1.0, prominence }));
    }
    probes
}

/// Where a sample was in the frame before, if that was on the screen.
fn earlier_place(sample: &Sampled, clip_from_world: DMat4, size: UVec2) -> Option<Place> {
    let clip = clip_from_world * sample.earlier_position.extend(1.0);
    let pixel = (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size.as_dvec2();
    (clip.x.abs().max(clip.y.abs()) < clip.w).then(|| Place { pixel: pixel.as_uvec2().min(size - 1), ..sample.place })
}

impl Workbench {
    /// Up to `count` for each light, and about [`MOST_PROBES`] in all. The frame's view must have been
    /// [looked at after](Self::look_after) the one before.
    pub(super) async fn probe(
        &self,
        frame: &Masked,
        before: Option<&Masked>,
        index: u32,
        count: u32,
    ) -> Result<Vec<Probe>> {
        let (surface, earlier) = (&frame.view.surface, &before.unwrap_or(frame).view.surface);
        let places = spread_places(surface, index, count, MOST_PROBES);
        let taken = samples::take(&self.gpu, surface, &frame.mask, &places, earlier.shot.time).await?;
        let mut probes = probes_of(&Vec::from_iter(taken.into_iter().flatten()));
        let Some(before) = before else { return Ok(probes) };

        let place_of = |probe: &Probe| earlier_place(&probe.now, earlier.clip_from_world, earlier.size());
        let (followed, places): (Vec<_>, Vec<_>) =
            probes.iter_mut().filter_map(|probe| place_of(probe).map(|place| (probe, place))).unzip();
        let taken = samples::take(&self.gpu, earlier, &before.mask, &places, earlier.shot.time).await?;
        for (probe, then) in followed.into_iter().zip(taken) {
            let Sampled { earlier_position, footprint, .. } = probe.now;
            probe.before = then.filter(|then| then.position.distance(earlier_position) < SAME_POINT_PIXELS * footprint);
        }
        Ok(probes)
    }

    /// One for each probe.
    pub(super) async fn trace_probes(
        &mut self,
        probes: &[Probe],
        frame: &Masked,
        before: Option<&Masked>,
    ) -> Result<Vec<ProbedTruth>> {
        // The earlier frame goes first, while the ray tracer still has its trees.
        let places: Vec<_> = probes.iter().filter_map(|probe| Some(probe.before?.place)).collect();
        let mut earlier = self.trace_at(&before.unwrap_or(frame).view, &places).await?.into_iter();
        let places: Vec<_> = probes.iter().map(|probe| probe.now.place).collect();
        let truth = |(probe, now): (&Probe, _)| ProbedTruth { now, before: probe.before.and_then(|_| earlier.next()?) };
        Ok(probes.iter().zip(self.trace_at(&frame.view, &places).await?).map(truth).collect())
    }
}
