//! Scenes that move.

use pollster::FutureExt;
use shadowlab_lab::Workbench;
use shadowlab_renderer::Settings;
use shadowlab_scene::Emitter;

use crate::support::*;

#[test]
fn the_gpu_deforms_meshes_as_gltf_defines() {
    let scene = built_in("walker");
    let rig = Rig::of(scene.clone(), &experiment("time=3.3"), SIZE);
    let pose = scene.animation.pose(3.3);
    assert!(
        pose.deformed.iter().any(|mesh| !mesh.joints.is_empty())
            && pose.deformed.iter().any(|mesh| !mesh.morph_weights.is_empty())
    );
    for deformation in &pose.deformed {
        for (vertex, position) in
            rig.bench.stage().read_positions(&gpu(), deformation.mesh).block_on().unwrap().into_iter().enumerate()
        {
            assert!(position.distance(deformation.position(&scene.meshes[deformation.mesh], vertex)) < 1e-4);
        }
    }
}

#[test]
fn shadows_and_the_reference_both_follow_the_animation() {
    let mut rig = Rig::new(built_in("walker"));
    let before = rig.truth();
    rig.view = rig.bench.look(&rig.bench.shot(&experiment("time=6.1"), SIZE)).block_on().unwrap();
    let (moved, error) = (difference(&before, &rig.truth()), rig.score(&Settings::default()).error);
    assert!(moved > 1.0 && error < 0.5, "{moved} {error}");
}

#[test]
fn paths_start_from_the_view_as_it_stands() {
    let bench = Workbench::new(gpu(), yard(sun(20.0, 50.0, 0.5)).into()).block_on().unwrap();
    let at = |time: f64| {
        bench.shot(&experiment(&format!("motion.sun=sunset motion.camera=orbit motion.period=10 time={time}")), SIZE)
    };
    let (still, start, half) = (bench.shot(&experiment(""), SIZE), at(0.0), at(5.0));
    assert!(start.camera.eye.distance(still.camera.eye) < 1e-9);
    assert!(half.camera.eye.distance(still.camera.eye * glam::DVec3::new(-1.0, 1.0, -1.0)) < 1e-9);
    assert!(matches!(half.lights[0].emitter, Emitter::Sun(sun) if (sun.azimuth_and_elevation().1 - 3.0).abs() < 1e-9));
}
