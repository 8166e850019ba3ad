//! Parses a glTF file's JSON, if it is within the limits.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::schema::{Header, Node, Root};
use crate::import::Cause;
use crate::import::budget::{Budget, check_room};
use crate::import::text::{decode, excerpt};
use crate::limits;

pub fn parse(json: &[u8]) -> Result<Root, Cause> {
    let text = decode(json)?;
    // Some exporters pad with zeros.
    let text = text.trim_end_matches('\0');
    if !text.trim_start().starts_with('{') && !text.contains("\"asset\"") {
        return Err(Cause::UnknownFormat);
    }
    check_size(text)?;
    let parsed = serde_json::from_str(text).or_else(|error| with_whole_numbers(text, &error).ok_or(error));
    parsed.map_err(|error| match serde_json::from_str::<Header>(text) {
        Ok(Header { asset }) if asset.version.starts_with('1') => Cause::Unsupported("glTF 1".into()),
        _ if error.is_eof() => Cause::Malformed(format!("its JSON is cut short at line {}", error.line())),
        _ if error.is_syntax() => not_json(text, &error),
        _ => error.into(),
    })
}

/// Shows what is there, since a file is often one line, and an exporter's `NaN` or a comment is hard to find in it.
fn not_json(text: &str, error: &serde_json::Error) -> Cause {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let found = excerpt(&line[line.floor_char_boundary(error.column().saturating_sub(1))..]);
    Cause::Malformed(format!("its JSON is not valid glTF: {error}, where it has `{found}`"))
}

/// glTF lets an index or a count be written as `3.0`, which serde refuses. Few files do, so this is a second try.
fn with_whole_numbers(text: &str, first_error: &serde_json::Error) -> Option<Root> {
    /// The most that a byte of JSON can take as a [`Value`].
    const GROWTH: u64 = 100;
    fn make_whole(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(make_whole),
            Value::Object(fields) => fields.values_mut().for_each(make_whole),
            _ => {
                if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                    *value = (number as u32).into();
                }
            }
        }
    }
    if !first_error.is_data() || check_room(GROWTH * text.len() as u64).is_err() {
        return None;
    }
    let mut value = serde_json::from_str(text).ok()?;
    make_whole(&mut value);
    serde_json::from_value(value).ok()
}

/// Three bytes of JSON can make an object of hundreds.
fn check_size(text: &str) -> Result<(), Cause> {
    /// A list of these takes no memory.
    #[derive(Deserialize)]
    struct Counted {
        nodes: Vec<IgnoredAny>,
    }
    let objects = text.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count() as u64;
    Budget::new("JSON objects and arrays", limits::JSON_OBJECTS).spend(objects)?;
    if objects > limits::NODES {
        let nodes = serde_json::from_str(text).map_or(0, |Counted { nodes }| nodes.len());
        Budget::new("nodes", limits::NODES).spend(nodes as u64)?;
    }
    // A node is the largest object, and a list may have twice the room that it uses.
    check_room(objects * 2 * size_of::<Node>() as u64)
}
