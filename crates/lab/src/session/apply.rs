//! The one place where an action takes effect.

use shadowlab_renderer::Settings;
use shadowlab_scene::{Camera, Edits, LightName};

use super::job::{Job, Report, Subject};
use super::{Action, Framing, Notice, Session, State, Tab};
use crate::study::{Axis, Suggestion};
use crate::{Comparison, Experiment, Result, Side};

impl Session {
    /// An action that cannot be carried out leaves a [`Notice`] that says why.
    pub fn apply(&mut self, action: Action) {
        if let Err(error) = self.try_to_apply(action) {
            self.state.fail(&error);
        }
    }

    fn try_to_apply(&mut self, action: Action) -> Result<()> {
        let state = &mut self.state;
        let (experiment, viewing) = (&mut state.document.experiment, &mut state.viewing);
        match action {
            Action::Open(experiment, opening) => self.open(*experiment, opening),
            Action::ReloadScene => self.reload_scene(),
            Action::Undo => self.step_history(-1),
            Action::Redo => self.step_history(1),

            Action::SetExperiment(changed) => *experiment = *changed,
            Action::SetSettings(settings) => set_settings(state, *settings),
            Action::ApplyAdvice(suggestion) => apply_advice(state, &suggestion)?,
            Action::SetLights(lights) => {
                state.leave_path_for_lights(&lights);
                change_view(state, |experiment| experiment.lights = lights);
            }
            Action::RenameLight(place, name) => rename_light(state, place, name),
            Action::RemoveLight(place) => remove_light(state, place),
            Action::SetEngineLightSize(emitter) => experiment.settings.engine.take_size_of(&emitter),
            Action::SetEdits(edits) => set_edits(experiment, edits),
            Action::SetStaging(staging) => experiment.staging = staging,
            Action::SetFrame(size) => change_view(state, |experiment| experiment.frame = Some(size)),
            Action::FollowPane => {
                let Framing { size, room, .. } = viewing.framing;
                viewing.framing = Framing { size, ..Framing::following(viewing.comparison, room) };
                experiment.frame = None;
            }

            Action::SetCamera(camera) => {
                state.leave_path_for(&camera);
                change_view(state, |experiment| experiment.camera = Some(camera));
            }
            Action::FirstView => {
                state.leave_path();
                state.document.experiment.camera = None;
            }
            Action::FrameEverything => {
                state.leave_path();
                let framing = state.loaded.as_ref().map(|loaded| Camera::framing(&loaded.scene.subject()));
                state.document.experiment.camera = framing;
            }
            Action::SaveView => save_view(state),
            Action::GoToView(place) => state.go_to_view(place),
            Action::KeepSunWithView(place, keeps) => state.keep_sun_with_view(place, keeps),
            Action::RemoveView(place) => {
                if place < experiment.views.len() {
                    experiment.views.remove(place);
                }
            }
            Action::Play(false) if viewing.playing => state.pause(),
            Action::Play(playing) => viewing.playing = playing,
            Action::Seek(time) => {
                experiment.staging.time = time;
                state.pause();
            }
            Action::GoToFrame(frame) => state.go_to_frame(frame),
            Action::ShowInRun(is_in_run) => viewing.is_in_run = is_in_run,

            Action::ChooseRoute(route) => state.choose_route(&route)?,
            Action::KeepPath(path, warnings) => state.keep_path(path, warnings)?,
            Action::RemovePath(name) => state.remove_path(&name),
            Action::Record(true) => state.start_recording()?,
            Action::Record(false) => state.finish_recording()?,

            Action::Compare(comparison) => compare(state, comparison),
            Action::CompareWith(b) => {
                (viewing.comparison, viewing.on_b) = (Comparison::Wipe, b != Side::Reference);
                experiment.versus = Some(b);
            }
            Action::CompareTuning => compare_tuning(state),
            Action::TraceB(is_traced) => {
                experiment.versus = Some(if is_traced { Side::Reference } else { experiment.settings.clone().into() });
                viewing.on_b = !is_traced;
            }
            Action::SwapSides => match &mut experiment.versus {
                Some(Side::Settings(b)) => std::mem::swap(&mut **b, &mut experiment.settings),
                _ => viewing.b_first ^= true,
            },
            Action::ExamineB(on_b) => viewing.on_b = on_b,
            Action::SetWipe(share) => viewing.wipe = share,

            Action::Show(show) => viewing.show = show,
            Action::ExamineLight(light) => viewing.light = light,
            Action::Solo(solo) => viewing.solo = solo,
            Action::Hover(pixel) => viewing.hovered = pixel,
            Action::Pin(pixel) => viewing.pinned = pixel,
            Action::Freeze(camera) => viewing.frozen = camera,
            Action::Magnify(magnifier) => viewing.framing.magnifier = magnifier,
            Action::Measure(measures) => viewing.measures = measures,
            Action::OpenTab(tab) => viewing.tab = tab,
            Action::Maximise(pane) => viewing.maximised = pane,
            Action::SetScenePane { room, fit } => (viewing.framing.room, viewing.framing.fit) = (room, fit),
            Action::SetMapPane(pane) => viewing.map = pane,
            Action::SetOverlayPane(pane) => viewing.overlay = pane,
            Action::CopyPictures(pictures) => self.worker.copy(pictures),

            Action::Tune(budget) => self.start_job(Job::Tune(budget)),
            Action::Sweep(axes) => self.start_sweep(&axes)?,
            Action::TryEveryPreset => self.start_job(Job::EveryPreset),
            Action::MeasureRun => self.measure_run()?,
            Action::AdviseAlongPath => self.start_job(Job::Advise),
            Action::Film(format) => self.film(format)?,
            Action::JudgePath(judges) => viewing.judges_path = Some(judges),
            Action::WriteReport(report) => self.start_job(Job::Report(report)),
            Action::Stop => state.task().into_iter().for_each(|task| task.cancel()),
            Action::NoteLostDevice => self.worker.note_lost_device(),

            Action::Notify(notice) => state.notice = Some(notice),
            Action::DismissNotice => state.notice = None,
            Action::DismissAbout => viewing.shows_about = false,
            Action::DeclineGround => viewing.offers_ground = false,
        }
        Ok(())
    }

    fn start_sweep(&mut self, axes: &[Axis]) -> Result<()> {
        if let Some(loaded) = &self.state.loaded {
            let combinations = Axis::combinations(axes, &self.state.examined_experiment(), &loaded.own)?;
            self.start_job(Job::Sweep(combinations));
        }
        Ok(())
    }

    /// A job studies the examined settings, in the game's frame.
    fn start_job(&mut self, job: Job) {
        let state = &mut self.state;
        let Some(size) = state.viewing.framing.study_size(state.experiment()) else { return };
        state.viewing.playing = false;
        if state.job.is_none() {
            let is_along_path = match &job {
                Job::Advise => true,
                Job::Report(Report::Findings(findings)) => findings.are_along_path(),
                _ => state.judges_path(),
            };
            let experiment = state.examined_experiment();
            state.studies.await_trials(&experiment, is_along_path);
            state.job = Some(self.worker.run(job, Subject { experiment, size, is_along_path }));
        }
    }
}

/// A change that leaves a camera, a light or a frame that cannot be drawn is refused.
fn change_view(state: &mut State, change: impl FnOnce(&mut Experiment)) {
    let mut changed = state.experiment().clone();
    change(&mut changed);
    match changed.check_view() {
        Ok(()) => state.document.experiment = changed,
        Err(error) => state.notice = Some(Notice::Warning(format!("That was not changed: {error}."))),
    }
}

fn rename_light(state: &mut State, place: usize, name: LightName) {
    let mut lights = state.lights().into_owned();
    let Some(light) = lights.get_mut(place).filter(|_| !name.is_empty()) else { return };
    let old = std::mem::replace(&mut light.name, name);
    change_view(state, |experiment| {
        experiment.lights = lights;
        for settings in experiment.settings_of_each_side() {
            settings.lights.take(old).into_iter().for_each(|overrides| settings.lights.give(name, overrides));
        }
    });
}

fn remove_light(state: &mut State, place: usize) {
    let mut lights = state.lights().into_owned();
    if place < lights.len() && lights.len() > 1 {
        let name = lights.remove(place).name;
        change_view(state, |experiment| {
            experiment.lights = lights;
            experiment.settings_of_each_side().for_each(|settings| _ = settings.lights.take(name));
        });
    }
}

fn set_settings(state: &mut State, settings: Settings) {
    let old = std::mem::replace(state.settings_mut(), settings);
    let (new, asked) = (state.settings(), state.drawing.asked());
    let is_still = !state.viewing.playing && asked.is_some_and(|asked| asked.lead_in.is_none());
    if is_still && new.temporal != old.temporal && *new == (Settings { temporal: new.temporal, ..old }) {
        let text = "Temporal filtering acts only in motion, so this still is unchanged. Drag the view, or play a path under Motion.";
        state.notice = Some(Notice::Done(text.into()));
    }
}

fn set_edits(experiment: &mut Experiment, edits: Edits) {
    // The old view would most likely miss the scene once that has turned.
    if edits.up != experiment.edits.up {
        experiment.camera = None;
    }
    experiment.edits = edits;
}

/// To the side that is examined. The camera is that of both.
fn apply_advice(state: &mut State, suggestion: &Suggestion) -> Result<()> {
    let Some(loaded) = &state.loaded else { return Ok(()) };
    let mut changed = state.examined_experiment();
    changed.apply(&suggestion.set, &loaded.own)?;
    let experiment = &mut state.document.experiment;
    (experiment.camera, experiment.views) = (changed.camera, changed.views);
    *state.settings_mut() = changed.settings;
    Ok(())
}

fn save_view(state: &mut State) {
    let Some(camera) = state.camera() else { return };
    let views = &mut state.document.experiment.views;
    views.push(camera.into());
    let text = format!("Saved as view {}. Reports, sweeps and the tuner judge every saved view.", views.len());
    state.notice = Some(Notice::Done(text));
}

fn compare(state: &mut State, comparison: Comparison) {
    let viewing = &mut state.viewing;
    if comparison.has_b() && !viewing.comparison.has_b() {
        state.document.experiment.versus.get_or_insert(Side::Reference);
        // The timeline compares the sides too.
        viewing.tab = viewing.tab.filter(|tab| *tab == Tab::Motion).or(Some(Tab::Versus));
    } else if comparison == Comparison::Off {
        viewing.on_b = false;
    }
    viewing.comparison = comparison;
}

fn compare_tuning(state: &mut State) {
    let Some(tuned) = &state.studies.tuned else { return };
    let (experiment, viewing) = (&mut state.document.experiment, &mut state.viewing);
    experiment.settings = tuned.after.settings.clone();
    experiment.versus = Some(tuned.before.settings.clone().into());
    (viewing.comparison, viewing.on_b, viewing.tab) = (Comparison::Wipe, false, Some(Tab::Versus));
}
