//! The frames along a path, drawn one after another. Only the latest is kept, so a long run takes no more memory.

use std::sync::Arc;

use shadowlab_renderer::Shot;
use shadowlab_scene::Scene;

use crate::sequence::Sequence;
use crate::{Drawn, Error, Experiment, Result, View, Workbench};

/// Over four hours at 60 a second.
const MOST_FRAMES: f64 = 1e6;

pub struct Run {
    experiment: Experiment,
    scene: Arc<Scene>,
    /// The scene's own camera and lights.
    own: Shot,
    frames_each_second: f64,
    frame_count: u32,
    next_frame: u32,
    sequence: Sequence,
}

pub struct RunFrame {
    /// Counted from 0.
    pub index: u32,
    /// Since the start of the run.
    pub seconds: f64,
    pub view: View,
    pub drawn: Drawn,
}

impl Run {
    pub const USUAL_FRAMES_EACH_SECOND: f64 = 60.0;

    /// From the start of the experiment's route to its end, whatever moment it stands at.
    pub fn new(bench: &Workbench, experiment: &Experiment, frames_each_second: f64) -> Result<Self> {
        let scene = bench.stage().scene();
        let (own, duration) = (Shot::of(scene, experiment.size()), experiment.duration(scene));
        experiment.check_route(scene, &own)?;
        Ok(Self {
            experiment: experiment.clone(),
            scene: scene.clone(),
            own,
            frames_each_second,
            frame_count: Self::frames_in(duration, frames_each_second)?,
            next_frame: 0,
            sequence: Sequence::new(&experiment.settings),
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

    pub fn frame_count(&self) -> u32 {
        self.frame_count
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.next_frame as f32 / self.frame_count as f32
    }

    fn shot(&self, seconds: f64) -> Shot {
        self.experiment.shot_at(seconds, &self.scene, &self.own, self.experiment.size())
    }

    /// Draws the first frame and forgets it, so that building pipelines is in no frame's time.
    pub async fn rehearse(&self, bench: &mut Workbench) -> Result<()> {
        let view = bench.look(&self.shot(0.0)).await?;
        bench.draw(&view, &self.experiment.settings).await.map(drop)
    }

    /// `None` after the last. Each follows on from the one before, as in the window.
    pub async fn draw_next(&mut self, bench: &mut Workbench) -> Result<Option<RunFrame>> {
        let Some(index) = Some(self.next_frame).filter(|index| *index < self.frame_count) else { return Ok(None) };
        self.next_frame += 1;
        let seconds = f64::from(index) / self.frames_each_second;
        let (view, drawn) = self.sequence.look_and_draw(bench, &self.shot(seconds), None).await?;
        Ok(Some(RunFrame { index, seconds, view, drawn }))
    }
}
