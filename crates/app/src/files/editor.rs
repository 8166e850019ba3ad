//! A window in which the user's own filter is edited. The file is what runs, so any other editor does as well.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, RichText, Ui};
use egui_extras::syntax_highlighting::{CodeTheme, highlight};
use shadowlab_lab::session::State;
use shadowlab_renderer::filters::Filter;

use super::store::{IS_IN_BROWSER, Store};
use super::typing::{Typing, Typings};
use crate::actions::{Actions, FileAction};
use crate::widgets;

const RUN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
/// As large as a filter can be.
const MOST_BYTES: u64 = 1 << 20;

pub struct Editor {
    pub is_open: bool,
    pub typings: Typings,
    store: Arc<dyn Store>,
    /// The file that is shown, and its text or why it has none.
    read: Option<(PathBuf, Result<String, String>)>,
}

/// That of the examined side's own filter.
pub fn edited_file(state: &State) -> Option<&Path> {
    match &state.settings().filter {
        Filter::Custom(custom) if state.settings().draws_own_maps() && custom.file != Path::new("") => {
            Some(&custom.file)
        }
        _ => None,
    }
}

fn text_id() -> egui::Id {
    egui::Id::unique("filter text")
}

fn read(store: &dyn Store, file: &Path) -> Result<String, String> {
    match store.size(file).map_err(|cause| cause.to_string())? {
        Some(..=MOST_BYTES) => String::from_utf8(store.read(file).map_err(|cause| cause.to_string())?)
            .map_err(|_| "it is not UTF-8 text".into()),
        _ => Err("it is too large, or is not a plain file".into()),
    }
}

impl Editor {
    pub fn new(store: Arc<dyn Store>, data_folder: Option<&Path>) -> Self {
        Self { is_open: false, typings: Typings::new(store.clone(), data_folder), store, read: None }
    }

    pub fn read_again(&mut self) {
        self.read = None;
    }

    pub fn note_saved(&mut self, file: &Path, text: &str) {
        self.typings.settle(file, text);
        self.read_again();
    }

    fn saved_text(&mut self, file: &Path) -> Result<String, String> {
        self.read.take_if(|(read, _)| read != file);
        let (_, saved) = self.read.get_or_insert_with(|| {
            (file.into(), read(&*self.store, file).inspect(|saved| self.typings.recall(file, saved)))
        });
        saved.clone()
    }

    pub fn has_focus(&self, context: &egui::Context) -> bool {
        self.is_open && context.memory(|memory| memory.has_focus(text_id()))
    }

    pub fn show(&mut self, context: &egui::Context, state: &State, fault: Option<&str>, actions: &mut Actions) {
        let Some(file) = edited_file(state).filter(|_| self.is_open) else { return };
        let saved = self.saved_text(file);
        let mark = if self.typings.unsaved.contains_key(file) { "* " } else { "" };
        let title = format!("{mark}{}", file.file_name().unwrap_or_default().display());

        let (room, mut is_open) = (context.content_rect(), true);
        let size = egui::vec2((0.36 * room.width()).max(360.0), 0.55 * room.height());
        let window = egui::Window::new(title).id(egui::Id::unique("editor")).collapsible(false).open(&mut is_open);
        window.default_size(size).default_pos([room.right() - size.x - 20.0, 60.0]).show(context, |ui| match &saved {
            Ok(saved) => self.edit(ui, file, saved, fault, actions),
            Err(cause) => _ = ui.colored_label(ui.visuals().error_fg_color, format!("It cannot be edited: {cause}.")),
        });
        self.is_open = is_open;
    }

    fn edit(&mut self, ui: &mut Ui, file: &Path, saved: &str, fault: Option<&str>, actions: &mut Actions) {
        let typing = self.typings.unsaved.get(file).cloned();
        let was_typed = typing.is_some();
        let Typing { mut text, began_from } = typing.unwrap_or_else(|| Typing::none(saved));
        let is_keyed = self.has_focus(ui.ctx())
            && ui.input_mut(|input| input.consume_shortcut(&RUN) || input.consume_shortcut(&SAVE));
        let mut runs = is_keyed;
        ui.horizontal(|ui| {
            let run = egui::Button::new("Save and run").shortcut_text(ui.ctx().format_shortcut(&RUN));
            runs |= ui.add_enabled(text != saved, run).clicked();
            if ui.add_enabled(text != saved, egui::Button::new("Revert")).clicked() {
                text = saved.into();
            }
            if IS_IN_BROWSER && ui.button("Download").clicked() {
                actions.push(FileAction::DownloadFilter(file.into(), text.clone()));
            }
        });
        if began_from != saved {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "The file has changed since you began to type. Saving replaces that change.",
            );
        }
        if let Some(fault) = fault {
            ui.colored_label(ui.visuals().error_fg_color, fault);
        }
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.horizontal_top(|ui| numbered_code(ui, &mut text)));

        if runs {
            actions.push(FileAction::SaveFilter(file.into(), text.clone()));
        }
        if text != saved {
            self.typings.unsaved.insert(file.into(), Typing { text, began_from });
        } else if was_typed {
            self.typings.settle(file, saved);
        }
    }
}

/// Lines are never wrapped, so that the number of a fault's line is beside it.
fn numbered_code(ui: &mut Ui, text: &mut String) {
    let numbers: Vec<_> = (1..=text.split('\n').count()).map(|number| format!("{number:>3}")).collect();
    ui.add(egui::Label::new(RichText::new(numbers.join("\n")).monospace().weak()).extend());
    let room = egui::vec2(0.0, ui.clip_rect().height() - 8.0);
    let theme = CodeTheme::from_style(ui.style());
    // WGSL has most of its words from Rust.
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _wrap_width: f32| {
        let mut job = highlight(ui.ctx(), ui.style(), &theme, text.as_str(), "rs");
        // The highlighter's colours are too faint for small text.
        for section in &mut job.sections {
            section.format.color = section.format.color.lerp_to_gamma(ui.visuals().strong_text_color(), 0.35);
        }
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let edit = egui::TextEdit::multiline(text).id(text_id()).code_editor().margin(egui::Margin::symmetric(4, 0));
    widgets::for_readers(
        ui.add(edit.desired_width(f32::INFINITY).min_size(room).layouter(&mut layouter)),
        "The filter's code".to_owned(),
    );
}
