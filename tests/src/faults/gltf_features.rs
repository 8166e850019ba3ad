//! Parts of glTF that the camera, the maps and the ray tracer must all honour.

use image::{Rgba, RgbaImage};
use pollster::FutureExt;
use serde_json::{Value, json};
use shadowlab_lab::Experiment;
use shadowlab_scene::{Bulb, Emitter};

use super::files::{open, square};
use super::*;

fn look_at(rig: &mut Rig, seconds: f64) {
    rig.view = rig.bench.look(&rig.bench.shot(&experiment(&format!("time={seconds}")), SIZE)).block_on().unwrap();
}

/// The default preset's, and the true one.
fn masks(rig: &mut Rig) -> [GrayImage; 2] {
    [rig.mask(&Settings::default()), rig.truth()]
}

/// A square of 2 by 2 texels of which one is solid, shown twice over along x.
fn pixel_art(height: f32, sampler: Value) -> shadowlab_scene::Scene {
    let json = json!({
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 6, "material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}]}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [sampler],
    });
    let image = RgbaImage::from_fn(2, 2, |x, y| Rgba([255, 255, 255, if (x, y) == (0, 0) { 255 } else { 0 }]));
    open(json, square(0.0, height), &[("VEC2", 4, &[-1.0, 0.0, 1.0, 0.0, 1.0, 1.0, -1.0, 1.0])], &image)
}

#[test]
fn a_cut_out_with_the_nearest_filter_casts_squares_under_every_wrap() {
    // Each point is near a corner of its texel, where blending would round it off.
    let corners = |xs: &[f64]| xs.iter().map(|&x| [x, 0.0, 0.1]).collect::<Vec<_>>();
    for (wrap, dark, lit) in [
        (10497, &[-0.93, -0.57, 0.07, 0.43][..], &[-0.43, -0.07, 0.57][..]),
        (33648, &[-0.43, -0.07, 0.07, 0.43], &[-0.93, -0.57, 0.57]),
        (33071, &[-0.93, -0.25, 0.43], &[0.57]),
    ] {
        let mut rig = Rig::new(pixel_art(4.0, json!({"magFilter": 9728, "minFilter": 9984, "wrapS": wrap})));
        for mask in masks(&mut rig) {
            assert_at(&rig, &mask, DARK, corners(dark));
            assert_at(&rig, &mask, LIT, corners(lit));
        }
    }
    let mut blended = Rig::new(pixel_art(4.0, json!({})));
    let truth = blended.truth();
    assert_at(&blended, &truth, LIT, corners(&[0.43]));
}

#[test]
fn the_camera_sees_the_same_squares() {
    let corner_is_seen = |sampler| {
        let mut rig = Rig::new(pixel_art(1.0, sampler));
        let (x, y) = rig.pixel([0.44, 1.0, 0.1]).unwrap();
        let drawn = rig.bench.draw(&rig.view, &Settings::default()).block_on().unwrap();
        rig.bench.inspect(&rig.view, &drawn, 0, glam::UVec2::new(x, y)).block_on().unwrap().position.y > 0.5
    };
    assert!(corner_is_seen(json!({"magFilter": 9728})) && !corner_is_seen(json!({"magFilter": 9729})));
}

#[test]
fn a_preset_of_version_1_keeps_the_planes_and_ranges_that_it_had() {
    let json = json!({
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 6, "attributes": {"POSITION": 0}}]}],
    });
    let mut scene = open(json, square(0.0, 1.0), &[], &RgbaImage::new(1, 1));
    (scene.cameras[0].near, scene.cameras[0].far) = (Some(0.1), Some(100.0));
    scene.lights = vec![Emitter::Point(Bulb { unranged: true, ..Bulb::default() }).into()];
    for (version, expected) in [(1, (None, None, false)), (2, (Some(0.1), Some(100.0), true))] {
        let text = format!("(version: {version}, scene: File(\"a.gltf\"))");
        let opened = Experiment::from_ron(&text, "a.ron".as_ref()).unwrap();
        let saved_again = Experiment::from_ron(&opened.to_ron().unwrap(), "a.ron".as_ref()).unwrap();
        let shown = saved_again.edited(scene.clone()).unwrap();
        let (camera, bulb) = (shown.cameras[0], shown.lights[0].emitter.bulb().unwrap());
        assert_eq!((camera.near, camera.far, bulb.unranged), expected);
    }
}

#[test]
fn a_node_casts_only_while_it_is_visible() {
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/0/extensions/KHR_node_visibility/visible"}});
    let channel = json!({"sampler": 0, "target": {"path": "pointer", "extensions": pointer}});
    let json = json!({
        "nodes": [{"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}],
        "meshes": [{"primitives": [{"mode": 6, "attributes": {"POSITION": 0}}]}],
        "animations": [{"samplers": [{"input": 1, "output": 2, "interpolation": "STEP"}], "channels": [channel]}],
    });
    let keys = [("SCALAR", 3, &[0.0, 1.0, 2.0][..]), ("SCALAR", 3, &[0.0, 1.0, 0.0])];
    let mut rig = Rig::new(open(json, square(0.0, 4.0), &keys, &RgbaImage::new(1, 1)));
    for (seconds, darkest) in [(0.5, LIT), (1.5, DARK), (2.5, LIT)] {
        look_at(&mut rig, seconds);
        assert_eq!(masks(&mut rig).map(|mask| mask.iter().min().copied()), [Some(darkest); 2], "at {seconds} s");
    }
}

#[test]
fn a_node_or_a_skin_that_is_mirrored_in_play_does_not_turn_inside_out() {
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "scale"}});
    let (weights, scales) = ([[1.0, 0.0, 0.0, 0.0]; 4], [[1.0; 3], [-1.0, 1.0, 1.0], [1.0; 3]]);
    let lists = [
        ("VEC4", 4, &[][..]),
        ("VEC4", 4, weights.as_flattened()),
        ("SCALAR", 3, &[0.0, 1.0, 2.0]),
        ("VEC3", 3, scales.as_flattened()),
    ];
    for skin in [None, Some(0)] {
        let json = json!({
            "nodes": [{"children": [1]}, {"mesh": 0, "skin": skin}],
            "meshes": [{"primitives": [{"mode": 6, "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
            "skins": [{"joints": [0]}],
            "animations": [{"samplers": [{"input": 3, "output": 4, "interpolation": "STEP"}], "channels": [channel]}],
        });
        // The square is one-sided. If it were culled, the camera would see its shadow through it.
        let mut rig = Rig::new(open(json, square(0.0, 0.5), &lists, &RgbaImage::new(1, 1)));
        for seconds in [0.5, 1.5, 2.5] {
            look_at(&mut rig, seconds);
            for mask in masks(&mut rig) {
                assert_at(&rig, &mask, LIT, [[0.0, 0.5, 0.0]]);
                assert_at(&rig, &mask, DARK, [[0.0, 0.0, 0.9]]);
            }
        }
    }
}
