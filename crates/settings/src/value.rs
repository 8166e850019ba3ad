//! A mutable view of any setting, through which widgets, paths and sweeps reach it.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Deserializer};

use crate::{Error, Info, Unit, typed};

pub const MAX_LIST: usize = 8;

pub trait Setting {
    fn value(&mut self) -> Value<'_>;
}

/// An enum of settings.
pub trait Choice {
    fn options(&self) -> &'static [Info];
    fn selected(&self) -> usize;
    /// Switches to an option, with its defaults. Selecting the current one changes nothing.
    fn select(&mut self, index: usize);
    /// The settings of the selected option.
    fn fields(&mut self) -> Vec<Field<'_>>;

    fn option(&self) -> &'static Info {
        &self.options()[self.selected()]
    }
}

pub struct Field<'a> {
    pub info: &'static Info,
    /// Whether it has an effect, given the settings beside it.
    pub applies: bool,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Toggle(&'a mut bool),
    Whole(&'a mut u32),
    Number(&'a mut f64),
    /// A number that is worked out for the user when it is `None`.
    Automatic(&'a mut Option<f64>),
    Vector(&'a mut DVec3),
    /// Up to [`MAX_LIST`] numbers, each in the declared range.
    List(&'a mut Vec<f64>),
    File(&'a mut PathBuf),
    /// Names, none of which holds a comma.
    Names(&'a mut Vec<String>),
    Choice(&'a mut dyn Choice),
    Group(Vec<Field<'a>>),
}

macro_rules! leaves {
    ($($kind:ty => $variant:ident),*) => {$(
        impl Setting for $kind {
            fn value(&mut self) -> Value<'_> {
                Value::$variant(self)
            }
        }
    )*};
}
leaves!(bool => Toggle, u32 => Whole, f64 => Number, Option<f64> => Automatic, DVec3 => Vector, Vec<f64> => List, PathBuf => File, Vec<String> => Names);

impl<'a> Value<'a> {
    /// The settings inside a group or a choice.
    pub fn into_fields(self) -> Vec<Field<'a>> {
        match self {
            Self::Group(fields) => fields,
            Self::Choice(choice) => choice.fields(),
            _ => Vec::new(),
        }
    }

    /// The value as `--set` takes it. A group has none.
    pub fn text(&self) -> Option<String> {
        Some(match self {
            Self::Toggle(on) => on.to_string(),
            Self::Whole(count) => count.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Automatic(number) => number.map_or("auto".into(), |number| number.to_string()),
            Self::Vector(vector) => format!("{},{},{}", vector.x, vector.y, vector.z),
            Self::List(list) => list.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
            Self::File(path) => path.display().to_string(),
            Self::Names(names) => names.join(","),
            Self::Choice(choice) => kebab_case(choice.option().name),
            Self::Group(_) => return None,
        })
    }

    /// Its text as people read it.
    pub(crate) fn shown(&self, info: &Info, text: &str) -> String {
        match self {
            Self::Toggle(on) => if **on { "on" } else { "off" }.into(),
            Self::Choice(choice) => choice.option().label.into(),
            Self::Automatic(None) => "automatic".into(),
            _ if text == "1" && info.unit == Unit::Texels => "1 texel".into(),
            _ => format!("{text}{}", info.unit.suffix()),
        }
    }

    /// Every value that it can take, as text, if they can be listed.
    pub fn alternatives(&self, info: &Info) -> Vec<String> {
        match self {
            Self::Toggle(_) => vec!["true".into(), "false".into()],
            Self::Whole(_) => info.whole_values().map(|count| count.to_string()).collect(),
            Self::Choice(choice) => choice.options().iter().map(|option| kebab_case(option.name)).collect(),
            _ => Vec::new(),
        }
    }

    /// The allowed values, in words.
    pub fn expected(&self, info: &Info) -> String {
        match self {
            Self::Toggle(_) | Self::Choice(_) => format!("one of {}", self.alternatives(info).join(", ")),
            Self::Whole(_) => info.expected(true),
            Self::Number(_) => info.expected(false),
            Self::Automatic(_) => format!("auto or {}", info.expected(false)),
            Self::Vector(_) => format!("X,Y,Z, each {}", info.expected(false)),
            Self::List(_) => format!("up to {MAX_LIST} values with commas between, each {}", info.expected(false)),
            Self::File(_) => "the path of a file".into(),
            Self::Names(_) => "names with commas between".into(),
            Self::Group(fields) => {
                let names: Vec<_> = fields.iter().map(|field| field.info.name).collect();
                format!("set through its parts ({})", names.join(", "))
            }
        }
    }

    pub(crate) fn check(&self, name: &str, info: &Info) -> Result<(), Error> {
        let allowed = match self {
            Self::Whole(count) => info.allows((**count).into()),
            Self::Number(number) => info.allows(**number),
            Self::Automatic(number) => number.is_none_or(|number| info.allows(number)),
            Self::Vector(vector) => vector.to_array().into_iter().all(|part| info.allows(part)),
            Self::List(list) => list.len() <= MAX_LIST && list.iter().all(|&part| info.allows(part)),
            _ => true,
        };
        if allowed { Ok(()) } else { Err(self.invalid(name, info, &self.text().unwrap_or_default())) }
    }

    pub(crate) fn invalid(&self, name: &str, info: &Info, found: &str) -> Error {
        Error::Invalid { name: name.into(), expected: self.expected(info), found: found.into() }
    }

    /// Takes the value from text. If the text is not an allowed value, nothing changes.
    pub fn parse(&mut self, info: &Info, text: &str) -> Option<()> {
        let (whole_text, text) = (text, typed::unquoted(text));
        let number = || typed::number(text, info.unit).filter(|&number| info.allows(number));
        match self {
            Self::Toggle(on) => **on = typed::toggle(text)?,
            Self::Whole(count) => **count = number().filter(|&count| count == f64::from(count as u32))? as u32,
            Self::Number(value) => **value = number()?,
            Self::Automatic(value) if typed::is_automatic(text) => **value = None,
            Self::Automatic(value) => **value = Some(number()?),
            Self::Vector(vector) => **vector = DVec3::from_array(parse_list(text, info)?.try_into().ok()?),
            Self::File(path) => **path = text.into(),
            Self::Names(names) => **names = typed::names(whole_text),
            Self::List(list) => **list = parse_list(text, info)?,
            Self::Choice(choice) => {
                let name = text.strip_suffix("()").unwrap_or(text);
                choice.select(choice.options().iter().position(|option| same_name(option.name, name))?);
            }
            Self::Group(_) => return None,
        }
        Some(())
    }
}

fn parse_list(text: &str, info: &Info) -> Option<Vec<f64>> {
    typed::numbers(text).filter(|list| list.len() <= MAX_LIST && list.iter().all(|&part| info.allows(part)))
}

/// Reads `X,Y,Z`.
pub fn parse_vector(text: &str) -> Option<DVec3> {
    Some(DVec3::from_array(parse_list(text, &Info::new("", "", ""))?.try_into().ok()?))
}

/// `NormalOffset`, `normal-offset` and `normal_offset` are one name.
pub fn same_name(a: &str, b: &str) -> bool {
    fn plain(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| !matches!(letter, '-' | '_')).map(|letter| letter.to_ascii_lowercase())
    }
    plain(a).eq(plain(b))
}

fn kebab_case(name: &str) -> String {
    let mut kebab = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !kebab.is_empty() {
            kebab.push('-');
        }
        kebab.push(letter.to_ascii_lowercase());
    }
    kebab
}

/// Checks a field as it is read, so that the reader can say where in the file a bad value stands.
#[doc(hidden)]
pub fn read_checked<'de, D: Deserializer<'de>, T: Setting + Deserialize<'de>>(
    from: D,
    info: &Info,
) -> Result<T, D::Error> {
    let mut setting = T::deserialize(from)?;
    setting.value().check(info.name, info).map_err(serde::de::Error::custom)?;
    Ok(setting)
}
