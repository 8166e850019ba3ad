//! `--path`, and what becomes of the path that a preset follows when it is not given.

use std::path::Path;

use glam::DVec3;
use shadowlab_lab::path::{Key, MotionPath, Route, Run};
use shadowlab_lab::{CameraPath, Experiment, Result, SunPath};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Disk, Scene};

use crate::say;
use crate::view::{ViewArgs, positive};

#[derive(clap::Args)]
#[command(next_help_heading = "View")]
pub struct Pace {
    /// The frames to a second of --path [default: 60]
    #[arg(long, requires = "path", value_parser = positive)]
    fps: Option<f64>,
}

impl Pace {
    /// `None` if the command is of a still.
    pub fn frames_each_second(&self, view: &ViewArgs) -> Option<f64> {
        view.path.as_ref().map(|_| self.fps.unwrap_or(Run::USUAL_FRAMES_EACH_SECOND))
    }
}

/// What `--path` was given.
pub enum Way {
    File(MotionPath),
    Name(String),
}

/// A camera's name may have a dot in it, as Blender's `Camera.001` has.
fn is_meant_as_file(typed: &Path) -> bool {
    let is_table =
        typed.extension().is_some_and(|it| ["csv", "tsv", "txt"].iter().any(|table| it.eq_ignore_ascii_case(table)));
    typed.is_file() || is_table || typed.components().count() > 1
}

impl Way {
    pub fn of(typed: &Path) -> Result<Self> {
        if !is_meant_as_file(typed) {
            return Ok(Self::Name(typed.display().to_string()));
        }
        let (path, warnings) = MotionPath::read_csv(&Disk, typed)?;
        warnings.iter().for_each(say::warning);
        Ok(Self::File(path.set_aside()))
    }

    /// Before `--set`, so that settings such as `motion.period` go with it. A name may still be of a camera, which only
    /// the scene can tell.
    pub fn take(&self, experiment: &mut Experiment) {
        match self {
            Self::File(path) => {
                let time = experiment.staging.time;
                experiment.follow_path(path.clone());
                experiment.staging.time = time;
            }
            Self::Name(name) => {
                let route = experiment.route_named(name, &Scene::default());
                choose(experiment, &route.unwrap_or(Route::Camera(name.clone())));
            }
        }
    }

    /// After `--set`. A file has no moment of the animation of its own, so it starts at the experiment's.
    pub fn start(&self, experiment: &mut Experiment) {
        if let (Self::File(_), Some(path)) = (self, experiment.paths.last_mut()) {
            path.animation_from = std::mem::take(&mut experiment.staging.time);
        }
    }
}

/// A preset that goes by this route already is left whole, with any motion of the sun beside it.
fn choose(experiment: &mut Experiment, route: &Route) {
    if experiment.route() != *route {
        experiment.choose(route);
    }
}

impl ViewArgs {
    pub fn has_path_in_file(&self) -> bool {
        self.path.as_deref().is_some_and(is_meant_as_file)
    }

    /// Settles what the camera follows, now that there is a scene. Without `--path`, a flag that places the camera or the
    /// sun takes them off the preset's path.
    pub fn settle_route(&self, experiment: &mut Experiment, scene: &Scene, own: &Shot) -> Result<()> {
        let typed = self.path.as_ref().filter(|_| !self.has_path_in_file()).map(|name| name.display().to_string());
        let followed = Some(experiment.route()).filter(|route| matches!(route, Route::Camera(_)));
        if let Some(name) = typed.or(followed.map(|camera| camera.to_string()))
            && let camera @ Route::Camera(_) = experiment.route_named(&name, scene)?
        {
            choose(experiment, &camera);
        }
        // Flags for the lens and the planes start from those of the camera that is followed.
        experiment.camera = experiment.camera.or(experiment.followed_camera(scene).map(|index| scene.cameras[index]));
        let moves_sun = experiment.followed_path().is_some_and(MotionPath::moves_sun);
        if self.path.is_none() && (self.places_camera() || (self.places_sun() && moves_sun)) {
            experiment.leave_route(&experiment.shot(scene, own, own.size), own);
        }
        Ok(())
    }

    /// Of flags that the route overrules. A script may well give the path's own start.
    pub fn warn_of_route(&self, experiment: &Experiment, scene: &Scene, own: &Shot) {
        if experiment.follows.is_none() {
            return;
        }
        let used = Key::of(0.0, &experiment.shot(scene, own, own.size));
        let lights = if experiment.lights.is_empty() { own.lights.clone() } else { experiment.lights.clone() };
        let given = Key::of(0.0, &Shot::new(experiment.camera.unwrap_or(own.camera), lights, own.size));
        let is_off = |given: DVec3, used: DVec3| given.distance(used) > 1e-4 * used.length().max(1.0);
        let is_camera_off = is_off(given.eye, used.eye) || is_off(given.target, used.target);
        let is_sun_off =
            given.sun.zip(used.sun).is_some_and(|(given, used)| is_off(given.normalize(), used.normalize()));
        let (motion, moves_sun) =
            (experiment.staging.motion, experiment.followed_path().is_some_and(MotionPath::moves_sun));
        let overruled = [
            (self.places_camera() && is_camera_off, "camera", "the eye and target given have"),
            (motion.camera != CameraPath::Still, "camera", "`motion.camera` has"),
            (moves_sun && self.places_sun() && is_sun_off, "sun", "the direction given has"),
            (moves_sun && motion.sun != SunPath::Still, "sun", "`motion.sun` has"),
        ];
        for (_, placed, idle) in overruled.into_iter().filter(|(applies, ..)| *applies) {
            say::warning(format!("the path `{}` places the {placed}, so {idle} no effect", experiment.route()));
        }
    }

    /// For a command that draws: of what it leaves out, with a path or without one.
    pub fn warn_of_run(&self, experiment: &Experiment) {
        let route = experiment.route();
        match (&self.path, self.is_timed()) {
            (Some(_), true) if !self.has_path_in_file() => {
                say::warning(format!("--time has no effect, since the path `{route}` is run from its start"));
            }
            (None, false) if experiment.follows.is_some() => say::warning(format!(
                "this is one frame of the path `{route}`, at {} s; give its name to --path to go along it",
                experiment.staging.time
            )),
            _ => {}
        }
        // To switch one off asks for what a still has anyway.
        let is_idle = |(path, value): &&(String, String)| value != "off" && experiment.acts_only_in_motion(path);
        for (path, _) in self.set.iter().filter(is_idle).filter(|_| self.path.is_none()) {
            say::warning(format!("`{path}` acts only in motion: along a --path, and in shimmer and --show flicker"));
        }
    }

    /// Makes a path from a file one that a preset can hold.
    pub fn keep_path(&self, experiment: &mut Experiment) -> Result<()> {
        if let Some(path) = experiment.followed_path().filter(|_| self.has_path_in_file()).cloned() {
            let staging = experiment.staging;
            experiment.keep_path(path)?.iter().for_each(say::warning);
            experiment.staging = staging;
        }
        Ok(())
    }
}
