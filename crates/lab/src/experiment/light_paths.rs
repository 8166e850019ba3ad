//! `lights.WHICH.PATH`: a light's own fields, and its overrides. WHICH is a name, a number or a pattern, and without it
//! every light is meant.

use shadowlab_renderer::{INHERIT, Settings, Shot};
use shadowlab_scene::Light;
use shadowlab_settings::{Entry, entries, nearest, set};

use super::Experiment;
use super::assign::{Target, ends_as, unknown};
use super::lights::{light_called, no_such_light};
use crate::{Error, Result};

/// One setting of one light.
pub(crate) struct LightEntry {
    /// The light's place in the list, and the setting's among those of the light.
    pub place: (usize, usize),
    /// Its path starts within the light.
    pub entry: Entry,
    is_override: bool,
}

/// The lights that a path begins by naming, and the rest of it.
struct Picked<'a> {
    places: Vec<usize>,
    path: &'a str,
}

impl<'a> Picked<'a> {
    fn among(lights: &[Light], typed: &'a str) -> Result<Self> {
        // A name may have dots of its own, as `Point.001` does, so the longest is tried first.
        let splits = || typed.match_indices('.').map(|(dot, _)| (&typed[..dot], &typed[dot + 1..]));
        if let Some((pattern, path)) =
            splits().find(|(_, rest)| typed.contains(['*', '?']) && !rest.contains(['*', '?']))
        {
            let places: Vec<_> = (0..lights.len()).filter(|&place| lights[place].name.fits(pattern)).collect();
            return match places.is_empty() {
                true => Err(Error::Request(no_such_light(lights, pattern))),
                false => Ok(Self { places, path }),
            };
        }
        let is_a_light =
            |which: &str| which.parse::<usize>().is_ok() || lights.iter().any(|light| light.name.is(which));
        Ok(match splits().rev().find(|(which, _)| is_a_light(which)) {
            Some((which, path)) => Self { places: vec![light_called(lights, which)?], path },
            None => Self { places: (0..lights.len()).collect(), path: typed },
        })
    }

    /// The first setting of each light that ends as the path does.
    fn reached(&self, lights: &[Light], settings: &Settings) -> Vec<LightEntry> {
        let first = |&place: &usize| entries_of(lights, place, settings).find(|of| ends_as(&of.entry.path, self.path));
        self.places.iter().filter_map(first).collect()
    }
}

/// The same light with a range of its own, even if its file gave it none.
fn ranged(mut light: Light) -> Light {
    light.emitter.bulb_mut().into_iter().for_each(|bulb| bulb.unranged = false);
    light
}

/// Its own fields, and then what it can override.
fn entries_of<'a>(lights: &'a [Light], place: usize, settings: &'a Settings) -> impl Iterator<Item = LightEntry> + 'a {
    let light = &lights[place];
    let own = entries(&ranged(*light)).into_iter().map(|entry| (entry, false));
    let overrides = std::iter::once_with(|| settings.entries_for(light)).flatten().map(|entry| (entry, true));
    let placed = move |(order, (entry, is_override))| LightEntry { place: (place, order), entry, is_override };
    own.chain(overrides).enumerate().map(placed)
}

/// Why a path reaches nothing in any of the lights that it picks.
fn refusal(lights: &[Light], settings: &Settings, typed: &str, picked: &Picked) -> Error {
    let reaches = |path: &str| !Picked { places: picked.places.clone(), path }.reached(lights, settings).is_empty();
    let known: Vec<_> =
        picked.places.iter().flat_map(|&place| entries_of(lights, place, settings)).map(|of| of.entry.path).collect();
    // What comes before a setting was meant for a name, unless it is a slip in a longer path.
    let mut splits = typed.match_indices('.').map(|(dot, _)| (&typed[..dot], &typed[dot + 1..]));
    let names: Vec<_> = lights.iter().map(|light| light.name.as_str()).collect();
    if picked.path == typed
        && let Some((name, _)) = splits.find(|(_, path)| reaches(path))
        && (nearest(name, &names).is_some()
            || nearest(typed, &known).is_none_or(|path| path.split('.').count() < typed.split('.').count()))
    {
        return Error::Request(no_such_light(lights, name));
    }
    if entries(settings).iter().any(|entry| entry.path == picked.path)
        && let Err(cause) = settings.clone().set_for(&lights[picked.places[0]], picked.path, INHERIT)
    {
        return cause.into();
    }
    let root = &typed[..typed.len() - picked.path.len()];
    unknown(format!("lights.{typed}"), known.iter().map(|path| format!("lights.{root}{path}")).collect())
}

impl Experiment {
    /// Sets a path in each of the lights that it picks and that has it.
    pub(super) fn set_in_lights(&mut self, own: &Shot, typed: &str, text: &str) -> Result<()> {
        let mut lights = self.lights_given(own).into_owned();
        let picked = Picked::among(&lights, typed)?;
        if text.trim().eq_ignore_ascii_case(INHERIT) {
            // An override that has no effect now is among no light's entries.
            let reset =
                picked.places.iter().filter(|&&place| self.settings.lights.reset(lights[place].name, picked.path));
            if reset.count() > 0 {
                return Ok(());
            }
        }
        let reached = picked.reached(&lights, &self.settings);
        if reached.is_empty() {
            return Err(refusal(&lights, &self.settings, typed, &picked));
        }
        for LightEntry { place: (place, _), entry, is_override } in &reached {
            let light = &mut lights[*place];
            if *is_override {
                self.settings.set_for(light, &entry.path, text)?;
            } else {
                if ends_as(&entry.path, "range") {
                    *light = ranged(*light);
                }
                set(light, &entry.path, text)?;
            }
        }
        // Overrides alone leave the lights the scene's.
        if reached.iter().any(|of| !of.is_override) {
            self.lights = lights;
        }
        Ok(())
    }

    pub(super) fn entries_of_every_light(&self, own: &Shot) -> Vec<Entry> {
        let lights = self.lights_given(own);
        let all = (0..lights.len()).flat_map(|place| entries_of(&lights, place, &self.settings));
        all.map(|of| Entry { path: format!("lights.{}.{}", of.place.0 + 1, of.entry.path), ..of.entry }).collect()
    }

    /// What a path would set in the lights, if it is one of theirs.
    pub(crate) fn light_entries(&self, own: &Shot, path: &str) -> Option<Vec<LightEntry>> {
        let Target::Lights(typed) = Target::of(path) else { return None };
        let lights = self.lights_given(own);
        Some(Picked::among(&lights, typed).map_or(Vec::new(), |picked| picked.reached(&lights, &self.settings)))
    }
}
