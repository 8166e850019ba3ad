//! The one place where an action on files takes effect, and where the session's events are answered.

use std::path::PathBuf;

use shadowlab_lab::Result;
use shadowlab_lab::session::{Action, Event, Session, State};

use super::dialog::Dialog;
use super::state::Files;
use crate::actions::{ConflictChoice, DraftChoice, Extent, FileAction, Purpose};

impl Files {
    pub fn apply(&mut self, action: FileAction, session: &mut Session) -> Result<()> {
        match action {
            FileAction::Ask(purpose) => self.ask(purpose, session.state()),
            FileAction::Open(typed) => self.open(&typed, session)?,
            FileAction::OpenLesson(place) => self.open_lesson(place, session)?,
            FileAction::OpenFilter(path) => self.open_filter(&path, session)?,
            FileAction::CopyFilter(path) => self.copy_filter(&path, session)?,
            FileAction::Save => match self.saved.path().map(PathBuf::from) {
                Some(path) => self.save_preset(&path, Extent::Everything, session)?,
                None => self.ask(Purpose::SavePreset, session.state()),
            },
            FileAction::SavePreset(path, extent) => self.save_preset(&path, extent, session)?,
            FileAction::SavePicture(path) => {
                self.picture_due = Some(path);
                session.apply(Action::Play(false));
            }
            FileAction::SaveReport(path, report) => {
                self.report_due = Some(path);
                session.apply(Action::WriteReport(report));
            }
            FileAction::Draft(folder, choice) => self.settle_draft(folder, choice, session)?,
            FileAction::Conflict(choice) => self.settle_conflict(choice, session)?,
        }
        Ok(())
    }

    pub fn take_event(&mut self, event: Event, session: &mut Session) -> Result<()> {
        match event {
            Event::SceneLoaded { .. } => {
                session.state().loaded.iter().for_each(|loaded| self.inputs.note_scene(&loaded.scene));
            }
            Event::Opened(experiment) => self.note_opened(*experiment, session),
            Event::Pictures(pictures) => self.save_pictures(&pictures, session)?,
            Event::Report(page) => self.save_due_report(&page, session)?,
        }
        Ok(())
    }

    fn ask(&mut self, purpose: Purpose, state: &State) {
        self.inputs.note_experiment(state.experiment());
        self.dialog = Some(Dialog::new(purpose, self.saved.path(), state));
    }

    fn settle_draft(&mut self, folder: PathBuf, choice: DraftChoice, session: &mut Session) -> Result<()> {
        self.drafts.withdraw_offer();
        match choice {
            DraftChoice::Restore => self.restore(folder, session)?,
            DraftChoice::KeepForLater => {
                self.drafts.put_off(&folder);
                session.apply(Action::done("It is in the File menu, under Unsaved work."));
            }
            DraftChoice::Discard => self.drafts.discard(&folder),
        }
        Ok(())
    }

    fn settle_conflict(&mut self, choice: ConflictChoice, session: &mut Session) -> Result<()> {
        let Some(path) = self.saved.path().map(PathBuf::from) else { return Ok(()) };
        match choice {
            ConflictChoice::Load => self.reload_preset(session)?,
            ConflictChoice::SaveOver => self.write_preset(&path, Extent::Everything, session)?,
            ConflictChoice::SaveAs => self.ask(Purpose::SavePreset, session.state()),
            ConflictChoice::Later => self.has_conflict = false,
        }
        Ok(())
    }
}
