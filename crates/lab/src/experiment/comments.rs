//! Keeping a preset's comments when it is saved over. Each goes back above the field that it stood beside.

use std::collections::{BTreeMap, HashSet};

use super::spelling::{Token, tokens};

/// The fields round a place in a preset, and for those in a list their places in it: `lights`, `0`, `emitter`.
type Place = Vec<String>;

enum Landmark<'a> {
    /// With the byte that its name starts at.
    Field(Place, usize),
    Comment(&'a str),
    LineEnd,
}

fn landmarks(text: &str) -> Vec<Landmark<'_>> {
    /// An open bracket, with the field that it is in the middle of or, in a list, how many items have gone before.
    struct Level<'a> {
        field: Option<&'a str>,
        items: usize,
    }
    let (mut found, mut levels, mut word, mut at) = (Vec::new(), Vec::<Level>::new(), ("", 0), 0);
    for (kind, token) in tokens(text) {
        match (kind, token, levels.last_mut()) {
            (Token::Verbatim, ..) if token.starts_with('/') => found.push(Landmark::Comment(token.trim_end())),
            (Token::Word | Token::Text, ..) => word = (token, at),
            (_, "\n", _) => found.push(Landmark::LineEnd),
            (_, "(" | "[" | "{", _) => levels.push(Level { field: None, items: 0 }),
            (_, ")" | "]" | "}", _) => drop(levels.pop()),
            (_, ",", Some(level)) => level.items += 1,
            (_, ":", Some(level)) => {
                level.field = Some(word.0);
                let name = |level: &Level| level.field.map_or(level.items.to_string(), Into::into);
                found.push(Landmark::Field(levels.iter().map(name).collect(), word.1));
            }
            _ => {}
        }
        at += token.len();
    }
    found
}

/// A comment is of the field before it on its line, or else of the next. One with no field is of the whole file.
fn by_place(text: &str) -> Vec<(Place, &str)> {
    let (mut placed, mut waiting, mut on_line) = (Vec::new(), Vec::new(), None);
    let mut is_heading = true;
    for landmark in landmarks(text) {
        match (landmark, &on_line) {
            (Landmark::Comment(comment), _) if is_heading => placed.push((Place::new(), comment)),
            (Landmark::Comment(comment), Some(place)) => placed.push((Place::clone(place), comment)),
            (Landmark::Comment(comment), None) => waiting.push(comment),
            (Landmark::Field(place, _), _) => {
                placed.extend(waiting.drain(..).map(|comment| (place.clone(), comment)));
                (on_line, is_heading) = (Some(place), false);
            }
            (Landmark::LineEnd, _) => on_line = None,
        }
    }
    placed.extend(waiting.into_iter().map(|comment| (Place::new(), comment)));
    placed
}

/// `new` has one field to a line. The comments of a field that has gone stand above the nearest one round it.
pub fn carried_over(old: &str, new: &str) -> String {
    let fields: Vec<_> = landmarks(new)
        .into_iter()
        .filter_map(|landmark| if let Landmark::Field(place, at) = landmark { Some((place, at)) } else { None })
        .collect();
    let known: HashSet<_> = fields.iter().map(|(place, _)| place).collect();
    let mut comments = BTreeMap::<_, Vec<_>>::new();
    for (mut place, comment) in by_place(old) {
        while !known.contains(&place) && place.pop().is_some() {}
        comments.entry(place).or_default().push(comment);
    }

    let (mut text, mut copied) = (String::new(), 0);
    for (place, at) in [(Place::new(), 0)].iter().chain(&fields) {
        let indent = &new[new[..*at].trim_end_matches(' ').len()..*at];
        text += &new[std::mem::replace(&mut copied, *at)..*at];
        comments.remove(place).into_iter().flatten().for_each(|comment| text.extend([comment, "\n", indent]));
    }
    text + &new[copied..]
}
