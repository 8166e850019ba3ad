//! Settings that have no effect, because of the settings beside them.

use crate::path::walk;
use crate::{Entry, Setting, entries, is_within, set};

/// One setting, or one whole group, that has no effect.
#[derive(Debug, Clone, PartialEq)]
pub struct Idle {
    pub path: String,
    /// The path and the value of it and of each setting inside it.
    pub values: Vec<(String, String)>,
}

pub fn idle(settings: &(impl Setting + Clone)) -> Vec<Idle> {
    let mut found: Vec<Idle> = Vec::new();
    walk(settings.clone().value(), "", &mut |path, field| {
        let is_inside = |idle: &Idle| is_within(path, &idle.path);
        if !field.applies && !found.last().is_some_and(is_inside) {
            found.push(Idle { path: path.into(), values: Vec::new() });
        }
        if let Some(idle) = found.last_mut().filter(|idle| is_inside(idle)) {
            idle.values.extend(field.value.text().map(|text| (path.into(), text)));
        }
        true
    });
    found
}

impl Idle {
    pub fn holds(&self, path: &str) -> bool {
        is_within(path, &self.path)
    }

    /// The setting beside it that keeps it from having an effect. It is found by trying each.
    pub fn cause(&self, settings: &(impl Setting + Clone)) -> Option<Entry> {
        const MOST_TRIES: usize = 16;
        let group = |path: &str| path.rsplit_once('.').map(|(group, _)| group.to_owned());
        let wakes_it = |entry: &Entry, value: &str| {
            let mut changed = settings.clone();
            set(&mut changed, &entry.path, value).is_ok() && idle(&changed).iter().all(|idle| idle.path != self.path)
        };
        entries(settings).into_iter().filter(|entry| group(&entry.path) == group(&self.path)).find(|entry| {
            let mut values = entry.alternatives.iter().take(MOST_TRIES).cloned().chain([entry.info.max.to_string()]);
            values.any(|value| wakes_it(entry, &value))
        })
    }
}
