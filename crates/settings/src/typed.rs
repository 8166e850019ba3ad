//! Values as people type them, or copy them from a preset or from the window.

use crate::Unit;

/// Without a pair of marks round it.
fn inside<'a>(text: &'a str, pairs: &[[char; 2]]) -> &'a str {
    let text = text.trim();
    pairs.iter().find_map(|&[open, close]| text.strip_prefix(open)?.strip_suffix(close)).map_or(text, str::trim)
}

/// Windows' shell passes single quotes on, and the window has no shell to take any away.
pub fn unquoted(text: &str) -> &str {
    inside(text, &[['"', '"'], ['\'', '\''], ['“', '”']])
}

pub fn toggle(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

pub fn is_automatic(text: &str) -> bool {
    ["auto", "automatic", "none"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// It may end in its own unit, and have a decimal comma unless that could part thousands, as in `1,500`.
pub fn number(text: &str, unit: Unit) -> Option<f64> {
    let text = text.strip_suffix(unit.suffix().trim()).unwrap_or(text).trim();
    let could_be_thousands = text.split_once(',').is_some_and(|(whole, part)| whole != "0" && part.len() == 3);
    text.replace('−', "-").replace(',', ".").parse().ok().filter(|_| !could_be_thousands)
}

/// They may be in brackets, and are parted by commas or else by spaces.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let text = inside(text, &[['(', ')'], ['[', ']']]);
    let parts: Vec<_> =
        if text.contains(',') { text.split_terminator(',').collect() } else { text.split_whitespace().collect() };
    parts.into_iter().map(|part| number(part, Unit::None)).collect()
}

/// A name may have brackets of its own, so only a list of quoted ones loses them.
pub fn names(text: &str) -> Vec<String> {
    let list = if text.contains('"') { inside(text, &[['[', ']']]) } else { text };
    list.split(',').map(unquoted).filter(|name| !name.is_empty()).map(Into::into).collect()
}
