use std::f64::consts::FRAC_PI_8;

use glam::{DVec3, Mat4, Vec3};
use serde_json::json;
use shadowlab_scene::{Pose, Scene};

use crate::checks::{assert_deformed_bounds_hold, assert_near};
use crate::file::{File, U8};

const QUARTER_TURN: [[f32; 4]; 2] = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];

fn x_at(scene: &Scene, seconds: f64) -> f64 {
    scene.animation.pose(seconds).moved[0].1.translation.x
}

fn along_x<const N: usize>(values: [f32; N]) -> [[f32; 3]; N] {
    values.map(|x| [x, 0.0, 0.0])
}

/// A triangle 1,000 km out. Its second corner follows a joint at x = 1 that turns, and its third follows that by half.
pub fn skinned() -> File {
    let mut file = File::of(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0]]).with_nodes(json!([
        {"mesh": 0, "skin": 0, "translation": [0, 50, 0]},
        {"children": [2], "translation": [1e6, 0, 0]},
        {"translation": [1, 0, 0]},
    ]));
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor(U8, &[[0_u8, 1, 99, 99]; 3]).into();
    file.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [3.0, 3.0, 0.0, 0.0]]);
    let matrices =
        file.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|matrix| matrix.to_cols_array()));
    file.clip(2, "rotation", "LINEAR", &[0.0, 1.0, 2.0], &[QUARTER_TURN[0], QUARTER_TURN[1], QUARTER_TURN[0]]);
    file.with("skins", json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]))
}

pub fn add_morphs(file: &mut File) {
    let targets =
        [[0.0, 0.0, 1.0], [0.0, 2.0, 0.0]].map(|delta| json!({"POSITION": file.floats(&[[0.0; 3], delta, delta])}));
    file.primitive()["targets"] = json!(targets);
    file.clip(0, "weights", "LINEAR", &[0.0, 2.0], &[[0.0], [1.0], [1.0], [-1.0]]);
}

#[test]
fn a_still_scene_has_an_empty_pose() {
    let animation = File::triangle().open().animation;
    assert_eq!((animation.duration(), animation.pose(3.0)), (0.0, Pose::default()));
}

#[test]
fn step_and_linear_keys_hold_at_the_start_and_loop() {
    for (kind, expected) in [("STEP", [2.0, 2.0, 6.0, 2.0, 6.0]), ("LINEAR", [2.0, 4.0, 3.0, 4.0, 3.0])] {
        let mut file = File::triangle();
        file.clip(0, "translation", kind, &[1.0, 2.0, 4.0], &along_x([2.0, 6.0, 0.0]));
        let scene = file.open();
        assert_eq!([0.5, 1.5, 3.0, 5.5, -1.0].map(|seconds| x_at(&scene, seconds)), expected);
        assert_eq!((scene.animation.duration(), scene.instances[0].world_from_mesh.translation.x), (4.0, 0.0));
        assert_eq!(x_at(&scene, f64::NAN), 2.0);
    }
}

#[test]
fn cubic_keys_reproduce_a_cubic() {
    // t³ + t has the values 0 and 10, and the slopes 1 and 13, at 0 and 2.
    let mut file = File::triangle();
    file.clip(0, "translation", "CUBICSPLINE", &[0.0, 2.0], &along_x([77.0, 0.0, 1.0, 13.0, 10.0, 77.0]));
    let scene = file.open();
    for t in [0.25, 1.0, 1.9] {
        assert!((x_at(&scene, t) - (t * t * t + t)).abs() < 1e-12);
    }
}

#[test]
fn a_turning_parent_carries_only_its_children_at_an_even_pace() {
    let nodes =
        json!([{"mesh": 0}, {"children": [2], "translation": [0, 0, 3]}, {"mesh": 0, "translation": [1, 0, 0]}]);
    let mut file = File::triangle().with_nodes(nodes);
    // The negated key is the same rotation, and must not send it the long way round.
    file.clip(1, "rotation", "LINEAR", &[0.0, 4.0], &[QUARTER_TURN[0], QUARTER_TURN[1].map(|part| -part)]);
    let moved = file.open().animation.pose(1.0).moved;
    assert_eq!((moved.len(), moved[0].0), (1, 1));
    assert_near(moved[0].1.translation, [FRAC_PI_8.cos(), FRAC_PI_8.sin(), 3.0]);
}

#[test]
fn clips_play_together_unless_they_clash() {
    let mut file = File::triangle().with_nodes(json!([{"mesh": 0}, {"mesh": 0}]));
    file.clip(0, "translation", "LINEAR", &[0.0, 1.0], &along_x([0.0, 1.0]));
    file.clip(0, "translation", "LINEAR", &[0.0, 9.0], &along_x([50.0, 60.0]));
    file.clip(1, "scale", "LINEAR", &[0.0, 2.0], &[[1.0; 3], [3.0; 3]]);
    let scene = file.open();
    assert_eq!((scene.animation.duration(), x_at(&scene, 1.5)), (2.0, 0.5));
    assert_eq!(scene.animation.pose(1.5).moved[1].1.matrix3.x_axis, DVec3::X * 2.5);
}

#[test]
fn a_broken_clip_is_a_warning() {
    for (times, values) in [(&[1.0, 0.0][..], [0.0, 1.0]), (&[0.0], [0.0, 1.0]), (&[0.0, 1.0], [0.0, f32::NAN])] {
        let mut file = File::triangle();
        file.clip(0, "translation", "LINEAR", times, &along_x(values));
        let scene = file.open();
        assert!(scene.warnings[0].starts_with("animation 0 is left out"));
        assert_eq!(scene.animation.duration(), 0.0);
    }
}

#[test]
fn a_far_skin_bends_with_small_matrices() {
    let scene = skinned().open();
    let deformation = &scene.animation.pose(1.0).deformed[0];
    assert_near(scene.instances[0].world_from_mesh.translation, [1e6, 0.0, 0.0]);
    assert_eq!(scene.meshes[0].skin[2].joints, [0, 1, 0, 0]);
    for (vertex, expected) in [[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 0.0]].into_iter().enumerate() {
        assert_near(deformation.position(&scene.meshes[0], vertex), expected);
    }
}

#[test]
fn a_joint_out_of_range_is_an_error() {
    let error = skinned().with("skins", json!([{"joints": [1]}])).try_open().unwrap_err();
    assert!(error.to_string().contains("joint index 1 is out of range"), "{error}");
}

#[test]
fn each_node_morphs_its_own_copy() {
    let mut file = File::triangle().with_nodes(json!([{"mesh": 0}, {"mesh": 0, "weights": [0.5, 0.25]}, {"mesh": 0}]));
    file.json["meshes"][0]["weights"] = json!([0.125]);
    add_morphs(&mut file);
    let scene = file.open();
    let deformed = scene.animation.pose(0.5).deformed;
    let weights: Vec<_> = deformed.iter().map(|deformation| deformation.morph_weights.clone()).collect();
    assert_eq!(weights, [[0.25, 0.5], [0.5, 0.25], [0.125, 0.0]]);
    assert_near(deformed[0].position(&scene.meshes[0], 1), [1.0, 1.0, 0.25]);
}

#[test]
fn bounds_hold_a_mesh_that_is_skinned_and_morphed() {
    let mut file = skinned();
    add_morphs(&mut file);
    let scene = file.open();
    (0..40).for_each(|step| assert_deformed_bounds_hold(&scene, f64::from(step) / 20.0));
}
