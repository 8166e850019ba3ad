//! What menus and keys do. One table gives an action its label and its shortcut, in the menus and in the help.

use eframe::egui::{self, Button, Key, KeyboardShortcut, Modifiers, Ui};
use shadowlab_scene::Camera;

use crate::app::App;
use crate::dialog::{Dialog, Purpose};
use crate::saving::Extent;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Ask(Purpose),
    Save,
    Step(isize),
    Search,
    FirstView,
    FrameAll,
    SaveView,
    Magnify,
    Flip,
    Release,
    Help,
}

#[derive(Clone, Copy)]
pub struct Command {
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    action: Action,
}

const fn keyed(label: &'static str, modifiers: Modifiers, key: Key, action: Action) -> Command {
    Command { label, shortcut: Some(KeyboardShortcut::new(modifiers, key)), action }
}

const fn asking(label: &'static str, purpose: Purpose) -> Command {
    Command { label, shortcut: None, action: Action::Ask(purpose) }
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const OPEN: Command = keyed("Open…", CTRL, Key::O, Action::Ask(Purpose::Open));
pub const SAVE: Command = keyed("Save preset", CTRL, Key::S, Action::Save);
pub const SAVING: [Command; 4] = [
    SAVE,
    keyed("Save preset as…", CTRL_SHIFT, Key::S, Action::Ask(Purpose::SavePreset)),
    keyed("Save picture…", CTRL, Key::P, Action::Ask(Purpose::SavePicture)),
    keyed("Save report…", CTRL, Key::R, Action::Ask(Purpose::SaveReport)),
];
pub const FILTERS: [Command; 2] =
    [asking("Copy as my filter…", Purpose::CopyFilter), asking("Open a filter…", Purpose::PickFilter)];
pub const HISTORY: [Command; 2] =
    [keyed("Undo", CTRL, Key::Z, Action::Step(-1)), keyed("Redo", CTRL_SHIFT, Key::Z, Action::Step(1))];
pub const VIEWS: [Command; 3] = [
    keyed("First view", PLAIN, Key::Home, Action::FirstView),
    keyed("Frame everything", PLAIN, Key::F, Action::FrameAll),
    keyed("Save this view", PLAIN, Key::B, Action::SaveView),
];
pub const HELP: Command = keyed("Controls and shortcuts", PLAIN, Key::F1, Action::Help);
const KEYS_ONLY: [Command; 4] = [
    keyed("Magnify, or show the whole frame", PLAIN, Key::M, Action::Magnify),
    keyed("Search the settings", CTRL, Key::F, Action::Search),
    keyed("Switch between A and B", PLAIN, Key::Space, Action::Flip),
    keyed("Let go of the inspected pixel", PLAIN, Key::Escape, Action::Release),
];
/// Each goes to the saved view of its number.
pub const VIEW_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub fn all() -> impl Iterator<Item = Command> {
    [OPEN].into_iter().chain(SAVING).chain(HISTORY).chain(VIEWS).chain(KEYS_ONLY).chain([HELP])
}

impl Command {
    /// As a line of a menu.
    pub fn item(self, app: &mut App, ui: &mut Ui) {
        let keys = self.keys(ui.ctx());
        self.add(app, ui, Button::new(self.label).shortcut_text(keys));
    }

    pub fn button(self, app: &mut App, ui: &mut Ui) {
        let response = self.add(app, ui, Button::new(self.label));
        if self.shortcut.is_some() {
            response.on_hover_text(self.keys(ui.ctx()));
        }
    }

    pub fn keys(self, context: &egui::Context) -> String {
        self.shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }

    fn add(self, app: &mut App, ui: &mut Ui, button: Button) -> egui::Response {
        let response = ui.add_enabled(self.action.is_possible(app), button);
        if response.clicked() {
            self.action.perform(app, ui.ctx());
        }
        response
    }
}

impl App {
    pub(crate) fn camera(&self) -> Option<Camera> {
        self.document.experiment.camera.or(self.loaded.as_ref().map(|loaded| loaded.own.camera))
    }
}

impl Action {
    fn is_possible(self, app: &App) -> bool {
        match self {
            Self::Ask(Purpose::Open) | Self::Help => true,
            Self::Ask(Purpose::SaveReport) => app.output.is_some() && app.job.is_none(),
            Self::Step(steps) => app.document.peek(steps).is_some(),
            Self::SaveView => app.camera().is_some_and(|camera| !app.document.experiment.views.contains(&camera)),
            Self::Flip => app.viewing.comparison.has_b(),
            Self::Release => app.viewing.pinned.is_some(),
            _ => app.loaded.is_some(),
        }
    }

    fn perform(self, app: &mut App, context: &egui::Context) {
        let camera = app.camera();
        let experiment = &mut app.document.experiment;
        match self {
            Self::Ask(purpose) => Dialog::ask(app, purpose),
            Self::Save => match app.document.file.clone() {
                Some(file) => app.save_preset(&file.path, Extent::Everything).unwrap_or_else(|error| app.fail(&error)),
                None => Dialog::ask(app, Purpose::SavePreset),
            },
            Self::Step(steps) => app.step_history(steps),
            Self::Search => context.memory_mut(|memory| memory.request_focus(crate::panels::settings::search_id())),
            Self::FirstView => experiment.camera = None,
            Self::FrameAll => {
                experiment.camera = app.loaded.as_ref().map(|loaded| Camera::framing(&loaded.scene.subject()))
            }
            Self::SaveView => {
                experiment.views.extend(camera);
                let text = format!(
                    "Saved as view {}. Reports, sweeps and the tuner judge every saved view.",
                    experiment.views.len()
                );
                app.notice = Some(crate::app::Notice::Done(text));
            }
            Self::Magnify => crate::panes::magnify::toggle(&mut app.viewing),
            Self::Flip => app.viewing.on_b ^= true,
            Self::Release => app.viewing.pinned = None,
            Self::Help => app.viewing.shows_help ^= true,
        }
    }
}

/// Exactly, so that Redo is never taken for Undo. The key is left for others, since Esc closes menus too.
fn is_pressed(context: &egui::Context, shortcut: KeyboardShortcut) -> bool {
    let is_it = |event: &egui::Event| {
        matches!(event, egui::Event::Key { key, pressed: true, modifiers, .. }
            if *key == shortcut.logical_key && modifiers.matches_exact(shortcut.modifiers))
    };
    context.input(|input| input.events.iter().any(is_it))
}

pub fn take_keys(app: &mut App, context: &egui::Context) {
    if app.dialog.is_some() {
        return;
    }
    let (is_typing, has_focus) = (context.text_edit_focused(), context.memory(|memory| memory.focused().is_some()));
    for Command { shortcut, action, .. } in all() {
        let is_free = match action {
            // Space presses whatever the keyboard is on, and Esc leaves it.
            Action::Flip | Action::Release => !has_focus,
            Action::Ask(_) | Action::Save | Action::Search | Action::Help => true,
            _ => !is_typing,
        };
        if is_free && shortcut.is_some_and(|shortcut| is_pressed(context, shortcut)) && action.is_possible(app) {
            action.perform(app, context);
        }
    }
    let experiment = &mut app.document.experiment;
    for (key, view) in VIEW_KEYS.iter().zip(&experiment.views).filter(|_| !is_typing) {
        if context.input_mut(|input| input.consume_key(PLAIN, *key)) {
            experiment.camera = Some(*view);
        }
    }
}
