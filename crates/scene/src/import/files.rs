//! Reads a scene's file and those that it refers to.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;

use super::budget::Budget;
use super::locate::{locate, percent_decoded};
use super::text::legible;
use super::{Cause, Storage};
use crate::limits;

pub struct Files<'a> {
    pub folder: &'a Path,
    storage: &'a dyn Storage,
    bytes: Budget,
    /// The scene's own file comes first. Each is true once it has been read.
    paths: RefCell<IndexMap<PathBuf, bool>>,
}

impl<'a> Files<'a> {
    pub fn beside(scene: &'a Path, storage: &'a dyn Storage) -> Self {
        Self { folder: scene.parent().unwrap_or(scene), storage, bytes: file_bytes(), paths: RefCell::default() }
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.paths.into_inner().into_keys().collect()
    }

    /// Lists a file that belongs to the scene, though it may not be needed.
    pub fn list(&self, found: Result<PathBuf, Cause>) {
        if let Some(path) = found.ok().filter(|path| self.storage.is_file(path)) {
            self.paths.borrow_mut().entry(path).or_default();
        }
    }

    /// Names what was read from outside the scene's folder. A scene from someone else could otherwise put a private
    /// picture into a report unnoticed.
    pub fn warnings(&self) -> Vec<String> {
        let Ok(folder) = self.storage.real_path(&self.folder.join(".")) else { return Vec::new() };
        let paths = self.paths.borrow();
        let read = paths.iter().skip(1).filter(|(_, is_read)| **is_read).map(|(path, _)| path);
        let warning = |path: &PathBuf| {
            let real = self.storage.real_path(path).ok().filter(|real| !real.starts_with(&folder))?;
            Some(format!("{:?} was read from outside the scene's folder: {real:?}", self.name_of(path)))
        };
        read.filter_map(warning).collect()
    }

    /// What to call a file in a message.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(self.folder).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// A file that is named from some folder. Files that were sent together are often all beside the scene.
    pub fn find(&self, folder: &Path, name: &str) -> Result<PathBuf, Cause> {
        self.at_either((folder, name), (self.folder, name))
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes.spent()
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Cause> {
        // A pipe or a device might never end.
        let size = self.storage.size(path)?.ok_or(Cause::NotAFile)?;
        self.bytes.spend(size)?;
        let bytes = self.storage.read(path)?;
        self.paths.borrow_mut().insert(path.into(), true);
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
        let sizes = paths.map_while(|path| self.storage.size(&path).ok()?);
        file_bytes().spend(sizes.fold(self.bytes_read(), u64::saturating_add))
    }

    /// Not every exporter encodes its names, so a `%20` may be part of one.
    pub fn path_of(&self, uri: &str) -> Result<PathBuf, Cause> {
        self.at_either((self.folder, &percent_decoded(uri)), (self.folder, uri))
    }

    /// The file at the first folder and name, unless only the second has one.
    fn at_either(&self, first: (&Path, &str), second: (&Path, &str)) -> Result<PathBuf, Cause> {
        let locate = |(folder, name)| locate(self.storage, folder, name);
        match locate(first) {
            Ok(path) if self.storage.is_file(&path) => Ok(path),
            missing if first == second => missing,
            missing => locate(second).ok().filter(|path| self.storage.is_file(path)).map_or(missing, Ok),
        }
    }
}

fn file_bytes() -> Budget {
    Budget::new("bytes of files", limits::FILE_BYTES)
}

/// What to call a buffer or an image in a message.
pub fn describe(what: &str, index: usize, name: Option<&str>) -> String {
    match name.filter(|name| !name.starts_with("data:")) {
        Some(name) => format!("{what} {:?}", legible(&percent_decoded(name))),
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
