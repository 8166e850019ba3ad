//! Where a window is, so that a page that is reloaded goes on from there.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shadowlab_lab::session::{Action, Opening, Session, State};
use shadowlab_lab::{Experiment, Result};

use super::state::Files;

#[derive(Serialize, Deserialize)]
struct Bookmark {
    /// Of its unsaved work, if it has any.
    draft: Option<PathBuf>,
    preset: Option<PathBuf>,
    /// As RON of its own, which a later version can migrate.
    experiment: String,
}

impl Files {
    pub fn bookmark(&self, state: &State) -> Option<String> {
        let (draft, preset) = (self.drafts.own().map(Into::into), self.saved.path().map(Into::into));
        let experiment = state.presented().to_ron().ok().filter(|_| state.loaded.is_some())?;
        ron::to_string(&Bookmark { draft, preset, experiment }).ok()
    }

    /// One that cannot be read loses nothing, since drafts are offered without it.
    pub fn resume(&mut self, bookmark: &str, session: &mut Session) -> Result<()> {
        let Ok(Bookmark { draft, preset, experiment }) = ron::from_str(bookmark) else { return Ok(()) };
        self.drafts.withdraw_offer();
        if let Some(draft) = draft.filter(|draft| self.drafts.place_of(draft).is_some()) {
            return self.restore(draft, session);
        }
        self.expect(preset.as_deref());
        session.apply(Action::Open(Experiment::from_ron(&experiment, Path::new("the page"))?.into(), Opening::Unfiled));
        Ok(())
    }
}
