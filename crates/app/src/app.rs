//! The window's state, and its frame: take in what the worker has done, lay out the panels, and ask for what they need.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Ui};
use glam::UVec2;
use shadowlab_lab::live::{Output, Overlay, Request};
use shadowlab_lab::{Error, Experiment, SceneSource};
use shadowlab_renderer::{MapWindow, Shot};
use shadowlab_scene::{Bounds, Scene};

use crate::dialog::Dialog;
use crate::document::Document;
use crate::panels::study::StudyPanel;
use crate::panes::Textures;
use crate::viewing::{Comparison, Tab, Viewing};
use crate::watch::Watch;
use crate::worker::{Event, Finding, Job, Opened, Task, Worker};
use crate::{Launch, menu, panels, panes};

pub struct App {
    pub(crate) document: Document,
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
    worker: Worker,
    watch: Watch,
    asked: Option<Request>,
    answered: Option<Request>,
    settled: Option<Request>,
    title: String,
}

pub(crate) struct Loaded {
    pub source: SceneSource,
    pub scene: Arc<Scene>,
    /// Its own camera and lights.
    pub own: Shot,
    pub bounds: Bounds,
}

/// How an experiment comes to be the present one.
pub(crate) enum Arrival {
    /// With the preset file that it was read from, if there is one.
    Opened(Option<PathBuf>),
    /// By undo or redo.
    Stepped(isize),
}

pub(crate) enum Notice {
    Done(String),
    Warning(String),
    Failure(String),
}

impl App {
    pub fn new(context: &egui::Context, Launch { experiment, file, adapter, aim }: Launch) -> Self {
        context.all_styles_mut(|style| {
            style.spacing.slider_width = 84.0;
            style.interaction.selectable_labels = false;
            style.visuals.slider_trailing_fill = true;
        });
        let worker = Worker::start(context, adapter);
        Self {
            loading: Some((worker.open(experiment, aim), Arrival::Opened(file))),
            document: Document::default(),
            viewing: Viewing::default(),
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
            watch: Watch::new(context, Vec::new()),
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

    pub(crate) fn fail(&mut self, error: &Error) {
        if !matches!(error, Error::Cancelled) {
            self.notice = Some(Notice::Failure(error.to_string()));
        }
    }

    /// Opens a scene, a preset or a lesson. If that fails, what was open stays open.
    pub(crate) fn open(&mut self, typed: &Path) {
        let is_preset = Experiment::is_preset_file(typed);
        let present = &self.document.experiment;
        match Experiment::opening(typed) {
            Err(error) => self.fail(&error),
            Ok(preset) if preset.scene.is_none() => {
                self.go_to(present.with_preset(preset), Arrival::Opened(is_preset.then(|| typed.into())))
            }
            Ok(whole) if is_preset || !whole.about.is_empty() => {
                self.go_to(whole, Arrival::Opened(is_preset.then(|| typed.into())))
            }
            // A scene alone is shown with the settings in hand, and read afresh even if it is the one that is open.
            Ok(Experiment { scene, .. }) => {
                let experiment = Experiment { scene, settings: present.settings.clone(), ..Experiment::default() };
                self.load(experiment, Arrival::Opened(None));
            }
        }
    }

    pub(crate) fn go_to(&mut self, experiment: Experiment, arrival: Arrival) {
        let is_loaded = self
            .loaded
            .as_ref()
            .zip(experiment.scene.as_ref())
            .is_some_and(|(loaded, source)| loaded.source.is_same(source));
        if is_loaded && self.loading.is_none() {
            self.arrive(experiment, arrival)
        } else {
            self.load(experiment, arrival)
        }
    }

    fn load(&mut self, experiment: Experiment, arrival: Arrival) {
        if let Some((earlier, _)) = self.loading.replace((self.worker.open(experiment, None), arrival)) {
            earlier.cancel();
        }
    }

    fn arrive(&mut self, experiment: Experiment, arrival: Arrival) {
        self.notice = None;
        match arrival {
            Arrival::Stepped(steps) => self.document.step(steps),
            Arrival::Opened(path) => {
                let viewing = &mut self.viewing;
                viewing.comparison = if experiment.versus.is_some() { Comparison::SideBySide } else { Comparison::Off };
                viewing.tab = if experiment.versus.is_some() { Some(Tab::Versus) } else { viewing.tab };
                viewing.playing = experiment.staging.motion.moves();
                (viewing.shows_about, viewing.on_b) = (experiment.versus.is_none() && path.is_some(), false);
                self.document.file = path.map(|path| (path, experiment.clone()));
                self.document.experiment = experiment;
            }
        }
    }

    pub(crate) fn step_history(&mut self, steps: isize) {
        if let Some(experiment) = self.document.peek(steps).cloned() {
            self.go_to(experiment, Arrival::Stepped(steps));
        }
    }

    pub(crate) fn run(&mut self, doing: &str, job: Job) {
        if self.job.is_none() {
            self.job = Some(self.worker.run(doing, job));
        }
    }

    fn take_scene(&mut self, task: &Arc<Task>, opened: shadowlab_lab::Result<Opened>) {
        let arrival = self.loading.take_if(|(awaited, _)| Arc::ptr_eq(awaited, task)).map(|(_, arrival)| arrival);
        let Opened { experiment, scene } = match opened {
            Ok(opened) => opened,
            Err(error) => return self.fail(&error),
        };
        let (source, warnings) = (experiment.scene.clone().unwrap_or_default(), scene.warnings.join("\n"));
        self.loaded = Some(Loaded { source, own: Shot::of(&scene, UVec2::ONE), bounds: scene.loose_bounds(), scene });
        (self.viewing.light, self.viewing.frozen, self.viewing.pinned) = (0, None, None);
        (self.asked, self.answered, self.settled) = (None, None, None);
        self.study.forget();
        self.arrive(experiment, arrival.unwrap_or(Arrival::Opened(None)));
        self.notice = Some(warnings).filter(|warnings| !warnings.is_empty()).map(Notice::Warning);
    }

    fn take_events(&mut self) {
        while let Ok(event) = self.worker.events.try_recv() {
            match event {
                Event::Adapter(name) => self.adapter = name,
                Event::Opened(task, opened) => self.take_scene(&task, *opened),
                Event::Drawn(request, output) => {
                    self.refusal = output.as_ref().as_ref().err().map(ToString::to_string);
                    (self.output, self.answered) = (output.ok().or(self.output.take()), Some(*request));
                }
                Event::Settled(request) => (self.answered, self.settled) = (Some(*request.clone()), Some(*request)),
                Event::Trouble(message) => self.notice = Some(Notice::Failure(message)),
                Event::Finished(finding) => {
                    // A study borrows the view, so the pictures are asked for again.
                    (self.job, self.asked, self.answered, self.settled) = (None, None, None, None);
                    match finding {
                        Ok(Finding::Saved(path)) => {
                            self.notice = Some(Notice::Done(format!("Saved {}", path.display())))
                        }
                        Ok(Finding::Trials(trials)) => self.study.show_trials(trials),
                        Ok(Finding::Tuned(tuned)) => {
                            *self.viewing.edited(&mut self.document.experiment) = tuned.after.settings.clone();
                            self.study.show_tuned(*tuned);
                        }
                        Err(error) => self.fail(&error),
                    }
                }
            }
        }
    }

    /// Loads the user's filters when they are named, and again whenever they are saved.
    fn follow_filters(&mut self, context: &egui::Context) {
        let experiment = &mut self.document.experiment;
        let paths: Vec<_> = experiment.custom_filters().map(|custom| custom.file.clone()).collect();
        let is_renamed = paths != self.watch.paths;
        if is_renamed {
            self.watch = Watch::new(context, paths);
        }
        if is_renamed || self.watch.has_changed() {
            self.filter_fault = experiment.reload_filters().err().map(|error| error.to_string());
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

    fn request(&mut self, is_busy: bool) -> Option<Request> {
        let (viewing, experiment) = (&mut self.viewing, &mut self.document.experiment);
        let size = viewing.scene_size.or(self.asked.as_ref().map(|asked| asked.shot.size))?;
        let shot = experiment.shot(&self.loaded.as_ref()?.own, size);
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
            hovered: viewing.hovered.filter(|_| !viewing.playing),
            pinned: viewing.pinned,
            measures: viewing.measures,
            is_moving: is_busy || viewing.playing,
        })
    }

    fn name_window(&mut self, context: &egui::Context) {
        let scene = self.loaded.as_ref().map(|loaded| loaded.source.to_string());
        let file = self.document.file.as_ref().and_then(|(path, _)| Some(path.file_name()?.display().to_string()));
        let file = file.map(|name| if self.document.is_unsaved() { name + " *" } else { name });
        let title = [file, scene, Some("shadowlab".into())].into_iter().flatten().collect::<Vec<_>>().join(" – ");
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
        if let Some(dropped) = context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
            self.open(&dropped);
        }
        self.play(context);

        egui::Panel::top("menu").show(ui, |ui| menu::show(self, ui));
        egui::Panel::bottom("status").show(ui, |ui| panels::status::show(self, ui));
        egui::Panel::left("settings")
            .default_size(300.0)
            .size_range(270.0..=480.0)
            .show(ui, |ui| panels::settings::show(self, ui));
        panels::show_tab(self, ui);
        panels::notices::show(self, ui);
        panes::show(self, ui);
        Dialog::show(self, context);

        self.follow_filters(context);
        self.name_window(context);
        let is_busy = context
            .input(|input| input.pointer.is_decidedly_dragging() && input.pointer.any_down() || input.is_scrolling())
            || panes::is_flying(context);
        if !is_busy && !context.input(|input| input.pointer.any_down()) && self.loaded.is_some() {
            self.document.settle();
        }
        if let Some((request, loaded)) =
            self.request(is_busy).filter(|request| Some(request) != self.asked.as_ref()).zip(self.loaded.as_ref())
        {
            self.worker.draw(&loaded.scene, request.clone());
            (self.asked, self.settled) = (Some(request), None);
            context.request_repaint_after(Duration::from_millis(100));
        }
        if self.loading.is_some() || self.job.is_some() || is_busy {
            context.request_repaint_after(Duration::from_millis(200));
        }
    }
}
