use serde_json::json;

use crate::file::File;
use crate::materials::with_image;

const COLOUR: [u8; 4] = [200, 100, 50, 25];

/// A KTX2 file of 3 by 2 pixels, in one UASTC block of one colour.
fn texture() -> Vec<u8> {
    let header = [0, 1, 3, 2, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [148, 0, 16, 0, 16, 0];
    let descriptor = [44, 0, 0x0028_0002, 0x0002_01A6, 0x0303, 16, 0, 0x037F_0000, 0, 0, u32::MAX];
    let words: Vec<_> = [&header[..], &level, &descriptor].concat().into_iter().flat_map(u32::to_le_bytes).collect();
    let block = 0x17 | u128::from(u32::from_le_bytes(COLOUR)) << 5;
    [&b"\xABKTX 20\xBB\r\n\x1A\n"[..], &words, &block.to_le_bytes()].concat()
}

fn showing(texture: &[u8]) -> File {
    let mut file = with_image("unused.png").with("extensionsRequired", json!(["KHR_texture_basisu"]));
    file.json["images"][0] = json!({"name": "leaf", "bufferView": file.view(texture)});
    file.with("textures", json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]))
}

pub fn compressed() -> File {
    showing(&texture())
}

#[test]
fn a_texture_is_transcoded_with_its_alpha() {
    let image = &compressed().open().textures[0].image;
    assert_eq!((image.dimensions(), image[(2, 1)].0), ((3, 2), COLOUR));
}

#[test]
fn a_bad_texture_is_a_warning_that_names_it() {
    for (at, cause) in
        [(12, "neither ETC1S nor UASTC"), (22, "pixels on a side"), (87, "cut short"), (101, "more than one")]
    {
        let mut bytes = texture();
        bytes[at] = 0xFF;
        let warnings = showing(&bytes).open().warnings;
        assert!(warnings[0].contains("\"leaf\"") && warnings[0].contains(cause), "{warnings:?}");
    }
}

#[test]
fn metadata_may_lack_its_padding() {
    let mut bytes = texture();
    (bytes[56], bytes[60]) = (bytes.len() as u8, 7);
    bytes.extend(b"\x03\0\0\0a\0b");
    assert_eq!(showing(&bytes).open().textures[0].image[(0, 0)].0, COLOUR);
}
