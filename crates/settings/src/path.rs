//! Settings by dotted path, such as `filter.blur.width`.

use crate::value::same_name;
use crate::{Error, Field, Info, Lights, Role, Setting, Value};

/// One setting that has an effect now, flattened out of its tree.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub path: String,
    pub info: &'static Info,
    /// The value, as [`set`] takes it.
    pub text: String,
    /// The same as people read it, with its unit or its label.
    pub shown: String,
    /// The allowed values, in words.
    pub expected: String,
    /// Every value that it can take; empty for a number that is not whole.
    pub alternatives: Vec<String>,
    pub kind: Kind,
    /// Its own, or else those of the nearest setting round it that declares them.
    pub role: Option<Role>,
    pub lights: Option<Lights>,
    /// Whether it, or a setting round it, is declared so.
    pub shared: bool,
}

/// What sort of value an [`Entry`] has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Whole(u32),
    /// An automatic number is one too, once it has been given.
    Number(f64),
    Toggle,
    /// With the declaration of each of its alternatives.
    Choice(&'static [Info]),
    Other,
}

impl Kind {
    fn of(value: &Value) -> Self {
        match value {
            Value::Whole(count) => Self::Whole(**count),
            Value::Number(number) => Self::Number(**number),
            Value::Automatic(Some(number)) => Self::Number(*number),
            Value::Toggle(_) => Self::Toggle,
            Value::Choice(choice) => Self::Choice(choice.options()),
            _ => Self::Other,
        }
    }

    /// The declarations of a choice's options. Other kinds have none.
    pub fn options(self) -> &'static [Info] {
        if let Self::Choice(options) = self { options } else { &[] }
    }
}

/// A setting on which two trees disagree. A side on which it has no effect is `None`.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub path: String,
    pub a: Option<String>,
    pub b: Option<String>,
}

/// Whether a path is a group's own, or that of something inside it.
pub fn is_within(path: &str, group: &str) -> bool {
    let mut parts = path.trim().split('.');
    group.split('.').all(|name| parts.next().is_some_and(|part| same_name(part, name)))
}

/// Visits a tree, parents first, and goes below those fields for which `visit` is true.
pub(crate) fn walk(value: Value<'_>, parent: &str, visit: &mut dyn FnMut(&str, &mut Field<'_>) -> bool) {
    for mut field in value.into_fields() {
        let path = [parent, field.info.name].join(".");
        let path = path.trim_start_matches('.');
        if visit(path, &mut field) {
            walk(field.value, path, visit);
        }
    }
}

/// The settings that have an effect now, parents first.
pub fn entries(settings: &(impl Setting + Clone)) -> Vec<Entry> {
    let mut found = Vec::new();
    // The declarations on the way to the present field, ending with its own.
    let mut trail: Vec<&Info> = Vec::new();
    walk(settings.clone().value(), "", &mut |path, &mut Field { info, applies, ref value }| {
        trail.truncate(path.matches('.').count());
        trail.push(info);
        found.extend(value.text().filter(|_| applies).map(|text| Entry {
            path: path.into(),
            info,
            shown: value.shown(info, &text),
            text,
            expected: value.expected(info),
            alternatives: value.alternatives(info),
            kind: Kind::of(value),
            role: trail.iter().rev().find_map(|info| info.role),
            lights: trail.iter().rev().find_map(|info| info.lights),
            shared: trail.iter().any(|info| info.shared),
        }));
        applies
    });
    found
}

/// The lights that the setting or group at a path is for, if it is not for all.
pub fn lights_of(settings: &(impl Setting + Clone), path: &str) -> Option<Lights> {
    let mut lights = None;
    walk(settings.clone().value(), "", &mut |here, field| {
        let is_on_the_way = is_within(path, here);
        if is_on_the_way {
            lights = field.info.lights.or(lights);
        }
        is_on_the_way
    });
    lights
}

pub fn differences<T: Setting + Clone>(a: &T, b: &T) -> Vec<Difference> {
    let (a, b) = (entries(a), entries(b));
    let text = |side: &[Entry], path: &str| Some(side.iter().find(|entry| entry.path == path)?.text.clone());
    let only_in_b = b.iter().filter(|entry| text(&a, &entry.path).is_none());
    a.iter()
        .chain(only_in_b)
        .map(|Entry { path, .. }| Difference { path: path.clone(), a: text(&a, path), b: text(&b, path) })
        .filter(|difference| difference.a != difference.b)
        .collect()
}

/// The setting or group at a path, under the options that are selected.
pub fn field<'a>(settings: &'a mut dyn Setting, path: &str) -> Option<Field<'a>> {
    let named =
        |within: Value<'a>, name: &str| within.into_fields().into_iter().find(|field| same_name(field.info.name, name));
    let mut names = path.split('.');
    let root = named(settings.value(), names.next()?)?;
    names.try_fold(root, |parent, name| named(parent.value, name))
}

/// Sets one setting from text. On an error nothing changes.
pub fn set(settings: &mut dyn Setting, path: &str, text: &str) -> Result<(), Error> {
    let (path, text) = (path.trim(), text.trim());
    let (mut known, mut outcome) = (Vec::new(), None);
    walk(settings.value(), "", &mut |here, Field { info, value, .. }| {
        if same_name(here, path) {
            outcome = Some(value.parse(info, text).ok_or_else(|| value.invalid(here, info, &format!("`{text}`"))));
        }
        known.extend(value.text().map(|_| here.to_owned()));
        true
    });
    outcome.unwrap_or_else(|| Err(Error::Unknown { path: path.into(), hint: suggestion(path, &known) }))
}

/// Checks settings that were built in code against their declared ranges.
pub fn validate(settings: &(impl Setting + Clone)) -> Result<(), Error> {
    let mut outcome = Ok(());
    walk(settings.clone().value(), "", &mut |path, field| {
        if outcome.is_ok() {
            outcome = field.value.check(path, field.info);
        }
        true
    });
    outcome
}

/// The known name that one which was typed is most like, if it is much like any.
pub fn nearest<'a>(typed: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), &name.to_lowercase());
    known
        .iter()
        .map(AsRef::as_ref)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|name| likeness(name) > 0.65)
}

/// The likely fix for a name that is not known: the nearest known one, or else all of them.
pub fn suggestion(typed: &str, known: &[impl AsRef<str>]) -> String {
    match nearest(typed, known) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the choices are {}", known.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings;

    #[settings]
    struct Blur {
        /// Width.
        #[setting(default = 5, range = 1..=9, scale = Odd)]
        width: u32,
        /// Sigma.
        #[setting(range = 0.1..=4.0, role = Bias, when = self.width > 1)]
        sigma: Option<f64>,
    }

    #[settings]
    enum Filter {
        /// Nothing.
        OneTap,
        /// A blur.
        Blurred(Blur),
    }

    #[settings]
    struct Root {
        /// The filter.
        #[setting(default = Filter::OneTap, role = Filter, lights = Sun)]
        filter: Filter,
    }

    fn blurred() -> Root {
        Root { filter: Filter::Blurred(Blur::default()) }
    }

    #[test]
    fn a_path_reaches_into_the_selected_option() {
        let mut root = Root::default();
        assert!(matches!(set(&mut root, "filter.width", "3"), Err(Error::Unknown { .. })));
        set(&mut root, "filter", "blurred").unwrap();
        set(&mut root, " filter.sigma", "2.5 ").unwrap();
        set(&mut root, "filter", "Blurred").unwrap();
        assert_eq!(root.filter, Filter::Blurred(Blur { width: 5, sigma: Some(2.5) }));
    }

    #[test]
    fn a_bad_value_changes_nothing_and_says_what_is_allowed() {
        let mut root = blurred();
        for (path, text) in [("width", "4"), ("width", "11"), ("width", "-1"), ("sigma", "NaN"), ("sigma", "")] {
            assert!(set(&mut root, &format!("filter.{path}"), text).is_err(), "{path}={text}");
        }
        assert_eq!(root, blurred());
        let message = set(&mut root, "filter.width", "4").unwrap_err().to_string();
        assert_eq!(message, "`filter.width` must be an odd number from 1 to 9, not `4`");
        assert!(set(&mut root, "filter.widht", "3").unwrap_err().to_string().ends_with("mean `filter.width`?"));
        assert!(validate(&Blur { width: 2, sigma: None }).is_err());
    }

    #[test]
    fn a_purpose_holds_for_all_that_is_inside_and_declares_none() {
        let roles: Vec<_> = entries(&blurred()).into_iter().map(|entry| entry.role.unwrap()).collect();
        assert_eq!(roles, [Role::Filter, Role::Filter, Role::Bias]);
        assert!(entries(&blurred()).iter().all(|entry| entry.lights == Some(Lights::Sun)));
        assert_eq!(lights_of(&blurred(), "Filter.width"), Some(Lights::Sun));
        assert_eq!(lights_of(&blurred(), "filters"), None);
    }

    #[test]
    fn only_what_applies_is_listed_or_compared() {
        let narrow = Root { filter: Filter::Blurred(Blur { width: 1, sigma: None }) };
        let listed: Vec<_> = entries(&narrow).into_iter().map(|entry| entry.path).collect();
        assert_eq!(listed, ["filter", "filter.width"]);
        let sigma = Difference { path: "filter.sigma".into(), a: None, b: Some("auto".into()) };
        assert_eq!(differences(&narrow, &blurred())[1..], [sigma]);
    }
}
