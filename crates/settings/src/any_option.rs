//! Checking a path and a value that are given before the choices above them are known.

use crate::{Error, Field, Setting, Value, is_within, nearest, same_name};

/// A path and a value, spelt as an [`Entry`](crate::Entry) spells them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Accepted {
    pub path: String,
    pub text: String,
    /// Whether it, or a setting round it, is declared so.
    pub shared: bool,
}

/// Whether [`set`](crate::set) would take a value at a path, under some options of the choices on the way to it.
pub fn accepted_by_any_option<T: Setting + Default>(path: &str, text: &str) -> Result<Accepted, Error> {
    let mut search = Search { path: path.trim(), text: text.trim(), outcome: None, passed: Vec::new() };
    search.among(T::default().value().into_fields(), "", false);
    search.outcome.unwrap_or_else(|| {
        let hint = nearest(search.path, &search.passed)
            .map_or("`shadowlab settings` lists them".into(), |name| format!("did you mean `{name}`?"));
        Err(Error::Unknown { path: search.path.into(), hint })
    })
}

struct Search<'a> {
    path: &'a str,
    text: &'a str,
    /// The first option that takes the value, or else the last that refuses it.
    outcome: Option<Result<Accepted, Error>>,
    passed: Vec<String>,
}

impl Search<'_> {
    fn among(&mut self, fields: Vec<Field>, parent: &str, is_in_shared: bool) {
        for Field { info, mut value, .. } in fields {
            let (here, shared) = (format!("{parent}{}", info.name), is_in_shared || info.shared);
            if matches!(self.outcome, Some(Ok(_))) {
                return;
            } else if same_name(&here, self.path) {
                self.outcome = Some(match value.parse(info, self.text).and_then(|()| value.text()) {
                    Some(text) => Ok(Accepted { path: here, text, shared }),
                    None => Err(value.invalid(&here, info, &format!("`{}`", self.text))),
                });
            } else if is_within(self.path, &here) {
                self.inside(value, &format!("{here}."), shared);
            } else {
                self.passed.push(here);
            }
        }
    }

    fn inside(&mut self, value: Value, parent: &str, shared: bool) {
        let Value::Choice(choice) = value else { return self.among(value.into_fields(), parent, shared) };
        for option in 0..choice.options().len() {
            choice.select(option);
            self.among(choice.fields(), parent, shared);
        }
    }
}
