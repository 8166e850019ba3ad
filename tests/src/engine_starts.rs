//! The plain values that an engine is given for a view, from which a search starts.

use glam::{DAffine3, DVec3};
use pollster::FutureExt;
use shadowlab_renderer::Settings;
use shadowlab_renderer::engines::Seen;
use shadowlab_scene::{Mesh, Scene};

use crate::support::*;

const ENGINES: [&str; 7] = [
    "engine=threejs",
    "engine=threejs engine.filter=basic",
    "engine=threejs engine.filter=vsm",
    "engine=threejs engine.sun=sun-light",
    "engine=bevy",
    "engine=godot",
    "engine=godot engine.sun.mode=two-splits",
];

/// The error of an engine once it is suited to the view, with maps of 1024.
fn suited_error(rig: &mut Rig, assignments: &str) -> f64 {
    let mut settings = settings(assignments);
    for path in ["engine.sun.map_size", "engine.spot.map_size", "engine.point.map_size"] {
        _ = shadowlab_settings::set(&mut settings, path, "1024");
    }
    shrink_maps(&mut settings, if assignments.contains("godot") { 2048 } else { 1024 });
    let mut seen = Seen::new(rig.bench.stage().bounds());
    seen.add(&gpu(), &rig.view.surface).block_on().unwrap();
    let engine = settings.engine.suited_to(&rig.view.surface.shot.lights, &seen);
    rig.score(&Settings { engine, ..settings }).error
}

/// Two sides make three.js cast from the lit one, so that it needs a bias.
fn two_sided(mut scene: Scene) -> Scene {
    scene.materials.iter_mut().for_each(|material| material.double_sided = true);
    scene
}

#[test]
fn a_plain_start_is_near_the_truth_at_any_place_and_scale() {
    let far_away = DAffine3::from_translation(DVec3::new(12_345.0, 0.0, 6_543.0));
    for place in [DAffine3::IDENTITY, far_away, DAffine3::from_scale(DVec3::splat(100.0))] {
        let mut rig = Rig::new(transformed(two_sided(yard(hard_lights()[0])), place));
        for assignments in ENGINES {
            let error = suited_error(&mut rig, assignments);
            assert!(error < 0.7, "{assignments}, {place}: {error}");
        }
    }
}

#[test]
fn a_plain_start_has_no_acne_under_lamps() {
    for light in &hard_lights()[1..] {
        let mut rig = Rig::new(two_sided(yard(*light)));
        for assignments in ["engine=threejs", "engine=bevy", "engine=godot"] {
            let error = suited_error(&mut rig, assignments);
            assert!(error < 1.0, "{assignments}, {light:?}: {error}");
        }
    }
}

#[test]
fn a_plain_start_holds_a_caster_that_is_far_out_of_view() {
    let shapes = [Mesh::plane(12.0, 12.0), Mesh::block(3.0, 1.0, 3.0).moved([0.0, 200.0, 0.0])];
    let mut rig = Rig::new(scene(shapes, camera([0.5, 6.0, 6.0], [0.0; 3]), sun(0.0, 90.0, 0.0)));
    for assignments in ["engine=threejs", "engine=bevy", "engine=godot"] {
        let error = suited_error(&mut rig, assignments);
        assert!(error < 0.3, "{assignments}: {error}");
    }
}

#[test]
fn a_plain_start_does_not_let_godot_bend_a_long_beam() {
    // It lies 3 m over the ground, and runs far towards a low sun.
    let shapes = [Mesh::plane(12.0, 12.0), Mesh::block(1.0, 0.3, 640.0).moved([0.0, 3.0, 0.0])];
    let mut rig = Rig::new(scene(shapes, camera([5.0, 2.0, 0.0], [0.0; 3]), sun(10.0, 30.0, 0.0)));
    let (usual, suited) =
        (rig.score(&settings("engine=godot engine.sun.size=2048")).error, suited_error(&mut rig, "engine=godot"));
    assert!(usual > 3.0 && suited < 0.7, "{usual} and {suited}");
}
