//! Where the window's files are: on a disk, or kept by a browser.

use std::any::Any;
use std::path::{Path, PathBuf};

use shadowlab_lab::session::Wake;
use shadowlab_lab::{FileKind, Result};
use shadowlab_scene::Storage;

/// A page has no paths to type. It is given files, and gives them back as downloads.
pub const IS_IN_BROWSER: bool = cfg!(target_family = "wasm");

/// Whether any of some files has been saved since this was last called.
pub type HasChanged = Box<dyn Fn() -> bool + Send + Sync>;

/// It lasts until it is dropped, or however else the window ends.
pub type Claim = Box<dyn Any>;

/// What the system's own dialog is to ask for.
pub struct Browsing {
    pub title: &'static str,
    pub extensions: &'static [&'static str],
    /// For a file that is to be written.
    pub suggested_name: Option<&'static str>,
}

pub trait Store: Storage + Send + Sync {
    /// Keeps a file for the window to read again. A failure leaves the old one whole.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()>;

    /// Gives the user a file of theirs.
    fn hand_over(&self, path: &Path, _: FileKind, bytes: &[u8]) -> Result<()> {
        self.write(path, bytes)
    }

    /// With any that it is in.
    fn make_folder(&self, folder: &Path) -> Result<()>;

    /// A file, or a folder with all that is in it.
    fn remove(&self, path: &Path);

    /// Makes a folder, which need not exist yet, this window's alone. It fails if another window has it.
    fn claim(&self, folder: &Path) -> Result<Claim>;

    /// `wake` is called when there is a change.
    fn watch(&self, paths: Vec<PathBuf>, wake: &Wake) -> HasChanged;

    /// A browser answers later, and then the files come as dropped ones do.
    fn browse(&self, browsing: Browsing) -> Option<PathBuf>;
}
