//! What shadows add to a frame.

use serde::Serialize;
use shadowlab_renderer::gpu::{Clock, Timings};
use shadowlab_renderer::{History, Look, Settings, Shadows, Shot, draw_frame};

use crate::{Progress, Result, Workbench};

/// Fewer runs than this say nothing of how a time varies.
pub(crate) const FEWEST_RUNS: u32 = 3;

/// Medians over whole frames, with everything drawn afresh in each.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Timing {
    pub adapter: String,
    pub clock: Clock,
    pub frames: u32,
    pub frame_ms: f64,
    /// A frame with shadows minus the same frame without.
    #[serde(flatten)]
    pub shadows: Time,
    /// The same with the camera and lights still, and the casters that do not move kept from the frame before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_shadow_ms: Option<f64>,
    /// Planning and recording a frame.
    pub cpu_ms: f64,
    pub memory_bytes: u64,
    /// With what is kept between frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_memory_bytes: Option<u64>,
    /// Those of the median frame, which add up to it.
    #[serde(serialize_with = "as_map")]
    pub passes: Vec<(String, f64)>,
}

fn as_map<S: serde::Serializer>(passes: &[(String, f64)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(passes.iter().cloned())
}

/// A time of shadows, and how far to trust it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Time {
    #[serde(rename = "shadow_ms")]
    pub ms: f64,
    /// Three runs in four were within this of it.
    #[serde(rename = "shadow_ms_spread")]
    pub spread: f64,
    #[serde(rename = "shadow_ms_from")]
    pub timed_by: TimedBy,
}

/// The two ways of timing shadows. They come to nearly the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TimedBy {
    /// The shadows' own passes, which is quicker to take and less noisy.
    #[default]
    Passes,
    /// A whole frame with shadows, less one without.
    Frames,
    /// It is a mean of some of each.
    Both,
}

impl Time {
    /// A few runs in a row agree more closely than the same runs a minute apart, so a gain must be at least this share.
    const DRIFT: f64 = 0.03;

    /// The median of some runs of the shadows' own passes.
    pub fn of_passes(runs: &[f64]) -> Self {
        Self::around(quantile(runs.iter().copied(), 0.5), runs, TimedBy::Passes)
    }

    /// The least of them, which for very few is steadier than their median.
    pub(crate) fn least_of_passes(runs: &[f64]) -> Self {
        Self::around(quantile(runs.iter().copied(), 0.0), runs, TimedBy::Passes)
    }

    /// The median of what shadows added to the first few of some frames, with the spread of all.
    fn of_frames(added: &[f64], counted: usize) -> Self {
        Self::around(quantile(added[..counted].iter().copied(), 0.5), added, TimedBy::Frames)
    }

    fn around(ms: f64, runs: &[f64], timed_by: TimedBy) -> Self {
        Self { ms, spread: quantile(runs.iter().map(|run| (run - ms).abs()), 0.75), timed_by }
    }

    pub fn mean(times: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| times.iter().map(of).sum::<f64>() / times.len().max(1) as f64;
        let ways = times.iter().map(|time| time.timed_by);
        let timed_by = ways.reduce(|a, b| if a == b { a } else { TimedBy::Both }).unwrap_or_default();
        Self { ms: mean(|time| time.ms), spread: mean(|time| time.spread), timed_by }
    }

    /// Whether it is less than another by more than noise could make it.
    pub fn is_quicker_than(self, other: Self) -> bool {
        other.ms - self.ms > (self.spread + other.spread).max(Self::DRIFT * other.ms)
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.spread == 0.0 {
            // It is of one run, as some of the tuner's trials are, so no spread was measured.
            return to.pad(&crate::units::milliseconds(self.ms));
        }
        // The spread has the decimals of the time.
        let time = crate::units::figures(self.ms);
        let decimals = time.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        to.pad(&format!("{time} ± {:.decimals$} ms", self.spread))
    }
}

/// The least of some values that at least a share of the others do not exceed.
fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let rank = (share * values.len().saturating_sub(1) as f64).ceil() as usize;
    values.get(rank).copied().unwrap_or_default()
}

impl Workbench {
    /// The time of the shadows' passes while only the scene moves, with the casters that do not move cached, and the
    /// memory that they then take.
    pub async fn time_cached(&mut self, shot: &Shot, settings: &Settings, frames: u32) -> Result<(f64, u64)> {
        let (mut history, mut times, mut memory_bytes) = (History::caching_casters(), Vec::new(), 0);
        // The second frame is the first to know that its maps can be kept, and draws them for that.
        const DRAWN_FIRST: u32 = 2;
        for frame in 0..DRAWN_FIRST + frames {
            let shot = Shot { time: shot.time + f64::from(frame) / 60.0, ..shot.clone() };
            let view = self.look(&shot).await?;
            let (shadows, timings) = self
                .posed_and_timed(&shot, |commands, stage| {
                    let shadows = Shadows::draw_after(commands, stage, &view.surface, settings, &mut history)?;
                    shadows.look_up(commands, &view.surface);
                    Ok(shadows)
                })
                .await?;
            memory_bytes = shadows.memory_bytes();
            times.extend((frame >= DRAWN_FIRST).then_some(timings.total_ms));
        }
        Ok((Time::of_passes(&times).ms, memory_bytes))
    }

    pub async fn time(
        &mut self,
        shot: &Shot,
        settings: &Settings,
        look: &Look,
        frames: u32,
        progress: Progress<'_>,
    ) -> Result<Timing> {
        let view = self.look(shot).await?;
        let memory_bytes = self.draw(&view, settings).await?.shadows.memory_bytes();
        let mut frame = async |settings| -> Result<Timings> {
            Ok(self.gpu.time(|commands| draw_frame(commands, &mut self.stage, shot, settings, look)).await?.1)
        };
        // Pipelines are built, and memory is first touched, before anything is counted.
        frame(Some(settings)).await?;
        frame(None).await?;
        let (counted, runs) = (frames.max(1) as usize, frames.max(FEWEST_RUNS));
        let (mut with, mut added) = (Vec::new(), Vec::new());
        for done in 0..runs {
            progress.report(done as f32 / runs as f32)?;
            // The two take turns, so that a drifting clock speed moves both alike.
            let (plain, shadowed) = (frame(None).await?, frame(Some(settings)).await?);
            added.push(shadowed.total_ms - plain.total_ms);
            with.push(shadowed);
        }

        let mut shadows = Time::of_frames(&added, counted);
        if shadows.ms <= shadows.spread {
            // The difference is lost in the noise of the rest of the frame, but the shadows' own passes are not.
            let mut own = Vec::new();
            for _ in 0..runs {
                own.push(self.draw(&view, settings).await?.timings.total_ms);
            }
            shadows = Time::of_passes(&own);
        }
        with.truncate(counted);
        let cpu_ms = quantile(with.iter().map(|frame| frame.cpu_ms), 0.5);
        with.sort_by(|a, b| a.total_ms.total_cmp(&b.total_ms));
        let Timings { total_ms: frame_ms, passes, clock, .. } = with.swap_remove(counted / 2);
        Ok(Timing {
            adapter: self.gpu.name(),
            clock,
            frames: counted as u32,
            frame_ms,
            shadows,
            cached_shadow_ms: None,
            cpu_ms,
            memory_bytes,
            cached_memory_bytes: None,
            passes,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time(ms: f64, spread: f64) -> Time {
        Time { ms, spread, timed_by: TimedBy::Passes }
    }

    #[test]
    fn a_mean_says_how_its_times_were_taken() {
        let (frames, passes) = (Time::of_frames(&[2.0, 9.0, 9.0], 1), Time::of_passes(&[4.0]));
        assert_eq!(Time::mean(&[frames, frames]), Time { ms: 2.0, spread: 7.0, timed_by: TimedBy::Frames });
        assert_eq!(Time::mean(&[frames, passes, passes]).timed_by, TimedBy::Both);
    }

    #[test]
    fn a_time_is_the_median_and_its_spread_ignores_one_run_in_five() {
        assert_eq!(Time::of_passes(&[10.0, 11.0, 9.5, 80.0, 10.5]), time(10.5, 1.0));
        assert_eq!(Time::of_passes(&[10.0, 14.0, 9.0]), time(10.0, 4.0));
        assert_eq!(time(1.234, 0.0512).to_string(), "1.23 ± 0.05 ms");
    }

    #[test]
    fn a_gain_within_the_noise_is_no_gain() {
        assert!(time(8.0, 0.5).is_quicker_than(time(10.0, 1.0)));
        assert!(!time(8.0, 1.5).is_quicker_than(time(10.0, 1.0)));
        assert!(!time(9.9, 0.0).is_quicker_than(time(10.0, 0.0)));
    }
}
