//! Scenes whose files are handed over as bytes, with no disk.

use std::path::Path;

use glam::Vec3;
use image::ImageFormat;
use shadowlab_scene::{Error, InMemory, Scene, open_from};

use crate::errors::assert_refused;
use crate::file::picture;
use crate::materials::with_image;

const OBJ: &[u8] = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3";

/// Opens the first of the files.
fn open(files: &[(&str, &[u8])]) -> Result<Scene, Error> {
    let storage: InMemory = files.iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
    open_from(&storage, Path::new(files[0].0), &|_| {})
}

/// A glTF with a buffer and an OBJ with a library, which name an image one way when it is stored in another.
fn both_formats(folder: &str, written: &str, stored: &str) -> [Scene; 2] {
    let (image, library) = (picture(ImageFormat::Png, 2), format!("newmtl a\nmap_Kd {written}"));
    let mut gltf = with_image(written);
    gltf.json["buffers"][0]["uri"] = "a%20b.bin".into();
    let (json, at) = (gltf.json.to_string(), |name| format!("{folder}{name}"));
    [
        open(&[(&at("a.gltf"), json.as_bytes()), (&at("a b.bin"), &gltf.bin), (stored, &image)]),
        open(&[(&at("a.obj"), OBJ), (&at("a.mtl"), library.as_bytes()), (stored, &image)]),
    ]
    .map(Result::unwrap)
}

#[test]
fn gltf_and_obj_open_from_memory_with_their_side_files() {
    for (folder, written, stored) in [
        ("", "a.png", "a.png"),
        ("", "maps/a.png", "a.png"),
        ("", r"C:\art\A.PNG", "a.png"),
        ("", "https://art.invalid/a.png", "a.png"),
        ("level/", "./maps/a.png", "level/maps/a.png"),
        ("level/", "MAPS/A.png", "level/Maps/a.png"),
        ("level/", "maps/A.png", "level/maps/a.png"),
        ("level/", "../level/a.png", "level/a.png"),
    ] {
        for scene in both_formats(folder, written, stored) {
            assert_eq!(scene.meshes[0].corners().collect::<Vec<_>>(), [Vec3::ZERO, Vec3::X, Vec3::Y]);
            assert_eq!((scene.textures.len(), scene.files.len(), scene.warnings), (1, 3, Vec::new()), "{written}");
        }
    }
}

#[test]
fn an_image_in_memory_outside_the_folder_is_read_and_named() {
    for Scene { textures, warnings, .. } in both_formats("level/", "../maps/a.png", "maps/a.png") {
        assert_eq!((textures.len(), warnings.len()), (1, 1));
        assert!(warnings[0].contains("outside the scene's folder"), "{warnings:?}");
    }
}

#[test]
fn a_scene_in_memory_cannot_reach_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    std::fs::write(&path, picture(ImageFormat::Png, 2)).unwrap();
    for Scene { textures, warnings, .. } in both_formats("", path.to_str().unwrap(), "other.png") {
        assert!(textures.is_empty() && warnings[0].contains("not found"), "{warnings:?}");
    }
}

#[test]
fn a_buffer_that_was_not_handed_over_is_named() {
    let mut gltf = with_image("a.png");
    gltf.json["buffers"][0]["uri"] = "a.bin".into();
    assert_refused(open(&[("a.gltf", gltf.json.to_string().as_bytes())]), "buffer \"a.bin\": file not found");
}
