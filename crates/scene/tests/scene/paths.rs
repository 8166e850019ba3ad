//! Where the files that a scene names are looked for, and which of them are listed or warned of.

use image::ImageFormat;
use serde_json::json;
use shadowlab_scene::Scene;

use crate::file::{open_among, picture};
use crate::materials::with_image;

const OBJ: &[u8] = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3";

/// An OBJ and a GLB in the folder `scene`, which name an image one way when it is stored in another.
fn both_formats(written: &str, stored: &str) -> [Scene; 2] {
    let (image, library) = (picture(ImageFormat::Png, 2), format!("newmtl a\nmap_Kd {written}"));
    [
        open_among(&[("scene/a.obj", OBJ), ("scene/a.mtl", library.as_bytes()), (stored, &image)]),
        open_among(&[("scene/a.glb", &with_image(written).glb()), (stored, &image)]),
    ]
    .map(Result::unwrap)
}

fn listed(scene: &Scene) -> Vec<&str> {
    scene.files.iter().map(|path| path.file_name().unwrap().to_str().unwrap()).collect()
}

#[test]
fn an_image_beside_the_scene_is_found_however_its_author_named_it() {
    for (written, stored) in [
        (r"C:\\art\\a.png", "a.png"),
        (r"C:a.png", "a.png"),
        (r"\\nas.invalid\a.png", "a.png"),
        (r"\\?\C:\art\a.png", "a.png"),
        ("//a.png", "a.png"),
        ("//maps/a.png", "maps/a.png"),
        ("file:///C:/a.png", "a.png"),
        ("FILE://nas.invalid/my%20art/a%20b.png", "a b.png"),
        ("https://art.invalid/a.png?v=2", "a.png"),
        ("/no/such/place/ЛИСТ.PNG", "лист.png"),
        ("a%20b.png", "a%20b.png"),
    ] {
        for scene in both_formats(written, &format!("scene/{stored}")) {
            assert_eq!((scene.textures.len(), scene.warnings), (1, Vec::new()), "{written}");
        }
    }
}

#[test]
fn a_url_or_a_network_path_is_not_followed_even_where_it_leads_to_a_file() {
    let elsewhere = tempfile::tempdir().unwrap();
    let path = elsewhere.path().join("a.png");
    std::fs::write(&path, picture(ImageFormat::Png, 2)).unwrap();
    for start in ["file://", "//"] {
        for scene in both_formats(&format!("{start}{}", path.display()), "unused.png") {
            assert!(scene.textures.is_empty() && scene.warnings[0].contains("never fetched"), "{:?}", scene.warnings);
        }
    }
}

#[test]
fn an_image_outside_the_folder_is_read_and_named() {
    let elsewhere = tempfile::tempdir().unwrap();
    let path = elsewhere.path().join("private.png");
    std::fs::write(&path, picture(ImageFormat::Png, 2)).unwrap();
    for written in ["../private.png", r"..\private.png", "//../private.png", path.to_str().unwrap()] {
        for Scene { textures, warnings, .. } in both_formats(written, "private.png") {
            assert_eq!((textures.len(), warnings.len()), (1, 1), "{written}");
            assert!(warnings[0].contains("private.png\" was read from outside the scene's folder"), "{warnings:?}");
        }
    }
    assert!(both_formats("../scene/a.png", "scene/a.png").iter().all(|scene| scene.warnings.is_empty()));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_outside_and_a_link_to_the_folder_is_not() {
    let [folder, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [folder, elsewhere] = [folder.path(), elsewhere.path()];
    let warnings = |folder: &std::path::Path| shadowlab_scene::open(&folder.join("a.glb"), &|_| {}).unwrap().warnings;
    std::fs::write(folder.join("a.glb"), with_image("a.png").glb()).unwrap();
    std::fs::write(folder.join("a.png"), picture(ImageFormat::Png, 2)).unwrap();
    std::os::unix::fs::symlink(folder, elsewhere.join("link")).unwrap();
    assert_eq!(warnings(&elsewhere.join("link")), [""; 0]);

    std::fs::rename(folder.join("a.png"), elsewhere.join("private.png")).unwrap();
    std::os::unix::fs::symlink(elsewhere.join("private.png"), folder.join("a.png")).unwrap();
    assert!(matches!(&warnings(folder)[..], [warning] if warning.contains("outside") && warning.contains("private")));
}

#[test]
fn every_file_of_a_scene_is_listed_though_it_is_broken_or_not_needed() {
    let image = picture(ImageFormat::Png, 2);
    let library = b"newmtl a\nmap_Kd a.png\nmap_d broken.png\nbump -bm 2 unused.png\nmap_Ks gone.png";
    let others = [("a.mtl", &library[..]), ("a.png", &image), ("broken.png", b"?"), ("unused.png", &image)];
    let obj = open_among(&[&[("a.obj", OBJ)], &others[..]].concat()).unwrap();
    assert_eq!(listed(&obj), ["a.obj", "a.mtl", "a.png", "broken.png", "unused.png"]);

    let file = with_image("a.png").with("buffers", json!([{"uri": "a.bin"}]));
    let text = file.json.to_string();
    let gltf = open_among(&[&[("a.gltf", text.as_bytes()), ("a.bin", &file.bin)], &others[..]].concat()).unwrap();
    assert_eq!(listed(&gltf), ["a.gltf", "a.bin", "unused.png", "a.png"]);
}
