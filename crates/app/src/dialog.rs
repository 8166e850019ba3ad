//! Asking for a file. A path can always be typed, since some desktops have no file dialog.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key};
use shadowlab_lab::{FileKind, Result};

use crate::app::App;
use crate::report::Report;
use crate::saving::Extent;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SavePreset,
    SavePicture,
    SaveReport,
    PickFilter,
    CopyFilter,
}

impl Purpose {
    fn writes(self) -> Option<FileKind> {
        match self {
            Self::Open | Self::PickFilter => None,
            Self::SavePreset => Some(FileKind::Preset),
            Self::SavePicture => Some(FileKind::Picture),
            Self::SaveReport => Some(FileKind::Report),
            Self::CopyFilter => Some(FileKind::Filter),
        }
    }

    /// Its title, the kinds of file that it takes, and the name that it suggests for a new one.
    fn wording(self) -> (&'static str, &'static [&'static str], Option<&'static str>) {
        match self {
            Self::Open => ("Open a scene or a preset", &["glb", "gltf", "obj", "ron"], None),
            Self::SavePreset => ("Save the preset", &["ron"], Some("shadows.ron")),
            Self::SavePicture => ("Save the picture", &["png"], Some("shadows.png")),
            Self::SaveReport => ("Save the report", &["html"], Some("shadows.html")),
            Self::PickFilter => ("Open a filter", &["wgsl"], None),
            Self::CopyFilter => ("Copy this filter to a file of your own", &["wgsl"], Some("my_filter.wgsl")),
        }
    }
}

pub struct Dialog {
    purpose: Purpose,
    typed: String,
    with_scene: bool,
    report: Option<Report>,
    is_new: bool,
    /// The file that Enter was pressed on once, although it exists.
    warned_of: Option<PathBuf>,
    /// A path that leads to one of the window's inputs, and what to say of it.
    refused: Option<(PathBuf, String)>,
}

impl Dialog {
    pub fn ask(app: &mut App, purpose: Purpose) {
        // What belongs together is offered one folder: that of the preset, or else of the user's filter.
        let filter = app.document.experiment.custom_filters().next().map(|custom| custom.file.clone());
        let beside = app.document.file.as_ref().map(|file| file.path.clone()).or(filter).unwrap_or_default();
        let suggested = purpose.wording().2.and_then(|name| std::path::absolute(beside.with_file_name(name)).ok());
        let typed = suggested.map(|path| path.display().to_string()).unwrap_or_default();
        let report = (purpose == Purpose::SaveReport).then(|| Report::new(app));
        app.dialog =
            Some(Self { purpose, typed, with_scene: true, report, is_new: true, warned_of: None, refused: None });
    }

    /// The path as typed or pasted: without quotes, with `~` expanded, and for a new file with the right ending.
    fn path(&self) -> PathBuf {
        let typed = Path::new(self.typed.trim().trim_matches(['"', '\'']));
        let path =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest));
        match self.purpose.wording() {
            (_, [kind], Some(_)) if !path.extension().is_some_and(|given| given.eq_ignore_ascii_case(kind)) => {
                path.with_added_extension(kind)
            }
            _ => path,
        }
    }

    pub fn show(app: &mut App, context: &egui::Context) {
        let Some(mut dialog) = app.dialog.take() else { return };
        let modal = egui::Modal::new(egui::Id::unique("path")).show(context, |ui| dialog.contents(app, ui));
        match modal.inner.clone() {
            Some(path) => {
                if let Err(error) = dialog.carry_out(app, &path) {
                    app.fail(&error);
                }
                context.request_repaint();
            }
            None if modal.should_close() => {}
            None => app.dialog = Some(dialog),
        }
    }

    fn contents(&mut self, app: &mut App, ui: &mut egui::Ui) -> Option<PathBuf> {
        let (title, kinds, suggested) = self.purpose.wording();
        ui.set_width(480.0);
        ui.heading(title);
        ui.add_space(6.0);
        let (mut entered, mut picked) = (false, None);
        ui.horizontal(|ui| {
            let label = ui.label("Path");
            let mut edit = egui::TextEdit::singleline(&mut self.typed)
                .desired_width(360.0)
                .hint_text("Type a path, or browse")
                .show(ui);
            let field = edit.response.response.clone().labelled_by(label.id);
            entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.is_new) || entered {
                field.request_focus();
                edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
                edit.state.store(ui.ctx(), field.id);
            }
            if ui.button("Browse…").clicked() {
                let dialog = rfd::FileDialog::new().set_title(title).add_filter(kinds.join(", "), kinds);
                picked = suggested
                    .map_or_else(|| dialog.clone().pick_file(), |name| dialog.clone().set_file_name(name).save_file());
            }
        });
        if self.purpose == Purpose::SavePreset {
            ui.checkbox(&mut self.with_scene, "Include the scene, camera and lights");
        }
        if let Some(report) = &mut self.report {
            report.choices(ui);
        }
        let path = self.path();
        let replaces = suggested.is_some() && path.is_file();
        if entered && self.is_refused(app, &path) {
            entered = false;
        } else if let Some((_, why)) = self.refused.as_ref().filter(|(refused, _)| *refused == path) {
            ui.colored_label(ui.visuals().error_fg_color, why);
        } else if replaces {
            ui.colored_label(ui.visuals().warn_fg_color, "This file exists. Press Replace, or Enter twice.");
            entered = entered && self.warned_of.replace(path.clone()).as_ref() == Some(&path);
        }
        ui.add_space(6.0);
        let verb = if replaces {
            "Replace"
        } else if suggested.is_some() {
            "Save"
        } else {
            "Open"
        };
        ui.horizontal(|ui| {
            entered |= ui.button(verb).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        let chosen = picked.or((entered && !self.typed.trim().is_empty()).then_some(path));
        chosen.filter(|path| !self.is_refused(app, path))
    }

    /// If so, the dialog stays open on that path, and says why.
    fn is_refused(&mut self, app: &mut App, path: &Path) -> bool {
        let Some(Err(error)) = self.purpose.writes().map(|kind| app.check_output(path, kind)) else { return false };
        self.typed = path.display().to_string();
        self.refused = Some((self.path(), error.to_string()));
        true
    }

    fn carry_out(self, app: &mut App, path: &Path) -> Result<()> {
        match self.purpose {
            Purpose::Open => app.open(path),
            Purpose::PickFilter => app.open_filter(path),
            Purpose::SavePreset => {
                app.save_preset(path, if self.with_scene { Extent::Everything } else { Extent::SettingsAlone })?
            }
            Purpose::SavePicture => app.ask_for_picture(path),
            Purpose::CopyFilter => app.copy_filter(path)?,
            Purpose::SaveReport => self.report.into_iter().for_each(|report| report.save(app, path.into())),
        }
        Ok(())
    }
}
