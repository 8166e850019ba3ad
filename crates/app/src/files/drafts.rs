//! Unsaved work, kept on disk so that neither a crash nor quitting loses it.
//!
//! Each draft is a folder. A window holds a lock on those that it writes or offers, so no other window touches them, and
//! the system lets go of the lock however the process ends.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use shadowlab_lab::session::{Document, State};
use shadowlab_lab::{Error, Experiment, Result, save_atomically};

use super::preset_file::{Fingerprint, PresetFile, Saved};

const LOCK: &str = "lock";
const NOTE: &str = "note.ron";
const WORK: &str = "work.ron";
/// Of the drafts that nobody is reminded of, only the latest are kept.
const MOST_UNOFFERED: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Note {
    title: String,
    /// The preset file that it is a change to.
    file: Option<PathBuf>,
    /// That file as it was then.
    #[serde(default)]
    known: Fingerprint,
    written: SystemTime,
    /// Whether the next start offers it. The File menu lists it either way.
    is_offered: bool,
}

pub struct Draft {
    pub folder: PathBuf,
    pub note: Note,
    lock: File,
}

pub struct Drafts {
    folder: Option<PathBuf>,
    own: Option<Draft>,
    /// What was last written to that, or tried.
    kept: Option<Experiment>,
    /// Those that were left behind, the latest first.
    pub left: Vec<Draft>,
    /// Whether one of those is offered, as it is at the start until the user has answered.
    is_offering: bool,
}

/// The work in a draft's folder.
pub fn read(draft: &Path) -> Result<Experiment> {
    Experiment::load_without_filters(&draft.join(WORK))
}

impl Note {
    fn of(saved: &Saved, document: &Document) -> Self {
        let file = saved.file.as_ref().and_then(|file| std::path::absolute(&file.path).ok());
        // RON holds only paths that are text.
        let file = file.filter(|file| file.to_str().is_some());
        let known = saved.file.as_ref().and_then(|file| file.known);
        Self { title: saved.title(document), file, known, written: SystemTime::now(), is_offered: true }
    }

    /// Its title and its age.
    pub fn caption(&self) -> String {
        let age = match self.written.elapsed().unwrap_or_default().as_secs() / 60 {
            0 => "just now".into(),
            minutes @ 1..120 => format!("{minutes} min ago"),
            minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        };
        format!("{}, {age}", self.title)
    }
}

impl Draft {
    fn create(parent: &Path, note: Note) -> std::io::Result<Self> {
        std::fs::create_dir_all(parent)?;
        let folder = tempfile::Builder::new().prefix("draft-").tempdir_in(parent)?.keep();
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        Ok(Self { folder, note, lock })
    }

    /// `None` if another window has it, or it was never finished.
    fn claim(folder: PathBuf) -> Option<Self> {
        let lock = File::options().write(true).open(folder.join(LOCK)).ok()?;
        lock.try_lock().ok()?;
        let note = ron::from_str(&std::fs::read_to_string(folder.join(NOTE)).ok()?).ok()?;
        folder.join(WORK).is_file().then_some(Self { folder, note, lock })
    }

    fn write_note(&self) -> Result<()> {
        let path = self.folder.join(NOTE);
        save_atomically(&path, ron::to_string(&self.note).map_err(|cause| Error::file(&path, cause))?.as_bytes())
    }

    /// What cannot be removed is merely offered again.
    fn remove(self) {
        // The work goes while the lock is held, so that no other window can claim it on its way out.
        _ = std::fs::remove_file(self.folder.join(WORK));
        drop(self.lock);
        _ = std::fs::remove_dir_all(self.folder);
    }

    fn stop_offering(&mut self) {
        self.note.is_offered = false;
        _ = self.write_note();
    }
}

impl Drafts {
    pub fn new(data_folder: Option<PathBuf>) -> Self {
        let folder = data_folder.map(|folder| folder.join("unsaved"));
        let entries = folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut left: Vec<_> = entries.filter_map(|entry| Draft::claim(entry.path())).collect();
        left.sort_by_key(|draft| std::cmp::Reverse(draft.note.written));
        let mut unoffered = 0;
        let is_surplus = |draft: &mut Draft| {
            let may_go = !draft.note.is_offered && draft.note.file.is_none();
            unoffered += usize::from(may_go);
            may_go && unoffered > MOST_UNOFFERED
        };
        left.extract_if(.., is_surplus).for_each(Draft::remove);
        let is_offering = left.iter().any(|draft| draft.note.is_offered);
        Self { folder, own: None, kept: None, left, is_offering }
    }

    pub fn offered(&self) -> Option<&Draft> {
        self.left.iter().find(|draft| draft.note.is_offered && self.is_offering)
    }

    pub fn withdraw_offer(&mut self) {
        self.is_offering = false;
    }

    /// Brings this window's draft up to date. A folder that cannot be made is reported once, not at every change.
    pub fn keep(&mut self, saved: &Saved, state: &State) -> Result<()> {
        let document = &state.document;
        let Some(folder) = &self.folder else { return Ok(()) };
        if !saved.is_behind(document) {
            self.kept = None;
            self.own.take().into_iter().for_each(Draft::remove);
            return Ok(());
        } else if self.kept.as_ref().is_some_and(|kept| !document.differs_from(kept)) {
            return Ok(());
        }
        let has_failed = self.kept.replace(document.experiment.clone()).is_some() && self.own.is_none();
        let draft = match self.own.take() {
            Some(draft) => Draft { note: Note::of(saved, document), ..draft },
            None => match Draft::create(folder, Note::of(saved, document)) {
                Ok(draft) => draft,
                Err(_) if has_failed => return Ok(()),
                Err(cause) => return Err(Error::file(folder, cause)),
            },
        };
        let draft = self.own.insert(draft);
        draft.write_note()?;
        state.presented().save(&draft.folder.join(WORK))
    }

    /// Leaves this window's draft behind on purpose. Only changes to a preset file are then worth a reminder.
    pub fn set_aside(&mut self) {
        self.kept = None;
        if let Some(mut draft) = self.own.take() {
            if draft.note.file.is_none() {
                draft.stop_offering();
            }
            self.left.insert(0, draft);
        }
    }

    fn place_of(&self, folder: &Path) -> Option<usize> {
        self.left.iter().position(|draft| draft.folder == folder)
    }

    pub fn file_of(&self, folder: &Path) -> Option<PresetFile> {
        let note = &self.left[self.place_of(folder)?].note;
        Some(PresetFile::as_it_was(note.file.as_ref()?, note.known))
    }

    /// Goes on writing to a draft that was left behind.
    pub fn adopt(&mut self, folder: &Path) {
        self.own = self.place_of(folder).map(|place| self.left.remove(place));
    }

    pub fn put_off(&mut self, folder: &Path) {
        self.place_of(folder).into_iter().for_each(|place| self.left[place].stop_offering());
    }

    pub fn discard(&mut self, folder: &Path) {
        self.place_of(folder).into_iter().for_each(|place| self.left.remove(place).remove());
    }
}
