//! Where a window is, so that a page that is reloaded goes on from there.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shadowlab_lab::session::{Action, Opening, Session, State};
use shadowlab_lab::{Experiment, SceneSource};

use super::state::Files;

#[derive(Serialize, Deserialize)]
struct Bookmark {
    /// Of its unsaved work, if it has any.
    draft: Option<PathBuf>,
    preset: Option<PathBuf>,
    /// The end of its address.
    fragment: String,
    /// As RON of its own, which a later version can migrate.
    experiment: String,
}

impl Files {
    pub fn bookmark(&self, state: &State) -> Option<String> {
        let (draft, preset) = (self.drafts.own().map(Into::into), self.saved.path().map(Into::into));
        let experiment = state.presented().to_ron().ok().filter(|_| state.loaded.is_some())?;
        ron::to_string(&Bookmark { draft, preset, fragment: self.fragment(state)?.into(), experiment }).ok()
    }

    /// It returns false if the address is another by now, or what is bookmarked has gone. Drafts are offered either way.
    pub fn resume(&mut self, bookmark: &str, link: Option<&str>, session: &mut Session) -> bool {
        let Ok(Bookmark { draft, preset, fragment, experiment }) = ron::from_str(bookmark) else { return false };
        let Ok(mut experiment) = Experiment::from_ron(&experiment, Path::new("")) else { return false };
        let has_gone = matches!(&experiment.scene, Some(SceneSource::File(scene)) if !self.store.is_file(scene));
        if has_gone || fragment != link.unwrap_or_default() {
            return false;
        }
        // A fault in one is shown once the experiment is open.
        _ = experiment.reload_filters(&*self.store);
        self.linked = Some((fragment, experiment.clone()));
        if let Some(draft) = draft.filter(|draft| self.drafts.place_of(draft).is_some()) {
            // After a crash, a later draft may be the real work.
            if self.drafts.place_of(&draft) == Some(0) {
                self.drafts.withdraw_offer();
            }
            return self.restore(draft, session).is_ok();
        }
        self.expect(preset.as_deref());
        session.apply(Action::Open(experiment.into(), Opening::Unfiled));
        true
    }
}
