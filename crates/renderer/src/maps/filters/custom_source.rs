//! The text of a user's filter: its file, and the files of the user's that it includes.

use std::path::{Path, PathBuf};

use shadowlab_scene::Storage;

use crate::{Error, Result};

/// For all the files together. It is far more than any filter, and quick to refuse.
const MOST_BYTES: u64 = 1 << 20;
const MOST_FILES: usize = 64;

/// What follows `//!` on a line. An indented one that begins with no known word is a comment.
pub fn directive(line: &str) -> Option<&str> {
    let words = line.trim_start().strip_prefix("//!")?.trim();
    let is_known = ["include", "slider", "radius", "reach", "moments"].iter().any(|word| words.starts_with(word));
    (is_known || line.starts_with("//!")).then_some(words)
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Source {
    /// Each file in turn, line for line, with nothing left to include but the built-in files.
    pub text: String,
    /// Each file, and how many lines come before its own.
    parts: Vec<(PathBuf, usize)>,
}

impl Source {
    /// Text that includes only built-in files.
    pub fn built_in(text: &str) -> Self {
        Self { text: text.into(), parts: Vec::new() }
    }

    /// `files` gains each file that is looked for, even on a fault, since to mend any of them may cure it.
    pub fn read(storage: &dyn Storage, file: &Path, files: &mut Vec<PathBuf>) -> Result<Self> {
        files.push(file.into());
        let mut reader = Reader { storage, files, source: Self::default(), taken: Vec::new(), bytes: 0 };
        let text = reader.text_of(file).map_err(|cause| Error::Filter { file: file.into(), line: None, cause })?;
        reader.take(file, &text.unwrap_or_default())?;
        Ok(reader.source)
    }

    /// A fault at a line of the whole text, counted from 1, or in no one line.
    pub fn fault(&self, line: Option<usize>, cause: impl Into<String>) -> Error {
        let part = self.parts.iter().rfind(|(_, before)| *before < line.unwrap_or(1));
        let (file, before) = part.cloned().unwrap_or_default();
        Error::Filter { file, line: line.map(|line| line - before), cause: cause.into() }
    }
}

struct Reader<'a> {
    storage: &'a dyn Storage,
    files: &'a mut Vec<PathBuf>,
    source: Source,
    /// The true paths of the files that have been read.
    taken: Vec<PathBuf>,
    bytes: u64,
}

impl Reader<'_> {
    /// `None` if it has been read already, since a file is brought in once.
    fn text_of(&mut self, file: &Path) -> Result<Option<String>, String> {
        let real = self.storage.real_path(file).map_err(|cause| cause.to_string())?;
        if self.taken.contains(&real) {
            return Ok(None);
        }
        // To open a pipe would wait for its other end.
        if self.storage.size(&real).map_err(|cause| cause.to_string())?.is_none() {
            return Err("it is not a plain file".into());
        }
        if self.taken.len() == MOST_FILES {
            return Err(format!("a filter can be made of at most {MOST_FILES} files"));
        }
        let bytes = self.storage.read_start(&real, MOST_BYTES + 1).map_err(|cause| cause.to_string())?;
        self.bytes += bytes.len() as u64;
        if self.bytes > MOST_BYTES {
            return Err(format!("a filter can be at most {} MiB, with all that it includes", MOST_BYTES >> 20));
        }
        self.taken.push(real);
        String::from_utf8(bytes).map(Some).map_err(|_| "it is not UTF-8 text, as WGSL must be; save it as UTF-8".into())
    }

    fn take(&mut self, file: &Path, text: &str) -> Result<()> {
        self.source.parts.push((file.into(), self.source.text.lines().count()));
        let mut included = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let line = match included_name(line) {
                None => line.into(),
                Some(name) if shadowlab_shaders::source(&name).is_some() => format!("//!include {name}"),
                Some(name) => {
                    let fault = |cause| Error::Filter { file: file.into(), line: Some(number), cause };
                    included.extend(self.beside(file, &name).map_err(fault)?);
                    String::new()
                }
            };
            self.source.text.extend([&line, "\n"]);
        }
        included.iter().try_for_each(|(file, text)| self.take(file, text))
    }

    fn beside(&mut self, file: &Path, name: &str) -> Result<Option<(PathBuf, String)>, String> {
        let path = file.with_file_name(name);
        if !self.files.contains(&path) {
            self.files.push(path.clone());
        }
        if self.storage.size(&path).is_err() {
            let built_in: Vec<_> = shadowlab_shaders::FILES.iter().map(|(name, _)| name).collect();
            let hint = shadowlab_settings::nearest(name, &built_in).map(|name| format!("; did you mean `{name}`?"));
            let hint = hint.unwrap_or_default();
            return Err(format!("there is no `{name}` to include, beside this file or among the built-in ones{hint}"));
        }
        let text = self.text_of(&path).map_err(|cause| format!("`{name}` cannot be included: {cause}"))?;
        Ok(text.map(|text| (path, text)))
    }
}

/// The file that a line includes. Its name may have spaces, quotes round it, and backslashes.
fn included_name(line: &str) -> Option<String> {
    let (word, name) = directive(line)?.split_once(char::is_whitespace)?;
    (word == "include").then(|| name.trim().trim_matches('"').replace('\\', "/"))
}
