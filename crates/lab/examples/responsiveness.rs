//! Times what a user of the window waits for: the first picture, a switch of filter, and a move of the camera.
//! It makes the requests that the window makes, with no window.
//!
//!     cargo run --release -p shadowlab-lab --example responsiveness [SCENE]

use std::time::{Duration, Instant};

use glam::{DVec3, UVec2};
use shadowlab_lab::live::{Live, Orbit, Overlay, Request};
use shadowlab_lab::{Experiment, Result, SceneSource, Show, Workbench};
use shadowlab_renderer::MapWindow;
use shadowlab_renderer::gpu::Gpu;
use shadowlab_settings::Choice;

fn timed(live: &mut Live, request: &Request) -> Result<f64> {
    let start = Instant::now();
    live.update(request)?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> Result<()> {
    let launch = Instant::now();
    let source =
        std::env::args_os().nth(1).map_or_else(SceneSource::default, |typed| SceneSource::typed(typed.as_ref()));
    let mut live = Live::new(Workbench::new(Gpu::open(None)?, source.load(&|_| {})?.into())?);
    println!("{source} on {}: open after {:.2} s", live.bench.gpu.name(), launch.elapsed().as_secs_f64());

    let (experiment, pane) = (Experiment::default(), UVec2::new(480, 360));
    let mut request = Request {
        shot: live.bench.shot(&experiment, UVec2::new(1200, 800)),
        look: experiment.staging.look,
        sides: vec![experiment.settings.clone().into()],
        settings: experiment.settings,
        show: Show::Lit,
        difference: false,
        light: 0,
        frozen: None,
        map: Some(MapWindow::whole(pane)),
        overlay: Some(Overlay { size: pane, outside: Some(Orbit::default()) }),
        hovered: None,
        pinned: None,
        measures: false,
        advises: false,
        is_moving: false,
    };
    live.update(&request)?;
    println!("first picture after {:.2} s", launch.elapsed().as_secs_f64());
    while live.measure(&request)? {}
    // About as long as it takes to reach the dropdown.
    std::thread::sleep(Duration::from_secs(1));

    let start = request.clone();
    for round in ["first switch", "later switch"] {
        print!("{round}, ms:");
        for index in 0..request.settings.filter.options().len() {
            request.settings.filter.select(index);
            request.sides = vec![request.settings.clone().into()];
            print!(" {} {:.0}", request.settings.filter.option().label, timed(&mut live, &request)?);
        }
        println!();
    }

    let (mut request, mut total) = (Request { is_moving: true, ..start }, 0.0);
    for _ in 0..10 {
        request.shot.camera.eye += DVec3::X * 0.01 * request.shot.camera.eye.distance(request.shot.camera.target);
        total += timed(&mut live, &request)?;
    }
    println!("all three pictures while the camera moves: {:.1} ms", total / 10.0);
    Ok(())
}
