//! Choosing, recording, playing and measuring a path.

use glam::UVec2;
use shadowlab_scene::{Camera, Light};

use super::job::Filming;
use super::recorder::Recorder;
use super::{Notice, Session, State, Tab};
use crate::live::FRAMES_EACH_SECOND;
use crate::path::{Followed, Key, MotionPath, Route, Run, first_sun, turn_sun};
use crate::{Error, FilmFormat, Result, SavedView};

/// Over all the frames of an animated picture, which a session makes in memory.
const MOST_FILMED_PIXELS: u64 = 1_000_000_000;

impl State {
    /// Why a route cannot be run.
    pub fn check_route(&self, route: &Route) -> Result<()> {
        let Some(loaded) = &self.loaded else { return Ok(()) };
        let mut chosen = self.experiment().clone();
        chosen.choose(route);
        chosen.check_route(&loaded.scene, &loaded.own)
    }

    /// Whether sweeps, the tuner and reports go along the path.
    pub fn judges_path(&self) -> bool {
        self.frame_count() > 0 && self.viewing.judges_path.unwrap_or(self.experiment().route() != Route::Still)
    }

    /// Why the path cannot be made into an animated picture.
    pub fn check_film(&self) -> Result<()> {
        self.check_route(&self.experiment().route())?;
        let (size, frames) = (self.viewing.framing.size.unwrap_or(UVec2::ONE), self.frame_count());
        let most = MOST_FILMED_PIXELS / size.as_u64vec2().element_product();
        if u64::from(frames) <= most {
            return Ok(());
        }
        Err(Error::Request(format!(
            "At {} × {}, the window can save {most} frames, and the path has {frames}. Choose a smaller frame or a shorter path, or use `shadowlab render --path`.",
            size.x, size.y
        )))
    }

    /// It plays at once, so that the user sees what was chosen.
    pub(super) fn choose_route(&mut self, route: &Route) -> Result<()> {
        if *route != Route::Still {
            self.check_route(route)?;
        }
        self.document.experiment.choose(route);
        (self.recorder, self.viewing.playing) = (None, *route != Route::Still);
        Ok(())
    }

    pub(super) fn keep_path(&mut self, path: MotionPath, mut warnings: Vec<String>) -> Result<()> {
        let Some(loaded) = &self.loaded else { return Ok(()) };
        let done = format!("The path `{}` lasts {:.1} s. It is saved with the preset.", path.name, path.duration());
        let mut changed = self.experiment().clone();
        warnings.extend(changed.keep_path(path)?);
        changed.check_route(&loaded.scene, &loaded.own)?;
        (self.document.experiment, self.recorder) = (changed, None);
        (self.viewing.playing, self.viewing.tab) = (true, Some(Tab::Motion));
        self.notice = Some(if warnings.is_empty() { Notice::Done(done) } else { Notice::Warning(warnings.join("\n")) });
        Ok(())
    }

    pub(super) fn remove_path(&mut self, name: &str) {
        let experiment = &mut self.document.experiment;
        if experiment.route() == Route::Path(name.into()) {
            experiment.choose(&Route::Still);
            self.viewing.playing = false;
        }
        experiment.remove_path(name);
        self.notice = Some(Notice::Done(format!("Deleted the path `{name}`. Undo brings it back.")));
    }

    /// A path would hold the camera where it is, so a hand that moves the camera leaves the path.
    pub(super) fn leave_path(&mut self) {
        let (Some(loaded), Some(shot)) = (&self.loaded, self.shot(UVec2::ONE)) else { return };
        let experiment = &mut self.document.experiment;
        if experiment.follows.is_some() {
            let text = format!("The view has left the path `{}`. Choose it again under Motion.", experiment.route());
            experiment.leave_route(&shot, &loaded.own);
            (self.viewing.playing, self.viewing.is_in_run) = (false, false);
            self.notice = Some(Notice::Done(text));
        }
    }

    /// A path has no lens, so another one does not leave it.
    pub(super) fn leave_path_for(&mut self, camera: &Camera) {
        let stays = self.camera().is_some_and(|present| (present.eye, present.target) == (camera.eye, camera.target));
        if !(stays && matches!(self.experiment().follows, Some(Followed::Path(_)))) {
            self.leave_path();
        }
    }

    pub(super) fn leave_path_for_lights(&mut self, lights: &[Light]) {
        let sun_of = |lights: &[Light]| first_sun(&mut lights.to_vec()).copied();
        let holds_sun = self.experiment().followed_path().is_some_and(MotionPath::moves_sun);
        if holds_sun && sun_of(lights) != sun_of(&self.lights()) {
            self.leave_path();
        }
    }

    pub(super) fn go_to_view(&mut self, place: usize) {
        let Some(&SavedView { camera, sun }) = self.experiment().views.get(place) else { return };
        self.leave_path();
        let experiment = &mut self.document.experiment;
        experiment.camera = Some(camera);
        if let Some(loaded) = self.loaded.as_ref().filter(|_| sun.is_some()) {
            turn_sun(experiment.own_lights(&loaded.own), sun);
        }
    }

    pub(super) fn keep_sun_with_view(&mut self, place: usize, keeps: bool) {
        let sun = self.shot(UVec2::ONE).and_then(|shot| Key::of(0.0, &shot).sun).filter(|_| keeps);
        if let Some(view) = self.document.experiment.views.get_mut(place) {
            view.sun = sun;
        }
    }

    /// Whoever pauses with the timeline in front of them means to look at a frame of the run.
    pub(super) fn pause(&mut self) {
        let viewing = &mut self.viewing;
        viewing.is_in_run |= viewing.tab == Some(Tab::Motion);
        viewing.playing = false;
    }

    pub(super) fn go_to_frame(&mut self, frame: u32) {
        if let Some(last) = self.frame_count().checked_sub(1) {
            self.document.experiment.staging.time = f64::from(frame.min(last)) / FRAMES_EACH_SECOND;
            (self.viewing.playing, self.viewing.is_in_run) = (false, true);
        }
    }

    /// From the view as it is now, while the scene's animation plays.
    pub(super) fn start_recording(&mut self) -> Result<()> {
        let Some(shot) = self.shot(UVec2::ONE) else { return Ok(()) };
        let name = self.experiment().free_path_name("Recording");
        // Once it has been flown it is too late to refuse it.
        self.experiment().room_for_path(&name, usize::MAX)?;
        self.leave_path();
        let experiment = &mut self.document.experiment;
        experiment.choose(&Route::Still);
        (experiment.camera, experiment.staging.time) = (Some(shot.camera), shot.time);
        self.recorder = Some(Recorder::new(name));
        (self.viewing.playing, self.viewing.is_in_run, self.notice) = (true, false, None);
        Ok(())
    }

    pub(super) fn finish_recording(&mut self) -> Result<()> {
        let Some(recorder) = self.recorder.take() else { return Ok(()) };
        self.viewing.playing = false;
        self.keep_path(recorder.finish()?, Vec::new())
    }

    pub(super) fn record(&mut self, now: f64) -> Result<()> {
        let shot = self.recorder.as_ref().and_then(|_| self.shot(UVec2::ONE));
        let Some((recorder, shot)) = self.recorder.as_mut().zip(shot) else { return Ok(()) };
        recorder.note(now, &shot);
        if recorder.is_full() { self.finish_recording() } else { Ok(()) }
    }
}

impl Session {
    pub(super) fn film(&mut self, format: FilmFormat) -> Result<()> {
        let state = &mut self.state;
        state.check_film()?;
        if state.job.is_none() {
            let light = state.shot(UVec2::ONE).map_or(0, |shot| state.examined_light(&shot));
            let (experiment, viewing) = (state.run_of(state.settings()), &mut state.viewing);
            viewing.playing = false;
            let filming = Filming { experiment, show: viewing.show, light, format };
            state.job = Some(self.worker.film(filming));
        }
        Ok(())
    }

    pub(super) fn measure_run(&mut self) -> Result<()> {
        let state = &mut self.state;
        let Some(course) = state.course().filter(|_| state.job.is_none()) else { return Ok(()) };
        state.check_route(&state.experiment().route())?;
        let frame_count = Run::frames_in(state.duration(), FRAMES_EACH_SECOND)?;
        let sides = state.timed_sides().into_iter().map(|(_, settings)| settings).collect();
        let due = state.timeline.begin(course, frame_count, sides);
        let runs = due.iter().map(|(place, settings)| (*place, state.run_of(settings))).collect();
        state.viewing.playing = false;
        state.job = Some(self.worker.measure_runs(runs));
        Ok(())
    }
}
