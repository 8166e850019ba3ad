//! Unsaved work, kept so that neither a crash nor quitting loses it.
//!
//! Each draft is a folder. A window claims those that it writes or offers, so no other window touches them, and
//! the system lets go of the claim however the window ends.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shadowlab_lab::session::{Document, State};
use shadowlab_lab::{Error, Experiment, Result};
use web_time::{SystemTime, UNIX_EPOCH};

use super::preset_file::{Fingerprint, PresetFile, Saved};
use super::store::{Claim, Store};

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
    claim: Claim,
}

pub struct Drafts {
    store: Arc<dyn Store>,
    folder: Option<PathBuf>,
    own: Option<Draft>,
    /// What was last written to that, or tried.
    kept: Option<Experiment>,
    /// Those that were left behind, the latest first.
    pub left: Vec<Draft>,
    /// Whether one of those is offered, as it is at the start until the user has answered.
    is_offering: bool,
}

impl Note {
    fn of(saved: &Saved, document: &Document) -> Self {
        let file = saved.path().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.into()));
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
    fn create(store: &dyn Store, parent: &Path, note: Note) -> Result<Self> {
        let moment = note.written.duration_since(UNIX_EPOCH).unwrap_or_default();
        let folder = parent.join(format!("draft-{}", moment.as_nanos()));
        Ok(Self { claim: store.claim(&folder)?, folder, note })
    }

    /// `None` if another window has it, or it was never finished.
    fn left_in(store: &dyn Store, folder: PathBuf) -> Option<Self> {
        let claim = store.is_file(&folder.join(WORK)).then(|| store.claim(&folder))?.ok()?;
        let note = ron::de::from_bytes(&store.read(&folder.join(NOTE)).ok()?).ok()?;
        Some(Self { folder, note, claim })
    }

    fn write_note(&self, store: &dyn Store) -> Result<()> {
        let path = self.folder.join(NOTE);
        store.write(&path, ron::to_string(&self.note).map_err(|cause| Error::file(&path, cause))?.as_bytes())
    }

    /// What cannot be removed is merely offered again.
    fn remove(self, store: &dyn Store) {
        // The work goes while it is claimed, so that no other window can take it on its way out.
        store.remove(&self.folder.join(WORK));
        drop(self.claim);
        store.remove(&self.folder);
    }

    fn stop_offering(&mut self, store: &dyn Store) {
        self.note.is_offered = false;
        _ = self.write_note(store);
    }
}

impl Drafts {
    pub fn new(store: Arc<dyn Store>, data_folder: Option<&Path>) -> Self {
        let folder = data_folder.map(|folder| folder.join("unsaved"));
        let mut left = Vec::new();
        if let Some(folder) = &folder {
            let names = store.names_in(folder).unwrap_or_default();
            left.extend(names.iter().filter_map(|name| Draft::left_in(&*store, folder.join(name))));
        }
        left.sort_by_key(|draft| std::cmp::Reverse(draft.note.written));
        let mut unoffered = 0;
        let is_surplus = |draft: &mut Draft| {
            let may_go = !draft.note.is_offered && draft.note.file.is_none();
            unoffered += usize::from(may_go);
            may_go && unoffered > MOST_UNOFFERED
        };
        left.extract_if(.., is_surplus).for_each(|draft| draft.remove(&*store));
        let is_offering = left.iter().any(|draft| draft.note.is_offered);
        Self { store, folder, own: None, kept: None, left, is_offering }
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
            self.own.take().into_iter().for_each(|draft| draft.remove(&*self.store));
            return Ok(());
        } else if self.kept.as_ref().is_some_and(|kept| !document.differs_from(kept)) {
            return Ok(());
        }
        let has_failed = self.kept.replace(document.experiment.clone()).is_some() && self.own.is_none();
        let draft = match self.own.take() {
            Some(draft) => Draft { note: Note::of(saved, document), ..draft },
            None => match Draft::create(&*self.store, folder, Note::of(saved, document)) {
                Ok(draft) => draft,
                Err(_) if has_failed => return Ok(()),
                Err(error) => return Err(error),
            },
        };
        let draft = self.own.insert(draft);
        draft.write_note(&*self.store)?;
        let work = draft.folder.join(WORK);
        self.store.write(&work, state.presented().text_for(&*self.store, &work)?.as_bytes())
    }

    /// The work in a draft's folder.
    pub fn read(&self, folder: &Path) -> Result<Experiment> {
        Experiment::load_without_filters(&*self.store, &folder.join(WORK))
    }

    /// The folder of the one that this window writes.
    pub fn own(&self) -> Option<&Path> {
        Some(&self.own.as_ref()?.folder)
    }

    /// Leaves this window's draft behind on purpose. Only changes to a preset file are then worth a reminder.
    pub fn set_aside(&mut self) {
        self.kept = None;
        if let Some(mut draft) = self.own.take() {
            if draft.note.file.is_none() {
                draft.stop_offering(&*self.store);
            }
            self.left.insert(0, draft);
        }
    }

    pub fn place_of(&self, folder: &Path) -> Option<usize> {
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
        self.place_of(folder).into_iter().for_each(|place| self.left[place].stop_offering(&*self.store));
    }

    pub fn discard(&mut self, folder: &Path) {
        self.place_of(folder).into_iter().for_each(|place| self.left.remove(place).remove(&*self.store));
    }
}
