//! What the window knows of its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui;
use shadowlab_lab::session::{State, Wake};
use shadowlab_lab::{Experiment, Inputs};

use super::dialog::Dialog;
use super::drafts::Drafts;
use super::editor::Editor;
use super::preset_file::{PresetFile, Saved};
use super::recent::Recent;
use super::store::Store;
use super::waiting::Waiting;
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
    pub editor: Editor,
    /// A link that has not been opened yet, and why.
    pub waiting: Option<Waiting>,
    /// The fragment of the last link that was opened or copied, and the experiment that it stands for.
    pub(super) linked: Option<(String, Experiment)>,
    pub(super) store: Arc<dyn Store>,
    pub(super) data_folder: Option<PathBuf>,
    pub(super) site: Option<String>,
    /// Of the experiment that the session was last asked to open.
    pub(super) origin: Origin,
    /// The scene or preset that the user last asked for, until something has opened.
    pub(super) unopened: Option<PathBuf>,
    /// All that the window has read.
    pub(super) inputs: Inputs,
    pub(super) dialog: Option<Dialog>,
    pub(super) filter_watch: Watch,
    pub(super) preset_watch: Watch,
    pub(super) wake: Wake,
    /// Where each goes once the session has made it.
    pub(super) picture_due: Option<PathBuf>,
    pub(super) picture_coming: Option<PathBuf>,
    pub(super) film_due: Option<PathBuf>,
    pub(super) report_due: Option<PathBuf>,
}

/// Where an experiment comes from.
#[derive(Default)]
pub(super) enum Origin {
    /// A scene, or something built in.
    #[default]
    Unfiled,
    Link,
    Preset(PresetFile),
    /// The open preset's file, which another program has changed.
    Revision(PresetFile),
    /// The draft in this folder.
    Draft(PathBuf),
}

impl Files {
    pub fn new(
        store: Arc<dyn Store>,
        data_folder: Option<PathBuf>,
        site: Option<String>,
        inputs: Inputs,
        wake: Wake,
    ) -> Self {
        Self {
            saved: Saved::default(),
            drafts: Drafts::new(store.clone(), data_folder.as_deref()),
            recent: Recent::default(),
            editor: Editor::new(store.clone(), data_folder.as_deref()),
            waiting: None,
            linked: None,
            store,
            data_folder,
            site,
            has_conflict: false,
            filter_fault: None,
            origin: Origin::Unfiled,
            unopened: None,
            inputs,
            dialog: None,
            filter_watch: Watch::default(),
            preset_watch: Watch::default(),
            wake,
            picture_due: None,
            picture_coming: None,
            film_due: None,
            report_due: None,
        }
    }

    pub fn is_saving(&self) -> bool {
        self.picture_due.is_some() || self.picture_coming.is_some()
    }

    /// The file, if there is one, of the experiment that is being opened.
    pub fn expect(&mut self, preset: Option<&Path>) {
        self.origin = preset.map_or(Origin::Unfiled, |path| Origin::Preset(PresetFile::as_it_is(&*self.store, path)));
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || matches!(self.waiting, Some(Waiting::ForConsent(_)))
    }

    /// Those that float over the panels.
    pub fn show_windows(&mut self, context: &egui::Context, state: &State, actions: &mut Actions) {
        self.editor.show(context, state, self.filter_fault.as_deref(), actions);
        self.dialog = self.dialog.take().and_then(|dialog| dialog.show(context, &*self.store, &self.inputs, actions));
        self.waiting.iter().for_each(|waiting| waiting.ask_for_consent(context, actions));
    }
}
