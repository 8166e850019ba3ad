use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use serde_json::json;
use shadowlab_scene::{Edits, Glass, GlassAlpha, Scene};

use crate::file::data_uri;
use crate::{materials, obj};

fn png(side: u32, alpha: impl Fn(f32, f32) -> f32) -> Vec<u8> {
    let image = RgbaImage::from_fn(side, side, |x, y| [90, 160, 40, (255.0 * alpha(x as f32, y as f32)) as u8].into());
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The first material's alpha, its cutoff, and whether it is glass.
fn look(scene: &Scene) -> (f32, Option<f32>, bool) {
    let material = &scene.materials[0];
    ((100.0 * material.base_colour.w).round() / 100.0, material.alpha_cutoff, material.glass.is_some())
}

fn without_glass(scene: Scene) -> Scene {
    Edits { no_glass: true, ..Edits::default() }.apply(scene).unwrap()
}

#[test]
fn gltf_glass_is_what_is_partly_clear_or_transmits() {
    for (mode, alpha, transmission, expected) in [
        ("BLEND", 0.3, 0.0, Some(Glass::BLENDED)),
        ("BLEND", 1.0, 0.0, None),
        ("BLEND", 0.0, 0.0, None),
        ("MASK", 0.3, 0.0, None),
        ("BLEND", 1.0, 0.5, Some(Glass { transmission: 0.5, ..Glass::BLENDED })),
        ("OPAQUE", 0.3, 7.0, Some(Glass::transmitting(1.0))),
    ] {
        let file = materials::with_material(json!({
            "alphaMode": mode,
            "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, alpha]},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": transmission}},
        }));
        let scene = file.with("extensionsRequired", json!(["KHR_materials_transmission"])).open();
        assert_eq!((scene.materials[0].glass, scene.warnings.len()), (expected, 0), "{mode} {alpha} {transmission}");
        assert!(!without_glass(scene).has_glass());
    }
}

#[test]
fn obj_glass_comes_from_d_or_else_tr() {
    for (statements, with, without) in [
        ("d 0.45", (0.45, Some(0.5), true), Some(0.5)),
        ("Tr 0.9", (0.1, Some(0.5), true), None),
        ("Tr 0.9\nd 1", (1.0, None, false), None),
        ("Tr 0", (1.0, None, false), None),
    ] {
        let scene = obj::with_material(statements, &[]);
        assert_eq!(look(&scene), with, "{statements}");
        assert_eq!(look(&without_glass(scene)), (with.0, without, false), "{statements}");
    }
    let unseen = obj::with_material("Tr 1", &[]);
    assert!(look(&unseen) == (1.0, None, false) && unseen.warnings[0].contains("`Tr 1`"));
}

#[test]
fn a_leaf_with_a_soft_rim_is_a_cut_out_and_a_window_is_glass() {
    let leaf = png(64, |x, y| ((24.0 - (x - 32.0).hypot(y - 32.0)) / 3.0).clamp(0.0, 1.0));
    let small_window = png(64, |x, y| if x < 12.0 && y < 12.0 { 0.3 } else { 1.0 });
    let ramp = png(4, |x, _| x / 3.0);
    for (image, is_glass) in [(leaf, false), (small_window, true), (ramp, true)] {
        let scene = obj::with_material("map_Kd a.png", &[("a.png", &image)]);
        assert_eq!(look(&scene), (1.0, Some(0.5), is_glass));
        assert_eq!(look(&without_glass(scene)), (1.0, None, false));
    }
}

#[test]
fn a_transmission_texture_becomes_frosting_or_else_is_named() {
    let open = |mode| {
        let transmission = json!({"transmissionFactor": 0.5, "transmissionTexture": {"index": 0}});
        materials::with_material(json!({"alphaMode": mode, "extensions": {"KHR_materials_transmission": transmission}}))
            .with("textures", json!([{"source": 0}]))
            .with("images", json!([{"uri": data_uri(&png(2, |_, _| 1.0))}]))
            .open()
    };
    let scene = open("OPAQUE");
    let material = &scene.materials[0];
    assert_eq!(material.glass, Some(Glass { alpha: GlassAlpha::Frosting, transmission: 0.5 }));
    assert_eq!(scene.textures[material.texture.unwrap()].image[(0, 0)].0, [255, 255, 255, 255 - 90]);
    assert!(scene.warnings.is_empty() && open("BLEND").warnings[0].contains("`transmissionTexture` is not read"));
}
