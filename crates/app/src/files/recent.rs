//! The list in the File menu.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shadowlab_lab::{Experiment, SceneSource};

/// The files that were opened or saved, the latest first.
#[derive(Default, Serialize, Deserialize)]
pub struct Recent(pub Vec<PathBuf>);

impl Recent {
    const MOST: usize = 10;

    pub fn note(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.0.retain(|other| *other != path);
        self.0.insert(0, path);
        self.0.truncate(Self::MOST);
    }

    /// An experiment's preset or, if it has none, its scene.
    pub fn note_opened(&mut self, preset: Option<&Path>, experiment: &Experiment) {
        match (preset, &experiment.scene) {
            (Some(path), _) => self.note(path),
            (None, Some(SceneSource::File(path))) => self.note(path),
            _ => {}
        }
    }
}
