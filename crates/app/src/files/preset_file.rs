//! The open preset's file, which an editor, a script or another window may change at any time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use shadowlab_lab::Experiment;
use shadowlab_lab::session::Document;
use shadowlab_scene::Storage;

/// Of a file's contents; `None` if there is no such file.
pub type Fingerprint = Option<u64>;

#[derive(Clone)]
pub struct PresetFile {
    pub path: PathBuf,
    /// As the window last read or wrote it.
    pub known: Fingerprint,
    /// As the window last tried to read it, which may have failed.
    tried: Fingerprint,
}

/// The document as it was last saved or opened.
#[derive(Default)]
pub struct Saved {
    pub file: Option<PresetFile>,
    pub experiment: Experiment,
}

fn fingerprint(storage: &dyn Storage, path: &Path) -> Fingerprint {
    /// More than any preset.
    const MOST_BYTES: u64 = 4 << 20;
    let mut hasher = DefaultHasher::new();
    storage.is_file(path).then(|| storage.read_start(path, MOST_BYTES))?.ok()?.hash(&mut hasher);
    Some(hasher.finish())
}

impl PresetFile {
    /// Take it before the file is read, so that a change in between is not missed.
    pub fn as_it_is(storage: &dyn Storage, path: &Path) -> Self {
        Self::as_it_was(path, fingerprint(storage, path))
    }

    pub fn as_it_was(path: &Path, known: Fingerprint) -> Self {
        Self { path: path.into(), known, tried: known }
    }

    /// Whether writing it would lose something. One that has been deleted has nothing to lose.
    pub fn has_changed(&self, storage: &dyn Storage) -> bool {
        fingerprint(storage, &self.path).is_some_and(|now| Some(now) != self.known)
    }

    /// Whether it is as it was when the window last tried to read it.
    pub fn was_tried(&self, storage: &dyn Storage) -> bool {
        self.tried == fingerprint(storage, &self.path)
    }

    /// Notes that it is about to be read, and returns what it will be if that succeeds.
    pub fn try_again(&mut self, storage: &dyn Storage) -> Self {
        let now = Self::as_it_is(storage, &self.path);
        self.tried = now.known;
        now
    }
}

impl Saved {
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// Whether a document has unsaved work. Merely looking round a scene that has no preset file is none.
    pub fn is_behind(&self, document: &Document) -> bool {
        let camera = if self.file.is_some() { self.experiment.camera } else { document.experiment.camera };
        document.differs_from(&Experiment { camera, ..self.experiment.clone() })
    }

    /// The names of the file and of a document's scene.
    pub fn title(&self, document: &Document) -> String {
        let scene = document.experiment.scene.as_ref().map_or("No scene".into(), ToString::to_string);
        match self.path().and_then(Path::file_name) {
            Some(file) => format!("{} – {scene}", file.display()),
            None => scene,
        }
    }
}
