use glam::DVec3;
use serde_json::{Value, json};
use shadowlab_scene::{Camera, Edits, Emitter, Lens, Orthographic, Perspective};

use crate::checks::assert_near;
use crate::file::File;

/// Each light stands at (0, 0, 2) and points along -Z.
pub fn lit_by(lights: &[Value]) -> File {
    let node = |light| json!({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": light}}});
    let nodes = [json!({"mesh": 0})].into_iter().chain((0..lights.len()).map(node)).collect();
    File::triangle().with_nodes(nodes).with("extensions", json!({"KHR_lights_punctual": {"lights": lights}}))
}

#[test]
fn cameras_look_at_the_scene_along_their_axis() {
    let nodes = json!([{"mesh": 0}, {"camera": 0, "translation": [0.2, 0.3, 4]}, {"camera": 1}]);
    let cameras = json!([{"perspective": {"yfov": 1.0}}, {"orthographic": {"ymag": 3}}]);
    let scene = File::triangle().with_nodes(nodes).with("cameras", cameras).open();
    assert_near(scene.cameras[0].eye, [0.2, 0.3, 4.0]);
    assert_near(scene.cameras[0].target, [0.2, 0.3, 0.0]);
    assert_near(scene.cameras[1].forward(), [0.0, 0.0, -1.0]);
    assert_eq!(scene.cameras[0].lens, Lens::Perspective(Perspective { fov: 1.0_f64.to_degrees() }));
    assert_eq!(scene.cameras[1].lens, Lens::Orthographic(Orthographic { height: 6.0 }));
}

#[test]
fn a_camera_keeps_the_planes_that_make_sense() {
    for (camera, planes) in [
        (json!({"orthographic": {"ymag": 3, "znear": 0.05, "zfar": 100}}), (Some(0.05), Some(100.0))),
        (json!({"orthographic": {"ymag": 3, "znear": 0, "zfar": 2}}), (None, Some(2.0))),
        (json!({"perspective": {"yfov": 1, "znear": 0.3}}), (Some(0.3), None)),
        (json!({"perspective": {"yfov": 1, "znear": 0.3, "zfar": 0.2}}), (Some(0.3), None)),
    ] {
        let nodes = json!([{"mesh": 0}, {"camera": 0, "translation": [0.2, 0.3, 4]}]);
        let camera = File::triangle().with_nodes(nodes).with("cameras", json!([camera])).open().first_camera();
        assert_eq!((camera.near, camera.far), planes);
        let backed_away = Camera { eye: camera.eye + 500.0 * DVec3::Z, ..camera }.moved_from(&camera);
        assert_eq!((camera.moved_from(&camera), backed_away.near, backed_away.far), (camera, camera.near, None));
    }
}

#[test]
fn a_lamp_knows_whether_its_file_gave_it_a_range() {
    let scene =
        lit_by(&[json!({"type": "point", "range": 7}), json!({"type": "point"}), json!({"type": "spot"})]).open();
    let unranged: Vec<_> = scene.lights.iter().map(|light| light.emitter.bulb().unwrap().unranged).collect();
    assert_eq!(unranged, [false, true, true]);
}

#[test]
fn lights_keep_their_relative_strength_within_a_kind() {
    let scene = lit_by(&[
        json!({"type": "directional", "intensity": 90_000}),
        json!({"type": "point", "intensity": 400, "range": 7}),
        json!({"type": "point", "intensity": 100, "color": [5, 0.5, -1]}),
        json!({"type": "spot", "spot": {"outerConeAngle": 3}}),
    ])
    .open();
    assert_eq!(scene.lights.iter().map(|light| light.brightness).collect::<Vec<_>>(), [1.0, 1.0, 0.25, 1.0]);
    let ranges: Vec<_> = scene.lights.iter().filter_map(|light| Some(light.emitter.bulb()?.range)).collect();
    assert_eq!(ranges[..2], [7.0, 1.5 * 6.0_f64.sqrt()]);
    assert_near(scene.lights[2].colour, [1.0, 0.5, 0.0]);
    assert!(matches!(scene.lights[0].emitter, Emitter::Sun(sun) if sun.to_light().z == 1.0));
    assert!(matches!(scene.lights[3].emitter, Emitter::Spot(spot) if spot.half_angle == 90.0));
}

#[test]
fn every_light_is_read_with_its_name_unless_the_preset_is_of_version_1() {
    let lamp = |number: u32| json!({"type": "point", "name": "Lamp", "intensity": number});
    let scene = lit_by(&(1..=300).map(lamp).collect::<Vec<_>>()).open();
    assert_eq!((scene.lights.len(), scene.warnings.len(), scene.lights[149].brightness), (300, 0, 0.5));
    let name = scene.lights[1].name;
    assert_eq!((name.as_str(), scene.light_nodes[&name].as_str()), ("Lamp #2", "Lamp"));

    let first = Edits { first_lights: true, ..Edits::default() }.apply(scene).unwrap();
    assert_eq!((first.lights.len(), first.warnings.len()), (16, 1));
    assert!((first.lights[7].brightness - 0.5).abs() < 1e-12);
}
