//! The files that the page has been given or has made. They are read from memory, and the browser keeps a copy.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use shadowlab_app::{Browsing, Claim, HasChanged, Store};
use shadowlab_lab::session::Wake;
use shadowlab_lab::{Error, FileKind, Result};
use shadowlab_scene::{InMemory, Storage};

use crate::browser;

#[derive(Default)]
pub struct BrowserStore {
    files: Mutex<InMemory>,
    watches: Mutex<Vec<Watch>>,
}

struct Watch {
    paths: Vec<PathBuf>,
    has_changed: Weak<AtomicBool>,
    wake: Wake,
}

fn with_a_hint<T>(outcome: io::Result<T>) -> io::Result<T> {
    outcome.map_err(|_| io::Error::new(ErrorKind::NotFound, "the page does not have this file; drop it here too"))
}

impl BrowserStore {
    /// A file that the browser already keeps.
    pub fn take_in(&self, path: &Path, bytes: Vec<u8>) {
        self.files.lock().insert(path, bytes);
        let real = self.real_path(path).unwrap_or_default();
        self.watches.lock().retain(|watch| {
            let Some(has_changed) = watch.has_changed.upgrade() else { return false };
            if watch.paths.contains(&real) {
                has_changed.store(true, Ordering::Relaxed);
                (watch.wake)();
            }
            true
        });
    }

    /// What the browser keeps it under.
    fn key(&self, path: &Path) -> String {
        self.real_path(path).unwrap_or_default().display().to_string()
    }
}

impl Storage for BrowserStore {
    fn size(&self, path: &Path) -> io::Result<Option<u64>> {
        with_a_hint(self.files.lock().size(path))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        with_a_hint(self.files.lock().read(path))
    }

    fn read_start(&self, path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
        with_a_hint(self.files.lock().read_start(path, most_bytes))
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.files.lock().names_in(folder)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.lock().real_path(path)
    }
}

impl Store for BrowserStore {
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        browser::keep(&self.key(path), bytes);
        self.take_in(path, bytes.into());
        Ok(())
    }

    fn hand_over(&self, path: &Path, kind: FileKind, bytes: &[u8]) -> Result<()> {
        browser::download(&path.file_name().unwrap_or_default().to_string_lossy(), bytes);
        // The window goes on with a preset as its file, and can open it again.
        if kind == FileKind::Preset { self.write(path, bytes) } else { Ok(()) }
    }

    /// Here a folder is only the start of some paths.
    fn make_folder(&self, _: &Path) -> Result<()> {
        Ok(())
    }

    fn remove(&self, path: &Path) {
        browser::forget(&self.key(path));
        self.files.lock().remove(path);
    }

    fn claim(&self, folder: &Path) -> Result<Claim> {
        match browser::claim(&self.key(folder)) {
            true => Ok(Box::new(())),
            false => Err(Error::file(folder, "another tab is using it")),
        }
    }

    fn watch(&self, paths: Vec<PathBuf>, wake: &Wake) -> HasChanged {
        let paths = paths.iter().flat_map(|path| self.real_path(path)).collect();
        let has_changed = Arc::<AtomicBool>::default();
        self.watches.lock().push(Watch { paths, has_changed: Arc::downgrade(&has_changed), wake: wake.clone() });
        Box::new(move || has_changed.swap(false, Ordering::Relaxed))
    }

    /// Any kind of file can be picked, since a scene's buffers and textures must come with it.
    fn browse(&self, _: Browsing) -> Option<PathBuf> {
        browser::pick();
        None
    }
}
