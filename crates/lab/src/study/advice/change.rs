//! A change of one or two settings, or of some lights, and how to say it.

use shadowlab_renderer::Settings;
use shadowlab_scene::Camera;
use shadowlab_settings::{Entry, set};

use super::lights;
use crate::study::sharing::LightStep;
use crate::units::length;
use crate::{Drawn, Result, View, Workbench};

/// What a user would think of as changing one thing.
#[derive(Debug, Clone, PartialEq)]
pub enum Move {
    Setting {
        /// The setting as it stood, and what a sentence calls it.
        from: Entry,
        name: String,
        to: String,
    },
    /// A shadow camera's box is several numbers, which make sense only together.
    Box {
        assignments: Vec<(String, String)>,
        /// How much of what is seen it holds, the nearest first.
        share: f64,
    },
    /// Some engines fit their maps to the camera's planes, whatever lies between them.
    CameraPlane(Plane, f64),
    /// Overrides of single lights, the most telling first.
    Lights(Vec<LightStep>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plane {
    Near,
    Far,
}

impl Plane {
    fn path(self) -> &'static str {
        match self {
            Self::Near => "camera.near",
            Self::Far => "camera.far",
        }
    }
}

impl Move {
    /// What it moves. A change moves nothing twice.
    pub fn key(&self) -> &str {
        match self {
            Self::Setting { from, .. } => &from.path,
            Self::Box { .. } => "box",
            Self::CameraPlane(plane, _) => plane.path(),
            Self::Lights(_) => "lights",
        }
    }

    fn assignments(&self) -> Vec<(String, String)> {
        match self {
            Self::Setting { from, to, .. } => vec![(from.path.clone(), to.clone())],
            Self::Box { assignments, .. } => assignments.clone(),
            Self::CameraPlane(plane, depth) => vec![(plane.path().into(), depth.to_string())],
            Self::Lights(steps) => steps.iter().map(LightStep::assignment).collect(),
        }
    }

    /// With no capital and no stop. `after` are the settings that it led to.
    fn instruction(&self, after: &[Entry]) -> String {
        match self {
            Self::Setting { from, name, to } => {
                let shown = after.iter().find(|entry| entry.path == from.path).map_or(to, |entry| &entry.shown);
                match (from.text.parse::<f64>(), to.parse::<f64>()) {
                    (Ok(old), Ok(new)) => {
                        format!("{} {name} from {} to {shown}", if new > old { "raise" } else { "lower" }, from.shown)
                    }
                    _ if adds_cascades(from, after) => format!("add cascades by setting {name} to {shown}"),
                    _ => format!("set {name} to {shown}"),
                }
            }
            Self::Box { share: 1.0, .. } => "fit the shadow camera's box to the view".into(),
            Self::Box { share, .. } => {
                format!("fit the shadow camera's box to the nearest {:.0} % of the view", 100.0 * share)
            }
            Self::CameraPlane(Plane::Near, depth) => format!("move the camera's near plane out to {}", length(*depth)),
            Self::CameraPlane(Plane::Far, depth) => format!("shorten the camera's far plane to {}", length(*depth)),
            Self::Lights(steps) => lights::instruction(steps),
        }
    }
}

fn adds_cascades(from: &Entry, after: &[Entry]) -> bool {
    let had_one_map = from.path == "projection" && ["one-map", "lispsm"].contains(&from.text.as_str());
    had_one_map && after.iter().any(|entry| entry.path == "projection.count")
}

#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub moves: Vec<Move>,
    /// What they lead to.
    pub settings: Settings,
}

impl Change {
    pub fn none(settings: Settings) -> Self {
        Self { moves: Vec::new(), settings }
    }

    /// Some moves from some settings, unless one of them does nothing or they come to something that cannot be drawn.
    pub fn of(start: &Settings, moves: Vec<Move>) -> Option<Self> {
        let mut settings = start.clone();
        for step in moves.iter().filter(|step| !matches!(step, Move::CameraPlane(..))) {
            let before = settings.clone();
            match step {
                Move::Lights(steps) => settings = LightStep::taken(&settings, steps).ok()?,
                _ => step.assignments().iter().try_for_each(|(path, value)| set(&mut settings, path, value)).ok()?,
            }
            (settings != before).then_some(())?;
        }
        settings.check().ok().map(|()| Self { moves, settings })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.moves.iter().map(Move::key)
    }

    pub fn assignments(&self) -> Vec<(String, String)> {
        self.moves.iter().flat_map(Move::assignments).collect()
    }

    /// Whether it draws the same as another, in whichever order they were made.
    pub fn is_like(&self, other: &Self) -> bool {
        self.settings == other.settings && self.camera(Camera::default()) == other.camera(Camera::default())
    }

    fn camera(&self, camera: Camera) -> Camera {
        self.moves.iter().fold(camera, |camera, step| match *step {
            Move::CameraPlane(Plane::Near, depth) => Camera { near: Some(depth), ..camera },
            Move::CameraPlane(Plane::Far, depth) => Camera { far: Some(depth), ..camera },
            Move::Setting { .. } | Move::Box { .. } | Move::Lights(_) => camera,
        })
    }

    /// The planes are never moved past anything that is seen, so the view and its truth still hold.
    pub async fn draw(&self, bench: &mut Workbench, view: &View) -> Result<Drawn> {
        let camera = view.surface.shot.camera;
        match Some(self.camera(camera)).filter(|moved| *moved != camera) {
            Some(moved) => bench.draw_planned_for(view, moved, &self.settings).await,
            None => bench.draw(view, &self.settings).await,
        }
    }

    /// With a capital and no stop.
    pub fn instruction(&self) -> String {
        let after = shadowlab_settings::entries(&self.settings);
        let mut text = self.moves.iter().map(|step| step.instruction(&after)).collect::<Vec<_>>().join(", and ");
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        text
    }
}
