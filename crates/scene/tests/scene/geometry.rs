use std::sync::Mutex;

use glam::{DVec3, Vec3};
use serde_json::json;

use crate::checks::assert_near;
use crate::file::{File, I16, U8, data_uri, open_among};

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

#[test]
fn children_inherit_transforms_and_share_meshes() {
    let scene = File::triangle()
        .with_nodes(json!([
            {"mesh": 0, "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]},
            {"mesh": 0, "children": [0], "translation": [0, 0, 5], "rotation": [0, 0, 1, 1], "scale": [3, 1, 1]},
        ]))
        .open();
    assert_eq!((scene.meshes.len(), scene.triangle_count()), (1, 2));
    assert!(scene.meshes[0].normals.is_empty());
    assert_near(scene.bounds().min, [-2.0, 0.0, 5.0]);
    assert_near(scene.bounds().max, [0.0, 9.0, 5.0]);
}

#[test]
fn a_far_node_keeps_its_millimetres() {
    let scene = File::triangle().with_nodes(json!([{"mesh": 0, "translation": [1_000_000.001, 0, 0]}])).open();
    assert_near(scene.bounds().min, [1_000_000.001, 0.0, 0.0]);
}

#[test]
fn a_deep_hierarchy_does_not_overflow_the_stack() {
    let links = (1..=30_000).map(|child| json!({"children": [child], "translation": [1, 0, 0]}));
    let scene = File::triangle().with_nodes(links.chain([json!({"mesh": 0})]).collect()).open();
    assert_eq!(scene.bounds().min, DVec3::X * 30_000.0);
}

#[test]
fn only_the_default_scene_is_shown() {
    let file = File::triangle().with_nodes(json!([{"mesh": 0}, {"mesh": 0, "translation": [7, 0, 0]}]));
    let scene = file.with("scenes", json!([{"nodes": [0]}, {"nodes": [1]}])).with("scene", json!(1)).open();
    assert_eq!((scene.triangle_count(), scene.bounds().min.x), (1, 7.0));
}

#[test]
fn gpu_instances_are_placed_within_their_node() {
    let mut file = File::triangle().with("extensionsRequired", json!(["EXT_mesh_gpu_instancing"]));
    let attributes = json!({
        "TRANSLATION": file.floats(&[[0.0; 3], [10.0, 0.0, 0.0]]),
        "ROTATION": file.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]),
        "SCALE": file.floats(&[[1.0; 3], [3.0; 3]]),
    });
    let node =
        json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    let scene = file.with_nodes(json!([node])).open();
    assert_eq!((scene.meshes.len(), scene.instances.len()), (1, 2));
    assert_near(scene.instances[1].world_from_mesh.transform_point3(DVec3::X), [14.0, 0.0, 0.0]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, expected) in [(5, [0, 1, 2, 1, 3, 2]), (6, [1, 2, 0, 2, 3, 0])] {
        let mut file = File::of(&SQUARE);
        file.primitive()["mode"] = json!(mode);
        assert_eq!(file.open().meshes[0].indices, expected);
    }
}

#[test]
fn lines_are_skipped_with_a_warning() {
    let primitives = json!([{"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {"POSITION": 0}}]);
    let scene = File::triangle().with("meshes", json!([{"primitives": primitives}])).open();
    assert_eq!(scene.triangle_count(), 1);
    assert_eq!(scene.warnings, ["points and lines are left out (primitives: 1)"]);
}

#[test]
fn a_primitive_keeps_only_its_share_of_a_long_accessor() {
    let positions: Vec<_> = (0..100).map(|x| [x as f32, 0.0, 0.0]).collect();
    let mesh = &File::of(&positions).indexed(&[70, 3, 41]).open().meshes[0];
    assert_eq!(mesh.positions.len(), 3);
    assert_eq!(mesh.corners().map(|corner| corner.x).collect::<Vec<_>>(), [70.0, 3.0, 41.0]);
}

#[test]
fn sparse_values_replace_dense_ones_or_zeros() {
    let mut file = File::triangle();
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": file.view(&[2_u8]), "componentType": U8},
        "values": {"bufferView": file.view(&[4.0_f32, 5.0, 6.0])},
    });
    assert_eq!(file.open().meshes[0].positions, [Vec3::ZERO, Vec3::X, Vec3::new(4.0, 5.0, 6.0)]);
    file.json["accessors"][0]["bufferView"].take();
    assert_eq!(file.open().meshes[0].positions, [Vec3::ZERO, Vec3::ZERO, Vec3::new(4.0, 5.0, 6.0)]);
}

#[test]
fn quantized_and_padded_attributes_are_read() {
    let mut file = File::triangle().with("extensionsRequired", json!(["KHR_mesh_quantization"]));
    let view = file.view(&[[0, 0, 0, 9], [i16::MAX, 0, 0, 9], [0, i16::MIN, 0, 9]]);
    file.json["bufferViews"][view]["byteStride"] = json!(8);
    file.json["accessors"][0] =
        json!({"bufferView": view, "componentType": I16, "normalized": true, "count": 3, "type": "VEC3"});
    file.attribute("COLOR_0", &[[1.0, 0.2, 0.0]; 3]);
    let mesh = &file.open().meshes[0];
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X, Vec3::NEG_Y]);
    assert_eq!(mesh.colours, [[255, 51, 0, 255]; 3]);
}

#[test]
fn names_and_encodings_of_real_exporters_open() {
    let file = File::triangle();
    for uri in [data_uri(&file.bin), "b%C3%BCro%201.bin".into(), "büro 1.bin".into()] {
        let text = format!("\u{feff}{}", file.clone().with("buffers", json!([{"uri": uri}])).json);
        let scene = open_among(&[("影.gltf", text.as_bytes()), ("büro 1.bin", &file.bin)]).unwrap();
        assert_eq!((scene.name.as_str(), scene.meshes[0].positions[1]), ("影", Vec3::X));
    }
    assert_eq!(open_among(&[("LOUD.GLB", &file.glb())]).unwrap().triangle_count(), 1);
}

#[test]
fn whole_numbers_may_have_a_point() {
    let mut file = File::triangle().with_nodes(json!([{"mesh": 0.0, "translation": [-2.0, 0.5, 1e10]}]));
    file.json["accessors"][0]["count"] = json!(3.0);
    assert_near(file.open().bounds().min, [-2.0, 0.5, 1e10]);
}

#[test]
fn progress_rises_from_nothing_to_all() {
    let (path, reports) = (tempfile::NamedTempFile::new().unwrap().into_temp_path(), Mutex::new(Vec::new()));
    std::fs::write(&path, File::triangle().glb()).unwrap();
    shadowlab_scene::open(&path, &|done| reports.lock().unwrap().push(done)).unwrap();
    assert_eq!(reports.into_inner().unwrap(), [0.0, 0.5, 1.0]);
}
