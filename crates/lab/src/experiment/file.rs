//! Experiments as RON files.

use std::path::{Component, Path, PathBuf};

use ron::error::SpannedError;
use ron::extensions::Extensions;
use serde::Deserialize;
use shadowlab_scene::{Disk, Storage};

use super::checks::check_list;
use super::comments::carried_over;
use super::mistakes::explained;
use super::spelling::respelled;
use super::{Experiment, SceneSource, Version};
use crate::{Error, Result, save_atomically};

/// A full preset with 16 lights is about 12 kB.
pub(super) const LARGEST_FILE: u64 = 1 << 20;
pub(super) const TOO_LARGE: &str = "a preset can be at most 1 MiB";
const DEEPEST_NESTING: usize = 64;

pub(crate) fn options() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(DEEPEST_NESTING)
}

fn located(path: &Path, text: &str, error: &SpannedError) -> Error {
    let start = error.span.start;
    Error::Preset { path: path.into(), line: start.line, column: start.col, cause: explained(text, error) }
}

/// A path as it is written in a preset: relative to the preset's folder if it can be, and with forward slashes.
fn portable(storage: &dyn Storage, path: &Path, folder: &Path) -> PathBuf {
    // The file's own name is kept even if it is a link, and it need not exist.
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = whole
        .parent()
        .and_then(|parent| Some(storage.real_path(parent).ok()?.join(whole.file_name()?)))
        .unwrap_or(whole);
    let relative = pathdiff::diff_paths(&real, folder).filter(|relative| relative.is_relative()).unwrap_or(real);
    relative.to_str().map_or_else(|| relative.clone(), |text| text.replace(std::path::MAIN_SEPARATOR, "/").into())
}

/// The reverse of [`portable`], for a folder that has no links in its path. A file that is not there is looked for beside
/// the preset, which is where it is when they were sent together.
fn resolved(storage: &dyn Storage, written: &Path, folder: &Path) -> PathBuf {
    // A backslash parts folders if the preset was typed on Windows, and elsewhere it may be part of a name.
    let with_slashes = PathBuf::from(written.to_string_lossy().replace('\\', "/"));
    Some(found(storage, written, folder))
        .filter(|path| !cfg!(windows) && storage.is_file(path))
        .unwrap_or_else(|| found(storage, &with_slashes, folder))
}

fn found(storage: &dyn Storage, written: &Path, folder: &Path) -> PathBuf {
    let ups = written.components().take_while(|part| *part == Component::ParentDir).count();
    let above = folder.ancestors().take(ups + 1).last().unwrap_or(folder);
    let path = above.join(written.components().skip(ups).collect::<PathBuf>());
    let beside = written.file_name().map(|name| folder.join(name));
    beside.filter(|beside| storage.size(&path).is_err() && storage.is_file(beside)).unwrap_or(path)
}

fn folder_of(storage: &dyn Storage, path: &Path) -> Result<PathBuf> {
    let whole =
        storage.real_path(path).or_else(|_| std::path::absolute(path)).map_err(|cause| Error::file(path, cause))?;
    storage.real_path(whole.parent().unwrap_or(&whole)).map_err(|cause| Error::file(path, cause))
}

fn read(storage: &dyn Storage, path: &Path) -> Result<Vec<u8>> {
    let bytes = storage.read_start(path, LARGEST_FILE + 1).map_err(|cause| Error::file(path, cause))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::file(path, TOO_LARGE));
    }
    Ok(bytes)
}

/// The text of a preset that opens, as RON. A pipe has none, since it cannot be read twice.
fn text_of(storage: &dyn Storage, path: &Path) -> Option<String> {
    let bytes = storage.is_file(path).then(|| read(storage, path))?.ok()?;
    Experiment::from_bytes(&bytes, path).ok()?;
    Some(respelled(&encoding_rs::UTF_8.decode(&bytes).0))
}

impl Experiment {
    /// `path` names the text in errors. Paths in the text are left as they are.
    pub fn from_ron(text: &str, path: &Path) -> Result<Self> {
        let text = &respelled(text);
        let experiment: Self = options().from_str(text).map_err(|error| {
            // A newer file may fail on some new field before its version is reached.
            #[derive(Deserialize)]
            #[serde(rename = "Experiment")]
            struct Header {
                #[serde(rename = "version")]
                _version: Option<Version>,
            }
            let newer =
                options().from_str::<Header>(text).err().filter(|error| matches!(error.code, ron::Error::Message(_)));
            located(path, text, &newer.unwrap_or(error))
        })?;
        let experiment =
            experiment.migrated(|| options().from_str(text)).map_err(|error| located(path, text, &error))?;
        check_list(&experiment.lights).map_err(|cause| Error::file(path, cause))?;
        experiment.check_paths().map_err(|cause| Error::file(path, cause))?;
        Ok(experiment)
    }

    /// UTF-8, or what a byte-order mark says. A letter in another encoding does no harm if it is in a comment.
    fn from_bytes(bytes: &[u8], path: &Path) -> Result<Self> {
        let not_unicode =
            || Error::file(path, "its text is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8");
        let (text, _, has_lost_letters) = encoding_rs::UTF_8.decode(bytes);
        let is_garbled = text.trim_end_matches('\0').contains('\0');
        let experiment = Self::from_ron(&text, path).map_err(|error| if is_garbled { not_unicode() } else { error })?;
        if has_lost_letters && experiment.to_ron()?.contains(char::REPLACEMENT_CHARACTER) {
            return Err(not_unicode());
        }
        Ok(experiment)
    }

    /// Every setting is written, so that the file means the same if a default changes.
    pub fn to_ron(&self) -> Result<String> {
        let text = options().to_string_pretty(self, ron::ser::PrettyConfig::new().new_line("\n"));
        text.map(|text| text + "\n").map_err(|cause| Error::Request(cause.to_string()))
    }

    fn map_paths(&mut self, mut map: impl FnMut(&Path) -> PathBuf) {
        if let Some(SceneSource::File(path)) = &mut self.scene {
            *path = map(path);
        }
        for custom in self.filters_in_files() {
            custom.file = map(&custom.file);
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::load_from(&Disk, path)
    }

    pub fn load_from(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let mut experiment = Self::load_without_filters(storage, path)?;
        experiment.reload_filters(storage)?;
        Ok(experiment)
    }

    /// The user's own filters are named, but not read, so a fault in one does not stop it.
    pub fn load_without_filters(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let mut experiment = Self::from_bytes(&read(storage, path)?, path)?;
        let folder = folder_of(storage, path)?;
        experiment.map_paths(|written| resolved(storage, written, &folder));
        Ok(experiment)
    }

    /// With the same text read with no types, which tells a setting that it names from one that it leaves out.
    pub(super) fn load_with_untyped(storage: &dyn Storage, path: &Path) -> Option<(Self, ron::Value)> {
        let text = text_of(storage, path)?;
        Some((Self::from_ron(&text, path).ok()?, options().from_str(&text).ok()?))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        save_atomically(path, self.text_for(&Disk, path)?.as_bytes())
    }

    /// What a file at a path must hold. The comments of the preset that it replaces are kept.
    pub fn text_for(&self, storage: &dyn Storage, path: &Path) -> Result<String> {
        let (mut written, folder) = (self.clone(), folder_of(storage, path)?);
        written.map_paths(|path| portable(storage, path, &folder));
        // A file that would not open again must never replace one that does.
        written
            .text_that_opens(&text_of(storage, path).unwrap_or_default())
            .map_err(|cause| Error::file(path, format!("not saved: {cause}")))
    }

    fn text_that_opens(mut self, replaced: &str) -> Result<String, String> {
        let mut unwritable = None;
        self.map_paths(|path| {
            if path.to_str().is_none_or(|text| text.contains(char::is_control)) {
                unwritable =
                    Some(format!("a preset cannot hold the path {path:?}, which is not plain text; rename it"));
            }
            path.into()
        });
        unwritable.map_or(Ok(()), Err)?;
        let text = carried_over(replaced, &self.to_ron().map_err(|error| error.to_string())?);
        if text.len() as u64 > LARGEST_FILE {
            return Err(format!("{TOO_LARGE}; shorten its note, or its lists of lights, views, paths and objects"));
        }
        match Self::from_ron(&text, Path::new("")) {
            Ok(_) => Ok(text),
            Err(Error::Preset { cause, .. } | Error::File { cause, .. }) => Err(cause),
            Err(other) => Err(other.to_string()),
        }
    }
}
