//! How scenes, presets and filters come into the window, and follow their files. Whatever fails leaves what was open.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui;
use shadowlab_lab::path::MotionPath;
use shadowlab_lab::session::{Action, Opening, ReadScene, SceneFile, Session, Wake};
use shadowlab_lab::{Error, Experiment, LESSONS, Link, Result, SceneSource};
use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::Engine;
use shadowlab_renderer::filters::Filter;
use shadowlab_renderer::filters::custom::Custom;

use super::format::{Format, is_part_of_a_scene};
use super::preset_file::{PresetFile, Saved};
use super::state::{Files, Origin};
use super::store::{IS_IN_BROWSER, Store};
use super::waiting::Waiting;
use crate::actions::{Actions, FileAction};

/// Reads a session's scenes, and watches their files.
pub fn scene_reader(store: Arc<dyn Store>, wake: Wake) -> ReadScene {
    Arc::new(move |source, progress| {
        // An exporter may write the buffers or materials after the file that names them.
        let paths = match source {
            SceneSource::File(path) => vec![path.clone(), path.with_extension("bin"), path.with_extension("mtl")],
            SceneSource::BuiltIn(_) => Vec::new(),
        };
        // It starts first, so that a save during the reading is not missed.
        let has_changed = store.watch(paths, &wake);
        Ok(SceneFile { scene: source.load(&*store, progress)?, has_changed })
    })
}

/// Of several that are given together.
fn first_to_open(paths: &[PathBuf]) -> Option<&PathBuf> {
    let known = paths.iter().filter(|path| Format::of(path).is_some());
    known.min_by_key(|path| (Format::of(path), path.components().count())).or(paths.first())
}

/// A browser's are taken by the page, which can read folders too.
pub fn take_drops(context: &egui::Context, actions: &mut Actions) {
    let dropped: Vec<_> =
        context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
    first_to_open(&dropped)
        .filter(|_| !IS_IN_BROWSER)
        .into_iter()
        .for_each(|path| actions.push(FileAction::Open(path.clone())));
}

/// A preset that names no scene is for the one that is open.
pub(super) fn completed(preset: Experiment, open: &Experiment) -> Experiment {
    if preset.scene.is_none() { open.with_preset(preset) } else { preset }
}

impl Files {
    /// Opens a scene, a preset, a lesson, a filter, a path or a link.
    pub(super) fn open(&mut self, typed: &Path, session: &mut Session) -> Result<()> {
        if Link::is_meant_by(typed) && !self.store.is_file(typed) {
            self.open_link(&typed.to_string_lossy(), session);
            return Ok(());
        } else if Format::of(typed) == Some(Format::Filter) {
            return self.open_filter(typed, session);
        } else if Format::of(typed) == Some(Format::Path) {
            return self.open_path(typed, session);
        }
        self.unopened = Some(typed.into());
        if self.give_scene_to_link(typed, session) {
            return Ok(());
        }
        let present = session.state().experiment();
        let (origin, opening, read) = if Experiment::is_preset_file(typed) {
            let file = PresetFile::as_it_is(&*self.store, typed);
            (Origin::Preset(file), Opening::PresetFile, Experiment::load_from(&*self.store, typed)?)
        } else {
            let opening = if Experiment::names_preset(typed) { Opening::Unfiled } else { Opening::Scene };
            (Origin::Unfiled, opening, Experiment::opening(typed)?)
        };
        let experiment = match opening {
            // A scene alone is shown with the settings and the frame in hand.
            Opening::Scene => Experiment { settings: present.settings.clone(), frame: present.frame, ..read },
            _ => completed(read, present),
        };
        self.hand_over(experiment, origin, opening, session);
        Ok(())
    }

    /// A page has only the files that it is given, so they may be what an earlier one lacked, or newer copies.
    pub fn take_given(&mut self, paths: &[PathBuf], session: &mut Session) -> Result<()> {
        let Some(given) = first_to_open(paths) else { return Ok(()) };
        let (as_scene, is_part) = (Some(SceneSource::File(given.clone())), is_part_of_a_scene(given));
        let names_it = |preset: &Path| {
            Experiment::load_without_filters(&*self.store, preset).is_ok_and(|preset| preset.scene == as_scene)
        };
        let open_scene = &session.state().experiment().scene;
        match self.unopened.clone().filter(|unopened| is_part || names_it(unopened)) {
            Some(unopened) => self.open(&unopened, session),
            None if *open_scene == as_scene || (is_part && matches!(open_scene, Some(SceneSource::File(_)))) => {
                session.apply(Action::ReloadScene);
                Ok(())
            }
            None => self.open(given, session),
        }
    }

    pub(super) fn open_lesson(&mut self, place: usize, session: &mut Session) -> Result<()> {
        let lesson = Experiment::built_in(&LESSONS[place])?;
        self.linked = Some((format!("#lesson={}", LESSONS[place].name), lesson.clone()));
        self.hand_over(lesson, Origin::Unfiled, Opening::Unfiled, session);
        Ok(())
    }

    pub(super) fn open_filter(&mut self, path: &Path, session: &mut Session) -> Result<()> {
        self.store.size(path).map_err(|cause| Error::file(path, cause))?;
        let mut custom = Custom::default();
        custom.file = path.into();
        let present = session.state().settings().clone();
        let settings = Settings { engine: Engine::None, filter: Filter::Custom(custom), ..present };
        session.apply(Action::SetSettings(settings.into()));
        self.filter_watch.start_again();
        Ok(())
    }

    pub(super) fn open_path(&mut self, file: &Path, session: &mut Session) -> Result<()> {
        let (path, warnings) = MotionPath::read_csv(&*self.store, file)?;
        self.inputs.note_other(file);
        session.apply(Action::KeepPath(path, warnings));
        Ok(())
    }

    pub(super) fn restore(&mut self, draft: PathBuf, session: &mut Session) -> Result<()> {
        let opening = if self.drafts.file_of(&draft).is_some() { Opening::PresetFile } else { Opening::Unfiled };
        self.hand_over(self.drafts.read(&draft)?, Origin::Draft(draft), opening, session);
        Ok(())
    }

    pub(super) fn reload_preset(&mut self, session: &mut Session) -> Result<()> {
        let Some(file) = self.saved.file.as_mut().map(|file| file.try_again(&*self.store)) else { return Ok(()) };
        self.has_conflict = false;
        let old = &self.saved.experiment;
        let new = completed(Experiment::load_from(&*self.store, &file.path)?, old);
        // Unless the file asks for another way of looking, a change to it leaves the user where they are.
        let keeps_viewing = (old.presentation, old.versus.is_some()) == (new.presentation, new.versus.is_some());
        self.hand_over(new, Origin::Revision(file), Opening::Revision { keeps_viewing }, session);
        Ok(())
    }

    /// The rest is done by [`Self::note_opened`], if its scene loads.
    pub(super) fn hand_over(
        &mut self,
        experiment: Experiment,
        origin: Origin,
        opening: Opening,
        session: &mut Session,
    ) {
        self.origin = origin;
        session.apply(Action::Open(experiment.into(), opening));
    }

    /// The unsaved work of the document before is set aside.
    pub(super) fn note_opened(&mut self, experiment: Experiment, session: &mut Session) {
        self.drafts.set_aside();
        self.unopened = None;
        let mut remarks = Vec::new();
        self.saved = match std::mem::take(&mut self.origin) {
            origin @ (Origin::Unfiled | Origin::Link) => {
                self.waiting.take_if(|waiting| matches!((origin, waiting), (Origin::Link, Waiting::ForScene(_))));
                self.recent.note_opened(None, &experiment);
                Saved { file: None, experiment }
            }
            Origin::Preset(file) => {
                self.recent.note(&file.path);
                remarks = Experiment::unheeded_in(&*self.store, &file.path);
                Saved { file: Some(file), experiment }
            }
            Origin::Revision(file) => {
                remarks.push(format!("Reloaded {}", file.path.display()));
                remarks.extend(Experiment::unheeded_in(&*self.store, &file.path));
                Saved { file: Some(file), experiment }
            }
            Origin::Draft(folder) => {
                let file = self.drafts.file_of(&folder);
                let path = file.as_ref().map(|file| file.path.as_path());
                self.recent.note_opened(path, &experiment);
                self.drafts.adopt(&folder);
                Saved {
                    experiment: path
                        .and_then(|path| Experiment::load_from(&*self.store, path).ok())
                        .unwrap_or_default(),
                    file,
                }
            }
        };
        self.saved.path().into_iter().for_each(|path| self.inputs.note_preset(path));
        self.filter_watch.start_again();
        self.preset_watch.start_again();
        self.has_conflict = false;
        // The scene's warnings matter more.
        if !remarks.is_empty() && session.state().notice.is_none() {
            session.apply(Action::done(remarks.join("\n")));
        }
    }

    /// Notices when the preset's file is saved by another program.
    pub fn follow_preset(&mut self, session: &mut Session) -> Result<()> {
        let paths = self.saved.path().into_iter().map(PathBuf::from).collect();
        if session.state().is_loading() || !self.preset_watch.is_due(&*self.store, &self.wake, paths) {
            return Ok(());
        }
        if self.saved.file.as_ref().is_some_and(|file| file.has_changed(&*self.store)) {
            return self.meet_changed_preset(session);
        }
        self.has_conflict = false;
        Ok(())
    }

    /// Loads it if the window has nothing to lose. Otherwise, or if that has failed once, the user chooses.
    pub(super) fn meet_changed_preset(&mut self, session: &mut Session) -> Result<()> {
        let has_failed = self.saved.file.as_ref().is_some_and(|file| file.was_tried(&*self.store));
        if self.saved.is_behind(&session.state().document) || has_failed {
            self.has_conflict = true;
            return Ok(());
        }
        self.reload_preset(session)
    }

    /// Loads the user's filters when they are named, and again whenever they are saved.
    pub fn follow_filters(&mut self, session: &mut Session) {
        let mut experiment = session.state().experiment().clone();
        let paths = experiment.custom_filters().flat_map(|custom| custom.files()).collect();
        if self.filter_watch.is_due(&*self.store, &self.wake, paths) {
            self.filter_fault = experiment.reload_filters(&*self.store).err().map(|error| error.to_string());
            self.editor.read_again();
            self.inputs.note_experiment(&experiment);
            session.apply(Action::SetExperiment(experiment.into()));
        }
    }
}
