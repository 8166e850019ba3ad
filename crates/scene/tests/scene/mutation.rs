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
use crate::{basis, draco, meshopt_views};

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
    let meshopt = ["TRIANGLES", "INDICES"].map(meshopt_views::compressed);
    [deforming, textured, staged, draco::compressed(), basis::compressed()].into_iter().chain(meshopt).collect()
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

const OBJ: &str = "mtllib a.mtl \n v 0 0 0 1 0 0 \n v 2 0 0 \n v 1 1 0 \n v 1 3 0 \n vt 0 1 \n vn 0 0 1 \n \
    f 1 2 3 \n usemtl a \n s 1 \n f 2/1/1 3//1 4/-1 -4 \n l 1 2";
const MTL: &str = "newmtl a \n Kd 1 0 0 \n d 0.7 \n map_Kd -s 2 2 a.png \n map_d -clamp on a.png";

fn change_words(text: &str, changes: &[(Index, &str)]) -> String {
    let mut words: Vec<_> = text.split(' ').collect();
    for (at, word) in changes {
        *at.get_mut(&mut words) = word;
    }
    words.join(" ")
}

fn awkward_words() -> impl Strategy<Value = Vec<(Index, &'static str)>> {
    let words =
        " 0 1 -1 -9 1/-9 1//-9223372036854775808 / nan inf 1e39 1e-300 \n \\\n # é \" f v vt vn Kd -o usemtl s , \r";
    prop::collection::vec((any::<Index>(), select(words.split(' ').collect::<Vec<_>>())), 0..4)
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_words_of_an_obj_may_be_changed(in_obj in awkward_words(), in_mtl in awkward_words()) {
        let (obj, mtl) = (change_words(OBJ, &in_obj), change_words(MTL, &in_mtl));
        let files = [("a.obj", obj.as_bytes()), ("a.mtl", mtl.as_bytes()), ("a.png", &picture(ImageFormat::Png, 2))];
        let outcome = open_among(&files);
        prop_assert!(outcome.is_ok() || !in_obj.is_empty());
        outcome.iter().for_each(assert_valid);
    }

    #[test]
    fn any_bytes_of_a_buffer_may_be_changed(mut file in select(originals()), (at, byte) in any::<(Index, u8)>()) {
        *at.get_mut(&mut file.bin) = byte;
        file.try_open().iter().for_each(assert_valid);
    }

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
