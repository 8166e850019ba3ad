//! Says what to type where a preset is not RON. The parser's own messages name only the mark that it expected.

use ron::Error as Ron;
use ron::error::{Position, SpannedError};
use shadowlab_settings::suggestion;

const OUTLINE: &str = "a preset is in round brackets, like `(settings: (filter: Pcf()))`";
const NUMBER: &str = "write a number with a decimal point, and no unit or separator, like `1500` or `0.5`";

/// The text on each side of the place where the parser stopped, without the spaces there.
struct Place<'a> {
    before: &'a str,
    after: &'a str,
}

impl<'a> Place<'a> {
    fn of(text: &'a str, Position { line, col }: Position) -> Self {
        let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let in_line: usize = text[line_start..].chars().take(col.saturating_sub(1)).map(char::len_utf8).sum();
        let (before, after) = text.split_at(line_start + in_line);
        Self { before: before.trim_end(), after: after.trim_start() }
    }

    fn last_word(&self) -> &'a str {
        self.before.rsplit(|letter| !is_in_word(letter)).next().unwrap_or_default()
    }

    fn next_word(&self) -> &'a str {
        self.after.split(|letter| !is_in_word(letter)).next().unwrap_or_default()
    }

    /// The name of the field whose value is being read.
    fn field(&self) -> &'a str {
        Self { before: self.before.rsplit_once(':').unwrap_or_default().0.trim_end(), ..*self }.last_word()
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.' | '-')
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '.'))
}

pub fn explained(text: &str, SpannedError { code, span }: &SpannedError) -> String {
    let place = Place::of(text, span.end);
    let specific = wrong_name(code).or_else(|| foreign_mark(code, &place)).or_else(|| wrong_value(code, &place));
    specific.or_else(|| wrong_punctuation(code, &place)).unwrap_or_else(|| code.to_string())
}

fn wrong_name(code: &Ron) -> Option<String> {
    Some(match code {
        Ron::NoSuchEnumVariant { expected, found, .. } if expected.contains(&"BuiltIn") => {
            format!("`{found}` is not known here; {}", usage("scene")?)
        }
        Ron::NoSuchStructField { expected, found, .. } | Ron::NoSuchEnumVariant { expected, found, .. } => {
            let hint = if expected.is_empty() { "it has no settings".into() } else { suggestion(found, expected) };
            format!("`{found}` is not known here; {hint}")
        }
        Ron::DuplicateStructField { field, .. } => format!("`{field}` is given twice; remove one"),
        Ron::SuggestRawIdentifier(word) if is_number(word) => format!("`{word}` has no name before it; {NUMBER}"),
        Ron::SuggestRawIdentifier(word) if word.contains('.') => {
            "a preset nests what `--set` joins with dots, like `settings: (map: (resolution: 512))`".into()
        }
        Ron::SuggestRawIdentifier(word) => {
            format!("`{word}` is not a name; a choice is written like `NormalOffset`, and a field like `half_angle`")
        }
        Ron::ExpectedDifferentStructName { expected: "Experiment", .. } => OUTLINE.into(),
        Ron::ExpectedDifferentStructName { found, .. } => format!("expected `(` and settings here, not `{found}`"),
        _ => return None,
    })
}

/// The habits of other formats, and of word processors.
fn foreign_mark(code: &Ron, place: &Place) -> Option<String> {
    let next = match code {
        // These are found after the place that they are about.
        Ron::Message(_) | Ron::InvalidValueForType { .. } | Ron::InvalidEscape(_) | Ron::ExpectedStringEnd => {
            return None;
        }
        Ron::ExpectedAttribute => '#',
        _ => place.after.chars().next()?,
    };
    let fix = match next {
        _ if *code == Ron::ExpectedMap && place.field() != "sliders" => {
            r#"a light's overrides are written like `lights: {"Hall lamp": {"lamps.resolution": 512}}`"#
        }
        '#' => "a comment starts with `//`, not `#`",
        '=' => "write `:` after a name, not `=`",
        ';' => "write `,` between settings, not `;`",
        '{' | '}' => "write round brackets, not braces, and names without quotes: a preset is RON, not JSON",
        '\'' | '‘' | '’' | '“' | '”' | '„' => "write text in straight double quotes, like `\"this\"`",
        _ => return None,
    };
    Some(fix.into())
}

/// How a field is written, for those that are not plain settings.
fn usage(field: &str) -> Option<&'static str> {
    match field {
        "scene" => Some("write `scene: File(\"level.glb\")` or `scene: BuiltIn(\"garden\")`"),
        "versus" => Some("write `versus: Settings(filter: Pcf())` or `versus: Reference`"),
        _ => None,
    }
}

fn wrong_value(code: &Ron, place: &Place) -> Option<String> {
    let (field, last, is_quoted) = (place.field(), place.last_word(), place.after.starts_with('"'));
    Some(match code {
        Ron::ExpectedNamedStructLike("Experiment") if place.before.is_empty() && place.after.is_empty() => {
            format!("it is empty; {OUTLINE}")
        }
        Ron::ExpectedNamedStructLike("Experiment") => OUTLINE.into(),
        Ron::ExpectedIdentifier if place.before.ends_with(':') && usage(field).is_some() => usage(field)?.into(),
        Ron::ExpectedIdentifier | Ron::ExpectedInteger | Ron::ExpectedFloat if is_quoted => {
            "remove the quotes: only notes, paths and the names of scenes and objects have them".into()
        }
        Ron::ExpectedIdentifier if place.before.ends_with(':') => {
            format!("`{field}` takes the name of a choice; `shadowlab settings` lists them")
        }
        Ron::ExpectedInteger | Ron::IntegerOutOfBounds | Ron::InvalidIntegerDigit { .. } => {
            format!("`{field}` must be a whole number in its range, which `shadowlab settings` gives")
        }
        Ron::ExpectedFloat if place.after.to_lowercase().starts_with("auto") => "write `auto`, in lower case".into(),
        Ron::ExpectedFloat => format!("`{field}` must be a number; {NUMBER}"),
        Ron::ExpectedBoolean => format!("write `{field}: true` or `{field}: false`"),
        Ron::ExpectedString => "write text in double quotes, like `\"level.glb\"`".into(),
        Ron::ExpectedStringEnd => "this text has no closing `\"`".into(),
        Ron::InvalidEscape(_) => r"write a backslash in text as `\\`".into(),
        Ron::ExpectedArray => format!("`{field}` is a list, even of one; write `{field}: [...]`"),
        Ron::ExpectedNamedStructLike(name) if name.contains("Vec") => {
            format!(
                "write `{field}` as numbers in round brackets, like `{}`",
                if name.ends_with('2') { "(1920, 1080)" } else { "(0, 1.5, 10)" }
            )
        }
        Ron::ExpectedNamedStructLike(_) => format!("`{field}` has settings of its own; write `{field}: (name: value)`"),
        Ron::ExpectedStructLike if !last.is_empty() => {
            format!("`{last}` needs brackets; it is written like `{last}()`")
        }
        _ => return None,
    })
}

fn wrong_punctuation(code: &Ron, place: &Place) -> Option<String> {
    let (field, last, next) = (place.field(), place.last_word(), place.next_word());
    let is_field_next = place.after[next.len()..].trim_start().starts_with(':');
    Some(match code {
        Ron::ExpectedMapColon => format!("write `:` and a value after `{last}`"),
        Ron::TrailingCharacters => "the preset has ended before this; is there a `)` too many?".into(),
        Ron::ExpectedIdentifier if place.after.starts_with(',') => "there is a `,` too many".into(),
        Ron::Eof
        | Ron::ExpectedComma
        | Ron::ExpectedIdentifier
        | Ron::ExpectedStructLikeEnd
        | Ron::ExpectedArrayEnd
            if place.after.is_empty() =>
        {
            "the file ends before its last `)`; is one missing, or is the file cut short?".into()
        }
        Ron::ExpectedComma if is_field_next => format!("write `,` before `{next}`"),
        Ron::ExpectedComma if is_number(last) && next.starts_with('.') => format!("`{field}` must be a whole number"),
        Ron::ExpectedComma if is_number(last) && !is_number(next) && !place.after.starts_with([')', ']']) => {
            NUMBER.into()
        }
        Ron::ExpectedComma if !last.is_empty() && place.after.starts_with('(') => {
            format!("`{last}` has no settings; write it with no brackets")
        }
        Ron::ExpectedComma => "write `,` between values, or close the bracket that is open".into(),
        Ron::ExpectedStructLikeEnd => {
            format!("expected `)`; has `{field}` too many values? A decimal is written `0.5`")
        }
        _ => return None,
    })
}
