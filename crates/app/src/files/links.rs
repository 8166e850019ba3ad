//! Copying a link, and opening one. What is in a link comes from a stranger: its code runs only once the user has seen
//! it and agreed, and its scene is only ever a file that the user has opened.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use eframe::egui;
use shadowlab_lab::session::{Action, Opening, Session, State};
use shadowlab_lab::{Error, Experiment, Link, Result, SceneSource, Side};
use shadowlab_renderer::Settings;
use shadowlab_renderer::filters::Filter;

use super::opening::completed;
use super::state::{Files, Origin};
use super::waiting::{Received, Waiting};
use crate::actions::{LinkChoice, Purpose};

impl Files {
    pub(super) fn copy_link(&mut self, context: &egui::Context, session: &mut Session) -> Result<()> {
        let state = session.state();
        let fragment = Link::fragment_of(&state.presented())?;
        context.copy_text(format!("{}{fragment}", self.site.as_deref().unwrap_or_default()));
        let mut text = String::from("Copied a link to this experiment.");
        if self.site.is_none() {
            text += "\nPaste it into Open, or after the address of shadowlab's site.";
        }
        if let Some(scene @ SceneSource::File(_)) = &state.experiment().scene {
            text += &format!("\nA link carries no scene, so send {scene} with it.");
        }
        self.linked = Some((fragment, state.experiment().clone()));
        session.apply(Action::done(text));
        Ok(())
    }

    /// What an address should end in to be true of the window. It is `None` while that is not settled.
    pub fn fragment(&self, state: &State) -> Option<&str> {
        let still_true = self.linked.as_ref().filter(|(_, linked)| !state.document.differs_from(linked));
        (self.waiting.is_none() && !state.is_loading()).then(|| still_true.map_or("", |(fragment, _)| fragment))
    }

    pub fn open_link(&mut self, address: &str, session: &mut Session) {
        let fragment = address[address.find('#').unwrap_or(0)..].to_owned();
        match Link::read(address) {
            Err(error) => self.waiting = Some(Waiting::Refused(error.to_string())),
            Ok(link) if link.filters().is_empty() => self.look_for_scene(Received { fragment, link }, session),
            Ok(link) => self.waiting = Some(Waiting::ForConsent(Received { fragment, link })),
        }
    }

    pub(super) fn settle_link(&mut self, choice: LinkChoice, session: &mut Session) -> Result<()> {
        match (choice, self.waiting.take()) {
            (LinkChoice::RunFilters, Some(Waiting::ForConsent(mut received))) => {
                for custom in received.link.experiment.filters_in_files() {
                    custom.file = self.keep_filter(custom.text())?;
                }
                self.look_for_scene(received, session);
            }
            (LinkChoice::LeaveOutFilters, Some(Waiting::ForConsent(mut received))) => {
                leave_out_filters(&mut received.link.experiment);
                self.look_for_scene(received, session);
            }
            (LinkChoice::FindScene, waiting) => {
                self.waiting = waiting;
                self.ask(Purpose::Open, session)?;
            }
            (LinkChoice::UseOpenScene, Some(Waiting::ForScene(received))) => {
                let experiment = completed(received.link.experiment.without_scene(), session.state().experiment());
                self.hand_over(experiment, Origin::Unfiled, Opening::Unfiled, session);
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives a link's code a file, so that it can be edited and saved like any other filter. An earlier copy that has
    /// been edited is left alone.
    fn keep_filter(&self, code: &str) -> Result<PathBuf> {
        let data =
            self.data_folder.as_ref().ok_or_else(|| Error::Request("there is nowhere to keep its filter".into()))?;
        let mut hasher = DefaultHasher::new();
        loop {
            code.hash(&mut hasher);
            let folder = data.join("linked").join(format!("{:016x}", hasher.finish()));
            let file = folder.join(Link::FILTER_NAME);
            match self.store.read(&file) {
                Ok(kept) if kept == code.as_bytes() => return Ok(file),
                Ok(_) => {}
                Err(_) => {
                    self.store.make_folder(&folder)?;
                    return self.store.write(&file, code.as_bytes()).map(|()| file);
                }
            }
        }
    }

    /// A scene that is a file is looked for among those that the user has opened.
    fn look_for_scene(&mut self, received: Received, session: &mut Session) {
        if received.link.scene_file().is_none() {
            self.waiting = None;
            return self.open_received(received, session);
        }
        self.waiting = Some(Waiting::ForScene(received));
        let open = session.state().experiment().scene.clone();
        let open = open.and_then(|scene| if let SceneSource::File(path) = scene { Some(path) } else { None });
        let known: Vec<_> =
            open.into_iter().chain(self.recent.0.clone()).filter(|path| self.store.is_file(path)).collect();
        _ = known.iter().any(|path| self.give_scene_to_link(path, session));
    }

    /// Opens the link that is waiting for a scene, if that is this file. It returns whether it was.
    pub(super) fn give_scene_to_link(&mut self, path: &Path, session: &mut Session) -> bool {
        let Some(Waiting::ForScene(received)) = &self.waiting else { return false };
        if received.link.scene_file() != path.file_name().map(Path::new) {
            return false;
        }
        // The link goes on waiting until the scene has loaded, which it may not.
        let mut received = received.clone();
        received.link.experiment.scene = Some(SceneSource::File(path.into()));
        self.open_received(received, session);
        true
    }

    fn open_received(&mut self, Received { fragment, link }: Received, session: &mut Session) {
        let mut experiment = completed(link.experiment, session.state().experiment());
        experiment.scene.get_or_insert_default();
        self.linked = Some((fragment, experiment.clone()));
        self.hand_over(experiment, Origin::Link, Opening::PresetFile, session);
    }
}

fn leave_out_filters(experiment: &mut Experiment) {
    let leave_out = |settings: &mut Settings| {
        if matches!(settings.filter, Filter::Custom(_)) {
            settings.filter = Settings::default().filter;
        }
    };
    leave_out(&mut experiment.settings);
    if let Some(Side::Settings(b)) = &mut experiment.versus {
        leave_out(b);
    }
}
