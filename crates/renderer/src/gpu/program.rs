//! Shader programs, put together from WGSL files. A line `//!include lib/x.wgsl` brings another file in, once.

use std::fmt::Write;
use std::sync::Arc;

use shadowlab_settings::Choice;

/// The recipe for one shader module, and its key in the cache.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// WGSL from outside the binary. It goes first, so that errors in it have their own line numbers.
    text: Option<Arc<str>>,
    files: Vec<&'static str>,
    declarations: String,
}

impl Program {
    pub fn new(file: &'static str) -> Self {
        Self::default().with(file)
    }

    pub fn from_text(text: Arc<str>) -> Self {
        Self { text: Some(text), ..Self::default() }
    }

    pub fn with(mut self, file: &'static str) -> Self {
        self.files.push(file);
        self
    }

    pub fn declare(mut self, declaration: std::fmt::Arguments) -> Self {
        _ = writeln!(self.declarations, "{declaration}");
        self
    }

    pub fn constant(self, name: &str, value: u32) -> Self {
        self.declare(format_args!("const {name} = {value}u;"))
    }

    pub fn flag(self, name: &str, on: bool) -> Self {
        self.declare(format_args!("const {name} = {on};"))
    }

    /// Declares `NAME_IS_OPTION` for each option.
    pub fn choice(self, name: &str, choice: &dyn Choice) -> Self {
        choice.options().iter().enumerate().fold(self, |program, (index, option)| {
            program.flag(&format!("{name}_IS_{}", option.name.to_uppercase()), index == choice.selected())
        })
    }

    /// Its own text and files, and then its declarations, with the includes left as they are written.
    pub(crate) fn as_written(&self) -> String {
        let files = self.files.iter().filter_map(|file| shadowlab_shaders::source(file));
        let parts: Vec<_> = self.text.as_deref().into_iter().chain(files).chain([self.declarations.as_str()]).collect();
        parts.join("\n")
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.text.is_none()
    }

    pub(super) fn label(&self) -> Option<&'static str> {
        self.files.last().copied()
    }

    /// The whole module. An include that names no file keeps it from compiling.
    pub fn source(&self) -> String {
        fn includes(text: &str) -> impl Iterator<Item = &str> {
            text.lines().filter_map(|line| line.strip_prefix("//!include ")).map(str::trim)
        }
        let text = self.text.as_deref().unwrap_or_default();
        let mut source = format!("{text}\n{}", self.declarations);
        let mut waiting: Vec<&str> = includes(text).chain(self.files.iter().copied()).collect();
        let mut taken = Vec::new();
        while let Some(file) = waiting.pop() {
            if taken.contains(&file) {
                continue;
            }
            taken.push(file);
            match shadowlab_shaders::source(file) {
                Some(text) => {
                    source += text;
                    waiting.extend(includes(text));
                }
                None => _ = writeln!(source, "const_assert false; // There is no {file:?} to include."),
            }
        }
        source
    }
}
