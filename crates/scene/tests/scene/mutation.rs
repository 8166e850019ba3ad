//! Whatever is done to a file, it is refused or opens as a valid scene.

use image::ImageFormat;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::animation::{add_morphs, skinned};
use crate::checks::assert_valid;
use crate::file::{File, U8, data_uri, open_among, picture};
use crate::materials::with_image;
use crate::staging::lit_by;

/// Between them, these use all that is read.
fn originals() -> Vec<File> {
    let mut deforming = skinned().indexed(&[0, 1, 2]);
    add_morphs(&mut deforming);

    let mut textured = with_image(&data_uri(&picture(ImageFormat::Png, 2)));
    textured.attribute("TEXCOORD_0", &[[0.5; 2]; 3]);
    let indices = json!({"bufferView": textured.view(&[1_u8]), "componentType": U8});
    textured.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": indices, "values": {"bufferView": 0}});
    textured.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});

    let spot = json!({"type": "spot", "range": 3, "intensity": 2, "color": [1, 1, 1], "spot": {"outerConeAngle": 1}});
    let mut staged = lit_by(&[spot, json!({"type": "point"})]).with("cameras", json!([{"perspective": {"yfov": 1}}]));
    staged.json["nodes"][1]["camera"] = json!(0);
    vec![deforming, textured, staged]
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn any_one_number_may_be_changed() {
    let awkward = json!([0, 1, 2, 3, 5, -1, 5120, 5125, 4_000_000_000_u64, u64::MAX, 1e-300, 1e30, 1e300, null]);
    let mut opened = 0;
    for mut original in originals() {
        for at in 0..numbers(&mut original.json).len() {
            for number in awkward.as_array().unwrap() {
                let mut file = original.clone();
                *numbers(&mut file.json)[at] = number.clone();
                opened += file.try_open().iter().inspect(|scene| assert_valid(scene)).count();
            }
        }
    }
    assert!(opened > 500, "only {opened} files got past the checks");
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bytes_may_be_changed(
        mut bytes in select(originals().iter().map(File::glb).collect::<Vec<_>>()),
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        open_among(&[("changed.glb", &bytes)]).iter().for_each(assert_valid);
    }
}
