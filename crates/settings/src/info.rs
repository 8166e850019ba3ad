//! What a declaration says of a setting.

use crate::purpose::{Lights, Role};

/// The declaration of a field, or of one option of a choice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Info {
    /// The name in RON and in `--set` paths.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub unit: Unit,
    pub scale: Scale,
    pub min: f64,
    pub max: f64,
    /// Folded away at first.
    pub advanced: bool,
    /// For a group: whether its label stands over its rows, which would be ambiguous without it.
    pub heading: bool,
    /// What an automatic number becomes when it is first set by hand, and the first number of a list.
    pub start: f64,
    /// These two hold for everything inside it that declares none of its own.
    pub role: Option<Role>,
    pub lights: Option<Lights>,
    /// Whether it is the user's to choose, so that no search moves it or picks it.
    pub by_hand: bool,
    /// Whether all lights share it and everything inside it, so that none can override it.
    pub shared: bool,
}

/// How the values of a number are spread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Linear,
    Logarithmic,
    Odd,
    PowerOfTwo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    None,
    Texels,
    /// The scene's unit of length, which glTF defines as the metre.
    Metres,
    Degrees,
    Seconds,
    Stops,
    /// A multiple of some other quantity.
    Times,
}

impl Unit {
    /// The text that follows a value.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Texels => " texels",
            Self::Metres => " m",
            Self::Degrees => "°",
            Self::Seconds => " s",
            Self::Stops => " EV",
            Self::Times => "×",
        }
    }
}

impl Info {
    /// Far past any real scene, and small enough that its square still fits an `f32`.
    const LARGEST: f64 = 1e15;

    /// A declaration with no unit, that allows any finite number.
    pub const fn new(name: &'static str, label: &'static str, help: &'static str) -> Self {
        let (min, max) = (-Self::LARGEST, Self::LARGEST);
        Self {
            name,
            label,
            help,
            unit: Unit::None,
            scale: Scale::Linear,
            min,
            max,
            advanced: false,
            heading: false,
            start: 1.0,
            role: None,
            lights: None,
            by_hand: false,
            shared: false,
        }
    }

    pub fn allows(&self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
            && match self.scale {
                Scale::Linear | Scale::Logarithmic => true,
                Scale::Odd => value % 2.0 == 1.0,
                Scale::PowerOfTwo => value.fract() == 0.0 && (value as u32).is_power_of_two(),
            }
    }

    /// Every value that a whole-number setting can take.
    pub fn whole_values(&self) -> impl Iterator<Item = u32> {
        (self.min as u32..=self.max as u32).filter(|&value| self.allows(value.into()))
    }

    /// The allowed values, in words.
    pub fn expected(&self, whole: bool) -> String {
        let kind = match self.scale {
            Scale::Odd => "an odd number",
            Scale::PowerOfTwo => "a power of two",
            _ if whole => "a whole number",
            _ => "a number",
        };
        let short = |value: f64| match value.abs() {
            0.0 | 1e-4..1e6 => value.to_string(),
            _ => format!("{value:e}"),
        };
        format!("{kind} from {} to {}", short(self.min), short(self.max))
    }
}
