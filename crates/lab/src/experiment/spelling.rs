//! Rewrites what people type in a preset as RON wants it, wherever it can mean only one thing. Each word keeps its line
//! and column, so an error still points at the right place.

/// The words before a string that make it a path.
const BEFORE_PATH: [&str; 2] = ["File", "file"];

pub fn respelled(typed: &str) -> String {
    // Some editors end a file with Ctrl-Z.
    let typed = typed.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a']);
    let typed = typed.replace("\r\n", "\n").replace('\r', "\n");
    let (mut ron, mut last_word) = (String::with_capacity(typed.len()), "");
    let is_space = |mark: char| mark != '\n' && (mark.is_whitespace() || matches!(mark, '\u{200b}' | '\u{feff}'));
    for (kind, token) in tokens(&typed) {
        match kind {
            Token::Text if BEFORE_PATH.contains(&last_word) => ron += &path(token),
            Token::Word => ron += &word(token),
            // Web pages and word processors put in spaces that do not break, or have no width.
            Token::Mark if token.starts_with(is_space) => ron.push(' '),
            _ => ron += token,
        }
        if kind == Token::Word {
            last_word = token;
        }
    }
    ron
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    /// A name or a number.
    Word,
    Text,
    /// A comment or a raw string.
    Verbatim,
    Mark,
}

pub fn tokens(mut text: &str) -> impl Iterator<Item = (Token, &str)> {
    std::iter::from_fn(move || {
        let (kind, length) = next_token(text, text.chars().next()?);
        let token;
        (token, text) = text.split_at(length);
        Some((kind, token))
    })
}

/// Its kind, and its length in bytes. One that is not closed runs to the end.
fn next_token(text: &str, first: char) -> (Token, usize) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '+' | '-' | '−');
    let (kind, length) = if text.starts_with("//") {
        (Token::Verbatim, text.find('\n'))
    } else if text.starts_with("/*") {
        (Token::Verbatim, block_comment(text))
    } else if let Some((hashes, inside)) = raw_string(text) {
        let end = format!("\"{hashes}");
        (Token::Verbatim, inside.find(&end).map(|at| text.len() - inside.len() + at + end.len()))
    } else if first == '"' {
        (Token::Text, string(text))
    } else if is_in_word(first) {
        (Token::Word, text.find(|letter| !is_in_word(letter)))
    } else {
        (Token::Mark, Some(first.len_utf8()))
    };
    (kind, length.unwrap_or(text.len()))
}

/// They nest.
fn block_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        let (change, step) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (1, 2),
            b"*/" => (-1, 2),
            _ => (0, 1),
        };
        (depth, at) = (depth + change, at + step);
    }
    Some(at)
}

/// Its hashes, and all that follows its opening quote.
fn raw_string(text: &str) -> Option<(&str, &str)> {
    let after_r = text.strip_prefix('r')?;
    let (hashes, rest) = after_r.split_at(after_r.find(|letter| letter != '#')?);
    Some((hashes, rest.strip_prefix('"')?))
}

fn string(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// A path pasted from Windows has single backslashes, and `art\new\tree.glb` holds neither a new line nor a tab.
fn path(quoted: &str) -> String {
    let unescaped =
        [r"\\", r#"\""#, r"\'", r"\u{"].iter().fold(quoted.to_owned(), |text, escape| text.replace(escape, ""));
    if unescaped.contains('\\') { quoted.replace('\\', "/") } else { quoted.into() }
}

fn word(typed: &str) -> String {
    let typed = typed.replace('−', "-");
    // RON takes a whole number for any number, but not the reverse.
    let is_whole = |number: &f64| number.is_sign_positive() && *number == f64::from(*number as u32);
    match (typed.to_ascii_lowercase().as_str(), typed.parse().ok().filter(is_whole)) {
        (_, Some(whole)) => format!("{whole:<width$}", width = typed.len()),
        // The window and `--set` call a number that is left to the program `auto`. `Auto` could be a choice.
        ("auto", _) if typed == "auto" => "None".into(),
        (flag @ ("true" | "false"), _) => flag.into(),
        _ => typed,
    }
}
