//! What menus and keys do. One table gives a command its label and its shortcut, in the menus and in the help.

use eframe::egui::{self, Button, Key, KeyboardShortcut, Modifiers, Ui};
use shadowlab_lab::Show;
use shadowlab_lab::session::{Action, State, Tab};

use crate::actions::{Actions, AnyAction, FileAction, Purpose};
use crate::files::IS_IN_BROWSER;
use crate::pictures;

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Ask(Purpose),
    Save,
    EditFilter,
    CopyLink,
    Undo,
    Redo,
    Search,
    FirstView,
    FrameAll,
    SaveView,
    Magnify,
    Play,
    Record,
    /// By some frames.
    Step(i32),
    Flicker,
    Flip,
    Release,
    Help,
}

#[derive(Clone, Copy)]
pub struct Command {
    pub label: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
    effect: Effect,
}

const fn keyed(label: &'static str, modifiers: Modifiers, key: Key, effect: Effect) -> Command {
    Command { label, shortcut: Some(KeyboardShortcut::new(modifiers, key)), effect }
}

const fn asking(label: &'static str, purpose: Purpose) -> Command {
    Command { label, shortcut: None, effect: Effect::Ask(purpose) }
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const OPEN: Command = keyed("Open…", CTRL, Key::O, Effect::Ask(Purpose::Open));
pub const SAVE: Command = keyed("Save preset", CTRL, Key::S, Effect::Save);
pub const SAVING: [Command; 5] = [
    SAVE,
    keyed("Save preset as…", CTRL_SHIFT, Key::S, Effect::Ask(Purpose::SavePreset)),
    keyed("Save picture…", CTRL, Key::P, Effect::Ask(Purpose::SavePicture)),
    SAVE_FILM,
    // In a browser that key reloads the page.
    if IS_IN_BROWSER { Command { shortcut: None, ..SAVE_REPORT } } else { SAVE_REPORT },
];
pub const SAVE_FILM: Command = asking("Save animation…", Purpose::SaveFilm);
const SAVE_REPORT: Command = keyed("Save report…", CTRL, Key::R, Effect::Ask(Purpose::SaveReport));
pub const COPY_LINK: Command = Command { label: "Copy link", shortcut: None, effect: Effect::CopyLink };
pub const FILTERS: [Command; 3] = [
    Command { label: "Edit my filter", shortcut: None, effect: Effect::EditFilter },
    asking("Copy as my filter…", Purpose::CopyFilter),
    asking("Open a filter…", Purpose::PickFilter),
];
pub const HISTORY: [Command; 2] =
    [keyed("Undo", CTRL, Key::Z, Effect::Undo), keyed("Redo", CTRL_SHIFT, Key::Z, Effect::Redo)];
pub const VIEWS: [Command; 3] = [
    keyed("First view", PLAIN, Key::Home, Effect::FirstView),
    keyed("Frame everything", PLAIN, Key::F, Effect::FrameAll),
    keyed("Save this view", PLAIN, Key::B, Effect::SaveView),
];
pub const PLAY: Command = keyed("Play or pause", PLAIN, Key::P, Effect::Play);
pub const RECORD: Command = keyed("Record a path, or finish it", PLAIN, Key::R, Effect::Record);
pub const OPEN_PATH: Command = asking("Open a CSV…", Purpose::PickPath);
pub const HELP: Command = keyed("Controls and shortcuts", PLAIN, Key::F1, Effect::Help);
const KEYS_ONLY: [Command; 7] = [
    keyed("The frame before", PLAIN, Key::Comma, Effect::Step(-1)),
    keyed("The next frame", PLAIN, Key::Period, Effect::Step(1)),
    keyed("Show flicker, or the lit scene", PLAIN, Key::K, Effect::Flicker),
    keyed("Magnify, or show the whole frame", PLAIN, Key::M, Effect::Magnify),
    keyed("Search the settings", CTRL, Key::F, Effect::Search),
    keyed("Switch between A and B", PLAIN, Key::Space, Effect::Flip),
    keyed("Let go of the inspected pixel", PLAIN, Key::Escape, Effect::Release),
];
/// Each goes to the saved view of its number.
pub const VIEW_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub fn all() -> impl Iterator<Item = Command> {
    [OPEN]
        .into_iter()
        .chain(SAVING)
        .chain(HISTORY)
        .chain(VIEWS)
        .chain([PLAY, RECORD])
        .chain(KEYS_ONLY)
        .chain([HELP])
        .filter(|command| command.shortcut.is_some())
}

impl Command {
    /// As a line of a menu.
    pub fn item(self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let keys = self.keys(ui.ctx());
        self.add(ui, Button::new(self.label).shortcut_text(keys), state, actions);
    }

    pub fn button(self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let label = match self.effect {
            Effect::Play if state.viewing.playing => "Pause",
            Effect::Play => "Play",
            Effect::Record if state.recorder.is_some() => "Finish recording",
            Effect::Record => "Record",
            _ => self.label,
        };
        let response = self.add(ui, Button::new(label), state, actions);
        if self.shortcut.is_some() {
            response.on_hover_text(self.keys(ui.ctx()));
        }
    }

    pub fn keys(self, context: &egui::Context) -> String {
        self.shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }

    fn add(self, ui: &mut Ui, button: Button, state: &State, actions: &mut Actions) -> egui::Response {
        let response = ui.add_enabled(self.effect.is_possible(state), button);
        if response.clicked() {
            self.effect.ask(state, actions);
        }
        response
    }
}

impl Effect {
    fn is_possible(self, state: &State) -> bool {
        match self {
            Self::Ask(Purpose::Open) | Self::Help => true,
            Self::Ask(Purpose::SaveReport) => state.output().is_some() && !state.has_job(),
            Self::Ask(Purpose::SaveFilm) => state.frame_count() > 0 && !state.has_job(),
            Self::Undo => state.document.can_undo(),
            Self::Redo => state.document.can_redo(),
            Self::SaveView => state.camera().is_some_and(|camera| !state.experiment().views.contains(&camera.into())),
            Self::Play => state.duration() > 0.0 && state.recorder.is_none(),
            Self::Step(_) => state.frame().is_some() && state.recorder.is_none(),
            Self::Flip => state.viewing.comparison.has_b(),
            Self::Release => state.viewing.pinned.is_some(),
            _ => state.loaded.is_some(),
        }
    }

    fn ask(self, state: &State, actions: &mut Actions) {
        // Nothing is recorded out of sight.
        if self == Self::Record {
            actions.push(Action::OpenTab(Some(Tab::Motion)));
        }
        actions.push(self.action(state));
    }

    fn action(self, state: &State) -> AnyAction {
        match self {
            Self::Ask(purpose) => FileAction::Ask(purpose).into(),
            Self::Save => FileAction::Save.into(),
            Self::EditFilter => FileAction::EditFilter.into(),
            Self::CopyLink => FileAction::CopyLink.into(),
            Self::Undo => Action::Undo.into(),
            Self::Redo => Action::Redo.into(),
            Self::Search => AnyAction::FocusSearch,
            Self::FirstView => Action::FirstView.into(),
            Self::FrameAll => Action::FrameEverything.into(),
            Self::SaveView => Action::SaveView.into(),
            Self::Magnify => Action::Magnify(pictures::toggled_magnifier(&state.viewing)).into(),
            Self::Play => Action::Play(!state.viewing.playing).into(),
            Self::Record => Action::Record(state.recorder.is_none()).into(),
            Self::Step(frames) => Action::GoToFrame(state.frame().unwrap_or(0).saturating_add_signed(frames)).into(),
            Self::Flicker if state.viewing.show == Show::Flicker => Action::Show(Show::Lit).into(),
            Self::Flicker => Action::Show(Show::Flicker).into(),
            Self::Flip => Action::ExamineB(!state.viewing.on_b).into(),
            Self::Release => Action::Pin(None).into(),
            Self::Help => AnyAction::ToggleHelp,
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

pub fn take_keys(context: &egui::Context, state: &State, actions: &mut Actions) {
    let (is_typing, has_focus) = (context.text_edit_focused(), context.memory(|memory| memory.focused().is_some()));
    for Command { shortcut, effect, .. } in all() {
        let is_free = match effect {
            // Space presses whatever the keyboard is on, and Esc leaves it.
            Effect::Flip | Effect::Release => !has_focus,
            Effect::Ask(_) | Effect::Save | Effect::Search | Effect::Help => true,
            _ => !is_typing,
        };
        if is_free && shortcut.is_some_and(|shortcut| is_pressed(context, shortcut)) && effect.is_possible(state) {
            effect.ask(state, actions);
        }
    }
    for (key, place) in VIEW_KEYS.iter().zip(0..state.experiment().views.len()).filter(|_| !is_typing) {
        if context.input_mut(|input| input.consume_key(PLAIN, *key)) {
            actions.push(Action::GoToView(place));
        }
    }
}
