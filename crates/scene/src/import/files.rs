//! Reads a scene's file and those that it refers to.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::Cause;
use super::budget::Budget;
use crate::limits;

pub struct Files<'a> {
    pub folder: &'a Path,
    bytes: Budget,
}

impl<'a> Files<'a> {
    pub fn beside(scene: &'a Path) -> Self {
        Self { folder: scene.parent().unwrap_or(scene), bytes: Budget::new("bytes of files", limits::FILE_BYTES) }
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
        self.bytes.spend(metadata.len())?;
        let bytes = std::fs::read(path)?;
        if bytes.starts_with(b"version https://git-lfs") { Err(Cause::LfsPointer) } else { Ok(bytes) }
    }

    pub fn read_uri(&self, uri: &str) -> Result<Vec<u8>, Cause> {
        if let Some(data) = uri.strip_prefix("data:") {
            return decode_data(data);
        }
        self.read(&self.folder.join(local_path(&percent_decode_str(uri).decode_utf8_lossy())?))
    }
}

fn local_path(name: &str) -> Result<PathBuf, Cause> {
    let name = name.replace('\\', "/");
    // Windows would take two slashes as a network share.
    if name.contains("://") || name.starts_with("//") { Err(Cause::Url) } else { Ok(name.into()) }
}

/// Finds a file by a path that may be one on its author's machine: if it is not there, it may be in `folder` itself.
pub fn locate(folder: &Path, name: &str) -> Result<PathBuf, Cause> {
    let named = folder.join(local_path(name)?);
    let beside = folder.join(named.file_name().unwrap_or_default());
    Ok(if !named.exists() && beside.is_file() { beside } else { named })
}

/// Some exporters write names in a legacy encoding, which must not stop a file.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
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
