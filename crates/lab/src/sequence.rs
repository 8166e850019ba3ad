//! The frames of one set of settings, each of which follows on from the last.

use shadowlab_renderer::{History, Settings, Shot};
use shadowlab_scene::Camera;

use crate::measure::FrameBefore;
use crate::{Drawn, Result, View, Workbench};

pub(crate) struct Sequence {
    settings: Settings,
    history: History,
    last: Option<FrameBefore>,
}

impl Sequence {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), history: History::default(), last: None }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The moment of the last frame, which the motion of the next view must be taken since.
    pub fn last_time(&self) -> Option<f64> {
        self.last.as_ref().map(|last| last.shot.time)
    }

    /// The next frame, in a view that is already there.
    pub async fn draw(&mut self, bench: &mut Workbench, view: &View) -> Result<Drawn> {
        let mut drawn = bench.draw_after(view, &self.settings, &mut self.history).await?;
        let shot = &view.surface.shot;
        let before = self.last.replace(FrameBefore { shot: shot.clone(), mask: drawn.mask.clone() });
        drawn.before = before.filter(|before| before.shot.lights.len() == shot.lights.len());
        Ok(drawn)
    }

    /// The same with a view of its own, whose maps may be frozen for another camera.
    pub async fn look_and_draw(
        &mut self,
        bench: &mut Workbench,
        shot: &Shot,
        frozen: Option<Camera>,
    ) -> Result<(View, Drawn)> {
        let view = bench.look_after_with_frozen_maps(shot, self.last_time().unwrap_or(shot.time), frozen).await?;
        let drawn = self.draw(bench, &view).await?;
        Ok((view, drawn))
    }
}
