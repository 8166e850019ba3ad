//! An experiment's list of lights, and how a user picks some of them.

use std::borrow::Cow;
use std::collections::HashSet;

use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Light, LightName, MAX_LIGHTS, name_lights};
use shadowlab_settings::{nearest, suggestion};

use super::{Experiment, Side};
use crate::{Error, Result};

pub fn place_of_light(lights: &[Light], name: LightName) -> Option<usize> {
    lights.iter().position(|light| light.name == name)
}

/// The place of a light, from its name or from its number, counted from 1.
pub fn light_called(lights: &[Light], typed: &str) -> Result<usize> {
    let count = lights.len();
    match typed.trim().parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => Ok(number - 1),
        Ok(number) => Err(Error::Request(format!("there is no light {number}; they are numbered from 1 to {count}"))),
        Err(_) => lights
            .iter()
            .position(|light| light.name.is(typed))
            .ok_or_else(|| Error::Request(no_such_light(lights, typed))),
    }
}

pub(super) fn no_such_light(lights: &[Light], typed: &str) -> String {
    const MOST_LISTED: usize = 12;
    let names: Vec<_> = lights.iter().map(|light| light.name.as_str()).collect();
    let hint = match names.len() <= MOST_LISTED || nearest(typed, &names).is_some() {
        true => suggestion(typed, &names),
        false => "`shadowlab lights` lists them".into(),
    };
    format!("no light is called `{typed}`; {hint}")
}

/// A line for each light whose overrides do nothing, wholly or in part.
fn idle_overrides(settings: &Settings, lights: &[Light]) -> Vec<String> {
    let known: HashSet<_> = lights.iter().map(|light| light.name.key()).collect();
    let unknown = settings.lights.iter().filter(|(name, _)| !known.contains(&name.key()));
    let unknown = unknown
        .map(|(name, _)| format!("some overrides have no effect, since {}", no_such_light(lights, name.as_str())));
    let idle = lights.iter().filter_map(|light| {
        let paths = Some(settings.idle_overrides(light).join("`, `")).filter(|paths| !paths.is_empty())?;
        Some(format!("the light `{}` overrides `{paths}` to no effect, beside its other settings", light.name))
    });
    unknown.chain(idle).collect()
}

impl Experiment {
    /// Its own lights or, if it has none, the scene's: all of them, named, and before an engine has sized them.
    pub fn lights_given<'a>(&'a self, own: &'a Shot) -> Cow<'a, [Light]> {
        let mut lights = Cow::from(if self.lights.is_empty() { &own.lights } else { &self.lights });
        if lights.iter().any(|light| light.name.is_empty()) {
            name_lights(lights.to_mut());
        }
        lights
    }

    /// Its lights, to be changed. Until now they may have been the scene's.
    pub fn own_lights(&mut self, own: &Shot) -> &mut Vec<Light> {
        self.lights = self.lights_given(own).into_owned();
        &mut self.lights
    }

    /// Those of both sides.
    pub(crate) fn settings_of_each_side(&mut self) -> impl Iterator<Item = &mut Settings> {
        let versus = self.versus.iter_mut().filter_map(|side| match side {
            Side::Settings(settings) => Some(&mut **settings),
            Side::Reference => None,
        });
        std::iter::once(&mut self.settings).chain(versus)
    }

    /// Of lights that are not drawn, and of overrides that do nothing.
    pub fn warnings_of_lights(&self, own: &Shot) -> Vec<String> {
        const MOST_LINES: usize = 6;
        let lights = self.lights_given(own);
        let mut lines = idle_overrides(&self.settings, &lights);
        if let Some(b) = self.versus.as_ref().and_then(Side::settings) {
            lines.extend(idle_overrides(b, &lights).iter().map(|line| format!("in side B, {line}")));
        }
        if lines.len() > MOST_LINES {
            let more = lines.split_off(MOST_LINES - 1).len();
            lines.push(format!("{more} more lights have overrides with no effect"));
        }
        let count = lights.iter().filter(|light| light.on).count();
        lines.extend((count > MAX_LIGHTS).then(|| {
            format!("{count} lights are on, and a view can have {MAX_LIGHTS}; those that matter most to it are kept")
        }));
        lines
    }
}
