//! What each light costs, and how wrong it is.

use serde::Serialize;
use shadowlab_renderer::{Settings, Shot};

use super::FEWEST_RUNS;
use crate::{Drawn, Progress, Result, Score, Time, View, Workbench};

/// Each is `None` until it has been measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct LightFigures {
    /// In percent of its own full light. It stays `None` if the light reaches nothing in view.
    pub error: Option<f64>,
    /// Of what all the lights would add to the picture with no shadows, from 0 to 1.
    pub share: Option<f64>,
    /// Of the shadows' passes with no other light, so it includes work that the lights otherwise share. It stays `None`
    /// if the light is out of sight.
    #[serde(flatten)]
    pub time: Option<Time>,
    /// Of its maps, and its part of the mask.
    pub memory_bytes: Option<u64>,
}

impl LightFigures {
    /// What it adds to the error of all lights.
    pub fn weighted_error(&self) -> Option<f64> {
        Some(self.error? * self.share?)
    }

    /// From what is known of each light, which may be nothing yet.
    pub(crate) fn of_each(scores: &[Score], times: &[Option<Time>], bytes: &[u64]) -> Vec<Self> {
        let shares = Score::shares(scores);
        let of_light = |(light, &bytes): (usize, &u64)| Self {
            error: scores.get(light).filter(|score| !score.is_empty()).map(|score| score.error),
            share: shares.get(light).copied(),
            time: times.get(light).copied().flatten(),
            memory_bytes: Some(bytes),
        };
        bytes.iter().enumerate().map(of_light).collect()
    }
}

impl View {
    /// The lights that may reach something in it, from the one that covers most of the picture down.
    pub(crate) fn lights_in_sight(&self) -> Vec<usize> {
        let pixels = |&light: &usize| self.surface.regions[light].pixels();
        let mut lights: Vec<_> = (0..self.surface.shot.lights.len()).filter(|light| pixels(light) > 0).collect();
        lights.sort_by_key(|light| std::cmp::Reverse(pixels(light)));
        lights
    }
}

impl Workbench {
    pub(crate) async fn bytes_of_each_light(&self, drawn: &Drawn) -> Result<Vec<u64>> {
        let mut bytes = drawn.shadows.read_map_bytes(&self.gpu).await?;
        for (light, _) in drawn.shadows.maps.iter().enumerate().filter(|(_, map)| map.needs_mask) {
            bytes[light] += drawn.mask.place(light).memory_bytes();
        }
        Ok(bytes)
    }

    /// The time of the shadows' passes in a view that has only one of its lights.
    pub(crate) async fn time_alone(&mut self, view: &View, settings: &Settings, light: usize) -> Result<Time> {
        let shot = &view.surface.shot;
        let alone = self.look(&Shot { lights: vec![shot.lights[light]], ..shot.clone() }).await?;
        // The median leaves out the first run, which has its memory to find.
        let mut runs = Vec::new();
        for _ in 0..FEWEST_RUNS {
            runs.push(self.draw(&alone, settings).await?.timings.total_ms);
        }
        Ok(Time::of_passes(&runs))
    }

    /// Every figure of each of a view's lights. It has errors and shares if its truth has been traced.
    pub async fn measure_lights(
        &mut self,
        view: &View,
        settings: &Settings,
        progress: Progress<'_>,
    ) -> Result<Vec<LightFigures>> {
        let drawn = self.draw(view, settings).await?;
        let is_traced = view.truth_version().is_some();
        let scores = if is_traced { self.score_each_light(view, &drawn).await? } else { Vec::new() };
        let bytes = self.bytes_of_each_light(&drawn).await?;
        drop(drawn);
        let (mut times, in_sight) = (vec![None; bytes.len()], view.lights_in_sight());
        for (done, &light) in in_sight.iter().enumerate() {
            progress.report(done as f32 / in_sight.len() as f32)?;
            times[light] = Some(self.time_alone(view, settings, light).await?);
        }
        Ok(LightFigures::of_each(&scores, &times, &bytes))
    }
}
