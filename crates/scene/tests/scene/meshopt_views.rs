use glam::Vec3;
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use serde_json::{Value, json};

use crate::errors::assert_refused;
use crate::file::{File, I16, U8};

const EXT: &str = "EXT_meshopt_compression";

fn encode_vertices(bytes: &[u8], stride: usize) -> Vec<u8> {
    let count = bytes.len() / stride;
    codec::encode_vertex_buffer(bytes, count, stride, VertexEncoding::DEFAULT, &mut Workspace::default()).unwrap()
}

/// Moves a view to the fallback buffer, and gives it `encoded` in place of its data.
fn compress(file: &mut File, view: usize, encoded: &[u8], mut layout: Value) {
    let stored = file.view(encoded);
    for field in ["buffer", "byteOffset", "byteLength"] {
        layout[field] = file.json["bufferViews"][stored][field].clone();
    }
    file.json["bufferViews"][view] =
        json!({"buffer": 1, "byteStride": layout["byteStride"], "extensions": {EXT: layout}});
}

/// The usual triangle, turned over, with red corners and normals along Z.
pub fn compressed(index_mode: &str) -> File {
    let fallback = json!({"uri": "absent.bin", "extensions": {EXT: {"fallback": true}}});
    let mut file = File::triangle()
        .indexed(&[0; 3])
        .with("buffers", json!([{}, fallback]))
        .with("extensionsRequired", json!([EXT]));
    for (name, accessor) in
        [("NORMAL", file.accessor(I16, &[[0_i16; 3]; 3])), ("COLOR_0", file.accessor(U8, &[[0_u8; 4]; 3]))]
    {
        file.primitive()["attributes"][name] = accessor.into();
        file.json["accessors"][accessor]["normalized"] = true.into();
    }
    let workspace = &mut Workspace::default();
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let positions = codec::encode_filter_exp(3, 12, 15, corners.as_flattened(), ExpMode::Separate, workspace).unwrap();
    let normals = codec::encode_filter_oct(3, 8, 12, &[0.0, 0.0, -1.0, 0.0].repeat(3), workspace).unwrap();
    let colours = codec::encode_filter_color(3, 4, 8, &[1.0, 0.0, 0.0, 1.0].repeat(3), workspace).unwrap();
    let encode_indices =
        if index_mode == "INDICES" { codec::encode_index_sequence } else { codec::encode_index_buffer };
    let views = [
        (encode_vertices(&positions, 12), 12, "ATTRIBUTES", "EXPONENTIAL"),
        (encode_indices(&[0, 2, 1], IndexEncoding::DEFAULT, workspace).unwrap(), 2, index_mode, "NONE"),
        (encode_vertices(&normals, 8), 8, "ATTRIBUTES", "OCTAHEDRAL"),
        (encode_vertices(&colours, 4), 4, "ATTRIBUTES", "COLOR"),
    ];
    for (view, (encoded, stride, mode, filter)) in views.into_iter().enumerate() {
        let layout = json!({"count": 3, "byteStride": stride, "mode": mode, "filter": filter});
        compress(&mut file, view, &encoded, layout);
    }
    file
}

#[test]
fn each_mode_is_decoded_and_filtered_under_either_name() {
    for (mode, name) in [("TRIANGLES", EXT), ("INDICES", "KHR_meshopt_compression")] {
        let mut file = compressed(mode);
        file.json = serde_json::from_str(&file.json.to_string().replace(EXT, name)).unwrap();
        let mesh = &file.open().meshes[0];
        assert_eq!(mesh.corners().collect::<Vec<_>>(), [Vec3::ZERO, Vec3::Y, Vec3::X]);
        assert!(mesh.normals[2].abs_diff_eq(Vec3::NEG_Z, 1e-3));
        assert!(matches!(mesh.colours[2], [253..=255, 0..3, 0..3, 255]), "{:?}", mesh.colours);
    }
}

#[test]
fn filtered_quaternions_turn_instances() {
    let mut file = compressed("TRIANGLES");
    let rotation = file.accessor(I16, &[[0_i16; 4]]);
    file.json["accessors"][rotation]["normalized"] = true.into();
    file.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": rotation}}});
    let view = file.json["accessors"][rotation]["bufferView"].as_u64().unwrap() as usize;
    let half_turn = codec::encode_filter_quat(1, 8, 12, &[0.0, 0.0, 1.0, 0.0], &mut Workspace::default()).unwrap();
    compress(
        &mut file,
        view,
        &encode_vertices(&half_turn, 8),
        json!({"count": 1, "byteStride": 8, "mode": "ATTRIBUTES", "filter": "QUATERNION"}),
    );
    crate::checks::assert_near(file.open().bounds().min, [-1.0, -1.0, 0.0]);
}

#[test]
fn a_bad_view_is_named() {
    for (field, value, cause) in [
        ("count", json!(3_000_000_000_u64), "bytes unpacked"),
        ("byteStride", json!(6), "cannot have 3 elements of 6 bytes"),
        ("filter", json!("QUATERNION"), "filter Quaternion cannot have"),
        ("byteLength", json!(9), "buffer view 0: its meshopt data is broken or cut short"),
    ] {
        let mut file = compressed("TRIANGLES");
        file.json["bufferViews"][0]["extensions"][EXT][field] = value;
        assert_refused(file.try_open(), cause);
    }
}
