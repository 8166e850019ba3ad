//! Faults that run all the way from a glTF file to its shadow.

use image::{Rgba, RgbaImage};
use pollster::FutureExt;
use serde_json::{Value, json};
use shadowlab_scene::Scene;

use super::*;

/// A file of one square, as a fan, over a ground, under a sun that is straight overhead. Each list of numbers is an
/// accessor, after that of the square's corners.
pub fn open(json: Value, corners: [[f32; 3]; 4], lists: &[(&str, usize, &[f32])], image: &RgbaImage) -> Scene {
    Scene { lights: vec![sun(0.0, 90.0, 0.1)], ..open_with_own_lights(json, corners, lists, image) }
}

pub fn open_with_own_lights(
    mut json: Value,
    corners: [[f32; 3]; 4],
    lists: &[(&str, usize, &[f32])],
    image: &RgbaImage,
) -> Scene {
    let ground = [-9.0, 0.0, 9.0, 9.0, 0.0, 9.0, 9.0, 0.0, -9.0, -9.0, 0.0, -9.0];
    let lists = [&[("VEC3", 4, corners.as_flattened())], lists, &[("VEC3", 4, &ground[..])]].concat();
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (shape, count, numbers) in &lists {
        let view = (!numbers.is_empty()).then_some(0);
        let component = if numbers.is_empty() { 5121 } else { 5126 };
        accessors.push(json!({
            "bufferView": view, "byteOffset": bytes.len(), "componentType": component, "type": shape, "count": count,
        }));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let ground = json!({"primitives": [{"mode": 6, "attributes": {"POSITION": lists.len() - 1}}]});
    json["meshes"].as_array_mut().unwrap().push(ground);
    json["nodes"].as_array_mut().unwrap().push(json!({"mesh": 1}));
    (json["accessors"], json["buffers"]) = (accessors.into(), json!([{"uri": "a.bin"}]));
    (json["bufferViews"], json["images"]) = (json!([{"byteLength": bytes.len()}]), json!([{"uri": "a.png"}]));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.gltf"), json.to_string()).unwrap();
    std::fs::write(folder.path().join("a.bin"), bytes).unwrap();
    image.save(folder.path().join("a.png")).unwrap();
    let scene = shadowlab_scene::open(&folder.path().join("a.gltf"), &|_| {}).unwrap();
    Scene { cameras: vec![camera([0.0, 3.0, 2.5], [0.0; 3])], ..scene }
}

pub fn square(x: f32, height: f32) -> [[f32; 3]; 4] {
    [[x - 1.0, height, 1.0], [x + 1.0, height, 1.0], [x + 1.0, height, -1.0], [x - 1.0, height, -1.0]]
}

#[test]
fn a_cut_out_on_the_second_uv_set_with_a_transform_casts_the_same_holes() {
    let transform = json!({"KHR_texture_transform": {"scale": [2, 1], "offset": [0.5, 0]}});
    let colour = json!({"baseColorTexture": {"index": 0, "texCoord": 1, "extensions": transform}});
    let attributes = json!({"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2});
    let json = json!({
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 6, "material": 0, "attributes": attributes}]}],
        "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.3, "pbrMetallicRoughness": colour}],
        "textures": [{"source": 0}],
    });
    // Both halves would be holes at the usual cutoff of 0.5.
    let image = RgbaImage::from_fn(64, 4, |x, _| Rgba([255, 255, 255, if x < 32 { 100 } else { 55 }]));
    let uvs = [("VEC2", 4, &[0.25; 8][..]), ("VEC2", 4, &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0])];
    let mut rig = Rig::new(open(json, square(0.0, 4.0), &uvs, &image));
    assert_right(&mut rig);
    let mask = rig.mask(&Settings::default());
    assert_at(&rig, &mask, LIT, [[-0.75, 0.0, 0.0], [0.25, 0.0, 0.0]]);
    assert_at(&rig, &mask, DARK, [[-0.25, 0.0, 0.0], [0.75, 0.0, 0.0]]);
}

#[test]
fn a_skinned_limb_that_swings_out_of_its_rest_bounds_casts_from_off_screen() {
    // At rest it is 40 m to one side. Half a turn round a joint at 20 m brings it over the view, and above the camera.
    let attributes = json!({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2});
    let channel = json!({"sampler": 0, "target": {"node": 1, "path": "rotation"}});
    let json = json!({
        "nodes": [{"mesh": 0, "skin": 0}, {"translation": [20, 0, 0]}],
        "meshes": [{"primitives": [{"mode": 6, "attributes": attributes}]}],
        "skins": [{"joints": [1]}],
        "animations": [{"samplers": [{"input": 3, "output": 4}], "channels": [channel]}],
    });
    let (still, turned) = ([0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]);
    let (weights, turns) = ([[1.0, 0.0, 0.0, 0.0]; 4], [still, turned, still]);
    let lists = [
        ("VEC4", 4, &[][..]),
        ("VEC4", 4, weights.as_flattened()),
        ("SCALAR", 3, &[0.0, 1.0, 2.0]),
        ("VEC4", 3, turns.as_flattened()),
    ];
    let scene = open(json, square(20.0, 8.0), &lists, &RgbaImage::new(1, 1));
    let mut rig = Rig::new(scene);
    assert_eq!(rig.mask(&Settings::default()).iter().min(), Some(&LIT));
    rig.view = rig.bench.look(&rig.bench.shot(&experiment("time=1"), SIZE)).block_on().unwrap();
    assert!(square(0.0, 8.0).iter().all(|corner| rig.pixel(corner.map(f64::from)).is_none()));
    assert_right(&mut rig);
    let mask = rig.mask(&Settings::default());
    assert_at(&rig, &mask, DARK, [[-0.8, 0.0, -0.8], [0.8, 0.0, 0.8]]);
}
