use serde_json::json;
use shadowlab_scene::{Error, Scene};

use crate::file::{File, open_among};

#[track_caller]
pub fn assert_refused(outcome: Result<Scene, Error>, cause: &str) {
    let error = outcome.map(|scene| scene.name).unwrap_err();
    let message = error.to_string();
    assert!(message.contains(cause) && message.contains(&*error.path.to_string_lossy()), "{message}");
    assert_eq!(message.lines().count(), 1);
}

#[test]
fn a_file_cut_anywhere_is_cut_short() {
    let file = File::triangle();
    for (name, bytes) in [("cut.glb", file.glb()), ("cut.gltf", file.json.to_string().into_bytes())] {
        for length in 4..bytes.len() {
            assert_refused(open_among(&[(name, &bytes[..length])]), "cut short");
        }
    }
}

#[test]
fn other_files_are_told_apart() {
    for (name, bytes, cause) in [
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.glb", "", "it is empty"),
        ("a.glb", "<html>", "not a glTF, GLB or OBJ file"),
        ("a.glb", "glTF\x02\0\0\0\x04\0\0\0", "a length of 4 bytes"),
        ("a.gltf", r#"{"nodes": 3}"#, "line 1 column 11"),
        ("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "glTF 1 is not supported"),
        ("a.obj", "v 0 0 0", "no triangles"),
    ] {
        assert_refused(open_among(&[(name, bytes.as_bytes())]), cause);
    }
    assert_refused(shadowlab_scene::open(tempfile::tempdir().unwrap().path(), &|_| {}), "not a file");
}

#[test]
fn bad_structure_is_named() {
    for (field, value, cause) in [
        ("nodes", json!([{"mesh": 0, "children": [0]}]), "node 0 is in a cycle"),
        ("nodes", json!([{"children": [1]}, {"children": [2]}, {"children": [1]}]), "node 1 is in a cycle"),
        ("nodes", json!([{"mesh": 4}]), "mesh index 4 is out of range: there are 1"),
        ("nodes", json!([{"mesh": 0, "scale": [1e300, 1, 1]}]), "the transform of node 0 is NaN or infinite"),
        ("nodes", json!([{"mesh": 0, "translation": [1e13, 0, 0]}]), "metres from the origin"),
        ("nodes", json!([{}]), "no triangles"),
        ("buffers", json!([{"uri": "gone.bin"}]), "buffer \"gone.bin\""),
        ("buffers", json!([{"uri": "file:///data.bin"}]), "never fetched"),
        ("extensionsRequired", json!(["ACME_voxels"]), "ACME_voxels"),
    ] {
        assert_refused(File::triangle().with(field, value).try_open(), cause);
    }
}

#[test]
fn what_is_not_json_is_shown() {
    for (text, cause) in [
        (r#"{"nodes": [{"scale": [NaN, 1, 1]}]}"#, "where it has `NaN, 1, 1]"),
        ("// Mine\n{\"asset\": {}}", "where it has `// Mine`"),
    ] {
        assert_refused(open_among(&[("a.gltf", text.as_bytes())]), cause);
    }
}

#[test]
fn bad_vertices_are_named() {
    assert_refused(File::triangle().indexed(&[0, 1, 3]).try_open(), "vertex index 3 is out of range");
    assert_refused(File::of(&[[0.0; 3], [f32::NAN; 3], [1.0; 3]]).try_open(), "position of vertex 1 is NaN");
    let mut file = File::triangle();
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 2]);
    assert_refused(file.try_open(), "accessor 1: element index 2 is out of range");
}

#[test]
fn other_formats_are_told_the_way_to_gltf() {
    for name in ["a.FBX", "a.usd", "a.usda", "a.usdc", "a.usdz", "a.blend", "a.stl", "a.ply"] {
        assert_refused(open_among(&[(name, b"?")]), "in Blender, and choose File > Export > glTF 2.0");
    }
}
