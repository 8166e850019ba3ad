//! OBJ files as exporters write them: bent faces, legacy encodings, and the options of maps.

use std::collections::HashMap;
use std::io::Cursor;

use glam::{Vec2, Vec4};
use image::{ImageFormat, RgbaImage};
use proptest::prelude::*;

use crate::errors::assert_refused;
use crate::file::{open_among, picture};
use crate::obj::{CORNERS, open, with_material};

/// Every edge of the face is used once, and every other edge as often one way as the other.
fn assert_closes(corners: &[[f32; 3]]) {
    let count = corners.len();
    // Normals number the corners, since some may be at one place.
    let vertex = |(at, [x, y, z]): (usize, &[f32; 3])| format!("v {x} {y} {z}\nvn {at} 1 0\n");
    let vertices: String = corners.iter().enumerate().map(vertex).collect();
    let face: String = (1..=count).map(|at| format!(" {at}//{at}")).collect();
    let mesh = &open(&format!("{vertices}f{face}"), &[]).meshes[0];
    assert_eq!(mesh.triangles().len(), count - 2, "{corners:?}");
    let number = |vertex: u32| (mesh.normals[vertex as usize].x / mesh.normals[vertex as usize].y).round() as usize;
    let inner =
        mesh.triangles().iter().map(|triangle| triangle.map(number)).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut uses = HashMap::<_, i32>::new();
    for (from, to) in inner.chain((0..count).map(|at| ((at + 1) % count, at))) {
        *uses.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
    }
    assert!(uses.values().all(|&balance| balance == 0), "{corners:?}");
}

#[test]
fn a_twisted_quad_is_two_triangles() {
    assert_closes(&[[0.0, 0.0, 0.0], [-0.05, -0.02, 0.05], [0.08, 0.06, -0.75], [0.0, -0.1, -0.8]]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    /// On so coarse a grid, many corners are repeated or in line, and many edges cross.
    #[test]
    fn any_face_of_n_corners_is_n_minus_2_triangles_with_no_hole(corners in prop::collection::vec([0..4_u8, 0..4, 0..2], 3..14)) {
        assert_closes(&corners.iter().map(|corner| corner.map(f32::from)).collect::<Vec<_>>());
    }
}

#[test]
fn a_wall_with_a_window_and_corners_in_line_keeps_its_area() {
    let outline = [(0, 0), (2, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)];
    let vertices: String = outline.map(|(x, y)| format!("v {x} {y} 0\n")).concat();
    let corners: Vec<_> = open(&format!("{vertices}f 1 2 3 4 5 6 7 8 9 10 11"), &[]).meshes[0].corners().collect();
    let areas = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0);
    assert_eq!((corners.len() / 3, areas.sum::<f32>()), (9, 12.0));
}

#[test]
fn names_in_a_legacy_encoding_stay_apart() {
    // "Roof" and "glass" in Windows-1251; and two letters of Shift JIS that end in the byte of a backslash.
    for [roof, glass] in [[&b"\xca\xf0\xfb\xf8\xe0"[..], b"\xd1\xf2\xe5\xea\xeb"], [b"\x95\\", b"\x83\\"]] {
        let obj = [b"mtllib a.mtl\n", CORNERS.as_bytes(), b"usemtl ", glass, b"\nf 1 2 3\nusemtl ", roof, b"\nf 3 2 1"];
        let library = [b"newmtl ", glass, b"\nd 0.25\nnewmtl ", roof, b"\nKd 1 0 0"];
        let scene = open_among(&[("a.obj", &obj.concat()), ("a.mtl", &library.concat())]).unwrap();
        let colours: Vec<_> = scene.materials.iter().map(|material| material.base_colour).collect();
        assert_eq!(colours, [Vec4::new(1.0, 1.0, 1.0, 0.25), Vec4::new(1.0, 0.0, 0.0, 1.0)]);
        assert_eq!((scene.object_names().len(), scene.warnings.len()), (2, 0));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_named_in_a_legacy_encoding_is_found_by_its_bytes() {
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    let obj = [b"mtllib \xe4.mtl\n", CORNERS.as_bytes(), b"usemtl a\nf 1 2 3"].concat();
    let image = picture(ImageFormat::Png, 2);
    for (name, bytes) in [(&b"a.obj"[..], &obj[..]), (b"\xe4.mtl", b"newmtl a\nmap_Kd \xeb.png"), (b"\xeb.png", &image)]
    {
        std::fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), bytes).unwrap();
    }
    assert_eq!(shadowlab_scene::open(&folder.path().join("a.obj"), &|_| {}).unwrap().textures.len(), 1);
}

#[test]
fn an_opacity_map_cuts_by_the_channel_and_levels_that_it_names() {
    let mut mask = Cursor::new(Vec::new());
    RgbaImage::from_pixel(1, 1, [250, 100, 0, 40].into()).write_to(&mut mask, ImageFormat::Png).unwrap();
    for (options, alpha) in [
        ("", 40),
        ("-imfchan r", 250),
        ("-IMFCHAN G", 100),
        ("-imfchan b", 0),
        ("-imfchan m", 40),
        ("-imfchan l", 124),
        ("-mm 1 -1 -imfchan r", 5),
    ] {
        let scene = with_material(&format!("map_d {options} mask.png"), &[("mask.png", mask.get_ref())]);
        assert_eq!(scene.textures[0].image[(0, 0)][3], alpha, "{options}");
    }
}

#[test]
fn holes_lie_where_their_own_options_put_them() {
    let scene = with_material("map_Kd a.png\nmap_d -s 2 2 a.png", &[("a.png", &picture(ImageFormat::Png, 2))]);
    assert_eq!((scene.meshes[0].uvs[0], scene.warnings.len()), (Vec2::splat(0.5), 1));
}

#[test]
fn comments_may_follow_names() {
    let obj = format!("mtllib a.mtl #mine\n{CORNERS}usemtl Leaf #2 # green\nf 1 2 3");
    let library = b"newmtl Leaf #1\nnewmtl Leaf #2\nmap_Kd a.png # painted";
    let scene = open(&obj, &[("a.mtl", library), ("a.png", &picture(ImageFormat::Png, 2))]);
    assert_eq!((scene.textures.len(), scene.warnings), (1, Vec::new()));
}

#[test]
fn free_form_surfaces_are_not_dropped_in_silence() {
    let surface = format!("{CORNERS}cstype bspline\nsurf 0 1 0 1 1 2 3\nend\n");
    assert_refused(open_among(&[("a.obj", surface.as_bytes())]), "export it as polygons");
    assert!(open(&format!("{surface}f 1 2 3"), &[]).warnings[0].starts_with("free-form"));
}
