//! Wavefront OBJ, with its MTL files.

mod geometry;
mod library;
mod materials;
mod polygon;
mod smoothing;
mod statements;
mod texture_map;

use statements::Statements;

use super::files::{Files, text};
use super::{Cause, Progress};
use crate::Scene;

pub fn read(bytes: Vec<u8>, files: &Files, progress: Progress) -> Result<Scene, Cause> {
    statements::check_size(&bytes)?;
    let statements = Statements::tidy(&text(&bytes)?)?;
    drop(bytes);
    progress(0.2);
    let mut scene = geometry::read(&statements)?;
    if statements.points_and_lines > 0 {
        scene.warnings.push(format!("points and lines are left out (statements: {})", statements.points_and_lines));
    }
    let library = library::read(&statements.libraries, files, &mut scene.warnings);
    materials::load(&statements.materials, &library, files, &mut scene, &|done| progress(0.6 + 0.4 * done));
    Ok(scene)
}

/// A line may also end in a carriage return alone, as on the classic Mac.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The first word of a line, and the rest. Some exporters end a file with zeros, or with Ctrl-Z.
fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before any comment. Names may hold a `#`, so this is for numbers only.
fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split_once('#').map_or(text, |(before, _)| before).split_whitespace()
}

/// An exporter that follows its locale writes a decimal comma.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

/// Runs one of tobj's parsers, whose errors do not say where they are.
fn parse<T>(text: &str, parser: impl Fn(&mut &[u8]) -> Result<T, tobj::LoadError>) -> Result<T, Cause> {
    let mut unread = text.as_bytes();
    parser(&mut unread).map_err(|error| {
        let line = text[..text.len() - unread.len()].lines().count();
        Cause::Malformed(format!("line {line}: {error}"))
    })
}
