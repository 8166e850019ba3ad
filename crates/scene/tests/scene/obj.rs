use std::io::Cursor;

use glam::{Vec2, Vec3, Vec4};
use image::{GrayImage, ImageFormat};
use shadowlab_scene::{Scene, Wrap, limits};

use crate::checks::{assert_near, assert_valid};
use crate::errors::assert_refused;
use crate::file::{open_among, picture};

pub const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

pub fn open(obj: &str, others: &[(&str, &[u8])]) -> Scene {
    let scene = open_among(&[&[("a.OBJ", obj.as_bytes())], others].concat()).unwrap();
    assert_valid(&scene);
    scene
}

pub fn with_material(statements: &str, images: &[(&str, &[u8])]) -> Scene {
    let library = format!("newmtl leaf\n{statements}");
    let obj = format!("mtllib a.mtl\n{CORNERS}vt 0.25 0.25\nusemtl leaf\nf 1/1 2/1 3/1");
    open(&obj, &[&[("a.mtl", library.as_bytes())], images].concat())
}

#[test]
fn a_triangle_may_be_spelled_many_ways() {
    let plain = format!("{CORNERS}f 1 2 3\n");
    for obj in [
        format!("\u{feff}{}", plain.replace('\n', "\r\n").replace(' ', "\t")),
        plain.replace('\n', " # note\n"),
        plain.replace('\n', "\r"),
        plain.replace('0', "0,0"),
        format!("{CORNERS}f 1 2 3\0\x1a"),
        format!("{CORNERS}vn -1.#IND00 -1.#IND00 -1.#IND00\nvt -nan(ind) 1.#QNAN\nf 1/1/1 2/1/1 3/1/1"),
        format!("{CORNERS}f -3 -2 -1\nv 9 9 9"),
        format!("{CORNERS}f 1 \\\n2 3"),
        format!("{CORNERS}f 1/1/1 2/2/2 3/3/3"),
        format!("{plain}l 1 2 3\np 1 2 3\nf 1 2"),
    ] {
        let scene = open(&obj, &[]);
        assert_eq!(scene.meshes[0].corners().collect::<Vec<_>>(), [Vec3::ZERO, Vec3::X, Vec3::Y], "{obj}");
        assert!(scene.materials[0].double_sided);
    }
}

#[test]
fn utf_16_is_known_by_its_mark() {
    let text = format!("\u{feff}{CORNERS}f 1 2 3");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
        assert_eq!(open_among(&[("a.obj", &bytes)]).unwrap().triangle_count(), 1);
    }
}

#[test]
fn faces_of_one_smoothing_group_share_normals_where_they_meet() {
    // A floor and a wall meet along the x axis, and the floor is split so that its corners have unequal shares.
    let normals_at_origin = |floor: &str, wall: &str| {
        let corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nvn 1 0 0";
        let scene = open(&format!("{corners}\n{floor}\nf 1 2 3 4\n{wall}"), &[]);
        let vertices = scene.meshes.iter().flat_map(|mesh| mesh.positions.iter().zip(&mesh.normals));
        vertices.filter(|(at, _)| **at == Vec3::ZERO).map(|(_, normal)| (*normal * 1e3).round()).collect::<Vec<_>>()
    };
    let ([x, y, z], between) = (Vec3::AXES.map(|axis| axis * 1e3), Vec3::new(0.0, 707.0, 707.0));
    assert_eq!(normals_at_origin("s 1", "f 1 5 2"), [between]);
    assert_eq!(normals_at_origin("s on", "usemtl brick\nf 1 5 2"), [between; 2]);
    assert_eq!(normals_at_origin("s 1", "s 2\nf 1 5 2"), [z, y]);
    assert_eq!(normals_at_origin("s 1", "s off\nf 1 5 2"), [z, Vec3::ZERO]);
    assert_eq!(normals_at_origin("s 1", "f 1//1 5//1 2//1"), [z, x]);
    assert_eq!(normals_at_origin("s 0", "f 1 5 2"), []);
}

#[test]
fn a_texture_is_found_in_any_format_and_by_the_end_of_its_path_in_any_case() {
    for (format, written, stored) in [
        (ImageFormat::Tga, "leaf.tga", "leaf.tga"),
        (ImageFormat::Bmp, "LEAF.BMP", "leaf.bmp"),
        (ImageFormat::Png, "D:\\work\\tree\\Maps\\Leaf.png", "maps/leaf.png"),
        (ImageFormat::Png, "leaf.jpg", "leaf.jpg"),
    ] {
        let scene = with_material(&format!("Kd spectral a.rfl\rmap_Kd {written}"), &[(stored, &picture(format, 3))]);
        assert_eq!(scene.warnings, [""; 0]);
        assert_eq!(scene.textures[0].image[(2, 1)].0, [200, 100, 50, 255]);
    }
}

#[test]
fn attributes_that_only_some_corners_have_stay_with_them() {
    let scene = open(&format!("{CORNERS}v 1 1 0 1 0 0.5\nvn 0 0 2\nf 1 2 3\nf 2//1 4//1 3//-1"), &[]);
    let mesh = &scene.meshes[0];
    assert_eq!(mesh.normals, [[Vec3::ZERO; 3], [Vec3::Z; 3]].concat());
    assert_eq!((mesh.colours[3], mesh.colours[4]), ([255; 4], [255, 0, 55, 255]));
}

#[test]
fn a_concave_face_keeps_its_area_and_winding() {
    let corners = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\n";
    for (face, up) in [("1 2 3 4 5 6", -1.0), ("1 6 5 4 3 2", 1.0)] {
        let corners: Vec<_> = open(&format!("{corners}f {face}"), &[]).meshes[0].corners().collect();
        let areas = corners.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a).y * up / 2.0);
        assert!(areas.clone().all(|area| area >= 0.0));
        assert_eq!(areas.sum::<f32>(), 3.0);
    }
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let scene = open("v 5000000 0 0\nv 5000000.001 0 0\nv 5000000 1 0\nf 1 2 3", &[]);
    assert_near(scene.bounds().max, [5_000_000.001, 1.0, 0.0]);
}

#[test]
fn faces_are_gathered_by_material_from_several_libraries() {
    let faces = "usemtl\tRed #1\nf 1 2 3\nusemtl glass\nf 1 2 3\nusemtl Red #1\nf 3 2 1";
    let libraries = [("my red.mtl", &b"newmtl Red #1\nKd 1 0 0\nKs 1"[..]), ("b.mtl", b"newmtl glass\nKd 0.5\nd 0.25")];
    let scene = open(&format!("{CORNERS}{faces}\nmtllib my red.mtl .\\b.mtl"), &libraries);
    let looks: Vec<_> = scene.materials.iter().map(|material| (material.base_colour, material.alpha_cutoff)).collect();
    assert_eq!(looks, [(Vec4::new(1.0, 0.0, 0.0, 1.0), None), (Vec4::new(0.5, 0.5, 0.5, 0.25), Some(0.5))]);
    assert_eq!((scene.meshes[0].indices.len(), scene.warnings.len()), (6, 0));
}

#[test]
fn an_opacity_map_becomes_the_alpha_of_the_colour_map() {
    let mut mask = Cursor::new(Vec::new());
    GrayImage::from_raw(2, 2, vec![0, 255, 0, 255]).unwrap().write_to(&mut mask, ImageFormat::Png).unwrap();
    let images = [("my leaf.png", &picture(ImageFormat::Png, 1)[..]), ("mask.png", mask.get_ref())];
    let scene = with_material("Kd 0 0 0\nd 0\nmap_Kd -s 2 1 1 -clamp on my leaf.png\nmap_d C:\\art\\mask.png", &images);
    assert_eq!(scene.textures[0].image.as_raw()[..8], [200, 100, 50, 0, 200, 100, 50, 255]);
    assert_eq!((scene.materials[0].base_colour, scene.materials[0].alpha_cutoff), (Vec4::ONE, Some(0.5)));
    assert_eq!((scene.meshes[0].uvs[0], scene.textures[0].wrap), (Vec2::new(0.5, 0.75), [Wrap::Clamp; 2]));
}

#[test]
fn what_cannot_be_had_is_one_warning_that_names_it() {
    let naming = |library| open(&format!("{library}\n{CORNERS}usemtl leaf\nf 1 2 3"), &[]);
    for (scene, expected) in [
        (naming("mtllib gone.mtl"), "\"gone.mtl\" is left out"),
        (naming("mtllib file:///a.mtl"), "never fetched"),
        (naming(""), "material \"leaf\" is in no material library"),
        (open(&format!("mtllib a.mtl\n{CORNERS}f 1 2 3"), &[("a.mtl", b"?")]), "\"a.mtl\" is left out"),
        (with_material("map_Kd gone.png", &[]), "\"gone.png\" is left out"),
        (with_material("map_d bad.png", &[("bad.png", b"?")]), "\"bad.png\" is left out: it is not a PNG"),
        (with_material("map_Kd file:///leaf.png", &[]), "never fetched"),
    ] {
        assert!(matches!(&scene.warnings[..], [warning] if warning.contains(expected)), "{:?}", scene.warnings);
    }
}

#[test]
fn bad_geometry_is_named() {
    for (rest, cause) in [
        ("f 1 2 4", "line 4: vertex index 4 is out of range: there are 3"),
        ("vt 0 0\nf 1/-5 2 3", "line 5: UV index -5 is out of range"),
        ("f 1 2 x", "x is not a vertex index"),
        ("f 1 2 3\x1b[2J", "3\\u{1b}[2J is not a vertex index"),
        ("v 1 2\nf 1 2 3", "line 4: position parse error"),
        ("v nan 0 0\nf 1 2 4", "NaN"),
        ("v 1e13 0 0\nf 1 2 4", "metres from the origin"),
        (&format!("f{}", " 1".repeat(limits::FACE_CORNERS as usize + 1)), "corners in one face"),
    ] {
        assert_refused(open_among(&[("a.obj", format!("{CORNERS}{rest}").as_bytes())]), cause);
    }
}
