//! What the window knows of its files.

use std::path::{Path, PathBuf};

use eframe::egui;
use shadowlab_lab::Inputs;
use shadowlab_lab::session::Wake;

use super::dialog::Dialog;
use super::drafts::Drafts;
use super::preset_file::{PresetFile, Saved};
use super::recent::Recent;
use super::watch::Watch;
use crate::actions::Actions;

pub struct Files {
    pub saved: Saved,
    pub drafts: Drafts,
    pub recent: Recent,
    /// Whether the preset's file has a change that the user must choose for or against.
    pub has_conflict: bool,
    /// What is wrong with the user's filter.
    pub filter_fault: Option<String>,
    /// Of the experiment that the session was last asked to open.
    pub(super) origin: Origin,
    /// All that the window has read.
    pub(super) inputs: Inputs,
    pub(super) dialog: Option<Dialog>,
    /// Without one, the files are read in the next frame.
    pub(super) filter_watch: Option<Watch>,
    pub(super) preset_watch: Option<Watch>,
    pub(super) wake: Wake,
    /// Where each goes once the session has made it.
    pub(super) picture_due: Option<PathBuf>,
    pub(super) picture_coming: Option<PathBuf>,
    pub(super) report_due: Option<PathBuf>,
}

/// Where an experiment comes from.
#[derive(Default)]
pub(super) enum Origin {
    /// A scene, or something built in.
    #[default]
    Unfiled,
    Preset(PresetFile),
    /// The open preset's file, which another program has changed.
    Revision(PresetFile),
    /// The draft in this folder.
    Draft(PathBuf),
}

impl Files {
    /// `preset` is the file of the experiment that the session starts with.
    pub fn new(
        preset: Option<&Path>,
        inputs: Inputs,
        recent: Recent,
        data_folder: Option<PathBuf>,
        wake: Wake,
    ) -> Self {
        Self {
            saved: Saved::default(),
            drafts: Drafts::new(data_folder),
            recent,
            has_conflict: false,
            filter_fault: None,
            origin: preset.map_or(Origin::Unfiled, |path| Origin::Preset(PresetFile::as_it_is(path))),
            inputs,
            dialog: None,
            filter_watch: None,
            preset_watch: None,
            wake,
            picture_due: None,
            picture_coming: None,
            report_due: None,
        }
    }

    pub fn is_saving(&self) -> bool {
        self.picture_due.is_some() || self.picture_coming.is_some()
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn show_dialog(&mut self, context: &egui::Context, actions: &mut Actions) {
        self.dialog = self.dialog.take().and_then(|dialog| dialog.show(context, &self.inputs, actions));
    }
}
