//! The files that a run has read, which none of its outputs may replace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shadowlab_scene::Scene;

use crate::study::TableFormat;
use crate::{Error, Experiment, FilmFormat, Result, SceneSource};

/// What is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Preset,
    Picture,
    Film(FilmFormat),
    Report,
    Table(TableFormat),
    Filter,
}

impl FileKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Preset => "ron",
            Self::Picture => "png",
            Self::Film(format) => format.extension(),
            Self::Report => "html",
            Self::Table(format) => format.extension(),
            Self::Filter => "wgsl",
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Inputs {
    presets: BTreeSet<PathBuf>,
    /// Scenes, their parts, filters and paths.
    others: BTreeSet<PathBuf>,
}

/// Whether two paths lead to one file, whatever their spelling and through any kind of link. It need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Only plain files are opened to be compared, since opening a pipe waits for its other end.
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    let place = |path: &Path| {
        let whole = std::path::absolute(path).ok().filter(|whole| !whole.exists())?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    place(a).is_some_and(|a| Some(a) == place(b))
}

impl Inputs {
    pub fn note_preset(&mut self, path: &Path) {
        self.presets.insert(path.into());
    }

    /// The scene and the filters that it names.
    pub fn note_experiment(&mut self, experiment: &Experiment) {
        if let Some(SceneSource::File(path)) = &experiment.scene {
            self.others.insert(path.clone());
        }
        self.others.extend(experiment.clone().custom_filters().flat_map(|custom| custom.files()));
    }

    pub fn note_other(&mut self, path: &Path) {
        self.others.insert(path.into());
    }

    pub fn note_scene(&mut self, scene: &Scene) {
        self.others.extend(scene.files.iter().cloned());
    }

    /// Refuses an output that is one of them, other than a preset that is saved as a preset.
    pub fn check(&self, output: &Path, kind: FileKind) -> Result<()> {
        let presets = self.presets.iter().filter(|_| kind != FileKind::Preset);
        match self.others.iter().chain(presets).find(|input| output.is_file() && is_same_file(input, output)) {
            Some(input) => Err(Error::Request(format!(
                "{}: that would overwrite {}, which was read as an input; choose another name",
                output.display(),
                input.display()
            ))),
            None => Ok(()),
        }
    }
}
