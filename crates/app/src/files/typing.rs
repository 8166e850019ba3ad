//! What has been typed into a filter's editor and is not in its file, kept in the store so that it is not lost.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shadowlab_lab::{Error, Result};

use super::store::{IS_IN_BROWSER, Store};

#[derive(Clone, Serialize, Deserialize)]
pub struct Typing {
    pub text: String,
    /// The file as it was when the typing began.
    pub began_from: String,
}

/// For each filter's file.
pub struct Typings {
    store: Arc<dyn Store>,
    folder: Option<PathBuf>,
    pub unsaved: BTreeMap<PathBuf, Typing>,
}

impl Typing {
    pub fn none(saved: &str) -> Self {
        Self { text: saved.into(), began_from: saved.into() }
    }
}

impl Typings {
    pub fn new(store: Arc<dyn Store>, data_folder: Option<&Path>) -> Self {
        Self { store, folder: data_folder.map(|folder| folder.join("typed")), unsaved: BTreeMap::new() }
    }

    fn place_of(&self, file: &Path) -> Option<PathBuf> {
        let mut hasher = DefaultHasher::new();
        self.store.real_path(file).ok()?.hash(&mut hasher);
        Some(self.folder.as_ref()?.join(format!("{:016x}.ron", hasher.finish())))
    }

    fn keep(&self, file: &Path, typing: &Typing) -> Result<()> {
        let Some((folder, place)) = self.folder.as_ref().zip(self.place_of(file)) else { return Ok(()) };
        self.store.make_folder(folder)?;
        self.store.write(&place, ron::to_string(typing).map_err(|cause| Error::file(&place, cause))?.as_bytes())
    }

    pub fn keep_all(&self) -> Result<()> {
        self.unsaved.iter().try_for_each(|(file, typing)| self.keep(file, typing))
    }

    /// Takes up what was kept for a file, unless that is what the file now holds.
    pub fn recall(&mut self, file: &Path, saved: &str) {
        let kept = || ron::de::from_bytes::<Typing>(&self.store.read(&self.place_of(file)?).ok()?).ok();
        if let Some(typing) = kept().filter(|typing| typing.text != saved) {
            self.unsaved.entry(file.into()).or_insert(typing);
        }
    }

    /// The editor's text is the file's again. A page goes on keeping it: its copy of the file may be the only one, and
    /// dropping a file of that name replaces it.
    pub fn settle(&mut self, file: &Path, saved: &str) {
        self.unsaved.remove(file);
        match self.place_of(file) {
            Some(_) if IS_IN_BROWSER => _ = self.keep(file, &Typing::none(saved)),
            Some(place) => self.store.remove(&place),
            None => {}
        }
    }
}
