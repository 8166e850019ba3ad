//! Mesa's GL adapter, which cannot filter 32-bit floats and lacks much else.

use pollster::FutureExt;
use shadowlab_lab::{Error, Experiment, PRESETS};
use shadowlab_renderer::Error::Conflict;
use shadowlab_renderer::gpu::Gpu;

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
