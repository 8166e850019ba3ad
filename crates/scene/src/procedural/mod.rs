//! Noise, textures and plants, for scenes that are made with a [`crate::Builder`].

pub mod noise;
pub mod plants;
pub mod textures;

use glam::Vec3;

/// `count` evenly spaced values, from `first` to `last`.
pub fn spaced(first: f32, last: f32, count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |at| first + (last - first) * at as f32 / (count - 1) as f32)
}

/// `count` evenly spaced angles round a circle, in degrees.
pub fn around(count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |at| 360.0 * at as f32 / count as f32)
}

/// Rises smoothly from 0 to 1 as a value goes from `start` to `end`.
pub fn smoothstep(start: f32, end: f32, value: f32) -> f32 {
    let part = ((value - start) / (end - start)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The linear red, green and blue of an sRGB colour written `0xRRGGBB`.
pub fn linear(colour: u32) -> Vec3 {
    let [_, channels @ ..] = colour.to_be_bytes();
    let encoded = Vec3::from(channels.map(f32::from)) / 255.0;
    encoded.map(|value| if value < 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
}
