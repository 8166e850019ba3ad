//! The overrides of all lights, by name.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use shadowlab_scene::LightName;
use shadowlab_settings::is_within;

use super::CASTS;

/// Only lights that override something are in it. Settings are copied and compared in every frame, so copies share it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LightOverrides(pub(super) Arc<BTreeMap<Key, Overrides>>);

/// One light's paths and values. In the order of the alphabet, a choice comes before the settings inside it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Overrides(pub(super) BTreeMap<String, String>);

/// A name, however it is typed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Key(pub LightName);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        LightName::folded(self.0.as_str()).cmp(LightName::folded(other.0.as_str()))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

impl Overrides {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    pub fn casts(&self) -> bool {
        self.0.get(CASTS).is_none_or(|text| text != "false")
    }

    /// All but whether it casts.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.iter().filter(|(path, _)| *path != CASTS)
    }
}

impl LightOverrides {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (LightName, &Overrides)> {
        self.0.iter().map(|(key, overrides)| (key.0, overrides))
    }

    pub fn of(&self, name: LightName) -> Option<&Overrides> {
        self.0.get(&Key(name))
    }

    pub fn casts(&self, name: LightName) -> bool {
        self.of(name).is_none_or(Overrides::casts)
    }

    pub fn set_casts(&mut self, name: LightName, casts: bool) {
        self.reset(name, CASTS);
        if !casts {
            self.insert(name, CASTS, casts.to_string());
        }
    }

    pub(super) fn insert(&mut self, name: LightName, path: &str, text: String) {
        Arc::make_mut(&mut self.0).entry(Key(name)).or_default().0.insert(path.into(), text);
    }

    /// Takes away a light's overrides at a path and inside it. It returns whether there were any.
    pub fn reset(&mut self, name: LightName, path: &str) -> bool {
        let Some(mut overrides) = self.take(name) else { return false };
        let count = overrides.0.len();
        overrides.0.retain(|own, _| !is_within(own, path));
        let has_changed = overrides.0.len() < count;
        self.give(name, overrides);
        has_changed
    }

    /// Takes away all of a light's.
    pub fn take(&mut self, name: LightName) -> Option<Overrides> {
        self.of(name)?;
        Arc::make_mut(&mut self.0).remove(&Key(name))
    }

    /// In place of those that the light has.
    pub fn give(&mut self, name: LightName, overrides: Overrides) {
        self.take(name);
        if !overrides.0.is_empty() {
            Arc::make_mut(&mut self.0).insert(Key(name), overrides);
        }
    }
}
