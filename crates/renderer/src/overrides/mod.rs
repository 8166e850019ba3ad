//! What single lights have in place of the settings of their kind.
//!
//! An override is a path and a value, as `--set` takes them. Whatever a light does not name follows the rest of the
//! [`Settings`], and so does a path that the present options do not have.

mod each_light;
mod list;
mod written;

use std::borrow::Cow;

pub use list::{LightOverrides, Overrides};
use shadowlab_scene::{Light, LightName};
use shadowlab_settings::{Difference, Entry, differences, entries, field, same_name, set, settings, suggestion};

use crate::engines::LightKinds;
use crate::{Error, Result, Settings};

/// The path that says whether a light has a shadow.
pub const CASTS: &str = "casts";
/// The value that takes an override away.
pub const INHERIT: &str = "inherit";

/// What a light has that its kind has no setting for.
#[settings]
struct OwnSettings {
    /// Off, the light has no shadow, and no map to draw or store. The truth keeps the shadow, so the error shows what is lost.
    #[setting(default = true)]
    casts: bool,
}

/// The choice of engine is for all lights, though much that is inside it is not.
fn is_shared(path: &str, is_declared_shared: bool) -> bool {
    is_declared_shared || path == "engine"
}

fn shared_by_all(path: &str) -> String {
    format!("all lights share `{path}`, so none can have its own")
}

impl Settings {
    /// As they are for one light. Those of a light with no overrides are not copied.
    pub fn of_light(&self, name: LightName) -> Cow<'_, Self> {
        self.lights.of(name).map_or(Cow::Borrowed(self), |overrides| Cow::Owned(self.overridden(overrides)))
    }

    fn overridden(&self, overrides: &Overrides) -> Self {
        let mut own = Self { lights: LightOverrides::default(), ..self.clone() };
        for (path, text) in overrides.iter() {
            field(&mut own, path).and_then(|mut field| field.value.parse(field.info, text));
        }
        own
    }

    /// Lights with the sizes and ranges that the engine gives each.
    pub fn sized(&self, lights: &[Light]) -> Vec<Light> {
        match self.is_general() {
            true => lights.to_vec(),
            false => lights.iter().flat_map(|light| self.of_light(light.name).engine.lights(&[*light])).collect(),
        }
    }

    /// All that a light can override to some effect, with the values that it has now. [`CASTS`] comes first.
    pub fn entries_for(&self, light: &Light) -> Vec<Entry> {
        let kind = LightKinds::of(&[*light]);
        let is_its_own = |entry: &Entry| !is_shared(&entry.path, entry.shared) && kind.include(entry.lights);
        let mut all = entries(&OwnSettings { casts: self.lights.casts(light.name) });
        all.extend(entries(&*self.of_light(light.name)).into_iter().filter(is_its_own));
        all
    }

    /// Overrides one of [`Self::entries_for`] a light or, with [`INHERIT`], lets it follow its kind again.
    pub fn set_for(&mut self, light: &Light, path: &str, text: &str) -> Result<()> {
        let (name, path) = (light.name, path.trim());
        let inherits = text.trim().eq_ignore_ascii_case(INHERIT);
        if inherits && self.lights.reset(name, path) {
            return Ok(());
        }
        let known = self.entries_for(light);
        let Some(entry) = known.iter().find(|entry| same_name(&entry.path, path)) else {
            return Err(self.refusal(name, path, &known));
        };
        if inherits {
            return Ok(());
        }
        let of_light = |cause: shadowlab_settings::Error| Error::of_light(name, cause);
        if entry.path == CASTS {
            let mut own = OwnSettings::default();
            set(&mut own, CASTS, text).map_err(of_light)?;
            self.lights.set_casts(name, own.casts);
            return Ok(());
        }
        let mut own = self.of_light(name).into_owned();
        set(&mut own, path, text).map_err(of_light)?;
        let text = field(&mut own, path).and_then(|field| field.value.text()).unwrap_or_default();
        // What was inside one option of a choice does not carry over to another.
        if text != entry.text {
            self.lights.reset(name, &entry.path);
        }
        self.lights.insert(name, &entry.path, text);
        Ok(())
    }

    fn refusal(&self, name: LightName, path: &str, known: &[Entry]) -> Error {
        let cause = match entries(&*self.of_light(name)).iter().find(|entry| same_name(&entry.path, path)) {
            Some(entry) if is_shared(&entry.path, entry.shared) => shared_by_all(&entry.path),
            Some(entry) => format!("`{}` is for another kind of light", entry.path),
            None => {
                let paths: Vec<_> = known.iter().map(|entry| &entry.path).collect();
                format!("there is no setting `{path}` here; {}", suggestion(path, &paths))
            }
        };
        Error::of_light(name, cause)
    }

    /// The paths that a light overrides to no effect: they are for another kind of light, or under another option.
    pub fn idle_overrides(&self, light: &Light) -> Vec<&str> {
        let Some(overrides) = self.lights.of(light.name) else { return Vec::new() };
        let in_effect = self.entries_for(light);
        let is_idle =
            |&(path, text): &(&str, &str)| !in_effect.iter().any(|entry| entry.path == path && entry.text == text);
        overrides.iter().filter(is_idle).map(|(path, _)| path).collect()
    }

    /// The settings on which two disagree, and then the overrides, as `lights.NAME.PATH`.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let mut all = differences(self, other);
        let only_in_other = other.lights.iter().filter(|(name, _)| self.lights.of(*name).is_none());
        for (name, _) in self.lights.iter().chain(only_in_other) {
            let sides = [self, other];
            let mut paths: Vec<_> = sides
                .iter()
                .flat_map(|side| side.lights.of(name))
                .flat_map(Overrides::iter)
                .map(|(path, _)| path)
                .collect();
            paths.sort_unstable();
            paths.dedup();
            for path in paths {
                let [a, b] = sides.map(|side| side.text_for(name, path));
                all.extend((a != b).then(|| Difference { path: format!("lights.{name}.{path}"), a, b }));
            }
        }
        all
    }

    fn text_for(&self, name: LightName, path: &str) -> Option<String> {
        match path {
            CASTS => Some(self.lights.casts(name).to_string()),
            _ => field(&mut self.of_light(name).into_owned(), path)?.value.text(),
        }
    }
}
