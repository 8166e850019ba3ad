//! The list of lights, as the window and the command line show it.

use std::cmp::Ordering;
use std::collections::HashMap;

use shadowlab_renderer::{Overrides, Settings, Shot};
use shadowlab_scene::Light;
use shadowlab_settings::{Choice, settings};

use crate::LightFigures;
use crate::units::{mebibytes, milliseconds, percent};

pub struct LightRow<'a> {
    /// In the whole list, counted from 0.
    pub place: usize,
    pub light: Light,
    pub overrides: Option<&'a Overrides>,
    /// `None` if the light was not drawn.
    pub figures: Option<LightFigures>,
    /// The size that an engine gives it, in place of its own.
    pub given_size: Option<f64>,
}

#[settings]
pub enum LightColumn {
    /// A light that is off is left out of the picture, the truth and every figure.
    On,
    /// A light that casts no shadow costs no map. The truth keeps its shadow.
    Casts,
    /// What overrides and exported code know it by.
    Name,
    /// A bulb's radius, or the diameter of a sun's disc.
    Size,
    /// Its share of the light in the picture, by which its error counts in the whole.
    Share,
    /// The mean difference from its ray-traced visibility, over the pixels that it reaches.
    Error,
    /// What its shadow takes with no other light. That includes work which the lights otherwise share.
    Time,
    /// Its map, or its tiles of the atlas, and its part of the mask.
    Memory,
}

impl<'a> LightRow<'a> {
    /// `sizing` are the settings whose engine gives lights their sizes. `measured` has figures for each light of a shot.
    pub fn all(
        lights: &[Light],
        settings: &'a Settings,
        sizing: &Settings,
        measured: Option<(&Shot, &[LightFigures])>,
    ) -> Vec<Self> {
        let drawn = measured.into_iter().flat_map(|(shot, figures)| shot.lights.iter().zip(figures));
        let figures: HashMap<_, _> = drawn.map(|(light, figures)| (light.name, *figures)).collect();
        let row = |(place, (light, sized)): (usize, (&Light, Light))| Self {
            place,
            light: *light,
            overrides: settings.lights.of(light.name),
            figures: figures.get(&light.name).copied().filter(|_| light.on),
            given_size: Some(sized.emitter.size()).filter(|size| *size != light.emitter.size()),
        };
        lights.iter().zip(sizing.sized(lights)).enumerate().map(row).collect()
    }

    pub fn size(&self) -> f64 {
        self.given_size.unwrap_or(self.light.emitter.size())
    }

    pub fn kind(&self) -> String {
        self.light.emitter.option().label.to_lowercase()
    }

    /// Its overrides, but for whether it casts.
    pub fn own_settings(&self) -> String {
        let own = self.overrides.into_iter().flat_map(Overrides::settings);
        own.map(|(path, text)| format!("{path}={text}")).collect::<Vec<_>>().join(" ")
    }

    /// One of its measured figures, with its unit.
    pub fn figure(&self, column: LightColumn) -> Option<String> {
        let number = self.number(column)?;
        match column {
            LightColumn::Share => Some(format!("{:.1} %", 100.0 * number)),
            LightColumn::Error => Some(percent(number)),
            LightColumn::Time => Some(milliseconds(number)),
            LightColumn::Memory => Some(mebibytes(number as u64)),
            LightColumn::On | LightColumn::Casts | LightColumn::Name | LightColumn::Size => None,
        }
    }

    pub fn casts(&self) -> bool {
        self.overrides.is_none_or(Overrides::casts)
    }

    /// By part of its name, or by its kind.
    pub fn is_found_by(&self, query: &str) -> bool {
        query.is_empty()
            || self.light.emitter.option().label.eq_ignore_ascii_case(query)
            || self.light.name.fits(&format!("*{query}*"))
    }

    /// `None` if it has not been measured.
    fn number(&self, column: LightColumn) -> Option<f64> {
        match column {
            LightColumn::On => Some(self.light.on.into()),
            LightColumn::Casts => Some(self.casts().into()),
            LightColumn::Name => None,
            LightColumn::Size => Some(self.size()),
            LightColumn::Share => self.figures?.share,
            LightColumn::Error => self.figures?.error,
            LightColumn::Time => Some(self.figures?.time?.ms),
            LightColumn::Memory => Some(self.figures?.memory_bytes? as f64),
        }
    }

    /// Names go up, and numbers down. Whichever the way, what has no figure is last.
    pub fn order(&self, other: &Self, column: LightColumn, is_reversed: bool) -> Ordering {
        let turned = |order: Ordering| if is_reversed { order.reverse() } else { order };
        match (self.number(column), other.number(column)) {
            _ if column == LightColumn::Name => turned(self.sorting_name().cmp(&other.sorting_name())),
            (Some(own), Some(others)) => turned(others.total_cmp(&own)),
            (own, others) => others.is_some().cmp(&own.is_some()),
        }
    }

    /// `Lamp 2` comes before `Lamp 10`.
    fn sorting_name(&self) -> (String, Option<u64>) {
        let key = self.light.name.key();
        let stem = key.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (stem.into(), key[stem.len()..].parse().ok())
    }
}
