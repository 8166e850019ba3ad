//! What follows `map_Kd` or `map_d`: options, then a file name.

use glam::Vec2;

use super::{number, split_word};
use crate::Wrap;

pub struct TextureMap<'a> {
    pub name: &'a str,
    pub wrap: Wrap,
    scale: Vec2,
    offset: Vec2,
}

impl<'a> TextureMap<'a> {
    pub fn parse(statement: &'a str) -> Self {
        let mut map = Self { name: statement, wrap: Wrap::Repeat, scale: Vec2::ONE, offset: Vec2::ZERO };
        loop {
            let (option, rest) = split_word(map.name);
            let (value, after_value) = split_word(rest);
            map.name = match option {
                "-s" => take_numbers(rest, &mut map.scale),
                "-o" => take_numbers(rest, &mut map.offset),
                "-t" | "-mm" => take_numbers(rest, &mut Vec2::default()),
                "-clamp" => {
                    map.wrap = if value == "on" { Wrap::Clamp } else { Wrap::Repeat };
                    after_value
                }
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-imfchan" | "-texres" | "-type" => {
                    after_value
                }
                _ => return Self { name: map.name.trim_matches('"'), ..map },
            };
        }
    }

    /// Where a UV of the file lies in the image. OBJ's v points up.
    pub fn place(&self, uv: Vec2) -> Vec2 {
        let uv = uv * self.scale + self.offset;
        if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
    }
}

/// Reads up to three numbers, keeps the first two, and gives the text after them.
fn take_numbers<'a>(mut text: &'a str, kept: &mut Vec2) -> &'a str {
    for slot in [&mut kept.x, &mut kept.y, &mut 0.0] {
        let (word, rest) = split_word(text);
        let Some(number) = number(word) else { break };
        (*slot, text) = (number as f32, rest);
    }
    text
}
