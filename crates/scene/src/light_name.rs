//! What lights are called.

use std::collections::{HashMap, HashSet};
use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shadowlab_settings::Choice;

use crate::{Emitter, Light};

const MOST_BYTES: usize = 96;
/// They would mean something else in `PATH=VALUE`.
const RESERVED: [char; 3] = ['=', '*', '?'];

/// It is held in place, so that a light is a plain value. It is empty until the light is in a list: see [`name_lights`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LightName(ArrayString<MOST_BYTES>);

impl LightName {
    /// The nearest name to any text. A number alone would be taken for a place in the list, so it gets a word.
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        let word = if text.parse::<usize>().is_ok() { "Light " } else { "" };
        let plain = |letter: char| if RESERVED.contains(&letter) || letter.is_control() { '_' } else { letter };
        let mut name = ArrayString::new();
        _ = word.chars().chain(text.chars().map(plain)).try_for_each(|letter| name.try_push(letter));
        name.truncate(name.trim_end().len());
        Self(name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The letters by which names are told apart. `Hall lamp` can be typed `hall_lamp`, with no quotes.
    pub fn folded(text: &str) -> impl Iterator<Item = char> {
        text.chars().flat_map(char::to_lowercase).map(|letter| if matches!(letter, ' ' | '-') { '_' } else { letter })
    }

    pub fn key(&self) -> String {
        Self::folded(self.as_str()).collect()
    }

    pub fn is(&self, typed: &str) -> bool {
        Self::folded(self.as_str()).eq(Self::folded(typed.trim()))
    }

    /// Whether it fits a pattern, in which `*` is any run of letters and `?` is any one.
    pub fn fits(&self, pattern: &str) -> bool {
        wildmatch::WildMatch::new(&Self::folded(pattern.trim()).collect::<String>()).matches(&self.key())
    }

    fn numbered(&self, count: usize) -> Self {
        let number = format!(" #{count}");
        let kept = self.0.floor_char_boundary(MOST_BYTES - number.len());
        Self::new(&format!("{}{number}", &self.0[..kept]))
    }
}

/// Gives each light a name that no other has. The second `Lamp` is `Lamp #2`, and one with no name is called by its
/// kind and its place, as `Spot 3`. The first to have a name keeps it.
pub fn name_lights(lights: &mut [Light]) {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::<_, usize>::new());
    let keeps: Vec<_> = lights.iter().map(|light| !light.name.is_empty() && taken.insert(light.name.key())).collect();
    for (index, light) in lights.iter_mut().enumerate().filter(|(index, _)| !keeps[*index]) {
        let given = match light.emitter {
            _ if !light.name.is_empty() => light.name,
            Emitter::Sun(_) => LightName::new("Sun"),
            lamp => LightName::new(&format!("{} {}", lamp.option().label, index + 1)),
        };
        light.name = given;
        while !taken.insert(light.name.key()) {
            let count = counts.entry(given.key()).or_insert(1);
            *count += 1;
            light.name = given.numbered(*count);
        }
    }
}

impl fmt::Display for LightName {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.pad(self.as_str())
    }
}

impl fmt::Debug for LightName {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), to)
    }
}

impl Serialize for LightName {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for LightName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        Some(Self::new(&text)).filter(|name| name.as_str() == text.trim()).ok_or_else(|| {
            serde::de::Error::custom(format!(
                "a light's name is one line of up to {MOST_BYTES} bytes with no `=`, `*` or `?`, and is not just a number"
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bulb;

    #[test]
    fn every_light_gets_a_name_of_its_own_that_can_be_typed() {
        let long = "é".repeat(100);
        let given = ["Lamp", "lamp", "", "Lamp #2", "7", "a=b*\n", &long, &long];
        let mut lights =
            given.map(|name| Light { name: LightName::new(name), ..Emitter::Point(Bulb::default()).into() });
        name_lights(&mut lights);
        let names = lights.map(|light| light.name.to_string());
        assert_eq!(names[..6], ["Lamp", "lamp #3", "Point 3", "Lamp #2", "Light 7", "a_b_"]);
        assert_eq!(names[6..], ["é".repeat(48), "é".repeat(46) + " #2"]);
        assert!(lights[2].name.is("point_3") && lights[2].name.fits("P*-?") && !lights[2].name.is("point"));
    }
}
