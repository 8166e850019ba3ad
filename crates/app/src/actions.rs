//! What a panel may ask for. It changes nothing itself: the window applies its actions once it has been laid out.

use std::path::PathBuf;

use shadowlab_lab::session::{Action, Report};

pub enum AnyAction {
    Session(Action),
    File(FileAction),
    FocusSearch,
    ToggleHelp,
}

pub enum FileAction {
    /// Opens the dialog that asks for a path.
    Ask(Purpose),
    /// A scene, a preset, a filter or a link, or the name of one that is built in.
    Open(PathBuf),
    /// By its place among the lessons.
    OpenLesson(usize),
    OpenFilter(PathBuf),
    /// A camera's path, as CSV.
    OpenPath(PathBuf),
    /// Writes the present filter as WGSL, and switches to that file.
    CopyFilter(PathBuf),
    /// Opens the editor on the user's own filter, which is first made from the present one if there is none.
    EditFilter,
    /// Writes the editor's text to a filter's file, and so runs it.
    SaveFilter(PathBuf, String),
    DownloadFilter(PathBuf, String),
    CopyLink,
    /// For the link that is waiting.
    Link(LinkChoice),
    /// To the open preset's file. If there is none, it asks for one.
    Save,
    SavePreset(PathBuf, Extent),
    SavePicture(PathBuf),
    SaveFilm(PathBuf),
    SaveReport(PathBuf, Report),
    /// For the draft in a folder.
    Draft(PathBuf, DraftChoice),
    /// For a change that another program has made to the open preset.
    Conflict(ConflictChoice),
}

/// What a path is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SavePreset,
    SavePicture,
    SaveFilm,
    SaveReport,
    PickFilter,
    /// A camera's path, as CSV.
    PickPath,
    CopyFilter,
}

/// How much of the document a preset is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Everything,
    /// A copy for use on any scene. The window goes on with the file that it had.
    SettingsAlone,
}

#[derive(Clone, Copy)]
pub enum DraftChoice {
    Restore,
    KeepForLater,
    Discard,
}

#[derive(Clone, Copy)]
pub enum ConflictChoice {
    Load,
    SaveOver,
    SaveAs,
    Later,
}

#[derive(Clone, Copy)]
pub enum LinkChoice {
    RunFilters,
    LeaveOutFilters,
    FindScene,
    UseOpenScene,
    Dismiss,
}

impl From<Action> for AnyAction {
    fn from(action: Action) -> Self {
        Self::Session(action)
    }
}

impl From<FileAction> for AnyAction {
    fn from(action: FileAction) -> Self {
        Self::File(action)
    }
}

/// What one panel has asked for, in order.
#[derive(Default)]
pub struct Actions(pub Vec<AnyAction>);

impl Actions {
    pub fn push(&mut self, action: impl Into<AnyAction>) {
        self.0.push(action.into());
    }

    /// For a copy of a value that widgets have been given to edit.
    pub fn if_changed<T: PartialEq>(&mut self, old: &T, new: T, action: impl FnOnce(T) -> Action) {
        if new != *old {
            self.push(action(new));
        }
    }
}
