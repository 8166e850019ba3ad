//! The open preset's file, which an editor, a script or another window may change at any time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use eframe::egui;
use shadowlab_lab::Experiment;

use crate::app::App;
use crate::opening::Arrival;
use crate::watch::Watch;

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

fn fingerprint(path: &Path) -> Fingerprint {
    /// More than any preset.
    const MOST_BYTES: u64 = 4 << 20;
    let (mut bytes, mut hasher) = (Vec::new(), DefaultHasher::new());
    path.is_file().then(|| std::fs::File::open(path).ok())??.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
    bytes.hash(&mut hasher);
    Some(hasher.finish())
}

impl PresetFile {
    /// Take it before the file is read, so that a change in between is not missed.
    pub fn as_it_is(path: &Path) -> Self {
        Self::as_it_was(path, fingerprint(path))
    }

    pub fn as_it_was(path: &Path, known: Fingerprint) -> Self {
        Self { path: path.into(), known, tried: known }
    }

    /// Whether writing it would lose something. One that has been deleted has nothing to lose.
    pub fn has_changed(&self) -> bool {
        fingerprint(&self.path).is_some_and(|now| Some(now) != self.known)
    }
}

impl App {
    /// Notices when the file is saved by another program.
    pub(crate) fn follow_preset(&mut self, context: &egui::Context) {
        let paths: Vec<_> = self.document.file.iter().map(|file| file.path.clone()).collect();
        if self.loading.is_some() || !Watch::is_due(&mut self.preset_watch, context, paths) {
            return;
        }
        if self.document.file.as_ref().is_some_and(PresetFile::has_changed) {
            self.meet_changed_preset();
        } else {
            self.has_conflict = false;
        }
    }

    /// Loads it if the window has nothing to lose. Otherwise, or if that has failed once, the user chooses.
    pub(crate) fn meet_changed_preset(&mut self) {
        let has_failed = self.document.file.as_ref().is_some_and(|file| file.tried == fingerprint(&file.path));
        if self.document.is_unsaved() || has_failed {
            self.has_conflict = true;
        } else {
            self.reload_preset();
        }
    }

    pub(crate) fn reload_preset(&mut self) {
        let Some(old) = &mut self.document.file else { return };
        let file = PresetFile::as_it_is(&old.path);
        (old.tried, self.has_conflict) = (file.known, false);
        match Experiment::load(&file.path) {
            Ok(preset) if preset.scene.is_none() => {
                self.go_to(self.document.saved.with_preset(preset), Arrival::Changed(file))
            }
            Ok(whole) => self.go_to(whole, Arrival::Changed(file)),
            Err(error) => self.fail(&error),
        }
    }
}
