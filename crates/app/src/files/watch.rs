//! Noticing that files have been saved, while the list of those that matter changes too.

use std::path::PathBuf;

use shadowlab_lab::session::Wake;

use super::store::{HasChanged, Store};

#[derive(Default)]
pub struct Watch(Option<(Vec<PathBuf>, HasChanged)>);

impl Watch {
    /// Keeps a watch on some paths. They are due to be read when they are new to it, and whenever one is saved.
    pub fn is_due(&mut self, store: &dyn Store, wake: &Wake, paths: Vec<PathBuf>) -> bool {
        if let Some((_, has_changed)) = self.0.as_ref().filter(|(watched, _)| *watched == paths) {
            return has_changed();
        }
        self.0 = Some((paths.clone(), store.watch(paths, wake)));
        true
    }

    /// Makes whatever it is next asked about due.
    pub fn start_again(&mut self) {
        self.0 = None;
    }
}
