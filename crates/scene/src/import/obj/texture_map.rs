//! What follows `map_Kd` or `map_d`: options, then a file name.

use glam::Vec2;
use image::{Pixel, Rgba, RgbaImage};

use super::syntax::{before_comment, number, split_word};
use crate::Wrap;

pub struct TextureMap {
    pub name: String,
    pub placing: Placing,
    pub mask: Mask,
}

/// How an image lies on a surface.
#[derive(Clone, Copy, PartialEq)]
pub struct Placing {
    pub wrap: Wrap,
    scale: Vec2,
    offset: Vec2,
}

/// How an image gives one number, such as opacity, for each pixel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mask {
    channel: Option<Channel>,
    /// What black and white stand for, out of 255.
    levels: [i16; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Channel {
    Red,
    Green,
    Blue,
    Matte,
    Luminance,
}

impl TextureMap {
    pub fn parse(statement: &str) -> Self {
        let (mut placing, mut channel, mut base_and_gain) = (Placing::PLAIN, None, Vec2::Y);
        let mut unread = statement;
        loop {
            let (option, rest) = split_word(unread);
            let (value, after_value) = split_word(rest);
            unread = match option.to_ascii_lowercase().as_str() {
                "-s" => take_numbers(rest, &mut placing.scale),
                "-o" => take_numbers(rest, &mut placing.offset),
                "-mm" => take_numbers(rest, &mut base_and_gain),
                "-t" => take_numbers(rest, &mut Vec2::default()),
                "-clamp" => {
                    placing.wrap = if value.eq_ignore_ascii_case("on") { Wrap::Clamp } else { Wrap::Repeat };
                    after_value
                }
                "-imfchan" => {
                    channel = Channel::named(value);
                    after_value
                }
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-texres" | "-type" => after_value,
                _ => break,
            };
        }
        // A file's name ends with its extension, so a `#` before that is no comment.
        let name = Some(before_comment(unread)).filter(|name| name.contains('.')).unwrap_or(unread);
        let levels = [base_and_gain.x, base_and_gain.element_sum()].map(|level| (level * 255.0).round() as i16);
        Self { name: name.trim_matches('"').into(), placing, mask: Mask { channel, levels } }
    }
}

impl Placing {
    pub const PLAIN: Self = Self { wrap: Wrap::Repeat, scale: Vec2::ONE, offset: Vec2::ZERO };

    /// Where a UV of the file lies in the image. OBJ's v points up.
    pub fn place(&self, uv: Vec2) -> Vec2 {
        let uv = uv * self.scale + self.offset;
        if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
    }
}

impl Mask {
    pub fn values(self, image: &RgbaImage) -> impl Iterator<Item = u8> {
        // With no channel named, it is either a picture with alpha or a grey mask.
        let usual = || if image.pixels().any(|pixel| pixel[3] < u8::MAX) { Channel::Matte } else { Channel::Luminance };
        let (channel, [black, white]) = (self.channel.unwrap_or_else(usual), self.levels.map(i32::from));
        let level = move |value: u8| (black + (white - black) * i32::from(value) / 255).clamp(0, 255) as u8;
        image.pixels().map(move |pixel| level(channel.of(pixel)))
    }
}

impl Channel {
    fn named(letter: &str) -> Option<Self> {
        match letter.to_ascii_lowercase().as_str() {
            "r" => Some(Self::Red),
            "g" => Some(Self::Green),
            "b" => Some(Self::Blue),
            "m" | "a" => Some(Self::Matte),
            "l" => Some(Self::Luminance),
            // `z` is depth, which no format that is read can hold.
            _ => None,
        }
    }

    fn of(self, pixel: &Rgba<u8>) -> u8 {
        match self {
            Self::Red => pixel[0],
            Self::Green => pixel[1],
            Self::Blue => pixel[2],
            Self::Matte => pixel[3],
            Self::Luminance => pixel.to_luma()[0],
        }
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
