//! A path moves the camera and the sun through time. A run draws its frames in order, as a game would.

mod csv;
mod key;
mod keys;
mod recording;
mod route;
mod run;
mod thinning;

use std::sync::Arc;

pub use key::Key;
pub(crate) use key::{first_sun, turn_sun};
pub use recording::Recording;
pub use route::{BuiltIn, Followed, Route};
pub use run::{Part, Run, RunFrame};
use serde::{Deserialize, Serialize};

use self::keys::Keys;
use crate::Experiment;

/// At least two keys, in order of time. Copies share them, so an experiment is cheap to clone and to compare.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct MotionPath {
    pub name: String,
    /// The moment of the scene's animation at its first key.
    pub animation_from: f64,
    keys: Arc<Keys>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Path", deny_unknown_fields)]
struct Written {
    name: String,
    #[serde(default)]
    animation_from: f64,
    #[serde(serialize_with = "key::one_to_a_line")]
    keys: Vec<Key>,
}

impl From<MotionPath> for Written {
    fn from(MotionPath { name, animation_from, keys }: MotionPath) -> Self {
        Self { name, animation_from, keys: keys.all().into() }
    }
}

impl TryFrom<Written> for MotionPath {
    type Error = String;

    fn try_from(Written { name, animation_from, keys }: Written) -> Result<Self, String> {
        let whose = |cause| format!("in the path `{}`, {cause}", name.escape_debug());
        if !(-1e9..=1e9).contains(&animation_from) {
            return Err(whose("`animation_from` must be a number from -1e9 to 1e9".into()));
        }
        Ok(Self { animation_from, ..Self::new(&name, keys).map_err(whose)? })
    }
}

impl PartialEq for MotionPath {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.animation_from) == (&other.name, other.animation_from)
            && (Arc::ptr_eq(&self.keys, &other.keys) || self.keys.all() == other.keys.all())
    }
}

impl MotionPath {
    pub fn new(name: &str, keys: Vec<Key>) -> Result<Self, String> {
        if keys.len() < 2 {
            return Err("there must be at least two keys".into());
        }
        for (index, key) in keys.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &keys[before]);
            key.check_after(before).map_err(|fault| format!("at key {}, {}", index + 1, fault.cause))?;
        }
        Ok(Self { name: name.into(), animation_from: 0.0, keys: Keys::Held(keys).into() })
    }

    /// Moves more keys than a preset could hold out of memory, if there is room for a temporary file.
    pub fn set_aside(self) -> Self {
        let aside = (self.key_count() > Experiment::MOST_KEYS).then(|| Keys::set_aside(&self.keys.all()).ok());
        Self { keys: aside.flatten().map_or(self.keys, Arc::new), ..self }
    }

    pub fn key_count(&self) -> usize {
        self.keys.count()
    }

    pub fn duration(&self) -> f64 {
        self.keys.get(self.key_count() - 1).time - self.keys.get(0).time
    }

    pub fn moves_sun(&self) -> bool {
        self.keys.get(0).sun.is_some()
    }

    /// Some seconds after its first key. Between keys it goes in straight lines, and it stops at its ends.
    pub fn at(&self, seconds: f64) -> Key {
        let time = self.keys.get(0).time + seconds;
        let [from, to] = self.keys.around(time);
        from.towards(&to, time)
    }
}
