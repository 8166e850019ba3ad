//! Text whose names may be in a legacy encoding. Which one is unknown, so their bytes are kept and not guessed at.

use std::borrow::Cow;
use std::ffi::OsString;

use encoding_rs::{Encoding, UTF_8};

use super::Cause;
use super::budget::check_room;

/// A byte that is not UTF-8 is held as the private-use letter at this offset, so different names stay different.
const RAW_BYTES: u32 = 0x10_ff00;

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Cause> {
    // A byte that is not UTF-8 becomes four.
    check_room(4 * bytes.len() as u64)?;
    Ok(match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => encoding.decode(bytes).0,
        Some((_, mark)) => keeping_bytes(&bytes[mark..]),
        None => keeping_bytes(bytes),
    })
}

pub fn keeping_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte))));
    }
    text.into()
}

fn original_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for letter in text.chars() {
        match u32::from(letter).checked_sub(RAW_BYTES + 0x80) {
            Some(above_ascii) => bytes.push(0x80 + above_ascii as u8),
            None => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// A name as it is shown to the user.
pub fn legible(name: &str) -> String {
    String::from_utf8_lossy(&original_bytes(name)).into_owned()
}

/// On Unix a file's name is bytes, and unpacking an archive may leave them in its author's encoding.
pub fn file_name(name: &str) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(original_bytes(name));
    #[cfg(not(unix))]
    return legible(name).into();
}

/// The start of some text, short and safe to print on a terminal.
pub fn excerpt(text: &str) -> String {
    let printable = |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    legible(&text.chars().take(30).map(printable).collect::<String>())
}
