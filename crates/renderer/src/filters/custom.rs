//! The user's own filter: a WGSL file, with sliders that the file declares.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shadowlab_settings::{Field, Info, Setting, Value, set};

use super::custom_code::Code;
use super::{Filter, Number, Recipe};
use crate::{Error, Result};

/// Far more than any filter, and quick to refuse.
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Custom {
    /// While it is empty, a small example runs.
    pub file: PathBuf,
    /// The value of each slider. One that is left out has the file's default.
    pub sliders: BTreeMap<String, f64>,
    /// The last text that compiled.
    #[serde(skip)]
    code: Arc<Code>,
}

impl Default for Custom {
    fn default() -> Self {
        Self { file: PathBuf::new(), sliders: BTreeMap::new(), code: Code::example() }
    }
}

impl Setting for Custom {
    fn value(&mut self) -> Value<'_> {
        const FILE: Info = Info::new("file", "File", "The WGSL file. Until one is named, a small example runs.");
        for (info, default) in &self.code.sliders {
            self.sliders.entry(info.name.into()).or_insert(*default);
        }
        let mut values: BTreeMap<_, _> = self.sliders.iter_mut().map(|(name, value)| (name.as_str(), value)).collect();
        let sliders = self.code.sliders.iter().filter_map(|&(info, _)| Some((info, Value::Number(values.remove(info.name)?))));
        let fields = std::iter::once((&FILE, Value::File(&mut self.file))).chain(sliders);
        Value::Group(fields.map(|(info, value)| Field { info, applies: true, value }).collect())
    }
}

impl Custom {
    pub(super) fn recipe(&self) -> Recipe {
        self.code.recipe()
    }

    /// Reads and checks the file. If it has a fault, the last good one stays in use.
    pub fn reload(&mut self) -> Result<()> {
        let fault = |line, cause: String| Error::Filter { file: self.file.clone(), line, cause };
        let code = if self.file.as_os_str().is_empty() {
            Code::example()
        } else {
            let bytes = std::fs::metadata(&self.file).map_err(|cause| fault(None, cause.to_string()))?.len();
            Error::check_bytes(&self.file.display().to_string(), bytes, LARGEST_FILE)?;
            let text = std::fs::read_to_string(&self.file).map_err(|cause| fault(None, cause.to_string()))?;
            Arc::new(Code::compile(text.trim_start_matches('\u{feff}')).map_err(|(line, cause)| fault(line, cause))?)
        };
        // A slider keeps its value through an edit, unless its range no longer allows it.
        let kept = |&(info, default): &(&Info, f64)| {
            (info.name.into(), self.sliders.get(info.name).copied().filter(|value| info.allows(*value)).unwrap_or(default))
        };
        self.sliders = code.sliders.iter().map(kept).collect();
        self.code = code;
        Ok(())
    }
}

impl Filter {
    /// This filter, with its present settings, as the text of a file for [`Custom`].
    pub fn as_wgsl(&self) -> String {
        if let Self::Custom(custom) = self {
            return custom.recipe().program.as_written();
        }
        // A file of one's own has plain storage. A filter with no `storage` has nothing to change.
        let mut plain = self.clone();
        for (path, value) in [("storage.precision", "bits32"), ("storage.mipmaps", "false"), ("storage.msaa", "false")] {
            _ = set(&mut plain, path, value);
        }
        let recipe = plain.recipe();
        let mut text = format!("//!radius {}\n//!reach {}\n", recipe.radius, recipe.reach);
        if let Some(moments) = recipe.moments {
            let words = [(moments.exponential, " exponential"), (!moments.linear, " nonlinear")];
            let words: String = words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
            _ = writeln!(text, "//!moments {}{words}", moments.channels);
        }
        for Number { name, value, info } in &recipe.numbers {
            _ = writeln!(text, "//!slider {name} {value} {} {} {}", info.min.min(*value), info.max, info.help);
        }
        text + &recipe.program.as_written()
    }
}
