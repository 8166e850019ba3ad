use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use serde_json::json;

use crate::animation::skinned;
use crate::errors::assert_refused;
use crate::file::File;

const KHR: &str = "KHR_draco_mesh_compression";

/// The skinned triangle, with its attributes moved into a Draco stream.
pub fn compressed() -> File {
    let mut file = skinned().with("extensionsRequired", json!([KHR]));
    let (mut mesh, mut ids) = (Mesh::new(), json!({}));
    for (name, kind, width, component) in [
        ("POSITION", GeometryAttributeType::Position, 3, DataType::Float32),
        ("JOINTS_0", GeometryAttributeType::Generic, 4, DataType::Uint8),
        ("WEIGHTS_0", GeometryAttributeType::Generic, 4, DataType::Float32),
    ] {
        let accessor = file.primitive()["attributes"][name].as_u64().unwrap() as usize;
        let view = file.json["accessors"][accessor]["bufferView"].take().as_u64().unwrap() as usize;
        let [start, length] =
            ["byteOffset", "byteLength"].map(|field| file.json["bufferViews"][view][field].as_u64().unwrap() as usize);
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, component, false, 3);
        attribute.buffer_mut().write(0, &file.bin[start..][..length]);
        ids[name] = mesh.add_attribute(attribute).into();
    }
    mesh.add_face([0_u32, 1, 2].map(Into::into));
    let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();
    file.primitive()["extensions"] = json!({KHR: {"bufferView": file.view(stream.data()), "attributes": ids}});
    file
}

#[test]
fn a_skinned_mesh_moves_as_it_does_uncompressed() {
    let [found, expected] = [compressed(), skinned()].map(|file| {
        let scene = file.open();
        let (mesh, pose) = (&scene.meshes[0], scene.animation.pose(1.0));
        let corners = mesh.indices.iter().map(|&vertex| pose.deformed[0].position(mesh, vertex as usize));
        let mut corners: Vec<_> = corners.collect();
        // Draco may start a triangle at any corner.
        let first = mesh.corners().position(|corner| corner.x == 0.0).unwrap();
        corners.rotate_left(first);
        corners
    });
    assert_eq!(found, expected);
}

#[test]
fn a_bad_stream_is_named() {
    let mut file = compressed();
    file.primitive()["extensions"][KHR]["attributes"]["POSITION"] = json!(9);
    assert_refused(file.try_open(), "it has no \"POSITION\"");
    file.primitive()["extensions"][KHR]["bufferView"] = json!(0);
    assert_refused(file.try_open(), "mesh 0: its Draco data cannot be decoded");
}

#[test]
fn a_huge_count_in_a_stream_is_refused() {
    let mut file = compressed();
    // An Edgebreaker mesh's header, then 50 million vertices and faces, no seams, and as many symbols.
    let many = [0x80, 0xE1, 0xEB, 0x17];
    let stream = [&b"DRACO\x02\x02\x01\x01\0\0\0"[..], &many, &many, &[0], &many, &[0; 16]].concat();
    file.primitive()["extensions"][KHR]["bufferView"] = file.view(&stream).into();
    assert_refused(file.try_open(), "50000000 faces, over the");
}
