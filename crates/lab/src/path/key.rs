//! Where the camera and the sun are at one moment.

use glam::DVec3;
use ron::value::RawValue;
use serde::ser::Error as _;
use serde::{Deserialize, Serialize, Serializer};
use shadowlab_renderer::Shot;
use shadowlab_scene::{Emitter, Light};

/// As far as a scene may reach.
pub(super) const LARGEST_NUMBER: f64 = 1e12;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    /// In seconds.
    pub time: f64,
    pub eye: DVec3,
    pub target: DVec3,
    /// The direction in which the first sun's light travels. Without one, it stays as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sun: Option<DVec3>,
}

pub(super) struct Fault {
    pub field: Field,
    pub cause: String,
}

pub(super) enum Field {
    Time,
    Target,
    Sun,
}

/// The direction of the first sun among some lights.
pub(crate) fn first_sun(lights: &mut [Light]) -> Option<&mut DVec3> {
    lights.iter_mut().find_map(|light| match &mut light.emitter {
        Emitter::Sun(sun) if light.on => Some(&mut sun.direction),
        _ => None,
    })
}

/// Turns the first sun, if there is one and a direction for it.
pub(crate) fn turn_sun(lights: &mut [Light], direction: Option<DVec3>) {
    if let (Some(sun), Some(direction)) = (first_sun(lights), direction) {
        *sun = direction;
    }
}

impl Key {
    pub fn of(time: f64, shot: &Shot) -> Self {
        let sun = first_sun(&mut shot.lights.clone()).copied();
        Self { time, eye: shot.camera.eye, target: shot.camera.target, sun }
    }

    /// Puts a shot's camera and first sun here.
    pub(crate) fn place(&self, shot: &mut Shot) {
        (shot.camera.eye, shot.camera.target) = (self.eye, self.target);
        turn_sun(&mut shot.lights, self.sun);
    }

    /// On the straight line to a later key, and not past either.
    pub(super) fn towards(&self, to: &Self, time: f64) -> Self {
        let share = ((time - self.time) / (to.time - self.time)).clamp(0.0, 1.0);
        // Not `lerp`, whose rounding would shake what stands still.
        let between = |from: DVec3, to: DVec3| if share == 1.0 { to } else { from + (to - from) * share };
        Self {
            time,
            eye: between(self.eye, to.eye),
            target: between(self.target, to.target),
            sun: self.sun.zip(to.sun).map(|(from, to)| between(from, to)),
        }
    }

    pub(super) fn check_after(&self, before: Option<&Self>) -> Result<(), Fault> {
        let vectors = [self.eye, self.target, self.sun.unwrap_or_default()];
        let mut numbers = vectors.iter().flat_map(DVec3::to_array).chain([self.time]);
        let (field, cause) = match before {
            _ if !numbers.all(|number| number.abs() <= LARGEST_NUMBER) => {
                (Field::Time, format!("every number must be at most {LARGEST_NUMBER:e}"))
            }
            Some(before) if self.time <= before.time => {
                (Field::Time, format!("the time {} does not come after {}", self.time, before.time))
            }
            Some(before) if self.sun.is_some() != before.sun.is_some() => {
                (Field::Sun, "`sun` must be in every key or in none".into())
            }
            _ if (self.target - self.eye).try_normalize().is_none() => {
                (Field::Target, "the eye and the target are the same point".into())
            }
            _ if self.sun.is_some_and(|sun| sun.try_normalize().is_none()) => {
                (Field::Sun, "the sun's direction cannot be 0,0,0".into())
            }
            _ => return Ok(()),
        };
        Err(Fault { field, cause })
    }
}

/// A preset has a line for each field, which would make a path several times as long.
pub(super) fn one_to_a_line<S: Serializer>(keys: &[Key], to: S) -> Result<S::Ok, S::Error> {
    let (options, on_one_line) =
        (crate::experiment::ron_options(), ron::ser::PrettyConfig::new().compact_structs(true));
    let line = |key| {
        let text = options.to_string_pretty(key, on_one_line.clone()).map_err(S::Error::custom)?;
        RawValue::from_boxed_ron(text.into()).map_err(S::Error::custom)
    };
    to.collect_seq(keys.iter().map(line).collect::<Result<Vec<_>, _>>()?)
}
