//! Hidden nodes, animation pointers, and the extensions that are not read.

use serde_json::{Value, json};
use shadowlab_scene::Scene;

use crate::animation::{add_morphs, skinned};
use crate::errors::assert_refused;
use crate::file::{File, U8};
use crate::staging::lit_by;

fn visible(is_visible: bool) -> Value {
    json!({"KHR_node_visibility": {"visible": is_visible}})
}

/// Makes the last clip drive a pointer.
fn point(file: &mut File, pointer: &str) {
    let clip = file.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
    clip["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
}

/// Adds a clip that shows a node during its second second only.
fn blink(file: &mut File, node: usize) {
    file.clip(0, "", "STEP", &[0.0, 1.0, 2.0], &[[0.0]]);
    point(file, &format!("/nodes/{node}/extensions/KHR_node_visibility/visible"));
    let flags = file.accessor(U8, &[[0_u8], [7], [0]]);
    file.json["animations"].as_array_mut().unwrap().last_mut().unwrap()["samplers"][0]["output"] = flags.into();
}

fn volumes_at(scene: &Scene, seconds: f64) -> Vec<f64> {
    scene.animation.pose(seconds).moved.iter().map(|(_, place)| place.matrix3.determinant()).collect()
}

#[test]
fn a_hidden_node_hides_the_meshes_and_lights_below_it_but_no_camera() {
    let mut file = lit_by(&[json!({"type": "point"}), json!({"type": "spot"})])
        .with("cameras", json!([{"perspective": {"yfov": 1}}]))
        .with("extensionsRequired", json!(["KHR_node_visibility"]));
    file.json["nodes"].as_array_mut().unwrap().extend([
        json!({"mesh": 0, "children": [1, 4], "extensions": visible(false)}),
        json!({"mesh": 0, "camera": 0, "extensions": visible(true)}),
    ]);
    let scene = file.open();
    assert_eq!([scene.instances.len(), scene.lights.len(), scene.cameras.len(), scene.warnings.len()], [1, 1, 1, 0]);
    file.json["nodes"][0]["extensions"] = visible(false);
    assert_refused(file.try_open(), "hidden by `KHR_node_visibility`");
}

#[test]
fn visibility_is_animated_through_a_hierarchy_and_on_a_skin() {
    let nodes = json!([{"children": [1], "extensions": visible(false)}, {"mesh": 0}]);
    for mut file in [File::triangle().with_nodes(nodes), skinned()] {
        blink(&mut file, 0);
        let scene = file.open();
        assert_eq!([0.5, 1.5, 2.5].map(|seconds| volumes_at(&scene, seconds)), [[0.0], [1.0], [0.0]]);
        assert_eq!((scene.animation.duration(), scene.warnings.len()), (2.0, 0));
    }
}

#[test]
fn a_light_is_dark_while_its_node_is_hidden() {
    let mut file = lit_by(&[json!({"type": "point", "intensity": 4}), json!({"type": "point"})]);
    blink(&mut file, 1);
    let scene = file.open();
    let brightness = |seconds| scene.carried_lights(&scene.lights, seconds).into_iter().map(|light| light.brightness);
    assert_eq!([0.5, 1.5].map(|seconds| brightness(seconds).collect::<Vec<_>>()), [[1.0, 0.0], [1.0, 1.0]]);
    assert_eq!((scene.animation.duration(), scene.warnings.len()), (2.0, 0));
    let at_rest = shadowlab_scene::Edits { at_rest: true, ..Default::default() }.apply(scene.clone()).unwrap();
    assert_eq!(at_rest.carried_lights(&at_rest.lights, 1.5), scene.lights[..1]);
}

#[test]
fn a_pointer_does_what_a_plain_channel_does() {
    let mut files = [(); 4].map(|()| File::triangle());
    files[0].clip(0, "translation", "LINEAR", &[0.0, 2.0], &[[0.0; 3], [4.0; 3]]);
    files[1].clip(0, "rotation", "LINEAR", &[0.0, 2.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
    files[2].clip(0, "scale", "LINEAR", &[0.0, 2.0], &[[1.0; 3], [3.0; 3]]);
    add_morphs(&mut files[3]);
    for (mut file, path) in files.into_iter().zip(["translation", "rotation", "scale", "weights"]) {
        let plain = file.open().animation;
        point(&mut file, &format!("/nodes/0/{path}"));
        assert_ne!(plain.pose(0.5), plain.pose(0.0));
        assert_eq!(file.open().animation.pose(0.5), plain.pose(0.5), "{path}");
    }
}

#[test]
fn a_pointer_may_drive_one_morph() {
    let mut file = File::triangle().with_nodes(json!([{"mesh": 0, "weights": [0.5, 0]}]));
    add_morphs(&mut file);
    file.json["animations"] = json!([]);
    file.clip(0, "", "LINEAR", &[0.0, 2.0], &[[0.0], [1.0]]);
    point(&mut file, "/nodes/0/weights/1");
    assert_eq!(file.open().animation.pose(0.5).deformed[0].morph_weights, [0.5, 0.25]);
}

#[test]
fn pointers_and_extensions_that_are_not_honoured_are_named() {
    let used =
        json!(["KHR_animation_pointer", "KHR_materials_sheen", "MSFT_lod", "KHR_materials_diffuse_transmission"]);
    let mut file = File::triangle().with("extensionsUsed", used);
    file.clip(0, "", "LINEAR", &[0.0, 2.0], &[[0.0], [1.0]]);
    point(&mut file, "/materials/0/alphaCutoff");
    let warnings = file.open().warnings;
    let names = ["MSFT_lod", "KHR_materials_diffuse_transmission", "/materials/0/alphaCutoff"];
    assert!(warnings.len() == 3 && warnings.iter().zip(names).all(|(text, name)| text.contains(name)), "{warnings:?}");
}
