//! What shadows add to a frame.

use serde::Serialize;
use shadowlab_renderer::gpu::{Clock, Timings};
use shadowlab_renderer::{History, Look, Settings, Shadows, Shot, draw_frame};

use crate::{Progress, Result, Workbench};

/// Medians over whole frames, with everything drawn afresh in each.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Timing {
    pub adapter: String,
    pub clock: Clock,
    pub frames: u32,
    pub frame_ms: f64,
    /// A frame with shadows minus the same frame without.
    pub shadow_ms: f64,
    /// The same with the camera and lights still, and the casters that do not move kept from the frame before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_shadow_ms: Option<f64>,
    /// Planning and recording a frame.
    pub cpu_ms: f64,
    pub memory_bytes: u64,
    #[serde(serialize_with = "as_map")]
    pub passes: Vec<(String, f64)>,
}

fn as_map<S: serde::Serializer>(passes: &[(String, f64)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(passes.iter().cloned())
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

impl Workbench {
    /// The time of the shadows' passes while only the scene moves, with the casters that do not move cached.
    pub fn time_cached(&mut self, shot: &Shot, settings: &Settings, frames: u32) -> Result<f64> {
        let (mut history, mut times) = (History::caching_casters(), Vec::new());
        for frame in 0..=frames {
            let shot = Shot { time: shot.time + f64::from(frame) / 60.0, ..shot.clone() };
            let view = self.look(&shot)?;
            let (_, timings) = self.posed(&shot, |commands, stage| {
                Ok(Shadows::draw_after(commands, stage, &view.surface, settings, &mut history)?
                    .look_up(commands, &view.surface))
            })?;
            times.extend((frame > 0).then_some(timings.total_ms));
        }
        Ok(median(times))
    }

    pub fn time(
        &mut self,
        shot: &Shot,
        settings: &Settings,
        look: &Look,
        frames: u32,
        progress: Progress,
    ) -> Result<Timing> {
        let view = self.look(shot)?;
        let memory_bytes = self.draw(&view, settings)?.shadows.memory_bytes();
        drop(view);
        let mut frame = |settings| -> Result<Timings> {
            Ok(self.gpu.run(|commands| draw_frame(commands, &mut self.stage, shot, settings, look))?.1)
        };
        // Pipelines are built, and memory is first touched, before anything is counted.
        frame(Some(settings))?;
        let (mut with, mut without) = (Vec::new(), Vec::new());
        for done in 0..frames.max(1) {
            progress.report(done as f32 / frames.max(1) as f32)?;
            // The two take turns, so that a drifting clock speed moves both alike.
            without.push(frame(None)?);
            with.push(frame(Some(settings))?);
        }
        let total = |frames: &[Timings]| median(frames.iter().map(|frame| frame.total_ms));
        let pass = |(at, (name, _)): (usize, &(String, f64))| {
            (name.clone(), median(with.iter().filter_map(|frame| Some(frame.passes.get(at)?.1))))
        };
        Ok(Timing {
            adapter: self.gpu.name(),
            clock: with[0].clock,
            frames: with.len() as u32,
            frame_ms: total(&with),
            shadow_ms: (total(&with) - total(&without)).max(0.0),
            cached_shadow_ms: None,
            cpu_ms: median(with.iter().map(|frame| frame.cpu_ms)),
            memory_bytes,
            passes: with[0].passes.iter().enumerate().map(pass).collect(),
        })
    }
}
