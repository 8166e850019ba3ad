//! What the window is started with.

use std::path::PathBuf;

use shadowlab_lab::session::{Aim, OpenGpu};
use shadowlab_lab::{Experiment, Inputs};

/// What the window opens with.
#[derive(Default)]
pub struct Launch {
    pub experiment: Experiment,
    /// The preset file that it is, unchanged.
    pub file: Option<PathBuf>,
    pub aim: Option<Aim>,
    /// The files that were read to make it.
    pub inputs: Inputs,
}

/// What the window uses of the machine that it runs on.
pub struct Host {
    /// It is called again whenever the device is lost.
    pub open_gpu: OpenGpu,
    /// Where unsaved work is kept. Without one, it is not.
    pub data_folder: Option<PathBuf>,
}
