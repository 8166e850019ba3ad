//! The window's state, and its frame: take in what the worker has done, lay out the panels, and ask for what they need.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Ui};
use shadowlab_lab::live::{Output, Overlay, Request};
use shadowlab_lab::{Error, Experiment, Inputs};
use shadowlab_renderer::MapWindow;

use crate::dialog::Dialog;
use crate::document::Document;
use crate::drafts::Drafts;
use crate::opening::{Arrival, Loaded, Recent};
use crate::pace::{Pace, measures_alike};
use crate::panels::study::StudyPanel;
use crate::panes::Textures;
use crate::preset_file::PresetFile;
use crate::viewing::{Comparison, Tab, Viewing};
use crate::watch::Watch;
use crate::worker::{Event, Finding, Job, Task, Worker};
use crate::{Host, Launch, actions, help, menu, panels, panes};

/// The keys of what is remembered beside egui's own memory, which has the sizes of the panels and the theme.
const RECENT_KEY: &str = "recent files";
const TAB_KEY: &str = "tab";

pub struct App {
    pub(crate) document: Document,
    pub(crate) drafts: Drafts,
    pub(crate) recent: Recent,
    pub(crate) viewing: Viewing,
    pub(crate) loaded: Option<Loaded>,
    pub(crate) output: Option<Output>,
    pub(crate) textures: Textures,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) study: StudyPanel,
    pub(crate) notice: Option<Notice>,
    /// Why the present settings cannot be drawn, and what is wrong with the user's filter.
    pub(crate) refusal: Option<String>,
    pub(crate) filter_fault: Option<String>,
    pub(crate) adapter: String,
    pub(crate) job: Option<Arc<Task>>,
    pub(crate) loading: Option<(Arc<Task>, Arrival)>,
    pub(crate) worker: Worker,
    /// On the user's filters. Without one, they are read in the next frame.
    pub(crate) filter_watch: Option<Watch>,
    pub(crate) preset_watch: Option<Watch>,
    /// Whether the preset's file has a change that the user must choose for or against.
    pub(crate) has_conflict: bool,
    /// All that the window has read.
    pub(crate) inputs: Inputs,
    pub(crate) picture_due: Option<PathBuf>,
    pub(crate) pace: Pace,
    asked: Option<Request>,
    answered: Option<Request>,
    settled: Option<Request>,
    title: String,
}

pub(crate) enum Notice {
    Done(String),
    Warning(String),
    Failure(String),
}

impl App {
    pub fn new(creation: &eframe::CreationContext, launch: Launch, host: Host) -> Self {
        let Launch { experiment, file, aim, inputs } = launch;
        let (context, storage) = (&creation.egui_ctx, creation.storage);
        crate::style::apply(context);
        let worker = Worker::start(context, host.open_gpu);
        let tab = storage.and_then(|storage| eframe::get_value(storage, TAB_KEY)).unwrap_or(Viewing::default().tab);
        Self {
            loading: Some((
                worker.open(experiment, aim, None),
                Arrival::Opened(file.as_deref().map(PresetFile::as_it_is)),
            )),
            document: Document::default(),
            drafts: Drafts::new(host.data_folder),
            recent: storage.and_then(|storage| eframe::get_value(storage, RECENT_KEY)).unwrap_or_default(),
            viewing: Viewing { tab, ..Viewing::default() },
            loaded: None,
            output: None,
            textures: Textures::default(),
            dialog: None,
            study: StudyPanel::default(),
            notice: None,
            refusal: None,
            filter_fault: None,
            adapter: String::new(),
            job: None,
            worker,
            filter_watch: None,
            preset_watch: None,
            has_conflict: false,
            inputs,
            picture_due: None,
            pace: Pace::default(),
            asked: None,
            answered: None,
            settled: None,
            title: String::new(),
        }
    }

    pub fn experiment(&self) -> &Experiment {
        &self.document.experiment
    }

    /// What is on the screen.
    pub fn output(&self) -> Option<&Output> {
        self.output.as_ref()
    }

    /// What is wrong with the user's own filter.
    pub fn filter_fault(&self) -> Option<&str> {
        self.filter_fault.as_deref()
    }

    /// Whether the pictures are those of the present settings, and nothing is loading or running.
    pub fn is_drawn(&self) -> bool {
        self.loading.is_none() && self.job.is_none() && self.asked == self.answered
    }

    /// Whether the measuring is over too.
    pub fn is_settled(&self) -> bool {
        self.is_drawn() && self.asked == self.settled
    }

    /// Whether the figures on the screen are of something other than the present settings, view and frame.
    pub fn figures_are_stale(&self) -> bool {
        self.pace.is_stale
    }

    /// Whether the picture that was last asked for is a smaller stand-in for the frame.
    pub(crate) fn is_previewing(&self) -> bool {
        self.asked.as_ref().is_some_and(|asked| Some(asked.shot.size) != self.viewing.framing.size && asked.is_moving)
    }

    fn is_behind(&self) -> bool {
        let Some(shown) = self.output.as_ref().map(|output| &output.request) else { return false };
        self.loading.is_some()
            || Some(shown.shot.size) != self.viewing.framing.size
            || self.asked.as_ref().is_some_and(|asked| !measures_alike(asked, shown))
    }

    pub(crate) fn fail(&mut self, error: &Error) {
        if !matches!(error, Error::Cancelled) {
            self.notice = Some(Notice::Failure(error.to_string()));
        }
    }

    pub(crate) fn run(&mut self, doing: &str, job: Job) {
        if self.job.is_none() {
            self.job = Some(self.worker.run(doing, job));
        }
    }

    /// Has the pictures asked for again, although nothing that describes them has changed.
    pub(crate) fn redraw(&mut self) {
        (self.asked, self.answered, self.settled) = (None, None, None);
    }

    fn take_events(&mut self) {
        while let Ok(event) = self.worker.events.try_recv() {
            match event {
                Event::Adapter(name) => self.adapter = name,
                Event::Opened(task, opened) => self.take_scene(&task, *opened),
                Event::Drawn(request, output) => {
                    if let Ok(output) = &*output {
                        self.pace.note_drawn(output, Some(request.shot.size) == self.viewing.framing.size);
                    }
                    self.refusal = output.as_ref().as_ref().err().map(ToString::to_string);
                    (self.output, self.answered) = (output.ok().or(self.output.take()), Some(*request));
                }
                Event::Settled(request) => (self.answered, self.settled) = (Some(*request.clone()), Some(*request)),
                Event::Trouble(message) => self.notice = Some(Notice::Failure(message)),
                Event::Finished(finding) => {
                    self.job = None;
                    // A study borrows the view.
                    self.redraw();
                    match finding {
                        Ok(Finding::Saved(path)) => {
                            self.notice = Some(Notice::Done(format!("Saved {}", path.display())))
                        }
                        Ok(Finding::Trials(trials)) => self.study.show_trials(trials),
                        Ok(Finding::Tuned(tuned)) => {
                            *self.viewing.edited(&mut self.document.experiment) = tuned.after.settings.clone();
                            tuned.keep_lights(&mut self.document.experiment);
                            self.viewing.framing.is_tuned = true;
                            self.study.show_tuned(*tuned);
                        }
                        Err(error) => self.fail(&error),
                    }
                }
            }
        }
    }

    /// The length of the loop that the timeline plays; zero if nothing moves.
    pub(crate) fn duration(&self) -> f64 {
        let motion = &self.document.experiment.staging.motion;
        if motion.moves() {
            motion.period
        } else {
            self.loaded.as_ref().map_or(0.0, |loaded| loaded.scene.animation.duration())
        }
    }

    fn play(&mut self, context: &egui::Context) {
        let duration = self.duration();
        self.viewing.playing &= duration > 0.0;
        if self.viewing.playing {
            let time = &mut self.document.experiment.staging.time;
            *time = (*time + f64::from(context.input(|input| input.stable_dt).min(0.5))) % duration;
            context.request_repaint();
        }
    }

    fn request(&mut self, is_moving: bool) -> Option<Request> {
        let (viewing, experiment) = (&mut self.viewing, &mut self.document.experiment);
        let mut shot = experiment.shot(&self.loaded.as_ref()?.own, viewing.refit(experiment)?);
        // A view that stays where it is keeps its frame, and so the truth that has been traced for it.
        let has_moved = is_moving && self.asked.as_ref().is_some_and(|asked| asked.shot != shot);
        let preview = viewing.framing.preview_size().filter(|_| has_moved && self.pace.is_slow);
        shot.size = preview.unwrap_or(shot.size);
        viewing.light = viewing.light.min(shot.lights.len() - 1);
        Some(Request {
            shot,
            look: experiment.staging.look,
            sides: viewing.sides(experiment).into_iter().map(|(_, side)| side).collect(),
            settings: viewing.edited(experiment).clone(),
            show: viewing.show,
            difference: viewing.comparison == Comparison::Difference,
            light: viewing.light,
            frozen: viewing.frozen,
            map: viewing.map_size.map(|size| MapWindow { size, zoom: viewing.map_zoom, centre: viewing.map_centre }),
            overlay: viewing
                .overlay_size
                .map(|size| Overlay { size, outside: viewing.from_outside.then_some(viewing.orbit) }),
            hovered: viewing.hovered.filter(|_| !viewing.playing && preview.is_none()),
            pinned: viewing.pinned.filter(|_| preview.is_none()),
            measures: viewing.measures,
            advises: viewing.tab == Some(Tab::Error),
            is_moving,
        })
    }

    fn keep_draft(&mut self) -> shadowlab_lab::Result<()> {
        self.drafts.keep(&self.document, self.viewing.presentation(&self.document.experiment))
    }

    fn name_window(&mut self, context: &egui::Context) {
        let mark = if self.document.is_unsaved() { "* " } else { "" };
        let title = format!("{mark}{} – shadowlab", self.document.title());
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        self.take_events();
        self.take_drops(context);
        actions::take_keys(self, context);
        self.play(context);
        self.pace.judge_figures(context, self.is_behind());
        let (camera, lights) = (self.experiment().camera, self.experiment().lights.clone());

        egui::Panel::top("menu").show(ui, |ui| menu::show(self, ui));
        egui::Panel::bottom("status").show(ui, |ui| panels::status::show(self, ui));
        egui::Panel::left("settings")
            .default_size(310.0)
            .size_range(290.0..=480.0)
            .show(ui, |ui| panels::settings::show(self, ui));
        if let Err(error) = self.experiment().check_view() {
            (self.document.experiment.camera, self.document.experiment.lights) = (camera, lights);
            self.notice = Some(Notice::Warning(format!("That was not changed: {error}.")));
        }
        panels::show_tab(self, ui);
        panels::notices::show(self, ui);
        panes::show(self, ui);
        help::show(self, context);
        panels::engine::code_window(self, context);
        Dialog::show(self, context);

        self.follow_scene();
        self.follow_preset(context);
        self.follow_filters(context);
        self.name_window(context);
        let is_busy = context
            .input(|input| input.pointer.is_decidedly_dragging() && input.pointer.any_down() || input.is_scrolling())
            || panes::is_flying(context);
        // Edits that are still loading may yet be refused.
        let has_scene = self.loaded.is_some() && self.loading.is_none();
        if !is_busy && !context.input(|input| input.pointer.any_down()) && has_scene {
            self.document.settle();
            if let Err(error) = self.keep_draft() {
                self.notice = Some(Notice::Warning(format!("Unsaved work cannot be kept safe from a crash: {error}")));
            }
        }
        let is_moving = self.pace.is_still_moving(context, is_busy || self.viewing.playing, self.is_previewing());
        if let Some((request, loaded)) =
            self.request(is_moving).filter(|request| Some(request) != self.asked.as_ref()).zip(self.loaded.as_ref())
        {
            self.worker.draw(&loaded.scene, request.clone());
            (self.asked, self.settled) = (Some(request), None);
            context.request_repaint_after(Duration::from_millis(100));
        }
        self.save_due_picture().unwrap_or_else(|error| self.fail(&error));
        if self.loading.is_some() || self.job.is_some() || is_moving {
            context.request_repaint_after(Duration::from_millis(200));
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, RECENT_KEY, &self.recent);
        eframe::set_value(storage, TAB_KEY, &self.viewing.tab);
    }

    fn on_exit(&mut self) {
        // There is no window left to show a fault in.
        _ = self.keep_draft();
        self.drafts.set_aside();
    }
}
