//! The frames along a path, drawn one after another. Only the latest is kept, so a long run takes no more memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use shadowlab_renderer::Shot;
use shadowlab_scene::Scene;

use crate::sequence::Sequence;
use crate::{Drawn, Error, Experiment, Result, View, Workbench};

/// Over four hours at 60 a second.
const MOST_FRAMES: f64 = 1e6;
/// A run is judged once it has had these frames to settle, or half of a short one.
const WARM_UP_FRAMES: u32 = 12;

pub struct Run {
    experiment: Box<Experiment>,
    scene: Arc<Scene>,
    /// The scene's own camera and lights.
    own: Shot,
    frames_each_second: f64,
    frame_count: u32,
    /// What is still to be drawn. It is the whole run, unless only some of it is wanted.
    stretches: VecDeque<Stretch>,
    frames_to_draw: u32,
    sequence: Box<Sequence>,
}

/// Frames that follow one another after a cut.
struct Stretch {
    frames: Range<u32>,
    sampled_from: u32,
    judged_from: u32,
}

/// What a frame is drawn for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// Only to build history.
    Unseen,
    /// It has figures of its own, which are not among those of the run.
    WarmUp,
    Judged,
}

pub struct RunFrame {
    /// Counted from 0.
    pub index: u32,
    /// Since the start of the run.
    pub seconds: f64,
    pub part: Part,
    pub view: View,
    pub drawn: Drawn,
}

impl Run {
    pub const USUAL_FRAMES_EACH_SECOND: f64 = 60.0;

    /// From the start of the experiment's route to its end, whatever moment it stands at.
    pub fn new(bench: &Workbench, experiment: &Experiment, frames_each_second: f64) -> Result<Self> {
        let scene = bench.stage().scene();
        let (own, duration) = (Shot::with_every_light(scene, experiment.size()), experiment.duration(scene));
        experiment.check_route(scene, &own)?;
        let frame_count = Self::frames_in(duration, frames_each_second)?;
        let whole = Stretch { frames: 0..frame_count, sampled_from: 0, judged_from: Self::warm_up_of(frame_count) };
        Ok(Self {
            experiment: experiment.clone().into(),
            scene: scene.clone(),
            own,
            frames_each_second,
            frame_count,
            stretches: [whole].into(),
            frames_to_draw: frame_count,
            sequence: Sequence::new(&experiment.settings).into(),
        })
    }

    /// Of a route that lasts some seconds.
    pub fn frames_in(duration: f64, frames_each_second: f64) -> Result<u32> {
        // Times in a file are rounded, and its last frame must not be lost to that.
        let frame_count = (duration * frames_each_second + 0.1).floor() + 1.0;
        if !(2.0..=MOST_FRAMES).contains(&frame_count) {
            return Err(Error::Request(format!(
                "a path can have from 2 to {MOST_FRAMES} frames, and {duration} s at {frames_each_second} a second is {frame_count}"
            )));
        }
        Ok(frame_count as u32)
    }

    /// How many of the first of a run's frames are not judged.
    pub fn warm_up_of(frame_count: u32) -> u32 {
        WARM_UP_FRAMES.min(frame_count / 2)
    }

    /// Some stretches of a few frames, spread evenly over those that are judged. A short run is one stretch.
    pub(crate) fn stretches(&self, count: u32, frames_each: u32) -> Vec<Range<u32>> {
        let first = Self::warm_up_of(self.frame_count);
        let share = (self.frame_count - first) / count;
        if share <= frames_each {
            return std::iter::once(first..self.frame_count).collect();
        }
        let starts = (0..count).map(|place| first + place * share + (share - frames_each) / 2);
        starts.map(|start| start..start + frames_each).collect()
    }

    /// Draws only some frames, each stretch of them after a cut and its own warm-up. That can be short if the settings
    /// have no history to build.
    pub(crate) fn only(self, judged: &[Range<u32>], needs_warm_up: bool) -> Self {
        let warm_up = if needs_warm_up { WARM_UP_FRAMES } else { 2 };
        let stretch = |judged: &Range<u32>| Stretch {
            frames: judged.start.saturating_sub(warm_up)..judged.end,
            sampled_from: judged.start.saturating_sub(1),
            judged_from: judged.start,
        };
        let stretches: VecDeque<_> = judged.iter().map(stretch).collect();
        Self { frames_to_draw: frames_left(&stretches), stretches, ..self }
    }

    pub fn frame_count(&self) -> u32 {
        self.frame_count
    }

    pub fn frames_each_second(&self) -> f64 {
        self.frames_each_second
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        1.0 - frames_left(&self.stretches) as f32 / self.frames_to_draw as f32
    }

    pub(crate) fn shot_of_frame(&self, index: u32) -> Shot {
        self.experiment.shot_at(
            f64::from(index) / self.frames_each_second,
            &self.scene,
            &self.own,
            self.experiment.size(),
        )
    }

    /// Draws the first frames and forgets them, so that building pipelines is in no frame's time. The second is the
    /// first to have history, and the third to keep a map.
    pub async fn rehearse(&self, bench: &mut Workbench) -> Result<()> {
        let mut sequence = Sequence::new(&self.experiment.settings);
        for index in 0..self.frame_count.min(3) {
            sequence.look_and_draw(bench, &self.shot_of_frame(index), None).await?;
        }
        Ok(())
    }

    fn next_frame(&mut self) -> Option<(u32, Part)> {
        if self.stretches.pop_front_if(|stretch| stretch.frames.is_empty()).is_some() {
            *self.sequence = Sequence::new(&self.experiment.settings);
        }
        let stretch = self.stretches.front_mut()?;
        let index = stretch.frames.next()?;
        let part = match index {
            _ if index < stretch.sampled_from => Part::Unseen,
            _ if index < stretch.judged_from => Part::WarmUp,
            _ => Part::Judged,
        };
        Some((index, part))
    }

    /// `None` after the last. Each follows on from the one before, as in the window.
    pub async fn draw_next(&mut self, bench: &mut Workbench) -> Result<Option<RunFrame>> {
        let Some((index, part)) = self.next_frame() else { return Ok(None) };
        let (view, drawn) = self.sequence.look_and_draw(bench, &self.shot_of_frame(index), None).await?;
        Ok(Some(RunFrame { index, seconds: f64::from(index) / self.frames_each_second, part, view, drawn }))
    }
}

fn frames_left(stretches: &VecDeque<Stretch>) -> u32 {
    stretches.iter().map(|stretch| stretch.frames.len() as u32).sum()
}
