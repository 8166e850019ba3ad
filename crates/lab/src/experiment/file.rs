//! Experiments as RON files.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use ron::error::SpannedError;
use ron::extensions::Extensions;
use serde::Deserialize;
use shadowlab_scene::MAX_LIGHTS;
use shadowlab_settings::suggestion;

use super::{Experiment, SceneSource, Version};
use crate::{Error, Result, save_atomically};

/// A full preset with 16 lights is about 12 kB.
const LARGEST_FILE: u64 = 1 << 20;
const DEEPEST_NESTING: usize = 64;

fn options() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(DEEPEST_NESTING)
}

fn explained(path: &Path, SpannedError { code, span }: SpannedError) -> Error {
    let cause = match &code {
        ron::Error::NoSuchStructField { expected, found, .. }
        | ron::Error::NoSuchEnumVariant { expected, found, .. } => {
            let hint = if expected.is_empty() { "it has no settings".into() } else { suggestion(found, expected) };
            format!("`{found}` is not known here; {hint}")
        }
        ron::Error::ExpectedStructLike => "expected `(`; a choice with settings is written like `Pcf()`".into(),
        other => other.to_string(),
    };
    Error::Preset { path: path.into(), line: span.start.line, column: span.start.col, cause }
}

/// A path as it is written in a preset: relative to the preset's folder if it can be, and with forward slashes.
fn portable(path: &Path, folder: &Path) -> PathBuf {
    // The file's own name is kept even if it is a link, and it need not exist.
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real =
        whole.parent().and_then(|parent| Some(parent.canonicalize().ok()?.join(whole.file_name()?))).unwrap_or(whole);
    let relative = pathdiff::diff_paths(&real, folder).filter(|relative| relative.is_relative()).unwrap_or(real);
    relative.to_str().map_or_else(|| relative.clone(), |text| text.replace(std::path::MAIN_SEPARATOR, "/").into())
}

/// The reverse of [`portable`], for a folder that has no links in its path. A file that is not there is looked for beside
/// the preset, which is where it is when they were sent together.
fn resolved(written: &Path, folder: &Path) -> PathBuf {
    let written = PathBuf::from(written.to_string_lossy().replace('\\', "/"));
    let ups = written.components().take_while(|part| *part == Component::ParentDir).count();
    let above = folder.ancestors().take(ups + 1).last().unwrap_or(folder);
    let path = above.join(written.components().skip(ups).collect::<PathBuf>());
    let beside = written.file_name().map(|name| folder.join(name));
    beside.filter(|beside| !path.exists() && beside.is_file()).unwrap_or(path)
}

fn folder_of(path: &Path) -> Result<PathBuf> {
    let whole = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(|cause| Error::file(path, cause))?;
    whole.parent().unwrap_or(&whole).canonicalize().map_err(|cause| Error::file(path, cause))
}

impl Experiment {
    /// `path` names the text in errors. Paths in the text are left as they are.
    pub fn from_ron(text: &str, path: &Path) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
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
            explained(path, newer.unwrap_or(error))
        })?;
        let experiment = experiment.migrated(|| options().from_str(text)).map_err(|error| explained(path, error))?;
        if experiment.lights.len() > MAX_LIGHTS {
            return Err(Error::file(
                path,
                format!("it has {} lights, and the limit is {MAX_LIGHTS}", experiment.lights.len()),
            ));
        }
        Ok(experiment)
    }

    /// Every setting is written, so that the file means the same if a default changes.
    pub fn to_ron(&self) -> Result<String> {
        let text = options().to_string_pretty(self, ron::ser::PrettyConfig::new().new_line("\n"));
        text.map(|text| text + "\n").map_err(|cause| Error::Request(cause.to_string()))
    }

    fn map_paths(&mut self, map: impl Fn(&Path) -> PathBuf) {
        if let Some(SceneSource::File(path)) = &mut self.scene {
            *path = map(path);
        }
        for custom in self.custom_filters().filter(|custom| !custom.file.as_os_str().is_empty()) {
            custom.file = map(&custom.file);
        }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let mut experiment = Self::load_without_filters(path)?;
        experiment.reload_filters()?;
        Ok(experiment)
    }

    /// The user's own filters are named, but not read, so a fault in one does not stop it.
    pub fn load_without_filters(path: &Path) -> Result<Self> {
        let mut text = String::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_string(&mut text));
        if read.map_err(|cause| Error::file(path, cause))? as u64 > LARGEST_FILE {
            return Err(Error::file(path, "a preset can be at most 1 MiB"));
        }
        let mut experiment = Self::from_ron(&text, path)?;
        let folder = folder_of(path)?;
        experiment.map_paths(|written| resolved(written, &folder));
        Ok(experiment)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let (mut written, folder) = (self.clone(), folder_of(path)?);
        written.map_paths(|path| portable(path, &folder));
        let text = written.to_ron()?;
        // A file that would not open again must never replace one that does.
        Self::from_ron(&text, path)?;
        save_atomically(path, text.as_bytes())
    }
}
