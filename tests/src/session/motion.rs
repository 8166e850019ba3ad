//! A session along a path: its timeline, its frames, and recording one.

use shadowlab_lab::live::{Live, Past, Request};
use shadowlab_lab::path::{BuiltIn, Route, Run, RunFrame};
use shadowlab_lab::{CameraPath, FLICKER_COLOURS, Steadiness};

use super::*;

/// A frame of a run is not the still of its moment.
const WITH_MEMORY: &str = "filter=basic projection=sdsm map.resolution=256 temporal=history keeping=on";

/// Of 25 frames.
fn drifting(assignments: &str) -> Experiment {
    let Experiment { settings, staging, .. } =
        experiment(&format!("{assignments} motion.camera=drift motion.period=0.4"));
    Experiment { settings, staging, ..on("shapes") }
}

fn bench() -> Workbench {
    Workbench::new(gpu(), built_in("shapes").into()).block_on().unwrap()
}

fn frames_of(bench: &mut Workbench, experiment: &Experiment) -> Vec<RunFrame> {
    let mut run = Run::new(bench, experiment, 60.0).unwrap();
    std::iter::from_fn(|| run.draw_next(bench).block_on().unwrap()).collect()
}

fn pictured(bench: &mut Workbench, RunFrame { view, drawn, .. }: &mut RunFrame, show: Show) -> RgbaImage {
    let look = Default::default();
    bench.finished_picture(view, drawn, show, &look, 0, Progress::IGNORED).block_on().unwrap().into_rgba8()
}

/// In a hard shadow a pixel flickers wholly or not at all.
fn flickering_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0[..3] == FLICKER_COLOURS[2].0).count()
}

impl Owner {
    fn of(experiment: &Experiment) -> Self {
        let mut owner = Self::new();
        owner.act(Action::SetExperiment(experiment.clone().into()));
        owner
    }

    fn settle_after(&mut self, action: Action) {
        self.act(action);
        while !self.state().is_settled() {
            _ = self.woken.recv_timeout(Duration::from_secs(1));
            self.draw(Gesture::None);
        }
    }

    fn past(&self) -> Past {
        self.state().output().unwrap().figures.past
    }

    /// One frame at a time of the test's choosing.
    fn act_at(&mut self, now: f64, action: Action) {
        self.session.begin_frame(now, 0.0);
        self.session.apply(action);
        self.session.end_frame(Gesture::Moving);
    }
}

#[test]
fn the_timeline_has_a_scripts_figures_for_both_sides_and_knows_when_they_are_stale() {
    let (experiment, b) = (drifting(QUICK), quick_with("filter=tent"));
    let mut owner = Owner::of(&experiment);
    owner.act(Action::CompareWith(b.clone().into()));
    owner.act(Action::MeasureRun);
    let steadiness = |frames: &[shadowlab_lab::FrameFigures]| -> Vec<Steadiness> {
        frames.iter().map(|frame| frame.steadiness).collect()
    };
    let (mut bench, tracks) = (bench(), owner.state().tracks());
    assert_eq!(tracks.len(), 2);
    for (shown, settings) in tracks.iter().zip([&experiment.settings, &b]) {
        let run = Run::new(&bench, &experiment.with_settings(settings), 60.0).unwrap();
        let (scripted, totals) = (bench.score_run(run, Progress::IGNORED).block_on().unwrap(), &shown.track.totals);
        assert_eq!(steadiness(&shown.track.frames), steadiness(&scripted.frames));
        assert!(scripted.pop.unwrap() > 0.0 && totals.as_ref().unwrap().pop == scripted.pop);
    }

    let staleness = |owner: &Owner| owner.state().tracks().iter().map(|shown| shown.is_stale).collect::<Vec<_>>();
    let frames_of_a = tracks[0].track.frames.clone();
    owner.act(Action::GoToFrame(3));
    owner.act(Action::SaveView);
    assert_eq!(staleness(&owner), [false, false]);
    owner.act(Action::SetSettings(quick_with("bias=none").into()));
    assert_eq!(staleness(&owner), [false, true]);
    // Two runs never take the same times, so A was not measured again.
    owner.act(Action::MeasureRun);
    assert!(staleness(&owner) == [false, false] && owner.state().tracks()[0].track.frames == frames_of_a);
    owner.act(Action::FrameEverything);
    assert_eq!(staleness(&owner), [true, true]);
}

#[test]
fn a_stopped_timeline_keeps_its_frames_and_pictures_are_drawn_while_it_runs() {
    let mut long = drifting(QUICK);
    long.staging.motion.period = 3600.0;
    let mut owner = Owner::of(&long);
    owner.session.apply(Action::MeasureRun);
    owner.session.apply(Action::GoToFrame(2));
    while owner.state().tracks()[0].track.frames.is_empty() || owner.past() == Past::None {
        assert!(owner.state().has_job() && owner.start.elapsed() < Duration::from_secs(100));
        std::thread::sleep(Duration::from_millis(20));
        owner.session.begin_frame(0.0, 0.0);
        owner.session.end_frame(Gesture::None);
    }
    owner.act(Action::Stop);
    assert!(!owner.state().tracks()[0].track.frames.is_empty() && owner.state().notice.is_none());
}

#[test]
fn a_frame_that_is_gone_to_is_that_of_the_run_until_a_still_is_asked_for() {
    let (experiment, mut bench) = (drifting(WITH_MEMORY), bench());
    let mut frames = frames_of(&mut bench, &experiment);
    let mut owner = Owner::of(&experiment);
    for frame in [20, 21, 5] {
        owner.settle_after(Action::GoToFrame(frame));
        let frame = &mut frames[frame as usize];
        assert!(owner.past() == Past::ReplayedFrom(0) && owner.picture() == pictured(&mut bench, frame, Show::Lit));
        let still =
            bench.render_view(&mut frame.view, &experiment, Show::Lit, 0, Progress::IGNORED).block_on().unwrap();
        assert!(owner.picture() != still.into_rgba8());
    }

    owner.act(Action::ShowInRun(false));
    let still = bench.render(owner.state().experiment(), FRAME, Show::Lit, 0, Progress::IGNORED).block_on().unwrap();
    assert!(owner.past() == Past::None && owner.picture() == still.into_rgba8());
}

#[test]
fn moving_frames_follow_on_as_in_a_run_whatever_sketches_come_between() {
    let (experiment, mut bench) = (drifting(WITH_MEMORY), bench());
    let at_rest = Owner::of(&experiment).state().output().unwrap().request.clone();
    let mut live = Live::new(self::bench(), Delivery::OnDevice);
    for mut frame in frames_of(&mut bench, &experiment) {
        let request = Request { shot: frame.view.surface.shot.clone(), is_moving: frame.index > 0, ..at_rest.clone() };
        let shown = live.update(&request).block_on().unwrap().sides[0].0.pixels().block_on().unwrap();
        assert!(shown == pictured(&mut bench, &mut frame, Show::Lit), "frame {}", frame.index);

        let mut sketch = Request { settings: settings(QUICK), is_sketch: true, is_moving: true, ..request };
        (sketch.sides, sketch.shot.size) = (vec![sketch.settings.clone().into()], FRAME / 2);
        live.update(&sketch).block_on().unwrap();
    }
}

#[test]
fn history_follows_what_moves_in_the_scene_while_it_plays() {
    let experiment = Experiment { settings: settings(WITH_MEMORY), ..on("walker") };
    let walker = || Workbench::new(gpu(), built_in("walker").into()).block_on().unwrap();
    let at_rest = Owner::new().state().output().unwrap().request.clone();
    let (mut bench, mut live) = (walker(), Live::new(walker(), Delivery::OnDevice));
    let mut run = Run::new(&bench, &experiment, 20.0).unwrap();
    for _ in 0..4 {
        let mut frame = run.draw_next(&mut bench).block_on().unwrap().unwrap();
        let (shot, settings) = (frame.view.surface.shot.clone(), experiment.settings.clone());
        let request =
            Request { shot, sides: vec![settings.clone().into()], settings, is_moving: true, ..at_rest.clone() };
        let shown = live.update(&request).block_on().unwrap().sides[0].0.pixels().block_on().unwrap();
        assert!(shown == pictured(&mut bench, &mut frame, Show::Lit), "frame {}", frame.index);
    }
}

#[test]
fn a_moving_frame_says_whether_its_maps_were_kept() {
    let mut owner = Owner::of(&Experiment { settings: settings(WITH_MEMORY), ..on("shapes") });
    let mut kept_after = |action| {
        owner.session.apply(action);
        owner.draw(Gesture::Moving);
        assert_eq!(owner.past(), Past::Shown);
        owner.state().output().unwrap().figures.kept_share
    };
    // A run's second frame draws the maps that are to be kept.
    kept_after(Action::Seek(1.0));
    assert_eq!(kept_after(Action::Seek(2.0)), 1.0);
    assert_eq!(kept_after(Action::SetLights(vec![sun(40.0, 20.0, 0.0)])), 0.0);
}

#[test]
fn flicker_is_painted_as_much_as_it_is_measured_and_as_a_script_paints_it() {
    let (experiment, mut bench) = (drifting(&format!("{QUICK} temporal=off motion.sun=sunset")), bench());
    let score = bench.score_run(Run::new(&bench, &experiment, 60.0).unwrap(), Progress::IGNORED).block_on().unwrap();
    let mut frames = frames_of(&mut bench, &experiment);
    assert_eq!(flickering_pixels(&pictured(&mut bench, &mut frames[0], Show::Flicker)), 0);
    let (mut painted, mut measured) = (0.0, 0.0);
    for (frame, figures) in frames.iter_mut().zip(&score.frames).skip(1).take(8) {
        let pixels = flickering_pixels(&pictured(&mut bench, frame, Show::Flicker));
        let scored = bench.score(&frame.view, &frame.drawn, 0).block_on().unwrap().scored_pixels;
        painted += 100.0 * pixels as f64 / scored as f64;
        measured += figures.steadiness.flicker.unwrap();
    }
    assert!(measured > 0.0 && (painted / measured - 1.0).abs() < 0.25, "{painted} {measured}");

    let mut owner = Owner::of(&experiment);
    owner.settle_after(Action::Show(Show::Flicker));
    let with_no_path = bench.render(&experiment, FRAME, Show::Flicker, 0, Progress::IGNORED).block_on().unwrap();
    assert!(owner.picture() == with_no_path.into_rgba8() && flickering_pixels(&owner.picture()) > 0);
    owner.settle_after(Action::GoToFrame(4));
    assert!(owner.picture() == pictured(&mut bench, &mut frames[4], Show::Flicker));
}

#[test]
fn studies_go_along_the_path_unless_they_are_told_not_to() {
    let sweep = || Action::Sweep(vec![Axis { path: "map.resolution".into(), values: "256,1024".into() }]);
    let mut experiment = drifting(&format!("{QUICK} motion.sun=sunset"));
    experiment.staging.motion.period = 0.1;
    let mut owner = Owner::of(&experiment);
    owner.act(sweep());
    let findings = owner.state().studies.findings().unwrap();
    let flickers: Vec<_> =
        findings.trials.iter().map(|trial| trial.motion.as_ref().unwrap().flicker.unwrap()).collect();
    assert!(flickers[1] < flickers[0], "{flickers:?}");
    owner.act(Action::GoToFrame(3));
    assert!(!owner.state().studies.is_stale(owner.state().experiment()));

    owner.act(Action::JudgePath(false));
    owner.act(Action::WriteReport(Report::Findings(findings)));
    assert!(matches!(owner.session.take_events().last(), Some(Event::Report(page)) if page.contains("Flicker")));
    owner.act(sweep());
    assert!(!owner.state().studies.findings().unwrap().are_along_path());
}

#[test]
fn advice_on_the_path_holds_until_it_is_applied() {
    let mut experiment = drifting(&format!("{QUICK} bias=none"));
    experiment.staging.motion.period = 0.1;
    let mut owner = Owner::of(&experiment);
    owner.act(Action::AdviseAlongPath);
    let advice = |state: &State| state.studies.advice_along_path(state.experiment(), state.settings()).cloned();
    let given = advice(owner.state()).unwrap();
    let best = given.suggestions[0].clone();
    assert!(best.motion.unwrap().flicker < given.motion.unwrap().flicker && best.error < given.score.error / 2.0);
    owner.act(Action::ApplyAdvice(best.into()));
    assert!(advice(owner.state()).is_none());
}

#[test]
fn a_recording_runs_from_the_first_move_to_the_last_and_a_drag_leaves_it() {
    let mut owner = Owner::new();
    let at = |x: f64| camera([x, 4.0, 6.0], [0.0; 3]);
    owner.act_at(0.0, Action::SetCamera(at(0.0)));
    owner.act_at(1.0, Action::Record(true));
    for (now, x) in [(5.0, 0.0), (6.0, 1.0), (7.0, 1.0), (8.0, 3.0), (20.0, 3.0)] {
        owner.act_at(now, Action::SetCamera(at(x)));
    }
    owner.act_at(21.0, Action::Record(false));
    assert_eq!((owner.state().experiment().route(), owner.state().duration()), (Route::Path("Recording".into()), 3.0));
    for (frame, x) in [(30, 0.5), (90, 1.0), (150, 2.0)] {
        owner.session.apply(Action::GoToFrame(frame));
        assert_eq!(owner.state().camera().unwrap().eye, at(x).eye);
    }

    owner.act(Action::SetCamera(at(9.0)));
    let shown = owner.state().output().unwrap().request.shot.camera;
    assert!(shown == at(9.0) && owner.state().experiment().paths.len() == 1);

    owner.act(Action::Record(true));
    owner.act(Action::Record(false));
    assert!(matches!(&owner.state().notice, Some(Notice::Failure(text)) if text.contains("Nothing was recorded")));
    owner.act(Action::ChooseRoute(Route::Motion(BuiltIn::Camera(CameraPath::Tour))));
    assert!(matches!(&owner.state().notice, Some(Notice::Failure(text)) if text.contains("there are none")));
}

#[test]
fn a_saved_view_brings_back_its_own_sun() {
    let mut owner = Owner::new();
    let first = owner.picture();
    owner.act(Action::SaveView);
    owner.act(Action::KeepSunWithView(0, true));
    owner.act(Action::SetLights(vec![sun(40.0, 20.0, 0.0)]));
    owner.act(Action::FrameEverything);
    owner.act(Action::GoToView(0));
    assert!(owner.picture() == first);
}
