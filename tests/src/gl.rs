//! Mesa's GL adapter, which cannot filter 32-bit floats and lacks much else.

use pollster::FutureExt;
use shadowlab_lab::{Error, Experiment, PRESETS};
use shadowlab_renderer::Error::Conflict;
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::Scene;

use crate::support::*;

#[test]
fn every_preset_is_as_good_on_gl_or_says_why_not() {
    let gl = Gpu::open(Some("on Gl")).unwrap();
    let mut refused = Vec::new();
    for light in hard_lights() {
        let (mut on_gl, mut usual) =
            (Rig::on(gl.clone(), yard(light), &Experiment::default(), SIZE), Rig::new(yard(light)));
        for preset in PRESETS {
            let settings = Experiment::built_in(preset).unwrap().settings;
            match on_gl.bench.draw(&on_gl.view, &settings).block_on().err() {
                Some(Error::Render(Conflict(reason))) => refused.push((preset.name, reason)),
                Some(error) => panic!("{} under {light:?}: {error}", preset.name),
                None => {
                    let [found, expected] = [&mut on_gl, &mut usual].map(|rig| rig.score(&settings).error);
                    assert!(found < 1.2 * expected + 0.05, "{} under {light:?}: {found}, not {expected}", preset.name);
                }
            }
        }
    }
    let blames_the_adapter = |reason: &str| reason.contains("adapter") || reason.contains("GL");
    assert!(refused.iter().all(|&(name, reason)| name != "default" && blames_the_adapter(reason)), "{refused:?}");
    println!("refused: {refused:?}");
}

#[test]
fn history_and_kept_maps_are_as_good_on_gl() {
    let settings = settings("map.resolution=256 lamps.resolution=256");
    for scene in [Scene { lights: hard_lights().into(), ..yard(sun(0.0, 50.0, 1.0)) }, built_in("walker")] {
        let [found, expected] = [Gpu::open(Some("on Gl")).unwrap(), gpu()].map(|gpu| {
            let mut frames = Frames::on(gpu, scene.clone());
            let mut draw = |index: u32| {
                let mut shot = frames.first.clone();
                (shot.camera.eye.x, shot.time) = (shot.camera.eye.x + 0.02 * f64::from(index), f64::from(index) / 30.0);
                frames.next(&shot, &settings)
            };
            let (mut view, drawn) = (0..5).map(&mut draw).last().unwrap();
            frames.error(&mut view, &drawn)
        });
        assert!(found < 1.2 * expected + 0.05, "{}: {found}, not {expected}", scene.name);
    }
}
