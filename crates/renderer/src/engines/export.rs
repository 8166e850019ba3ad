//! What the engines' exports share: their subject, the notes at their head, and the quoting of names.

use std::fmt::Write;

use super::{LightInFile, LightKinds};
use crate::stage::Shot;

/// What code is exported for.
#[derive(Debug, Clone)]
pub struct Subject {
    pub shot: Shot,
    /// The kinds of light that the code sets up.
    pub kinds: LightKinds,
    /// All of them, whether or not the shot has them.
    pub lights: Vec<LightInFile>,
    /// The names of the glTF nodes whose meshes cast no shadow.
    pub non_casting: Vec<String>,
    /// Those whose meshes the camera does not see, and those on whose meshes no shadow falls.
    pub shadows_only: Vec<String>,
    pub non_receiving: Vec<String>,
    /// Whether several nodes have one of those names.
    pub shares_names: bool,
    /// What else the picture depends on, each as a sentence in which the user's own text is [`quoted`].
    pub left_out: Vec<String>,
}

/// The comments under an export's first line.
pub(crate) struct Notes {
    pub(super) remarks: Vec<String>,
    pub(super) left_out: Vec<String>,
}

impl Notes {
    pub fn leave_out(&mut self, applies: bool, sentence: impl Into<String>) {
        self.left_out.extend(applies.then(|| sentence.into()));
    }

    /// As lines that begin with the language's mark for a comment.
    pub fn written(&self, mark: &str) -> String {
        let mut text = String::new();
        for (title, lines) in [("For this view", &self.remarks), ("Left out of this code", &self.left_out)] {
            if !lines.is_empty() {
                _ = writeln!(text, "{mark}\n{mark} {title}:");
            }
            for line in lines {
                _ = writeln!(text, "{mark} - {line}");
            }
        }
        text
    }
}

/// A string of Rust or JavaScript, which is also safe in any comment and within a page's `<script>`.
pub fn quoted(text: &str) -> String {
    quoted_with(text, |letter| letter.escape_unicode().to_string())
}

pub(super) fn quoted_with(text: &str, escape: fn(char) -> String) -> String {
    let written = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' if letter != '<' => letter.into(),
        _ if letter.is_alphanumeric() => letter.into(),
        _ => escape(letter),
    };
    format!("\"{}\"", text.chars().map(written).collect::<String>())
}

/// A list in square brackets, with an item to each line.
pub(super) fn listed(items: impl Iterator<Item = String>, indent: &str) -> String {
    let lines: String = items.map(|item| format!("\n{indent}{item},")).collect();
    if lines.is_empty() { "[]".into() } else { format!("[{lines}\n]") }
}
