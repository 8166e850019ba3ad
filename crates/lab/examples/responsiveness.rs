//! Times what a user of the window waits for: the first picture, a switch of filter, and a move of the camera.
//! It drives a session as the window does, with no window.
//!
//!     cargo run --release -p shadowlab-lab --example responsiveness [SCENE] [WIDTHxHEIGHT of the scene pane]

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use glam::{DQuat, UVec2};
use shadowlab_lab::live::Delivery;
use shadowlab_lab::session::{
    Action, Gesture, MapPane, Notice, Opening, OverlayPane, Platform, SceneFile, Session, State,
};
use shadowlab_lab::{Experiment, SceneSource};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_settings::Choice;

const MOVES: usize = 60;

struct Window {
    session: Session,
    woken: Receiver<()>,
    opened_at: Instant,
}

impl Window {
    fn open(scene: SceneSource, pane: UVec2) -> Self {
        let (wake, woken) = channel();
        let open_gpu = async || {
            let gpu = Gpu::open(None)?;
            let delivery = if gpu.is_software() { Delivery::Copied } else { Delivery::OnDevice };
            Ok((gpu, delivery))
        };
        let platform = Platform {
            open_gpu: Box::new(move || Box::pin(open_gpu())),
            read_scene: Arc::new(|source, progress| {
                Ok(SceneFile { scene: source.load(&shadowlab_scene::Disk, progress)?, has_changed: Box::new(|| false) })
            }),
            wake: Arc::new(move || _ = wake.send(())),
        };
        let (opened_at, experiment) = (Instant::now(), Experiment { scene: Some(scene), ..Experiment::default() });
        let mut session = Session::new(platform);
        session.start(experiment, Opening::Unfiled, None);
        // The other two panes share a column beside the scene, as they do at first in the window.
        let (viewing, size) = (&session.state().viewing, Some(pane / 2));
        let (map, overlay) = (MapPane { size, ..viewing.map }, OverlayPane { size, ..viewing.overlay });
        session.apply(Action::SetScenePane { room: Some(pane), fit: 1.0 });
        session.apply(Action::SetMapPane(map));
        session.apply(Action::SetOverlayPane(overlay));
        session.apply(Action::Measure(false));
        Self { session, woken, opened_at }
    }

    /// Makes frames until something holds, and returns the milliseconds that it took.
    fn wait(&mut self, gesture: Gesture, is_over: fn(&State) -> bool) -> Result<f64, String> {
        let start = Instant::now();
        loop {
            self.session.begin_frame(self.opened_at.elapsed().as_secs_f64(), 0.0);
            let next_frame = self.session.end_frame(gesture);
            match self.session.state() {
                State { notice: Some(Notice::Failure(failure)), .. } => return Err(failure.clone()),
                state if let Some(refusal) = state.refusal() => return Err(refusal.into()),
                state if is_over(state) => return Ok(start.elapsed().as_secs_f64() * 1e3),
                _ => _ = self.woken.recv_timeout(next_frame.unwrap_or(Duration::MAX)),
            }
        }
    }
}

fn main() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1);
    let scene = arguments.next().map_or_else(SceneSource::default, |typed| SceneSource::typed(typed.as_ref()));
    let size = arguments.next().unwrap_or("750x600".into());
    let pane =
        size.split_once('x').and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    let mut window = Window::open(scene.clone(), pane.ok_or("expected a size such as 2560x1440")?);
    window.wait(Gesture::None, State::is_drawn)?;
    let (adapter, seconds) = (&window.session.state().adapter, window.opened_at.elapsed().as_secs_f64());
    println!("{scene} at {size} on {adapter}: first picture after {seconds:.2} s");
    window.wait(Gesture::None, State::is_settled)?;
    // About as long as it takes to reach the dropdown.
    std::thread::sleep(Duration::from_secs(1));

    let start = window.session.state().settings().clone();
    for round in ["first switch", "later switch"] {
        print!("{round}, ms:");
        for index in 0..start.filter.options().len() {
            let mut settings = start.clone();
            settings.filter.select(index);
            print!(" {}", settings.filter.option().label);
            window.session.apply(Action::SetSettings(settings.into()));
            print!(" {:.0}", window.wait(Gesture::None, State::is_drawn)?);
            window.wait(Gesture::None, State::is_settled)?;
        }
        println!();
    }
    window.session.apply(Action::SetSettings(start.into()));
    window.wait(Gesture::None, State::is_settled)?;

    let mut times = Vec::new();
    for _ in 0..MOVES {
        let mut camera = window.session.state().camera().ok_or("there is no camera")?;
        camera.eye = camera.target + DQuat::from_rotation_y(0.005) * (camera.eye - camera.target);
        window.session.apply(Action::SetCamera(camera));
        times.push(window.wait(Gesture::Moving, State::is_drawn)?);
    }
    times.sort_by(f64::total_cmp);
    let drawn_at = window.session.state().output().map(|output| output.request.shot.size).unwrap_or_default();
    println!(
        "while the camera is dragged, with the scene at {}x{}: median {:.1} ms, worst {:.1} ms",
        drawn_at.x,
        drawn_at.y,
        times[MOVES / 2],
        times[MOVES - 1]
    );
    Ok(())
}
