//! The user's own filter: a WGSL file, with sliders that the file declares.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shadowlab_scene::Storage;
use shadowlab_settings::{Field, Info, Setting, Value, suggestion};

use super::custom_code::Code;
use super::custom_source::Source;
use super::Recipe;
use crate::Result;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Custom {
    /// While it is empty, a small example runs.
    pub file: PathBuf,
    /// The value of each slider. One that is left out has the file's default.
    pub sliders: BTreeMap<String, f64>,
    /// The last text that compiled.
    #[serde(skip)]
    code: Arc<Code>,
    /// The files that were looked for when it was last read.
    #[serde(skip)]
    sought: Vec<PathBuf>,
    /// The sliders that were given no value, and took the default of the code then in use.
    #[serde(skip)]
    defaulted: BTreeSet<String>,
    /// Why some values were not taken.
    #[serde(skip)]
    refusals: Vec<String>,
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, &self.sliders, &self.code) == (&other.file, &other.sliders, &other.code)
    }
}

impl Default for Custom {
    fn default() -> Self {
        Self { file: PathBuf::new(), sliders: BTreeMap::new(), code: Code::example(), sought: Vec::new(), defaulted: BTreeSet::new(), refusals: Vec::new() }
    }
}

impl Setting for Custom {
    fn value(&mut self) -> Value<'_> {
        const FILE: Info = Info { shared: true, ..Info::new("file", "File", "The WGSL file. Until one is named, a small example runs.") };
        for (info, default) in &self.code.sliders {
            if !self.sliders.contains_key(info.name) {
                self.sliders.insert(info.name.into(), *default);
                self.defaulted.insert(info.name.into());
            }
        }
        let mut values: BTreeMap<_, _> = self.sliders.iter_mut().map(|(name, value)| (name.as_str(), value)).collect();
        let sliders = self.code.sliders.iter().filter_map(|&(info, _)| Some((info, Value::Number(values.remove(info.name)?))));
        let fields = std::iter::once((&FILE, Value::File(&mut self.file))).chain(sliders);
        Value::Group(fields.map(|(info, value)| Field { info, applies: true, value }).collect())
    }
}

impl Custom {
    pub(super) fn recipe(&self) -> Recipe {
        let notes: Vec<_> = self.refusals.iter().chain(&self.code.note).map(String::as_str).collect();
        Recipe { note: (!notes.is_empty()).then(|| notes.join("\n")), ..self.code.recipe() }
    }

    /// Its file, and those of the user's that it includes or tries to.
    pub fn files(&self) -> Vec<PathBuf> {
        match self.sought.first() {
            Some(first) if *first == self.file => self.sought.clone(),
            _ => vec![self.file.clone()],
        }
    }

    /// The code that runs, as one file that includes only built-in ones.
    pub fn text(&self) -> &str {
        &self.code.text
    }

    /// Reads and checks the file. If it has a fault, the last good one stays in use.
    pub fn reload(&mut self, storage: &dyn Storage) -> Result<()> {
        self.sought.clear();
        let code = match self.file.as_os_str().is_empty() {
            true => Code::example(),
            false => Arc::new(Code::compile(&Source::read(storage, &self.file, &mut self.sought)?)?),
        };
        let old = std::mem::replace(&mut self.code, code);
        if old != self.code {
            self.refusals.clear();
        }
        self.carry_sliders(&old);
        Ok(())
    }

    /// A slider keeps its value if the code allows it. Otherwise it says so, unless an edit has taken the slider away.
    fn carry_sliders(&mut self, old: &Arc<Code>) {
        let defaults: BTreeMap<String, _> = self.code.sliders.iter().map(|&(info, default)| (info.name.into(), default)).collect();
        let defaulted = std::mem::replace(&mut self.defaulted, defaults.keys().cloned().collect());
        for (name, value) in std::mem::replace(&mut self.sliders, defaults) {
            if defaulted.contains(&name) && old.slider(&name).is_some_and(|(_, default)| default == value) {
                continue;
            }
            match self.code.slider(&name) {
                Some((info, _)) if info.allows(value) => {
                    self.defaulted.remove(&name);
                    self.sliders.insert(name, value);
                }
                Some((info, default)) => self.refusals.push(format!(
                    "The slider `{name}` must be {}, not {value}, so it is {default}.",
                    info.expected(false)
                )),
                None if *old != Code::example() && old.slider(&name).is_some() => {}
                None => {
                    let known: Vec<_> = self.code.sliders.iter().map(|(info, _)| info.name).collect();
                    let hint = if known.is_empty() { "it has none".into() } else { suggestion(&name, &known) };
                    self.refusals.push(format!("The filter has no slider `{}`; {hint}", name.escape_debug()));
                }
            }
        }
    }
}
