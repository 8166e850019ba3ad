//! The window's files on a disk.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use shadowlab_lab::session::Wake;
use shadowlab_lab::{Error, Result, save_atomically};
use shadowlab_scene::Disk;

use crate::files::{Browsing, Claim, HasChanged, Store};

const WATCH_INTERVAL: Duration = Duration::from_millis(150);

impl Store for Disk {
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        save_atomically(path, bytes)
    }

    fn make_folder(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))
    }

    fn remove(&self, path: &Path) {
        _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
    }

    fn claim(&self, folder: &Path) -> Result<Claim> {
        self.make_folder(folder)?;
        let lock = || -> std::io::Result<File> {
            let file = File::options().write(true).create(true).truncate(false).open(folder.join("lock"))?;
            file.try_lock()?;
            Ok(file)
        };
        Ok(Box::new(lock().map_err(|cause| Error::file(folder, cause))?))
    }

    /// A file is looked at by name, since editors often save by replacing it.
    fn watch(&self, paths: Vec<PathBuf>, wake: &Wake) -> HasChanged {
        let has_changed = Arc::<AtomicBool>::default();
        let (wake, flag) = (wake.clone(), Arc::downgrade(&has_changed));
        let stamps = move || -> Vec<_> {
            paths.iter().map(|path| path.metadata().ok().map(|file| (file.modified().ok(), file.len()))).collect()
        };
        let mut reported = stamps();
        // It ends once the flag is dropped.
        std::thread::spawn(move || {
            let mut latest = reported.clone();
            while let Some(flag) = flag.upgrade().filter(|_| !latest.is_empty()) {
                std::thread::sleep(WATCH_INTERVAL);
                // A file that is still growing is left until it has stopped.
                if std::mem::replace(&mut latest, stamps()) == latest && latest != reported {
                    reported.clone_from(&latest);
                    flag.store(true, Ordering::Relaxed);
                    wake();
                }
            }
        });
        Box::new(move || has_changed.swap(false, Ordering::Relaxed))
    }

    fn browse(&self, Browsing { title, extensions, suggested_name }: Browsing) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new().set_title(title).add_filter(extensions.join(", "), extensions);
        match suggested_name {
            Some(name) => dialog.set_file_name(name).save_file(),
            None => dialog.pick_file(),
        }
    }
}
