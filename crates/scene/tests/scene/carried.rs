use glam::DVec3;
use serde_json::json;
use shadowlab_scene::{Camera, Edits, Emitter, Light, Scene, Sun, Up};

use crate::checks::assert_near;
use crate::staging::lit_by;

/// A still sun, and a spot and a camera that are 2 m along the +Z of a node. In 4 s that goes 8 m along +X, and turns
/// half round the vertical.
fn patrol() -> Scene {
    let mut file = lit_by(&[json!({"type": "directional"}), json!({"type": "spot"})])
        .with("cameras", json!([{"name": "Lens", "perspective": {"yfov": 1.0}}]));
    let nodes = file.json["nodes"].as_array_mut().unwrap();
    nodes.extend([
        json!({"camera": 0, "translation": [0, 0, 2]}),
        json!({"children": [2, 3]}),
        json!({"children": [4]}),
    ]);
    file.clip(4, "rotation", "LINEAR", &[0.0, 4.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    file.clip(5, "translation", "LINEAR", &[0.0, 4.0], &[[0.0; 3], [8.0, 0.0, 0.0]]);
    file.open()
}

fn spot_place(light: &Light) -> (DVec3, DVec3) {
    let Emitter::Spot(spot) = light.emitter else { panic!("{light:?}") };
    (spot.bulb.position, spot.axis())
}

#[test]
fn lights_and_cameras_follow_their_nodes() {
    let scene = patrol();
    assert_eq!((scene.animation.duration(), scene.animation.moves_meshes(), scene.warnings.len()), (4.0, false, 0));
    assert_eq!((scene.camera_duration(0), scene.camera_names[0].as_str()), (Some(4.0), "Lens"));
    for seconds in [2.0, 6.0, -2.0] {
        let (lights, camera) = (scene.carried_lights(&scene.lights, seconds), scene.camera_at(0, seconds));
        for (position, direction) in [spot_place(&lights[1]), (camera.eye, camera.forward())] {
            assert_near(position, [6.0, 0.0, 0.0]);
            assert_near(direction, [-1.0, 0.0, 0.0]);
        }
        assert_eq!((lights[0], scene.carried_camera(scene.cameras[0], seconds)), (scene.lights[0], camera));
    }
}

#[test]
fn only_what_has_been_moved_stays_behind() {
    let scene = patrol();
    let (mut softer, mut moved) = (scene.lights[1], scene.lights[1]);
    *softer.emitter.size_mut() = 0.5;
    moved.emitter.bulb_mut().unwrap().position.y = 1.0;
    let given = [moved, Sun::default().into(), softer];
    let lights = scene.carried_lights(&given, 2.0);
    assert_eq!((&lights[..2], lights[2].emitter.size()), (&given[..2], 0.5));
    assert_near(spot_place(&lights[2]).0, [6.0, 0.0, 0.0]);
    let flown = Camera { eye: DVec3::Y, ..scene.cameras[0] };
    assert_eq!(scene.carried_camera(flown, 2.0), flown);
}

#[test]
fn edits_turn_what_is_carried_or_leave_it_at_rest() {
    let turned = Edits { up: Up::Z, ..Edits::default() }.apply(patrol()).unwrap();
    assert_near(spot_place(&turned.carried_lights(&turned.lights, 1.0)[1]).0, [2.0 + 2f64.sqrt(), 2f64.sqrt(), 0.0]);
    let still = Edits { at_rest: true, ..Edits::default() }.apply(patrol()).unwrap();
    assert_eq!(still.carried_lights(&still.lights, 2.0), still.lights);
    assert_eq!(still.carried_camera(still.cameras[0], 2.0), still.cameras[0]);
}
