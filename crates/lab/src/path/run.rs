//! The frames along a path, drawn one after another. Only the latest is kept, so a long run takes no more memory.

use shadowlab_renderer::{History, Shot};
use shadowlab_scene::{Camera, Emitter};

use super::MotionPath;
use crate::{Drawn, Error, Experiment, Result, View, Workbench};

/// Over four hours at 60 a second.
const MOST_FRAMES: f64 = 1e6;

pub struct Run<'a> {
    experiment: Experiment,
    /// Without one, the experiment's own motion and the scene's animation are what moves.
    path: Option<&'a MotionPath>,
    /// The scene's own camera and lights.
    own: Shot,
    frames_each_second: f64,
    frame_count: u32,
    next_frame: u32,
    history: History,
}

pub struct RunFrame {
    /// Counted from 0.
    pub index: u32,
    /// Since the start of the run.
    pub seconds: f64,
    pub view: View,
    pub drawn: Drawn,
}

impl<'a> Run<'a> {
    /// From the path's first key to its last or, without one, through one loop of the experiment's motion.
    pub fn new(
        bench: &Workbench,
        experiment: &Experiment,
        path: Option<&'a MotionPath>,
        frames_each_second: f64,
    ) -> Result<Self> {
        let duration = path.map_or(experiment.staging.motion.period, MotionPath::duration);
        // Times in a file are rounded, and its last frame must not be lost to that.
        let frame_count = (duration * frames_each_second + 0.1).floor() + 1.0;
        if !(2.0..=MOST_FRAMES).contains(&frame_count) {
            return Err(Error::Request(format!(
                "a path can have from 2 to {MOST_FRAMES} frames, and {duration} s at {frames_each_second} a second is {frame_count}"
            )));
        }
        let own = Shot::of(bench.stage().scene(), experiment.size());
        let has_sun = experiment.lights_given(&own).iter().any(|light| matches!(light.emitter, Emitter::Sun(_)));
        if path.is_some_and(MotionPath::moves_sun) && !has_sun {
            return Err(Error::Request(
                "the path moves the sun, and there is none; add one, or leave out its columns".into(),
            ));
        }
        let (experiment, frame_count) = (experiment.clone(), frame_count as u32);
        Ok(Self { experiment, path, own, frames_each_second, frame_count, next_frame: 0, history: History::default() })
    }

    pub fn frame_count(&self) -> u32 {
        self.frame_count
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.next_frame as f32 / self.frame_count as f32
    }

    fn shot(&self, seconds: f64) -> Shot {
        let mut experiment = self.experiment.clone();
        experiment.staging.time += seconds;
        let mut shot = experiment.shot(&self.own, experiment.size());
        let Some(key) = self.path.map(|path| path.at(seconds)) else { return shot };
        shot.camera = Camera { eye: key.eye, target: key.target, ..shot.camera };
        let first_sun = shot.lights.iter_mut().find_map(|light| match &mut light.emitter {
            Emitter::Sun(sun) => Some(sun),
            _ => None,
        });
        first_sun.zip(key.sun).into_iter().for_each(|(sun, direction)| sun.direction = direction);
        shot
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
        let view = bench.look(&self.shot(seconds)).await?;
        let drawn = bench.draw_after(&view, &self.experiment.settings, &mut self.history).await?;
        Ok(Some(RunFrame { index, seconds, view, drawn }))
    }
}
