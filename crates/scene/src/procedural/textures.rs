//! Procedural textures. They are nearly white, to be coloured by a material, and faint, so that no mark in them is
//! mistaken for a fault in a shadow.

use glam::{FloatExt, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use super::noise::{Random, noise};
use super::smoothstep;

/// `texel` gives the sRGB colour and alpha at a point of the unit square.
pub fn draw(size: u32, texel: impl Fn(Vec2) -> Vec4) -> RgbaImage {
    RgbaImage::from_fn(size, size, |x, y| {
        let value = texel((Vec2::new(x as f32, y as f32) + 0.5) / size as f32);
        Rgba((value * 255.0 + 0.5).to_array().map(|channel| channel as u8))
    })
}

/// Eight courses of flagstones.
pub fn paving() -> RgbaImage {
    const STONES: Vec2 = Vec2::new(5.0, 8.0);
    draw(512, |uv| {
        let course = (uv.y * STONES.y).floor();
        let at = (uv * STONES + Vec2::X * (course * 0.5)) % STONES;
        let to_joint = ((0.5 - (at.fract() - 0.5).abs()) / STONES).min_element();
        let mut stone = Random::at(at.as_ivec2());
        let colour = Vec3::ONE.lerp(Vec3::new(1.0, 0.97, 0.92), stone.unit()) * stone.between(0.94, 1.0);
        let wear = 1.0 - 0.035 * noise(uv, 24) - 0.025 * noise(uv, 128);
        (colour * wear * 0.8.lerp(1.0, smoothstep(0.0005, 0.003, to_joint))).extend(1.0)
    })
}

pub fn plaster() -> RgbaImage {
    draw(128, |uv| Vec3::splat(1.0 - 0.035 * noise(uv, 5) - 0.025 * noise(uv, 40)).extend(1.0))
}

pub fn grass() -> RgbaImage {
    draw(256, |uv| (Vec3::ONE - Vec3::new(0.09, 0.05, 0.06) * noise(uv, 7) - 0.1 * noise(uv, 90)).extend(1.0))
}

/// One storey of one bay of a building, with its window.
pub fn facade() -> RgbaImage {
    draw(128, |uv| {
        let from_centre = (uv - Vec2::new(0.5, 0.48)).abs();
        let outside = (from_centre - Vec2::new(0.17, 0.24)).max_element();
        let glass = Vec3::new(0.5, 0.6, 0.72).lerp(Vec3::new(0.33, 0.4, 0.5), uv.y);
        let colour = match outside {
            0.03.. => Vec3::splat(0.93),
            ..0.0 if from_centre.x > 0.01 => glass,
            _ => Vec3::ONE,
        };
        colour.extend(1.0)
    })
}

/// A spray of pointed leaves, with holes between them.
pub fn leaves() -> RgbaImage {
    const COUNT: u32 = 22;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    const HALF_LENGTH: f32 = 0.125;
    const HALF_WIDTH: f32 = 0.058;
    let mut random = Random(7);
    let leaf = |at: u32| {
        let angle = at as f32 * GOLDEN_ANGLE;
        let centre = 0.5 + Vec2::from_angle(angle) * 0.37 * ((at as f32 + 0.5) / COUNT as f32).sqrt();
        (centre, Vec2::from_angle(-angle + random.between(-0.7, 0.7)), random.between(0.84, 1.0))
    };
    let leaves: Vec<_> = (0..COUNT).map(leaf).collect();
    draw(128, |uv| {
        // The holes have a leaf's colour too, or filtering would give each leaf a fringe.
        leaves.iter().fold(Vec3::splat(0.92).extend(0.0), |under, &(centre, unturn, shade)| {
            let at = unturn.rotate(uv - centre);
            let inside = HALF_WIDTH * (1.0 - (at.x / HALF_LENGTH).powi(2)) - at.y.abs();
            under
                .lerp(Vec3::splat(shade - 0.04 * at.y.signum().max(0.0)).extend(1.0), smoothstep(-0.006, 0.006, inside))
        })
    })
}
