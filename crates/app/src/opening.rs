//! How scenes, presets and filters come into the window, and follow their files. Whatever fails leaves what was open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui;
use glam::UVec2;
use serde::{Deserialize, Serialize};
use shadowlab_lab::{BuiltInPreset, Error, Experiment, LESSONS, Result, SceneSource};
use shadowlab_renderer::Shot;
use shadowlab_renderer::engines::Engine;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::filters::custom::Custom;
use shadowlab_scene::{Bounds, Edits, Scene};

use crate::Aim;
use crate::app::{App, Notice};
use crate::panels::objects::ObjectList;
use crate::preset_file::PresetFile;
use crate::viewing::Tab;
use crate::watch::Watch;
use crate::worker::Task;

/// What is opened from among several dropped files, which may include a scene's buffers and textures.
const DROPPED_KINDS: [&str; 5] = ["ron", "glb", "gltf", "obj", "wgsl"];

/// A scene as it was read.
pub struct Original {
    source: SceneSource,
    scene: Arc<Scene>,
    pub names: Vec<String>,
    watch: Watch,
}

/// The scene that is drawn.
pub struct Loaded {
    pub original: Arc<Original>,
    edits: Edits,
    pub scene: Arc<Scene>,
    /// Its own camera and lights.
    pub own: Shot,
    pub bounds: Bounds,
    pub has_floor: bool,
    pub objects: ObjectList,
}

/// How an experiment comes to be the present one.
pub enum Arrival {
    /// With the preset file that it was read from, if there is one.
    Opened(Option<PresetFile>),
    /// From the open preset's file, which another program has changed.
    Changed(PresetFile),
    /// From the draft in this folder.
    Restored(PathBuf),
    /// By undo or redo.
    Stepped(isize),
    /// It is the present one already, and its edits have changed.
    Edited,
    /// It is the present one already, and the file of its scene has changed.
    Reloaded,
}

/// The files that were opened or saved, the latest first.
#[derive(Default, Serialize, Deserialize)]
pub struct Recent(pub Vec<PathBuf>);

impl Recent {
    const MOST: usize = 10;

    pub fn note(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.0.retain(|other| *other != path);
        self.0.insert(0, path);
        self.0.truncate(Self::MOST);
    }
}

impl Original {
    pub fn read(source: SceneSource, context: &egui::Context, progress: &(dyn Fn(f32) + Sync)) -> Result<Arc<Self>> {
        // An exporter may write the buffers or materials after the file that names them.
        let paths = match &source {
            SceneSource::File(path) => vec![path.clone(), path.with_extension("bin"), path.with_extension("mtl")],
            SceneSource::BuiltIn(_) => Vec::new(),
        };
        // It starts first, so that a save during the reading is not missed.
        let watch = Watch::new(context, paths);
        let scene = source.load(progress)?;
        Ok(Arc::new(Self { names: scene.object_names(), scene: scene.into(), source, watch }))
    }
}

impl Loaded {
    /// The slow part of opening, which is done off the window's thread.
    pub fn new(original: Arc<Original>, experiment: &mut Experiment, aim: Option<Aim>) -> Result<Self> {
        let scene = match experiment.edits.is_empty() {
            true => original.scene.clone(),
            false => experiment.edited(Scene::clone(&original.scene))?.into(),
        };
        aim.map_or(Ok(()), |aim| aim(experiment, &scene))?;
        Ok(Self {
            edits: experiment.edits.clone(),
            own: Shot::of(&scene, UVec2::ONE),
            bounds: scene.loose_bounds(),
            has_floor: experiment.edits.ground || scene.has_floor(),
            objects: ObjectList::default(),
            original,
            scene,
        })
    }

    fn is_of(&self, experiment: &Experiment) -> bool {
        experiment.scene.as_ref().is_some_and(|source| self.original.source.is_same(source))
    }
}

fn is_of_kind(path: &Path, kind: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind))
}

impl App {
    /// Opens a scene, a preset, a lesson or a filter.
    pub(crate) fn open(&mut self, typed: &Path) {
        if is_of_kind(typed, "wgsl") {
            return self.open_filter(typed);
        }
        let file = Experiment::is_preset_file(typed).then(|| PresetFile::as_it_is(typed));
        let present = &self.document.experiment;
        match Experiment::opening(typed) {
            Err(error) => self.fail(&error),
            Ok(preset) if preset.scene.is_none() => self.go_to(present.with_preset(preset), Arrival::Opened(file)),
            Ok(whole) if file.is_some() || !whole.about.is_empty() => self.go_to(whole, Arrival::Opened(file)),
            // A scene alone is shown with the settings and the frame in hand, and read afresh even if it is the one that is open.
            Ok(Experiment { scene, .. }) => {
                let (settings, frame) = (present.settings.clone(), present.frame);
                let experiment = Experiment { scene, settings, frame, ..Experiment::default() };
                self.load(experiment, None, Arrival::Opened(None));
            }
        }
    }

    pub(crate) fn open_lesson(&mut self, lesson: &BuiltInPreset) {
        match Experiment::built_in(lesson) {
            Ok(experiment) => self.go_to(experiment, Arrival::Opened(None)),
            Err(error) => self.fail(&error),
        }
    }

    pub(crate) fn open_filter(&mut self, path: &Path) {
        if let Err(cause) = path.metadata() {
            return self.fail(&Error::file(path, cause));
        }
        let mut custom = Custom::default();
        custom.file = path.into();
        let settings = self.viewing.edited(&mut self.document.experiment);
        (settings.engine, settings.filter) = (Engine::None, Filter::Custom(custom));
        self.filter_watch = None;
    }

    pub(crate) fn restore(&mut self, draft: PathBuf) {
        match crate::drafts::read(&draft) {
            Ok(experiment) => self.go_to(experiment, Arrival::Restored(draft)),
            Err(error) => self.fail(&error),
        }
    }

    pub(crate) fn step_history(&mut self, steps: isize) {
        if let Some(experiment) = self.document.peek(steps).cloned() {
            self.go_to(experiment, Arrival::Stepped(steps));
        }
    }

    pub(crate) fn take_drops(&mut self, context: &egui::Context) {
        let dropped: Vec<_> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let known = DROPPED_KINDS.iter().find_map(|kind| dropped.iter().find(|path| is_of_kind(path, kind)));
        if let Some(path) = known.or(dropped.first()) {
            self.open(path);
        }
    }

    pub(crate) fn go_to(&mut self, experiment: Experiment, arrival: Arrival) {
        match self.loaded.as_ref().filter(|loaded| loaded.is_of(&experiment)) {
            Some(loaded) if loaded.edits == experiment.edits && self.loading.is_none() => {
                self.arrive(experiment, arrival)
            }
            loaded => self.load(experiment, loaded.map(|loaded| loaded.original.clone()), arrival),
        }
    }

    /// Without an original, the scene is read.
    fn load(&mut self, experiment: Experiment, original: Option<Arc<Original>>, arrival: Arrival) {
        if let Some((earlier, _)) = self.loading.replace((self.worker.open(experiment, None, original), arrival)) {
            earlier.cancel();
        }
    }

    pub(crate) fn take_scene(&mut self, task: &Arc<Task>, opened: Result<(Experiment, Loaded)>) {
        // It has none if another scene has been asked for since.
        let arrival = self.loading.take_if(|(awaited, _)| Arc::ptr_eq(awaited, task)).map(|(_, arrival)| arrival);
        let (experiment, loaded) = match (opened, &arrival) {
            (Ok(opened), _) => opened,
            (Err(error), Some(arrival)) => return self.fall_back(&error, arrival),
            (Err(_), None) => return,
        };
        let old = self.loaded.take();
        let old_warnings =
            old.as_ref().filter(|old| Arc::ptr_eq(&old.original, &loaded.original)).map(|old| &old.scene.warnings);
        let warnings =
            loaded.scene.warnings.iter().filter(|warning| !old_warnings.is_some_and(|old| old.contains(warning)));
        let warnings = warnings.cloned().collect::<Vec<_>>().join("\n");
        if let (Some(Arrival::Reloaded), Some(old)) = (&arrival, &old)
            && old.own.camera != loaded.own.camera
        {
            self.document.experiment.camera.get_or_insert(old.own.camera);
        }
        if !old.is_some_and(|old| old.is_of(&experiment)) {
            (self.viewing.light, self.viewing.frozen, self.viewing.pinned) = (0, None, None);
            self.viewing.offers_ground = true;
            self.viewing.object_query.clear();
        }
        self.inputs.note_scene(&loaded.scene);
        (self.loaded, self.pace.has_new_scene) = (Some(loaded), true);
        self.redraw();
        self.study.forget();
        if let Some(arrival) = arrival {
            self.arrive(experiment, arrival);
        }
        if !warnings.is_empty() {
            self.notice = Some(Notice::Warning(warnings));
        }
    }

    /// Goes on with the scene that is drawn.
    fn fall_back(&mut self, error: &Error, arrival: &Arrival) {
        self.fail(error);
        match (arrival, &self.loaded, &mut self.notice) {
            (Arrival::Edited, Some(loaded), _) => {
                let experiment = &mut self.document.experiment;
                (experiment.scene, experiment.edits) = (Some(loaded.original.source.clone()), loaded.edits.clone());
            }
            (Arrival::Reloaded, _, Some(Notice::Failure(text))) if !matches!(error, Error::Cancelled) => {
                *text += "\nThe scene stays as it was, until the file is saved again.";
            }
            _ => {}
        }
    }

    fn arrive(&mut self, experiment: Experiment, arrival: Arrival) {
        self.notice = None;
        match arrival {
            Arrival::Edited => {}
            Arrival::Reloaded => self.notice = experiment.scene.map(|scene| Notice::Done(format!("Reloaded {scene}"))),
            Arrival::Stepped(steps) => self.document.step(steps),
            Arrival::Opened(file) => {
                let unheeded = file.as_ref().map(|file| Experiment::unheeded_in(&file.path).join("\n"));
                self.notice = unheeded.filter(|text| !text.is_empty()).map(Notice::Done);
                self.begin(experiment.clone(), file);
                self.document.saved = experiment;
            }
            Arrival::Changed(file) => {
                // Unless the file asks for another way of looking, a change to it leaves the user where they are.
                let old = &self.document.saved;
                if (old.presentation, old.versus.is_some()) != (experiment.presentation, experiment.versus.is_some()) {
                    self.viewing.present(&experiment);
                }
                let lines = [vec![format!("Reloaded {}", file.path.display())], Experiment::unheeded_in(&file.path)];
                self.notice = Some(Notice::Done(lines.concat().join("\n")));
                self.take_over(experiment.clone(), Some(file));
                self.document.saved = experiment;
            }
            Arrival::Restored(draft) => {
                let file = self.drafts.file_of(&draft);
                let saved = file.as_ref().and_then(|file| Experiment::load(&file.path).ok());
                self.begin(experiment, file);
                self.document.saved = saved.unwrap_or_default();
                self.drafts.adopt(&draft);
            }
        }
    }

    /// Makes an experiment the document, and looks at it afresh.
    fn begin(&mut self, experiment: Experiment, file: Option<PresetFile>) {
        match (&file, &experiment.scene) {
            (Some(PresetFile { path, .. }), _) | (_, Some(SceneSource::File(path))) => self.recent.note(path),
            _ => {}
        }
        let viewing = &mut self.viewing;
        viewing.present(&experiment);
        let is_this = |lesson| Experiment::built_in(lesson).is_ok_and(|lesson| lesson.about == experiment.about);
        viewing.lesson = LESSONS.iter().position(is_this);
        // That tab shows the note too.
        viewing.shows_about = file.is_some() && !(viewing.comparison.has_b() && viewing.tab == Some(Tab::Versus));
        self.take_over(experiment, file);
    }

    /// The unsaved work of the document before is set aside.
    fn take_over(&mut self, experiment: Experiment, file: Option<PresetFile>) {
        self.drafts.set_aside();
        file.iter().for_each(|file| self.inputs.note_preset(&file.path));
        // From here on the way of looking is the window's own, and is taken from it at each save.
        (self.document.experiment, self.document.file) = (Experiment { presentation: None, ..experiment }, file);
        (self.filter_watch, self.preset_watch, self.has_conflict) = (None, None, false);
    }

    /// Keeps the scene that is drawn in step with its file and with the experiment's edits.
    pub(crate) fn follow_scene(&mut self) {
        let Some(loaded) = self.loaded.as_ref().filter(|_| self.loading.is_none()) else { return };
        let experiment = &self.document.experiment;
        if loaded.edits != experiment.edits || !loaded.is_of(experiment) {
            self.go_to(experiment.clone(), Arrival::Edited);
        } else if loaded.original.watch.has_changed() {
            self.load(experiment.clone(), None, Arrival::Reloaded);
        }
    }

    /// Loads the user's filters when they are named, and again whenever they are saved.
    pub(crate) fn follow_filters(&mut self, context: &egui::Context) {
        let experiment = &mut self.document.experiment;
        let paths: Vec<_> = experiment.custom_filters().flat_map(|custom| custom.files()).collect();
        if Watch::is_due(&mut self.filter_watch, context, paths) {
            self.filter_fault = experiment.reload_filters().err().map(|error| error.to_string());
            self.inputs.note_experiment(experiment);
        }
    }
}
