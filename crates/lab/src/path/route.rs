//! Every way that an experiment can go through time, and choosing among them. Each runs from a `time` of 0.

use std::fmt;

use serde::{Deserialize, Serialize};
use shadowlab_renderer::Shot;
use shadowlab_renderer::engines::LightKinds;
use shadowlab_scene::Scene;
use shadowlab_settings::{same_name, suggestion};

use super::key::turn_sun;
use super::{Key, MotionPath, Recording};
use crate::{CameraPath, Error, Experiment, Motion, Result, SunPath};

/// A path that is thinned until it strays by more degrees than this is another path.
const MOST_STRAY: f64 = 1.0;

/// What an experiment's camera follows, in place of its `motion.camera`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Followed {
    /// One of its `paths`.
    Path(String),
    /// An animated camera of its scene.
    Camera(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Route {
    /// Only the scene's animation plays, with whatever that carries.
    Still,
    Motion(BuiltIn),
    Path(String),
    Camera(String),
}

/// The options of `staging.motion` that move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Camera(CameraPath),
    Sun(SunPath),
}

impl BuiltIn {
    pub const ALL: [Self; 5] = [
        Self::Camera(CameraPath::Drift),
        Self::Camera(CameraPath::Orbit),
        Self::Camera(CameraPath::Tour),
        Self::Sun(SunPath::Circle),
        Self::Sun(SunPath::Sunset),
    ];
}

/// As `--path` takes it.
impl fmt::Display for Route {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.pad(&match self {
            Self::Still => "still".into(),
            Self::Motion(BuiltIn::Camera(path)) => format!("{path:?}").to_lowercase(),
            Self::Motion(BuiltIn::Sun(path)) => format!("{path:?}").to_lowercase(),
            Self::Path(name) | Self::Camera(name) => name.clone(),
        })
    }
}

/// Each of a scene's cameras that moves, with a name that no other has.
fn animated_cameras(scene: &Scene) -> impl Iterator<Item = (usize, String)> {
    let name_of = |index: usize| {
        let is_unique = |name: &&String| scene.camera_names.iter().filter(|other| other == name).count() == 1;
        let own = scene.camera_names.get(index).filter(|name| !name.is_empty()).filter(is_unique);
        own.cloned().unwrap_or_else(|| format!("camera-{}", index + 1))
    };
    let animated = (0..scene.cameras.len()).filter(|&index| scene.camera_duration(index).is_some());
    animated.map(move |index| (index, name_of(index)))
}

impl Experiment {
    pub const MOST_PATHS: usize = 16;
    /// In all of its paths together. With every digit and a sun, they fill nine tenths of the largest preset.
    pub const MOST_KEYS: usize = 3600;

    /// Its own paths, the scene's animated cameras, and then those that are built in.
    pub fn routes(&self, scene: &Scene) -> Vec<Route> {
        let own = self.paths.iter().map(|path| Route::Path(path.name.clone()));
        let cameras = animated_cameras(scene).map(|(_, name)| Route::Camera(name));
        own.chain(cameras).chain(BuiltIn::ALL.map(Route::Motion)).chain([Route::Still]).collect()
    }

    pub fn route_named(&self, name: &str, scene: &Scene) -> Result<Route> {
        let mut routes = self.routes(scene);
        let names: Vec<_> = routes.iter().map(Route::to_string).collect();
        let found = names.iter().position(|known| known == name);
        match found.or_else(|| names.iter().position(|known| same_name(known, name))) {
            Some(place) => Ok(routes.swap_remove(place)),
            None => Err(Error::Unknown { kind: "path", name: name.into(), hint: suggestion(name, &names) }),
        }
    }

    /// The camera's, if both it and the sun have one.
    pub fn route(&self) -> Route {
        match (&self.follows, self.staging.motion) {
            (Some(Followed::Path(name)), _) => Route::Path(name.clone()),
            (Some(Followed::Camera(name)), _) => Route::Camera(name.clone()),
            (None, Motion { camera: CameraPath::Still, sun: SunPath::Still, .. }) => Route::Still,
            (None, Motion { camera: CameraPath::Still, sun, .. }) => Route::Motion(BuiltIn::Sun(sun)),
            (None, Motion { camera, .. }) => Route::Motion(BuiltIn::Camera(camera)),
        }
    }

    /// Goes by this route alone, from its start.
    pub fn choose(&mut self, route: &Route) {
        let motion = &mut self.staging.motion;
        (motion.camera, motion.sun, self.follows, self.staging.time) = (CameraPath::Still, SunPath::Still, None, 0.0);
        match route {
            Route::Still => {}
            Route::Motion(BuiltIn::Camera(path)) => motion.camera = *path,
            Route::Motion(BuiltIn::Sun(path)) => motion.sun = *path,
            Route::Path(name) => self.follows = Some(Followed::Path(name.clone())),
            Route::Camera(name) => self.follows = Some(Followed::Camera(name.clone())),
        }
    }

    /// Makes the camera and the sun of this moment its own, and follows no path or camera from here. `shot` is its own.
    pub fn leave_route(&mut self, shot: &Shot, own: &Shot) {
        if self.followed_path().is_some_and(MotionPath::moves_sun) {
            turn_sun(self.own_lights(own), Key::of(0.0, shot).sun);
            self.staging.motion.sun = SunPath::Still;
        }
        if self.follows.take().is_some() {
            (self.camera, self.staging.time) = (Some(shot.camera), shot.time);
            self.staging.motion.camera = CameraPath::Still;
        }
    }

    pub fn followed_path(&self) -> Option<&MotionPath> {
        let Some(Followed::Path(name)) = &self.follows else { return None };
        self.paths.iter().find(|path| path.name == *name)
    }

    /// Which of the scene's cameras it follows.
    pub fn followed_camera(&self, scene: &Scene) -> Option<usize> {
        let Some(Followed::Camera(followed)) = &self.follows else { return None };
        animated_cameras(scene).find(|(_, name)| name == followed).map(|(index, _)| index)
    }

    /// Of its route, in seconds; zero if nothing moves.
    pub fn duration(&self, scene: &Scene) -> f64 {
        let of_camera = self.followed_camera(scene).and_then(|index| scene.camera_duration(index));
        match self.followed_path() {
            Some(path) => path.duration(),
            None if self.follows.is_none() && self.staging.motion.moves() => self.staging.motion.period,
            None => of_camera.unwrap_or(scene.animation.duration()),
        }
    }

    /// Why its route cannot be run, or would not do what it says.
    pub fn check_route(&self, scene: &Scene, own: &Shot) -> Result<()> {
        let (motion, has_sun) = (self.staging.motion, LightKinds::of(&self.lights_given(own)).sun);
        let cause = match self.route() {
            Route::Camera(name) if self.followed_camera(scene).is_none() => {
                &format!("the scene has no animated camera called `{}`", name.escape_debug())
            }
            Route::Still if scene.animation.duration() == 0.0 => "nothing moves: the scene has no animation",
            Route::Motion(BuiltIn::Camera(CameraPath::Tour)) if self.views.is_empty() => {
                "a tour goes through the saved views, and there are none"
            }
            Route::Motion(BuiltIn::Sun(_)) if !has_sun && motion.camera == CameraPath::Still => {
                "the path moves the sun, and there is none; add one"
            }
            Route::Path(_) if !has_sun && self.followed_path().is_some_and(MotionPath::moves_sun) => {
                "the path moves the sun, and there is none; add one, or leave out its columns"
            }
            _ => return Ok(()),
        };
        Err(Error::Request(cause.into()))
    }

    /// `wanted`, or that with a number if one of its paths has that name.
    pub fn free_path_name(&self, wanted: &str) -> String {
        let is_free = |name: &String| self.paths.iter().all(|path| path.name != *name);
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        std::iter::once(wanted.into()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Follows a path of any length, in place of one of its name. A preset may then be too large to be saved.
    pub fn follow_path(&mut self, path: MotionPath) {
        self.remove_path(&path.name);
        self.choose(&Route::Path(path.name.clone()));
        self.paths.push(path);
    }

    /// How many keys a path of this name can keep. It is refused if that would be too few of those that it has.
    pub(crate) fn room_for_path(&self, name: &str, key_count: usize) -> Result<usize> {
        let others = || self.paths.iter().filter(|other| other.name != name);
        let room = Self::MOST_KEYS.saturating_sub(others().map(MotionPath::key_count).sum());
        if others().count() >= Self::MOST_PATHS || room < key_count.min(Self::MOST_KEYS / 10) {
            let (paths, keys) = (Self::MOST_PATHS, Self::MOST_KEYS);
            return Err(Error::Request(format!("a preset holds {paths} paths and {keys} keys at most; remove a path")));
        }
        Ok(room)
    }

    /// Follows a path that is to be saved with it. One with more keys than there is room for is thinned, as a note says.
    /// If that would spoil it, it is refused, unless it may be a recording, of which there is no other copy.
    pub fn keep_path(&mut self, path: MotionPath) -> Result<Option<String>> {
        let room = self.room_for_path(&path.name, path.key_count())?;
        let given = path.key_count();
        let (path, strays) = if given > room { path.thinned_to(room) } else { (path, 0.0) };
        if strays > MOST_STRAY && path.duration() > Recording::MOST_SECONDS + 1.0 {
            return Err(Error::Request(format!(
                "the path `{}` is too long for a preset, which has room for {room} of its {given} keys; \
                 cut it to ten minutes, or run it whole with --path on the command line",
                path.name.escape_debug()
            )));
        }
        let note = (strays > 0.0).then(|| {
            format!(
                "the path `{}` has {given} keys, and the preset has room for {room}; those that are kept stray from it by up to {strays:.3}°",
                path.name.escape_debug()
            )
        });
        self.follow_path(path);
        Ok(note)
    }

    pub fn remove_path(&mut self, name: &str) {
        self.paths.retain(|path| path.name != name);
        self.follows.take_if(|followed| *followed == Followed::Path(name.into()));
    }

    /// What a preset must hold to, beside what each path is checked for as it is read.
    pub(crate) fn check_paths(&self) -> Result<(), String> {
        let keys: usize = self.paths.iter().map(MotionPath::key_count).sum();
        let names: Vec<_> = self.paths.iter().map(|path| path.name.as_str()).collect();
        if names.len() > Self::MOST_PATHS {
            return Err(format!("it has {} paths, and the limit is {}", names.len(), Self::MOST_PATHS));
        }
        if keys > Self::MOST_KEYS {
            return Err(format!("its paths have {keys} keys, and the limit is {}", Self::MOST_KEYS));
        }
        if let Some(twice) = (1..names.len()).find(|&place| names[..place].contains(&names[place])) {
            return Err(format!("two of its paths are called `{}`", names[twice].escape_debug()));
        }
        match &self.follows {
            Some(Followed::Path(name)) if self.followed_path().is_none() => {
                Err(format!("it follows `{}`, which is not among its `paths`", name.escape_debug()))
            }
            _ => Ok(()),
        }
    }
}
