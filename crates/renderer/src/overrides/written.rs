//! Overrides in a preset: `lights: {"Hall lamp": {"lamps.resolution": 512, "filter": "pcf"}}`.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use shadowlab_scene::LightName;
use shadowlab_settings::{Accepted, Error, accepted_by_any_option, same_name};

use super::{CASTS, LightOverrides, Overrides, OwnSettings, is_shared, shared_by_all};
use crate::Settings;

/// A value as `--set` takes it. Numbers and toggles are written with no quotes.
struct Text(String);

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match (self.0.parse(), self.0.parse(), self.0.parse()) {
            (Ok(toggle), ..) => to.serialize_bool(toggle),
            (_, Ok(whole), _) => to.serialize_u32(whole),
            (.., Ok(number)) => to.serialize_f64(number),
            _ => to.serialize_str(&self.0),
        }
    }
}

impl Serialize for Overrides {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter().map(|(path, text)| (path, Text(text.into()))))
    }
}

impl Serialize for LightOverrides {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter())
    }
}

struct TextReader;

macro_rules! read_as_text {
    ($($visit:ident: $kind:ty),*) => {$(
        fn $visit<E>(self, value: $kind) -> Result<Text, E> {
            Ok(Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for TextReader {
    type Value = Text;

    fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str("a number, true, false, or an option in quotes, like \"pcf\"")
    }

    read_as_text!(visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f32: f32, visit_f64: f64, visit_str: &str);

    fn visit_none<E>(self) -> Result<Text, E> {
        Ok(Text("auto".into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Text, A::Error> {
        let mut parts = Vec::new();
        while let Some(number) = list.next_element::<f64>()? {
            parts.push(number.to_string());
        }
        Ok(Text(parts.join(",")))
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TextReader)
    }
}

/// The path and the value as they are kept, if a light could override that under any options.
fn checked(path: &str, text: &str) -> Result<(String, String), String> {
    let accepted = match same_name(path.trim(), CASTS) {
        true => accepted_by_any_option::<OwnSettings>(path, text),
        false => accepted_by_any_option::<Settings>(path, text),
    };
    match accepted {
        Ok(Accepted { path, shared, .. }) if is_shared(&path, shared) => Err(shared_by_all(&path)),
        Ok(Accepted { path, text, .. }) => Ok((path, text)),
        // It may be a slider of the user's own filter, which has not been read yet.
        Err(Error::Unknown { .. }) if path.starts_with("filter.") => Ok((path.into(), text.into())),
        Err(cause) => Err(cause.to_string()),
    }
}

struct OverridesReader;

impl<'de> Visitor<'de> for OverridesReader {
    type Value = Overrides;

    fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str("paths and their values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Overrides, A::Error> {
        let mut overrides = Overrides::default();
        while let Some((typed, Text(text))) = map.next_entry::<String, _>()? {
            let (path, text) = checked(&typed, &text).map_err(de::Error::custom)?;
            if overrides.0.insert(path, text).is_some() {
                return Err(de::Error::custom(format!("`{typed}` is given twice; remove one")));
            }
        }
        Ok(overrides)
    }
}

impl<'de> Deserialize<'de> for Overrides {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(OverridesReader)
    }
}

struct LightsReader;

impl<'de> Visitor<'de> for LightsReader {
    type Value = LightOverrides;

    fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str("the names of lights, and the overrides of each")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<LightOverrides, A::Error> {
        let mut lights = LightOverrides::default();
        while let Some((name, overrides)) = map.next_entry::<LightName, Overrides>()? {
            if lights.of(name).is_some() {
                return Err(de::Error::custom(format!("`{name}` is given twice; put its overrides together")));
            }
            lights.give(name, overrides);
        }
        Ok(lights)
    }
}

impl<'de> Deserialize<'de> for LightOverrides {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(LightsReader)
    }
}
