//! Writing the window's presets, pictures and filters.

use std::path::Path;

use image::DynamicImage;
use shadowlab_lab::{Comparison, Error, Experiment, FileKind, Result, SceneSource};
use shadowlab_lab::{is_same_file, png_bytes, save_atomically};

use crate::app::{App, Notice};
use crate::preset_file::PresetFile;

/// How much of the document a preset is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Everything,
    /// A copy for use on any scene. The window goes on with the file that it had.
    SettingsAlone,
}

impl App {
    /// Refuses a path that leads to anything that this window has read.
    pub(crate) fn check_output(&mut self, path: &Path, kind: FileKind) -> Result<()> {
        self.inputs.note_experiment(&self.document.experiment);
        self.inputs.check(path, kind)
    }

    /// The document, with the way that it is being looked at.
    pub(crate) fn presented(&self) -> Experiment {
        let experiment = &self.document.experiment;
        Experiment { presentation: Some(self.viewing.presentation(experiment)), ..experiment.clone() }
    }

    fn own_file(&self, path: &Path) -> Option<&PresetFile> {
        self.document.file.as_ref().filter(|file| is_same_file(&file.path, path))
    }

    /// Saves, unless that would write over a change that another program has made to the open preset.
    pub(crate) fn save_preset(&mut self, path: &Path, extent: Extent) -> Result<()> {
        if self.own_file(path).is_some_and(PresetFile::has_changed) {
            self.meet_changed_preset();
            return Ok(());
        }
        self.write_preset(path, extent)
    }

    pub(crate) fn write_preset(&mut self, path: &Path, extent: Extent) -> Result<()> {
        self.check_output(path, FileKind::Preset)?;
        let (whole, is_own) = (self.presented(), self.own_file(path).is_some());
        let was_for_any_scene = is_own && Experiment::load_without_filters(path).is_ok_and(|old| old.scene.is_none());
        let mut written = match extent {
            Extent::SettingsAlone => whole.without_scene(),
            // It stays so for as long as that loses nothing.
            Extent::Everything if was_for_any_scene && !self.holds_work_on_scene() => {
                Experiment { scene: None, ..whole.clone() }
            }
            Extent::Everything => whole.clone(),
        };
        written.save(path)?;
        self.recent.note(path);
        self.inputs.note_preset(path);
        if extent == Extent::Everything || is_own {
            self.document.saved = Experiment { scene: whole.scene, ..written.clone() };
            (self.document.file, self.has_conflict) = (Some(PresetFile::as_it_is(path)), false);
        }

        let mut text = format!("Saved {}", path.display());
        if was_for_any_scene && written.scene.is_some() {
            text += "\nIt now names its scene too, since it holds a camera, lights or views for it.";
        }
        self.notice = Some(Notice::Done(text + &what_to_send(&mut written)));
        Ok(())
    }

    fn holds_work_on_scene(&self) -> bool {
        let Experiment { camera, lights, views, edits, .. } = &self.document.experiment;
        camera.is_some() || !lights.is_empty() || !views.is_empty() || !edits.is_empty()
    }

    /// The picture is written once it is the present settings', at the size of the frame.
    pub(crate) fn ask_for_picture(&mut self, path: &Path) {
        (self.picture_due, self.viewing.playing) = (Some(path.into()), false);
    }

    pub(crate) fn save_due_picture(&mut self) -> Result<()> {
        let is_ready = self.is_drawn() && !self.is_previewing();
        let Some(path) = self.picture_due.take_if(|_| is_ready) else { return Ok(()) };
        let picture = picture(self).filter(|_| self.refusal.is_none());
        let picture = picture.ok_or_else(|| Error::file(&path, "there is no picture of these settings to save"))?;
        save_atomically(&path, &png_bytes(&picture)?)?;
        self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
        Ok(())
    }

    /// Writes the present filter as WGSL, and switches to that file.
    pub(crate) fn copy_filter(&mut self, path: &Path) -> Result<()> {
        save_atomically(path, self.viewing.edited(&mut self.document.experiment).filter.as_wgsl().as_bytes())?;
        self.open_filter(path);
        self.notice = Some(Notice::Done(format!("Edit {}: it is reloaded whenever you save it.", path.display())));
        Ok(())
    }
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
fn picture(app: &App) -> Option<DynamicImage> {
    let output = app.output.as_ref()?;
    let captions = app.viewing.sides(&app.document.experiment).into_iter().map(|(caption, _)| caption);
    let mut pictures: Vec<_> =
        captions.zip(&output.sides).map(|(caption, (image, _))| (caption, (**image).clone().into())).collect();
    match (app.viewing.comparison, &output.difference) {
        (Comparison::Difference, Some(difference)) => Some((**difference).clone().into()),
        (Comparison::Off, _) => pictures.pop().map(|(_, picture)| picture),
        _ => Some(crate::contact_sheet(&pictures).into()),
    }
}
