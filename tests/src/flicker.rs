//! Flicker on things that move, and shimmer.

use glam::UVec2;
use pollster::FutureExt;
use serde_json::json;
use shadowlab_lab::path::{Run, RunFrame};
use shadowlab_lab::{Cause, Experiment, FLICKER_COLOURS, Progress, RunScore, Show, Workbench};
use shadowlab_scene::{Mesh, Scene};

use crate::support::*;

const METRES_EACH_FRAME: f64 = 0.5;
const FRAMES: f64 = 4.0;
/// It is fixed in the world.
const STAIN: &str = "0.5 + 0.1 * receiver.surface.position.x";

/// With a filter that is one expression.
fn with_visibility(wgsl: &str) -> Experiment {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.wgsl");
    std::fs::write(&path, format!("fn visibility(receiver: Receiver) -> f32 {{ return {wgsl}; }}")).unwrap();
    let mut experiment = experiment("filter=custom temporal=off keeping=off map.resolution=256");
    experiment.set("filter.file", path.to_str().unwrap()).unwrap();
    experiment
}

/// A level sheet that fills the view, and slides along x for a second. Nothing casts on it.
fn conveyor(is_skinned: bool) -> Scene {
    let (sheet, mut file) = (Mesh::plane(40.0, 40.0), Buffers::default());
    let attributes = json!({
        "POSITION": file.add("VEC3", 5126, &sheet.positions),
        "JOINTS_0": file.add("VEC4", 5121, &vec![[0u8; 4]; sheet.positions.len()]),
        "WEIGHTS_0": file.add("VEC4", 5126, &vec![[1f32, 0.0, 0.0, 0.0]; sheet.positions.len()]),
    });
    let end = (METRES_EACH_FRAME * FRAMES) as f32;
    let sampler = json!({
        "input": file.add("SCALAR", 5126, &[0f32, 1.0, 1.1]),
        "output": file.add("VEC3", 5126, &[[0.0; 3], [end, 0.0, 0.0], [end, 0.0, 0.0]]),
    });
    let json = json!({
        "nodes": [{"children": [1]}, {"mesh": 0, "skin": is_skinned.then_some(0)}],
        "skins": [{"joints": [0]}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": file.add("SCALAR", 5125, &sheet.indices)}]}],
        "animations": [{"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    });
    Scene { cameras: vec![camera([0.0, 4.0, 0.0], [0.0; 3])], lights: vec![sun(0.0, 90.0, 0.0)], ..file.open(json) }
}

fn score(scene: Scene, experiment: Experiment, size: UVec2, frames_each_second: f64) -> RunScore {
    let mut bench = Workbench::new(gpu(), scene.into()).block_on().unwrap();
    let run = Run::new(&bench, &Experiment { frame: Some(size), ..experiment }, frames_each_second).unwrap();
    bench.score_run(run, Progress::IGNORED).block_on().unwrap()
}

#[test]
fn a_stain_that_stays_behind_flickers_on_what_moves_through_it() {
    // No pixel ever changes, but each point of the sheet gets 10 % lighter for each metre that it goes.
    let stained = with_visibility(STAIN);
    for is_skinned in [false, true] {
        let RunScore { steadiness, pop, .. } = score(conveyor(is_skinned), stained.clone(), SIZE, FRAMES);
        for found in [steadiness.flicker, pop].map(Option::unwrap) {
            assert!((found - 10.0 * METRES_EACH_FRAME).abs() < 0.15, "{found}, skinned: {is_skinned}");
        }
    }
}

/// With its truth.
fn third_frame(bench: &mut Workbench, experiment: Experiment, frames_each_second: f64) -> RunFrame {
    let mut run = Run::new(bench, &Experiment { frame: Some(SIZE), ..experiment }, frames_each_second).unwrap();
    let mut frame = std::iter::from_fn(|| run.draw_next(bench).block_on().unwrap()).nth(2).unwrap();
    bench.converge(&mut frame.view, Progress::IGNORED).block_on().unwrap();
    frame
}

#[test]
fn the_picture_of_flicker_follows_what_moves_too() {
    let mut bench = Workbench::new(gpu(), conveyor(true).into()).block_on().unwrap();
    let RunFrame { view, drawn, .. } = &mut third_frame(&mut bench, with_visibility(STAIN), FRAMES);
    let look = Default::default();
    let picture = bench.finished_picture(view, drawn, Show::Flicker, &look, 0, Progress::IGNORED).block_on().unwrap();
    let painted = picture.into_rgb8()[(SIZE.x / 2, SIZE.y / 2)];
    let [(low, at_low), (high, at_high), _] = FLICKER_COLOURS;
    let share = (f32::from(painted[2]) - f32::from(low[2])) / (f32::from(high[2]) - f32::from(low[2]));
    let found = f64::from(at_low + share * (at_high - at_low));
    assert!((found - 10.0 * METRES_EACH_FRAME).abs() < 0.3, "{found}");
}

#[test]
fn a_ghost_is_put_down_to_history() {
    let mut bench = Workbench::new(gpu(), yard(sun(20.0, 40.0, 0.0)).into()).block_on().unwrap();
    let mut causes_with = |temporal: &str| {
        let circling =
            experiment(&format!("filter=basic map.resolution=512 motion.sun=circle motion.period=1 {temporal}"));
        let RunFrame { view, drawn, .. } = &mut third_frame(&mut bench, circling, 20.0);
        let score = bench.diagnose_all_lights(view, drawn).block_on().unwrap();
        (score.causes.unwrap().of(Cause::History), score.error)
    };
    let (lag, error) = causes_with("temporal=history temporal.rejection=depth");
    let (no_lag, plain_error) = causes_with("temporal=off");
    assert!(no_lag == 0.0 && error > 5.0 * plain_error && lag > 0.8 * error, "{lag} of {error}, from {plain_error}");
}

#[test]
fn shimmer_sees_a_crawling_sun_and_noise_on_the_screen_but_not_what_stays_put() {
    let ground = scene([Mesh::plane(40.0, 40.0)], camera([0.0, 4.0, 2.0], [0.0; 3]), sun(0.0, 30.0, 0.0));
    // Tall enough for a frame of the move to be more than half a pixel.
    let mut rig = Rig::of(ground, &experiment(""), UVec2::new(64, 256));
    let [still, crawling, noisy] = [STAIN, "0.5 + 100.0 * (receiver.cosine - 0.5)", "receiver.noise"]
        .map(|wgsl| rig.bench.shimmer(&rig.view, &with_visibility(wgsl).settings).block_on().unwrap()[0]);
    // The sun sinks by 0.006° in a frame.
    let expected = 100.0 * 100.0 * 30f64.to_radians().cos() * 0.006f64.to_radians();
    assert!((crawling / expected - 1.0).abs() < 0.03, "{crawling}, not {expected}");
    // A point is found again to within half a pixel, across which the stain changes by 0.1 %.
    assert!(still < 0.1 && noisy > 10.0, "{still} {noisy}");
}
