//! What the window is started with.

use std::path::PathBuf;
use std::sync::Arc;

use shadowlab_lab::session::{Aim, OpenGpu};
use shadowlab_lab::{Experiment, Inputs};

use crate::files::Store;

/// What the window opens with.
#[derive(Default)]
pub struct Launch {
    pub experiment: Experiment,
    /// The preset file that it is, unchanged.
    pub file: Option<PathBuf>,
    pub aim: Option<Aim>,
    /// The files that were read to make it.
    pub inputs: Inputs,
    /// Either of these is opened in its place. The second is from [`App::bookmark`](crate::App::bookmark).
    pub link: Option<String>,
    pub bookmark: Option<String>,
}

/// What the window uses of the machine that it runs on.
pub struct Host {
    /// It is called again whenever the device is lost.
    pub open_gpu: OpenGpu,
    pub store: Arc<dyn Store>,
    /// Where in that unsaved work is kept, and the filters of links. Without one, they are not.
    pub data_folder: Option<PathBuf>,
    /// The address that links begin with.
    pub site: Option<String>,
}
