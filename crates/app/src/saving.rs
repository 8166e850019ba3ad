//! Writing the window's presets, pictures and filters.

use std::path::Path;

use image::DynamicImage;
use shadowlab_lab::{Result, SceneSource, png_bytes, save_atomically};

use crate::app::{App, Notice};
use crate::viewing::Comparison;

impl App {
    pub(crate) fn save_preset(&mut self, path: &Path, with_scene: bool) -> Result<()> {
        let experiment = &self.document.experiment;
        let mut written = if with_scene { experiment.clone() } else { experiment.without_scene() };
        written.versus = written.versus.filter(|_| self.viewing.comparison.has_b());
        written.save(path)?;
        (self.document.file, self.document.saved) = (Some(path.into()), experiment.clone());
        self.recent.note(path);

        let mut needed: Vec<_> = written.custom_filters().map(|custom| custom.file.clone()).collect();
        if let Some(SceneSource::File(scene)) = written.scene {
            needed.push(scene);
        }
        needed.dedup();
        let names: Vec<_> = needed.iter().filter_map(|path| Some(path.file_name()?.display().to_string())).collect();
        let advice = match names.join(" and ") {
            none if none.is_empty() => none,
            names => format!("\nTo open it elsewhere, send {names} with it."),
        };
        self.notice = Some(Notice::Done(format!("Saved {}{advice}", path.display())));
        Ok(())
    }

    pub(crate) fn save_picture(&mut self, path: &Path) -> Result<()> {
        if let Some(picture) = picture(self) {
            save_atomically(path, &png_bytes(&picture)?)?;
            self.notice = Some(Notice::Done(format!("Saved {}", path.display())));
        }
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
