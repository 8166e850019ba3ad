//! Writing the window's presets, drafts, pictures, reports and filters.

use std::path::Path;

use image::DynamicImage;
use shadowlab_lab::live::Picture;
use shadowlab_lab::session::{Action, Notice, Session, State};
use shadowlab_lab::{Comparison, Error, Experiment, FileKind, Result, SceneSource};
use shadowlab_lab::{is_same_file, png_bytes};

use super::preset_file::{PresetFile, Saved};
use super::state::Files;
use super::store::IS_IN_BROWSER;
use crate::actions::Extent;
use crate::pictures::contact_sheet;

impl Files {
    fn own_file(&self, path: &Path) -> Option<&PresetFile> {
        self.saved.file.as_ref().filter(|file| file.path == path || is_same_file(&file.path, path))
    }

    /// Saves, unless that would write over a change that another program has made to the open preset.
    pub(super) fn save_preset(&mut self, path: &Path, extent: Extent, session: &mut Session) -> Result<()> {
        if self.own_file(path).is_some_and(|file| file.has_changed(&*self.store)) {
            return self.meet_changed_preset(session);
        }
        self.write_preset(path, extent, session)
    }

    pub(super) fn write_preset(&mut self, path: &Path, extent: Extent, session: &mut Session) -> Result<()> {
        let (whole, is_own) = (session.state().presented(), self.own_file(path).is_some());
        self.inputs.note_experiment(&whole);
        self.inputs.check(path, FileKind::Preset)?;
        let was_for_any_scene =
            is_own && Experiment::load_without_filters(&*self.store, path).is_ok_and(|old| old.scene.is_none());
        let mut written = match extent {
            Extent::SettingsAlone => whole.without_scene(),
            // It stays so for as long as that loses nothing.
            Extent::Everything if was_for_any_scene && !holds_work_on_scene(&whole) => {
                Experiment { scene: None, ..whole.clone() }
            }
            Extent::Everything => whole.clone(),
        };
        self.store.hand_over(path, FileKind::Preset, written.text_for(&*self.store, path)?.as_bytes())?;
        self.recent.note(path);
        self.inputs.note_preset(path);
        if extent == Extent::Everything || is_own {
            let experiment = Experiment { scene: whole.scene, ..written.clone() };
            self.saved = Saved { file: Some(PresetFile::as_it_is(&*self.store, path)), experiment };
            self.has_conflict = false;
        }

        let mut text = saved(path);
        if was_for_any_scene && written.scene.is_some() {
            text += "\nIt now names its scene too, since it holds a camera, lights, views or paths for it.";
        }
        session.apply(Action::done(text + &what_to_send(&mut written)));
        Ok(())
    }

    pub fn keep_draft(&mut self, session: &mut Session) {
        if let Err(error) = self.drafts.keep(&self.saved, session.state()) {
            let text = format!("Unsaved work cannot be kept safe from a crash: {error}");
            session.apply(Action::Notify(Notice::Warning(text)));
        }
    }

    /// The pictures are asked for once they are the present settings', at the size of the frame.
    pub fn ask_for_due_picture(&mut self, session: &mut Session) -> Result<()> {
        let state = session.state();
        let Some(path) = self.picture_due.take_if(|_| state.is_drawn() && !state.is_previewing()) else {
            return Ok(());
        };
        let pictures = pictures(state).filter(|_| state.refusal().is_none());
        let pictures = pictures.ok_or_else(|| Error::file(&path, "there is no picture of these settings to save"))?;
        self.picture_coming = Some(path);
        session.apply(Action::CopyPictures(pictures));
        Ok(())
    }

    pub(super) fn save_pictures(&mut self, pictures: &[(String, DynamicImage)], session: &mut Session) -> Result<()> {
        let Some(path) = self.picture_coming.take() else { return Ok(()) };
        let bytes = match pictures {
            [(_, only)] => png_bytes(only)?,
            several => png_bytes(&contact_sheet(several).into())?,
        };
        self.save_and_say_so(&path, FileKind::Picture, &bytes, session)
    }

    pub(super) fn save_due_report(&mut self, page: &str, session: &mut Session) -> Result<()> {
        self.report_due
            .take()
            .map_or(Ok(()), |path| self.save_and_say_so(&path, FileKind::Report, page.as_bytes(), session))
    }

    pub(super) fn copy_filter(&mut self, path: &Path, session: &mut Session) -> Result<()> {
        self.save_filter(path, &session.state().settings().filter.as_wgsl())?;
        self.open_filter(path, session)?;
        self.editor.is_open = true;
        if !IS_IN_BROWSER {
            let text = format!("Edit {} here or in any editor: it is reloaded whenever you save it.", path.display());
            session.apply(Action::done(text));
        }
        Ok(())
    }

    pub(super) fn save_filter(&mut self, path: &Path, text: &str) -> Result<()> {
        self.store.write(path, text.as_bytes())?;
        self.editor.note_saved(path, text);
        self.filter_watch.start_again();
        Ok(())
    }

    pub(super) fn save_and_say_so(
        &self,
        path: &Path,
        kind: FileKind,
        bytes: &[u8],
        session: &mut Session,
    ) -> Result<()> {
        self.store.hand_over(path, kind, bytes)?;
        session.apply(Action::done(saved(path)));
        Ok(())
    }
}

fn saved(path: &Path) -> String {
    format!("{} {}", if IS_IN_BROWSER { "Downloaded" } else { "Saved" }, path.display())
}

fn holds_work_on_scene(Experiment { camera, lights, views, edits, paths, follows, .. }: &Experiment) -> bool {
    let has_route = !paths.is_empty() || follows.is_some();
    camera.is_some() || !lights.is_empty() || !views.is_empty() || !edits.is_empty() || has_route
}

fn what_to_send(preset: &mut Experiment) -> String {
    let mut needed: Vec<_> = preset.custom_filters().flat_map(|custom| custom.files()).collect();
    if let Some(SceneSource::File(scene)) = &preset.scene {
        needed.push(scene.clone());
    }
    needed.dedup();
    let names: Vec<_> = needed.iter().filter_map(|path| Some(path.file_name()?.display().to_string())).collect();
    match names.join(" and ") {
        none if none.is_empty() => none,
        names => format!("\nTo open it elsewhere, send {names} with it."),
    }
}

/// What the scene pane shows, without what is drawn over it.
fn pictures(state: &State) -> Option<Vec<(String, Picture)>> {
    let output = state.output()?;
    let captions = state.sides().into_iter().map(|(caption, _)| caption);
    Some(match (state.viewing.comparison, &output.difference) {
        (Comparison::Difference, Some(difference)) => vec![(String::new(), difference.clone())],
        _ => captions.zip(output.sides.iter().map(|(picture, _)| picture.clone())).collect(),
    })
}
