//! The one place where an action on files takes effect, and where the session's events are answered.

use std::path::PathBuf;

use eframe::egui;
use shadowlab_lab::session::{Action, Event, Session};
use shadowlab_lab::{FileKind, Result};

use super::dialog::{Dialog, film_format};
use super::editor::edited_file;
use super::state::Files;
use super::store::IS_IN_BROWSER;
use crate::actions::{ConflictChoice, DraftChoice, Extent, FileAction, Purpose};

impl Files {
    pub fn apply(&mut self, action: FileAction, context: &egui::Context, session: &mut Session) -> Result<()> {
        match action {
            FileAction::Ask(purpose) => self.ask(purpose, session)?,
            FileAction::Open(typed) => self.open(&typed, session)?,
            FileAction::OpenLesson(place) => self.open_lesson(place, session)?,
            FileAction::OpenFilter(path) => self.open_filter(&path, session)?,
            FileAction::OpenPath(path) => self.open_path(&path, session)?,
            FileAction::CopyFilter(path) => self.copy_filter(&path, session)?,
            FileAction::EditFilter if edited_file(session.state()).is_some() => self.editor.is_open = true,
            FileAction::EditFilter => self.ask(Purpose::CopyFilter, session)?,
            FileAction::SaveFilter(path, text) => self.save_filter(&path, &text)?,
            FileAction::DownloadFilter(path, text) => {
                self.save_and_say_so(&path, FileKind::Filter, text.as_bytes(), session)?
            }
            FileAction::CopyLink => self.copy_link(context, session)?,
            FileAction::Link(choice) => self.settle_link(choice, session)?,
            // The editor has taken the key for itself.
            FileAction::Save if self.editor.has_focus(context) => {}
            FileAction::Save => match self.saved.path().map(PathBuf::from) {
                Some(path) => self.save_preset(&path, Extent::Everything, session)?,
                None => self.ask(Purpose::SavePreset, session)?,
            },
            FileAction::SavePreset(path, extent) => self.save_preset(&path, extent, session)?,
            FileAction::SavePicture(path) => {
                self.picture_due = Some(path);
                session.apply(Action::Play(false));
            }
            FileAction::SaveFilm(path) => {
                session.apply(Action::Film(film_format(&path)));
                self.film_due = Some(path);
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
            Event::Film(format, bytes) => {
                if let Some(path) = self.film_due.take() {
                    self.save_and_say_so(&path, FileKind::Film(format), &bytes, session)?;
                }
            }
            Event::Report(page) => self.save_due_report(&page, session)?,
        }
        Ok(())
    }

    pub(super) fn ask(&mut self, purpose: Purpose, session: &mut Session) -> Result<()> {
        self.inputs.note_experiment(session.state().experiment());
        if purpose == Purpose::SaveFilm {
            session.state().check_film()?;
        }
        match purpose {
            Purpose::Open | Purpose::PickFilter | Purpose::PickPath if IS_IN_BROWSER => {
                _ = self.store.browse(purpose.browsing())
            }
            Purpose::CopyFilter if IS_IN_BROWSER => {
                let mut names = (1..).map(|number| PathBuf::from(format!("my_filter_{number}.wgsl")));
                self.copy_filter(&names.find(|name| !self.store.is_file(name)).unwrap_or_default(), session)?
            }
            _ => self.dialog = Some(Dialog::new(purpose, self.saved.path(), session.state())),
        }
        Ok(())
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
            ConflictChoice::SaveAs => self.ask(Purpose::SavePreset, session)?,
            ConflictChoice::Later => self.has_conflict = false,
        }
        Ok(())
    }
}
