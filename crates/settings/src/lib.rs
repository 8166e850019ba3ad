//! A setting is declared once. Its widget, tooltip, RON field, validation, `--set` path, sweep axis and line in the
//! reference page all come from that declaration.
//!
//! ```
//! use shadowlab_settings::{set, settings};
//!
//! #[settings]
//! pub struct Blur {
//!     /// How many texels the blur spans.
//!     #[setting(default = 5, range = 1..=63, scale = Odd, unit = Texels)]
//!     pub width: u32,
//! }
//!
//! let mut blur = Blur::default();
//! set(&mut blur, "width", "7")?;
//! assert_eq!(blur.width, 7);
//! assert!(set(&mut blur, "width", "4").is_err());
//! # Ok::<(), shadowlab_settings::Error>(())
//! ```
//!
//! `#[settings]` goes on a struct, which is a group, or on an enum, which is a choice whose variants may each hold a
//! group. The first paragraph of a doc comment is the help. `#[setting(...)]` takes `default`, `range`, `scale`
//! ([`Scale`]), `unit` ([`Unit`]), `role` ([`Role`]), `lights` ([`Lights`]), `label`, `advanced`, `heading`, `by_hand`,
//! `shared` and `start` (see [`Info`]), and `when`: an expression over `self` that is true while the setting has an
//! effect. A field that is `unlisted` is only read and written: it has no widget and no path.

extern crate self as shadowlab_settings;

mod any_option;
mod idle;
mod info;
mod path;
mod purpose;
mod typed;
mod value;

pub use any_option::{Accepted, accepted_by_any_option};
pub use idle::{Idle, idle};
pub use info::{Info, Scale, Unit};
pub use path::{
    Difference, Entry, Kind, differences, entries, field, is_within, lights_of, nearest, set, suggestion, validate,
};
pub use purpose::{Lights, Role};
pub use shadowlab_settings_derive::settings;
pub use value::{Choice, Field, MAX_LIST, Setting, Value, parse_vector, read_checked, same_name};

/// Why a setting was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("there is no setting `{path}` here; {hint}")]
    Unknown { path: String, hint: String },
    #[error("`{name}` must be {expected}, not {found}")]
    Invalid { name: String, expected: String, found: String },
}
