//! A session, driven with no window and no files.

mod motion;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use glam::UVec2;
use image::RgbaImage;
use pollster::FutureExt;
use shadowlab_lab::live::Delivery;
use shadowlab_lab::session::{Action, Event, Gesture, Notice, Opening, Platform, Report, SceneFile, Session, State};
use shadowlab_lab::study::Axis;
use shadowlab_lab::{Experiment, Progress, SceneSource, Show, Workbench};
use shadowlab_renderer::Settings;
use shadowlab_scene::Edits;

use crate::support::*;

const QUICK: &str = "filter=basic projection=one-map map.resolution=256";
const FRAME: UVec2 = UVec2::new(96, 54);

/// Stands in for a window: it makes a frame only when it is woken, or when the session has asked for one.
struct Owner {
    session: Session,
    woken: Receiver<()>,
    start: Instant,
    readings: Arc<AtomicUsize>,
    is_scene_saved: Arc<AtomicBool>,
}

fn on(scene: &str) -> Experiment {
    let scene = Some(SceneSource::BuiltIn(scene.into()));
    Experiment { scene, frame: Some(FRAME), lights: vec![sun(-70.0, 35.0, 0.0)], ..experiment(QUICK) }
}

fn quick_with(assignments: &str) -> Settings {
    settings(&format!("{QUICK} {assignments}"))
}

impl Owner {
    fn new() -> Self {
        let (wake, woken) = channel();
        let (readings, is_scene_saved) = (Arc::<AtomicUsize>::default(), Arc::<AtomicBool>::default());
        let (count, flag) = (readings.clone(), is_scene_saved.clone());
        let platform = Platform {
            open_gpu: Box::new(|| Box::pin(async { Ok((gpu(), Delivery::OnDevice)) })),
            read_scene: Arc::new(move |source, progress| {
                count.fetch_add(1, Ordering::Relaxed);
                let flag = flag.clone();
                let has_changed = Box::new(move || flag.swap(false, Ordering::Relaxed));
                Ok(SceneFile { scene: source.load(&shadowlab_scene::Disk, progress)?, has_changed })
            }),
            wake: Arc::new(move || _ = wake.send(())),
        };
        let mut session = Session::new(platform);
        session.start(on("shapes"), Opening::Unfiled, None);
        let mut owner = Self { session, woken, start: Instant::now(), readings, is_scene_saved };
        owner.act(Action::Measure(false));
        owner
    }

    fn state(&self) -> &State {
        self.session.state()
    }

    /// The deadline is only there to end a test that has hung.
    fn draw(&mut self, gesture: Gesture) {
        const DEADLINE: Duration = Duration::from_secs(100);
        loop {
            self.session.begin_frame(self.start.elapsed().as_secs_f64(), 0.0);
            let wait = self.session.end_frame(gesture);
            if self.state().is_drawn() {
                return;
            }
            _ = self.woken.recv_timeout(wait.unwrap_or(DEADLINE));
            assert!(self.start.elapsed() < DEADLINE);
        }
    }

    fn act(&mut self, action: Action) {
        self.session.apply(action);
        self.draw(Gesture::None);
    }

    fn picture(&self) -> RgbaImage {
        self.state().output().unwrap().sides[0].0.pixels().block_on().unwrap()
    }
}

#[test]
fn it_draws_what_a_script_draws_and_undoes_a_change() {
    let mut owner = Owner::new();
    let mut bench = Workbench::new(gpu(), built_in("shapes").into()).block_on().unwrap();
    let scripted = bench.render(&on("shapes"), FRAME, Show::Lit, 0, Progress::IGNORED).block_on().unwrap().into_rgba8();
    assert!(owner.picture() == scripted && !owner.state().document.can_undo());

    owner.act(Action::SetSettings(quick_with("bias=none").into()));
    let with_acne = owner.picture();
    owner.act(Action::Undo);
    assert!(with_acne != scripted && owner.picture() == scripted);
    owner.act(Action::Redo);
    assert!(owner.picture() == with_acne);
}

#[test]
fn one_gesture_is_one_step_of_undo() {
    let mut owner = Owner::new();
    for height in [3.0, 4.0, 5.0] {
        owner.session.apply(Action::SetCamera(camera([5.0, height, 5.0], [0.0; 3])));
        owner.draw(Gesture::Moving);
    }
    owner.draw(Gesture::None);
    assert_eq!(owner.state().camera().unwrap().eye.y, 5.0);
    owner.act(Action::Undo);
    assert!(*owner.state().experiment() == on("shapes") && !owner.state().document.can_undo());
}

#[test]
fn settings_go_to_the_side_that_is_examined() {
    let mut owner = Owner::new();
    let (a, b) = (settings(QUICK), quick_with("bias=none"));
    owner.act(Action::CompareWith(a.clone().into()));
    owner.act(Action::SetSettings(b.clone().into()));
    assert_eq!(owner.state().output().unwrap().request.sides, [a.clone().into(), b.clone().into()]);
    owner.act(Action::SwapSides);
    assert_eq!((&owner.state().experiment().settings, owner.state().settings()), (&b, &a));
}

#[test]
fn what_is_refused_leaves_the_experiment_and_says_why() {
    let mut owner = Owner::new();
    owner.session.take_events();
    for (action, expected) in [
        (Action::Open(on("nowhere").into(), Opening::Scene), "`nowhere`"),
        (Action::SetEdits(Edits { hidden: vec!["*".into()], ..Edits::default() }), "would hide every object"),
        (Action::SetCamera(camera([1.0; 3], [1.0; 3])), "That was not changed"),
    ] {
        owner.act(action);
        let notice = &owner.state().notice;
        assert!(
            matches!(notice, Some(Notice::Failure(text) | Notice::Warning(text)) if text.contains(expected)),
            "{notice:?}"
        );
        assert!(*owner.state().experiment() == on("shapes") && !owner.state().document.can_undo());
    }
    assert!(owner.session.take_events().is_empty());
}

#[test]
fn a_scene_is_read_again_when_it_is_saved_and_not_when_it_is_edited() {
    let mut owner = Owner::new();
    owner.act(Action::SetEdits(Edits { ground: true, ..Edits::default() }));
    assert_eq!(owner.readings.load(Ordering::Relaxed), 1);
    owner.is_scene_saved.store(true, Ordering::Relaxed);
    owner.draw(Gesture::None);
    assert_eq!(owner.readings.load(Ordering::Relaxed), 2);
    assert!(
        owner.state().notice == Some(Notice::Done("Reloaded shapes".into())) && owner.state().experiment().edits.ground
    );
}

#[test]
fn a_sweep_is_reported_and_is_stale_once_the_view_has_changed() {
    let mut owner = Owner::new();
    owner.act(Action::Sweep(vec![Axis { path: "map.resolution".into(), values: "256,1024".into() }]));
    let findings = owner.state().studies.findings().unwrap();
    let [coarse, fine] = &findings.trials[..] else { panic!("{} trials", findings.trials.len()) };
    assert!(fine.score.error < coarse.score.error && !owner.state().studies.is_stale(owner.state().experiment()));

    owner.act(Action::WriteReport(Report::Findings(findings)));
    assert!(
        matches!(owner.session.take_events().last(), Some(Event::Report(page)) if page.contains("map.resolution=1024"))
    );
    owner.act(Action::FrameEverything);
    assert!(owner.state().studies.is_stale(owner.state().experiment()));
}
