//! Noticing that a file has been saved. It is looked at by name, since editors often save by replacing the file.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use shadowlab_lab::session::Wake;

const INTERVAL: Duration = Duration::from_millis(150);

pub struct Watch {
    paths: Vec<PathBuf>,
    /// The thread ends once this is dropped.
    has_changed: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(wake: &Wake, paths: Vec<PathBuf>) -> Self {
        let has_changed = Arc::<AtomicBool>::default();
        let (wake, watched, flag) = (wake.clone(), paths.clone(), Arc::downgrade(&has_changed));
        let stamps = move || -> Vec<_> {
            watched.iter().map(|path| path.metadata().ok().map(|file| (file.modified().ok(), file.len()))).collect()
        };
        let mut reported = stamps();
        std::thread::spawn(move || {
            let mut latest = reported.clone();
            while let Some(flag) = flag.upgrade().filter(|_| !latest.is_empty()) {
                std::thread::sleep(INTERVAL);
                // A file that is still growing is left until it has stopped.
                if std::mem::replace(&mut latest, stamps()) == latest && latest != reported {
                    reported.clone_from(&latest);
                    flag.store(true, Ordering::Relaxed);
                    wake();
                }
            }
        });
        Self { paths, has_changed }
    }

    /// Keeps a watch on some paths. They are due to be read when they are new to it, and whenever one is saved.
    pub fn is_due(watch: &mut Option<Self>, wake: &Wake, paths: Vec<PathBuf>) -> bool {
        if let Some(watch) = watch.as_ref().filter(|watch| watch.paths == paths) {
            return watch.has_changed();
        }
        *watch = Some(Self::new(wake, paths));
        true
    }

    /// Since it was last asked.
    pub fn has_changed(&self) -> bool {
        self.has_changed.swap(false, Ordering::Relaxed)
    }
}
