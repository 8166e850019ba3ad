//! The window's frame: it shows each panel the session's state, and applies the actions that the panel asks for.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::mutex::Mutex;
use eframe::egui::{self, Ui};
use shadowlab_lab::live::Output;
use shadowlab_lab::session::{Action, Event, Gesture, Notice, Opening, Platform, Session, State, Viewing, Wake};
use shadowlab_lab::{Experiment, Result};

use crate::actions::{Actions, AnyAction};
use crate::controls::{self, SettingsPanel};
use crate::files::{self, Files};
use crate::launch::{Host, Launch};
use crate::pictures::{self, Textures};
use crate::results::{self, Tabs};
use crate::{notices, style};

/// The keys of what is remembered beside egui's own memory, which has the sizes of the panels and the theme.
const RECENT_KEY: &str = "recent files";
const EDITOR_KEY: &str = "editor";
const TAB_KEY: &str = "tab";

pub struct App {
    session: Session,
    files: Files,
    /// That of the present window, which other threads wake.
    context: Arc<Mutex<egui::Context>>,
    // What the panels keep for themselves from frame to frame.
    settings: SettingsPanel,
    tabs: Tabs,
    textures: Textures,
    shows_help: bool,
    title: String,
}

impl App {
    pub fn new(creation: &eframe::CreationContext, launch: Launch, host: Host) -> Self {
        let Launch { experiment, file, aim, inputs, link, bookmark } = launch;
        style::apply(&creation.egui_ctx);
        let (context, storage) = (Arc::new(Mutex::new(creation.egui_ctx.clone())), creation.storage);
        let woken = context.clone();
        let wake: Wake = Arc::new(move || woken.lock().request_repaint());

        let mut files = Files::new(host.store.clone(), host.data_folder, host.site, inputs, wake.clone());
        files.recent = storage.and_then(|storage| eframe::get_value(storage, RECENT_KEY)).unwrap_or_default();
        files.editor.is_open = storage.and_then(|storage| eframe::get_value(storage, EDITOR_KEY)).unwrap_or_default();
        let read_scene = files::scene_reader(host.store, wake.clone());
        let mut session = Session::new(Platform { open_gpu: host.open_gpu, read_scene, wake });
        let has_resumed = bookmark.is_some_and(|bookmark| files.resume(&bookmark, link.as_deref(), &mut session));
        if let Some(link) = link.filter(|_| !has_resumed) {
            files.open_link(&link, &mut session);
        }
        if !session.state().is_loading() {
            files.expect(file.as_deref());
            session.start(experiment, if file.is_some() { Opening::PresetFile } else { Opening::Unfiled }, aim);
        }
        let tab = storage.and_then(|storage| eframe::get_value(storage, TAB_KEY));
        session.apply(Action::OpenTab(tab.unwrap_or(Viewing::default().tab)));
        Self {
            session,
            files,
            context,
            settings: SettingsPanel::default(),
            tabs: Tabs::default(),
            textures: Textures::new(creation.wgpu_render_state.clone()),
            shows_help: false,
            title: String::new(),
        }
    }

    /// Goes on in another window, after the last was lost with its device.
    pub(crate) fn move_to(&mut self, creation: &eframe::CreationContext) {
        style::apply(&creation.egui_ctx);
        *self.context.lock() = creation.egui_ctx.clone();
        self.textures = Textures::new(creation.wgpu_render_state.clone());
        self.title.clear();
        self.session.apply(Action::NoteLostDevice);
    }

    /// For a page, which has just put them in the store.
    pub fn open_files(&mut self, paths: &[PathBuf]) {
        self.with_files(|files, session| files.take_given(paths, session));
        self.context().request_repaint();
    }

    pub fn open_link(&mut self, address: &str) {
        self.files.open_link(address, &mut self.session);
    }

    pub fn warn(&mut self, text: String) {
        self.session.apply(Action::Notify(Notice::Warning(text)));
        self.context().request_repaint();
    }

    /// What an address should end in to be true of the window, which may be nothing. It is `None` while a link is opening.
    pub fn fragment(&self) -> Option<&str> {
        self.files.fragment(self.state())
    }

    pub fn context(&self) -> egui::Context {
        self.context.lock().clone()
    }

    /// See [`Session::awaits_sketch`].
    pub fn awaits_sketch(&self) -> bool {
        self.session.awaits_sketch()
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// The main things that the window says, as text.
    pub fn summary(&self) -> String {
        results::summary(self.state()) + &notices::summary(self.state(), &self.files)
    }

    /// For [`Launch::bookmark`].
    pub fn bookmark(&self) -> Option<String> {
        self.files.bookmark(self.state())
    }

    pub fn experiment(&self) -> &Experiment {
        self.state().experiment()
    }

    /// What is on the screen.
    pub fn output(&self) -> Option<&Output> {
        self.state().output()
    }

    /// What is wrong with the user's own filter.
    pub fn filter_fault(&self) -> Option<&str> {
        self.files.filter_fault.as_deref()
    }

    /// See [`State::is_drawn`]. A picture that is being saved has been, too.
    pub fn is_drawn(&self) -> bool {
        self.state().is_drawn() && !self.files.is_saving()
    }

    /// See [`State::is_settled`].
    pub fn is_settled(&self) -> bool {
        self.state().is_settled()
    }

    /// See [`State::figures_are_stale`].
    pub fn figures_are_stale(&self) -> bool {
        self.state().figures_are_stale()
    }

    fn state(&self) -> &State {
        self.session.state()
    }

    /// The actions of each are applied before the next is laid out, so that none edits a copy that is out of date.
    fn show_panels(&mut self, ui: &mut Ui) {
        let (context, actions) = (&ui.ctx().clone(), &mut Actions::default());
        files::take_drops(context, actions);
        if !self.files.is_asking() {
            controls::take_keys(context, self.state(), actions);
        }
        self.apply(context, actions);

        egui::Panel::top("menu").show(ui, |ui| controls::menu(ui, self.state(), &self.files, actions));
        self.apply(context, actions);

        egui::Panel::bottom("status").show(ui, |ui| results::status(ui, self.state(), actions));
        self.apply(context, actions);

        let left = egui::Panel::left("settings").default_size(310.0).size_range(290.0..=480.0);
        left.show(ui, |ui| self.settings.show(ui, self.session.state(), actions));
        self.apply(context, actions);

        self.tabs.show(ui, self.session.state(), actions);
        self.apply(context, actions);

        notices::show(ui, self.state(), &self.files, actions);
        self.apply(context, actions);

        pictures::show(ui, self.session.state(), &mut self.textures, actions);
        self.apply(context, actions);

        controls::help(context, &mut self.shows_help);
        self.settings.show_code(context, self.session.state(), actions);
        self.files.show_windows(context, self.session.state(), actions);
        self.apply(context, actions);
    }

    fn apply(&mut self, context: &egui::Context, actions: &mut Actions) {
        for action in actions.0.drain(..) {
            match action {
                AnyAction::Session(action) => self.session.apply(action),
                AnyAction::File(action) => self.with_files(|files, session| files.apply(action, context, session)),
                AnyAction::FocusSearch => SettingsPanel::focus_search(context),
                AnyAction::ToggleHelp => self.shows_help ^= true,
            }
            // The panel that asked has been laid out as things were before.
            context.request_repaint();
        }
    }

    /// Work on files may fail, and may open an experiment at once.
    fn with_files(&mut self, work: impl FnOnce(&mut Files, &mut Session) -> Result<()>) {
        if let Err(error) = work(&mut self.files, &mut self.session) {
            self.session.apply(Action::failure(&error));
        }
        self.take_events();
    }

    fn take_events(&mut self) {
        for event in self.session.take_events() {
            if let Event::SceneLoaded { is_another } = event {
                self.tabs.forget_objects(is_another);
            }
            self.with_files(|files, session| files.take_event(event, session));
        }
    }

    fn name_window(&mut self, context: &egui::Context) {
        let (saved, document) = (&self.files.saved, &self.state().document);
        let mark = if saved.is_behind(document) { "* " } else { "" };
        let title = format!("{mark}{} – shadowlab", saved.title(document));
        if title != self.title {
            if !files::IS_IN_BROWSER {
                context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            }
            self.title = title;
        }
    }
}

fn gesture(context: &egui::Context) -> Gesture {
    let is_held = context.input(|input| input.pointer.any_down());
    let is_moved = context.input(|input| (is_held && input.pointer.is_decidedly_dragging()) || input.is_scrolling());
    if is_moved || pictures::is_flying(context) {
        Gesture::Moving
    } else if is_held {
        Gesture::Holding
    } else {
        Gesture::None
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        let (now, elapsed) = context.input(|input| (input.time, input.stable_dt));
        self.session.begin_frame(now, elapsed.into());
        self.take_events();

        self.show_panels(ui);
        self.with_files(Files::follow_preset);
        self.files.follow_filters(&mut self.session);
        self.name_window(context);

        let gesture = gesture(context);
        if let Some(wait) = self.session.end_frame(gesture) {
            context.request_repaint_after(wait);
        }
        if gesture == Gesture::None && self.state().is_open() {
            self.files.keep_draft(&mut self.session);
        }
        self.with_files(Files::ask_for_due_picture);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        style::background(visuals).to_normalized_gamma_f32()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, RECENT_KEY, &self.files.recent);
        eframe::set_value(storage, EDITOR_KEY, &self.files.editor.is_open);
        self.with_files(|files, _| files.editor.typings.keep_all());
        eframe::set_value(storage, TAB_KEY, &self.state().viewing.tab);
    }

    fn on_exit(&mut self) {
        self.files.keep_draft(&mut self.session);
        self.files.drafts.set_aside();
    }
}
