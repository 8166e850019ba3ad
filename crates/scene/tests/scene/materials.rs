use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec4};
use image::ImageFormat;
use serde_json::{Value, json};
use shadowlab_scene::{Wrap, limits};

use crate::file::{File, data_uri, picture};

pub fn with_material(material: Value) -> File {
    let mut file = File::triangle().with("materials", json!([material]));
    file.primitive()["material"] = json!(0);
    file
}

pub fn with_image(uri: &str) -> File {
    with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}))
        .with("textures", json!([{"source": 1, "sampler": 0}]))
        .with("samplers", json!([{"wrapS": 33071, "wrapT": 33648}]))
        .with("images", json!([{"uri": "unused.png"}, {"uri": uri}]))
}

#[test]
fn used_images_are_decoded_with_their_wrap_modes() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let scene = with_image(&data_uri(&picture(format, 4))).open();
        assert_eq!((scene.textures.len(), scene.materials[0].texture, scene.warnings.len()), (1, Some(0), 0));
        let texture = &scene.textures[0];
        assert_eq!((texture.image.dimensions(), texture.wrap), ((4, 2), [Wrap::Clamp, Wrap::Mirror]));
        assert!(texture.image[(0, 0)][0].abs_diff(200) < 4, "{format:?}");
    }
}

#[test]
fn the_webp_extension_names_an_embedded_image() {
    let mut file = with_image("fallback.png").with("extensionsRequired", json!(["EXT_texture_webp"]));
    file.json["images"][0] = json!({"bufferView": file.view(&picture(ImageFormat::WebP, 6))});
    file.json["textures"][0]["extensions"] = json!({"EXT_texture_webp": {"source": 0}});
    assert_eq!(file.open().textures[0].image.width(), 6);
}

#[test]
fn an_image_that_cannot_be_had_is_a_warning_that_names_it() {
    for (uri, expected) in [
        ("no%20such.png".into(), "image \"no such.png\" is left out"),
        ("file:///leaf.png".into(), "never fetched"),
        (data_uri(&picture(ImageFormat::Png, 4)[..45]), "image 1 is left out"),
        (data_uri(&picture(ImageFormat::Png, limits::TEXTURE_SIDE + 1)), "the limit is 16384"),
    ] {
        let scene = with_image(&uri).open();
        assert_eq!((scene.materials[0].texture, scene.warnings.len()), (None, 1));
        assert!(scene.warnings[0].contains(expected), "{:?}", scene.warnings);
    }
}

#[test]
fn the_uv_set_and_transform_are_baked() {
    let transform = json!({"offset": [0.5, 0.25], "rotation": FRAC_PI_2, "scale": [2, 3]});
    let texture = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
    let mut file = with_material(json!({"pbrMetallicRoughness": {"baseColorTexture": texture}}));
    file.attribute("TEXCOORD_0", &[[9.0; 2]; 3]);
    file.attribute("TEXCOORD_1", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let uvs = &file.open().meshes[0].uvs;
    for (at, expected) in [[0.5, 0.25], [0.5, -1.75], [3.5, 0.25]].into_iter().enumerate() {
        assert!(uvs[at].abs_diff_eq(Vec2::from(expected), 1e-6), "{uvs:?}");
    }
}

#[test]
fn alpha_modes_become_cutoffs() {
    for (mode, expected) in [("OPAQUE", None), ("MASK", Some(0.3)), ("BLEND", Some(0.5))] {
        let scene = with_material(json!({"alphaMode": mode, "alphaCutoff": 0.3, "doubleSided": true})).open();
        assert_eq!((scene.materials[0].alpha_cutoff, scene.materials[0].double_sided), (expected, true));
    }
}

#[test]
fn a_required_look_does_not_stop_a_file_and_diffuse_is_base_colour() {
    let file = with_material(
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 0.25, 0, 1]}}}),
    );
    let scene =
        file.with("extensionsRequired", json!(["KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen"])).open();
    assert_eq!(scene.materials[0].base_colour, Vec4::new(0.5, 0.25, 0.0, 1.0));
}

#[test]
fn no_extension_of_a_material_stops_a_file_whatever_its_name() {
    let looks = json!({"ACME_glitter": {"flakes": [1, null]}, "KHR_blend": null, "KHR_materials_ior": 7});
    let file = with_material(json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0]}, "extensions": looks}));
    let scene = file.with("extensionsRequired", json!(["ACME_glitter", "KHR_blend", "KHR_xmp_json_ld"])).open();
    assert_eq!(scene.materials[0].base_colour, Vec4::new(1.0, 0.0, 0.0, 1.0));
}
