//! Reads a scene's file and those that it refers to.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use indexmap::IndexSet;
use percent_encoding::percent_decode_str;

use super::Cause;
use super::budget::{Budget, check_room};
use super::locate::locate;
use crate::limits;

pub struct Files<'a> {
    pub folder: &'a Path,
    bytes: Budget,
    paths: RefCell<IndexSet<PathBuf>>,
}

impl<'a> Files<'a> {
    pub fn beside(scene: &'a Path) -> Self {
        Self { folder: scene.parent().unwrap_or(scene), bytes: file_bytes(), paths: RefCell::default() }
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.paths.into_inner().into_iter().collect()
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes.spent()
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Cause> {
        let metadata = std::fs::metadata(path)?;
        // A pipe or a device might never end.
        if !metadata.is_file() {
            return Err(Cause::NotAFile);
        }
        self.paths.borrow_mut().insert(path.into());
        self.bytes.spend(metadata.len())?;
        let bytes = std::fs::read(path)?;
        if bytes.starts_with(b"version https://git-lfs") { Err(Cause::LfsPointer) } else { Ok(bytes) }
    }

    pub fn read_uri(&self, uri: &str) -> Result<Vec<u8>, Cause> {
        if let Some(data) = uri.strip_prefix("data:") {
            return decode_data(data);
        }
        self.read(&self.path_of(uri)?)
    }

    /// Refuses files that are too large together, before the first of them is read.
    pub fn check_total<'u>(&self, uris: impl Iterator<Item = &'u str>) -> Result<(), Cause> {
        let paths = uris.filter(|uri| !uri.starts_with("data:")).map_while(|uri| self.path_of(uri).ok());
        let sizes = paths.map_while(|path| Some(path.metadata().ok()?.len()));
        file_bytes().spend(sizes.fold(self.bytes_read(), u64::saturating_add))
    }

    fn path_of(&self, uri: &str) -> Result<PathBuf, Cause> {
        locate(self.folder, &percent_decode_str(uri).decode_utf8_lossy())
    }
}

fn file_bytes() -> Budget {
    Budget::new("bytes of files", limits::FILE_BYTES)
}

/// UTF-8, or what a byte-order mark says. Some exporters write names in a legacy encoding, which must not stop a file.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Cause> {
    // A byte that is not UTF-8 becomes three.
    check_room(3 * bytes.len() as u64)?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}

/// What to call a buffer or an image in a message.
pub fn describe(what: &str, index: usize, name: Option<&str>) -> String {
    match name.filter(|name| !name.starts_with("data:")) {
        Some(name) => format!("{what} {:?}", percent_decode_str(name).decode_utf8_lossy()),
        None => format!("{what} {index}"),
    }
}

fn decode_data(data: &str) -> Result<Vec<u8>, Cause> {
    let (kind, payload) = data.split_once(',').ok_or_else(|| Cause::Malformed("its data URI has no data".into()))?;
    if !kind.ends_with(";base64") {
        return Ok(percent_decode_str(payload).collect());
    }
    let decoded = STANDARD_NO_PAD.decode(payload.trim_end_matches('='));
    decoded.map_err(|error| Cause::Malformed(format!("its data URI is not base64: {error}")))
}
