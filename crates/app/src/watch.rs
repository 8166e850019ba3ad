//! Noticing that a file has been saved. It is looked at by name, since editors often save by replacing the file.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use eframe::egui;

const INTERVAL: Duration = Duration::from_millis(200);

pub struct Watch {
    pub paths: Vec<PathBuf>,
    changes: Receiver<()>,
    /// Dropping it ends the thread.
    _alive: Sender<()>,
}

impl Watch {
    pub fn new(context: &egui::Context, paths: Vec<PathBuf>) -> Self {
        let ((changed, changes), (alive, dropped)) = (channel(), channel());
        let (context, watched) = (context.clone(), paths.clone());
        let stamps = move || -> Vec<_> {
            watched.iter().map(|path| path.metadata().ok().map(|file| (file.modified().ok(), file.len()))).collect()
        };
        let mut before = stamps();
        std::thread::spawn(move || {
            while !before.is_empty() && dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if std::mem::replace(&mut before, stamps()) != before && changed.send(()).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Self { paths, changes, _alive: alive }
    }

    pub fn has_changed(&self) -> bool {
        self.changes.try_iter().count() > 0
    }
}
