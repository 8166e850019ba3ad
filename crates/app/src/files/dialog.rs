//! Asking for a file. A path can always be typed, since some desktops have no file dialog.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key};
use shadowlab_lab::session::State;
use shadowlab_lab::{FileKind, FilmFormat, Inputs};

use super::report::ReportForm;
use super::store::{Browsing, IS_IN_BROWSER, Store};
use crate::actions::{Actions, Extent, FileAction, Purpose};

const COLUMNS_OF_A_PATH: &str = "Its columns are time, eye_x, eye_y, eye_z, target_x, target_y, target_z and, if the sun moves, sun_x, sun_y, sun_z.";
const KINDS_OF_FILM: &str = "Every frame of the side that is edited, as Show has it. A .gif has 256 colours, and plays the 60 frames of a second in 1.2 s. An .apng loses nothing.";

pub(super) fn film_format(path: &Path) -> FilmFormat {
    FilmFormat::of(path).unwrap_or(FilmFormat::Gif)
}

impl Purpose {
    fn writes(self, path: &Path) -> Option<FileKind> {
        match self {
            Self::Open | Self::PickFilter | Self::PickPath => None,
            Self::SavePreset => Some(FileKind::Preset),
            Self::SavePicture => Some(FileKind::Picture),
            Self::SaveFilm => Some(FileKind::Film(film_format(path))),
            Self::SaveReport => Some(FileKind::Report),
            Self::CopyFilter => Some(FileKind::Filter),
        }
    }

    pub(super) fn browsing(self) -> Browsing {
        let (title, extensions, suggested_name): (_, &[_], _) = match self {
            Self::Open => ("Open a scene, a preset or a link", &["glb", "gltf", "obj", "ron", "csv"], None),
            Self::SavePreset => ("Save the preset", &["ron"], Some("shadows.ron")),
            Self::SavePicture => ("Save the picture", &["png"], Some("shadows.png")),
            Self::SaveFilm => ("Save the path as an animated picture", &["gif", "apng"], Some("shadows.gif")),
            Self::SaveReport => ("Save the report", &["html"], Some("shadows.html")),
            Self::PickFilter => ("Open a filter", &["wgsl"], None),
            Self::PickPath => ("Open a path", &["csv", "tsv"], None),
            Self::CopyFilter => ("Copy this filter to a file of your own", &["wgsl"], Some("my_filter.wgsl")),
        };
        Browsing { title, extensions, suggested_name }
    }
}

pub struct Dialog {
    purpose: Purpose,
    typed: String,
    with_scene: bool,
    report: Option<ReportForm>,
    is_new: bool,
    /// The file that Enter was pressed on once, although it exists.
    warned_of: Option<PathBuf>,
    /// A path that leads to one of the window's inputs, and what to say of it.
    refused: Option<(PathBuf, String)>,
}

impl Dialog {
    pub fn new(purpose: Purpose, preset: Option<&Path>, state: &State) -> Self {
        // What belongs together is offered one folder: that of the preset, or else of the user's filter.
        let filter = state.experiment().clone().custom_filters().next().map(|custom| custom.file.clone());
        let beside = preset.map(PathBuf::from).or(filter).unwrap_or_default();
        let suggested = purpose.browsing().suggested_name.map(|name| match IS_IN_BROWSER {
            true => name.into(),
            false => std::path::absolute(beside.with_file_name(name)).unwrap_or_default(),
        });
        let typed = suggested.map(|path: PathBuf| path.display().to_string()).unwrap_or_default();
        let report = (purpose == Purpose::SaveReport).then(|| ReportForm::new(state));
        Self { purpose, typed, with_scene: true, report, is_new: true, warned_of: None, refused: None }
    }

    /// The path as typed or pasted: without quotes, with `~` expanded, and for a new file with the right ending.
    fn path(&self) -> PathBuf {
        let typed = Path::new(self.typed.trim().trim_matches(['"', '\'']));
        let path =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest));
        match self.purpose.browsing() {
            Browsing { extensions: kinds @ [usual, ..], suggested_name: Some(_), .. }
                if !path.extension().is_some_and(|given| kinds.iter().any(|kind| given.eq_ignore_ascii_case(kind))) =>
            {
                path.with_added_extension(usual)
            }
            _ => path,
        }
    }

    /// It returns itself for as long as it stays open.
    pub fn show(
        mut self,
        context: &egui::Context,
        store: &dyn Store,
        inputs: &Inputs,
        actions: &mut Actions,
    ) -> Option<Self> {
        let modal = egui::Modal::new(egui::Id::unique("path")).show(context, |ui| self.contents(ui, store, inputs));
        let Some(path) = modal.inner.clone() else { return (!modal.should_close()).then_some(self) };
        actions.push(self.action(path)?);
        None
    }

    fn contents(&mut self, ui: &mut egui::Ui, store: &dyn Store, inputs: &Inputs) -> Option<PathBuf> {
        let Browsing { title, suggested_name: suggested, .. } = self.purpose.browsing();
        ui.set_width(480.0);
        ui.heading(title);
        ui.add_space(6.0);
        let (mut entered, mut picked) = (false, None);
        ui.horizontal(|ui| {
            let label = ui.label(if IS_IN_BROWSER { "Name" } else { "Path" });
            let mut edit = egui::TextEdit::singleline(&mut self.typed)
                .desired_width(360.0)
                .hint_text(if IS_IN_BROWSER { "Type a name" } else { "Type a path, or browse" })
                .show(ui);
            let field = edit.response.response.clone().labelled_by(label.id);
            entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.is_new) || entered {
                field.request_focus();
                edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
                edit.state.store(ui.ctx(), field.id);
            }
            if !IS_IN_BROWSER && ui.button("Browse…").clicked() {
                picked = store.browse(self.purpose.browsing());
            }
        });
        match self.purpose {
            Purpose::SavePreset => _ = ui.checkbox(&mut self.with_scene, "Include the scene, camera and lights"),
            Purpose::PickPath => _ = ui.weak(COLUMNS_OF_A_PATH),
            Purpose::SaveFilm => _ = ui.weak(KINDS_OF_FILM),
            _ => {}
        }
        if let Some(report) = &mut self.report {
            report.show(ui);
        }
        let path = self.path();
        let replaces = suggested.is_some() && store.is_file(&path);
        if entered && self.is_refused(inputs, &path) {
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
        } else if IS_IN_BROWSER {
            "Download"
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
        chosen.filter(|path| !self.is_refused(inputs, path))
    }

    /// If so, the dialog stays open on that path, and says why.
    fn is_refused(&mut self, inputs: &Inputs, path: &Path) -> bool {
        let Some(Err(error)) = self.purpose.writes(path).map(|kind| inputs.check(path, kind)) else { return false };
        self.typed = path.display().to_string();
        self.refused = Some((self.path(), error.to_string()));
        true
    }

    fn action(self, path: PathBuf) -> Option<FileAction> {
        Some(match self.purpose {
            Purpose::Open => FileAction::Open(path),
            Purpose::PickFilter => FileAction::OpenFilter(path),
            Purpose::PickPath => FileAction::OpenPath(path),
            Purpose::SavePreset if self.with_scene => FileAction::SavePreset(path, Extent::Everything),
            Purpose::SavePreset => FileAction::SavePreset(path, Extent::SettingsAlone),
            Purpose::SavePicture => FileAction::SavePicture(path),
            Purpose::SaveFilm => FileAction::SaveFilm(path),
            Purpose::CopyFilter => FileAction::CopyFilter(path),
            Purpose::SaveReport => FileAction::SaveReport(path, self.report?.chosen()),
        })
    }
}
