//! The statements, words and numbers of OBJ and MTL text.

use std::borrow::Cow;

use rayon::iter::Either;

/// Each statement, with the number of the line on which it ends.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    // A line may also end in a carriage return alone, as on the classic Mac.
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    std::iter::from_fn(move || {
        let (mut number, mut line) = lines.next()?;
        let mut joined = String::new();
        while let Some(start) = continued(line) {
            joined.extend([start, " "]);
            (number, line) = lines.next().unwrap_or((number, ""));
        }
        Some((number, if joined.is_empty() { line.into() } else { (joined + line).into() }))
    })
}

/// A line without its last backslash, if that joins it to the next. One that ends a name or a comment does not: it may
/// be half of a letter in Shift JIS, or the end of a folder's path.
fn continued(line: &str) -> Option<&str> {
    let start = line.trim_end().strip_suffix('\\').filter(|start| !start.contains('#'))?;
    let is_named = matches!(split_word(start).0, "o" | "g" | "usemtl" | "newmtl");
    (!is_named || start.ends_with(char::is_whitespace)).then_some(start)
}

/// The first word of a line, and the rest. Some exporters end a file with zeros or with Ctrl-Z, and files that were
/// joined have a byte-order mark in the middle.
pub fn split_word(line: &str) -> (&str, &str) {
    let line = line.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '\u{feff}');
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before any comment. Names may hold a `#`, so this is for numbers only.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split_once('#').map_or(text, |(before, _)| before);
    // Nearly every line is ASCII, which is much quicker to split.
    if text.is_ascii() { Either::Left(text.split_ascii_whitespace()) } else { Either::Right(text.split_whitespace()) }
}

/// A name without what may be a comment after it. 3ds Max names a material `Material #1`.
pub fn before_comment(name: &str) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| {
        name[..at].ends_with(char::is_whitespace) && !name[at + 1..].starts_with(|next: char| next.is_ascii_digit())
    };
    name.match_indices('#').find(is_comment).map_or(name, |(at, _)| name[..at].trim_end())
}

/// An exporter that follows its locale writes a decimal comma, and a script may write commas between numbers.
pub fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.trim_end_matches(',').replace(',', ".").parse()).ok()
}

/// The numbers that the text starts with, as many as there are.
pub fn numbers<const N: usize>(text: &str) -> [Option<f64>; N] {
    let mut found = words(text).map_while(number).fuse();
    std::array::from_fn(|_| found.next())
}
