//! The materials that the parts share.

use glam::{Vec2, Vec3};
use image::RgbaImage;
use image::imageops::thumbnail;
use shadowlab_scene::procedural::noise::Random;
use shadowlab_scene::procedural::textures;

use crate::level::Level;

/// How often the bricks repeat: twice in a bay of the hall, so that bays match.
pub const BRICK_PERIOD: f32 = super::hall::BAY / 2.0;

pub struct Palette {
    pub paving: usize,
    pub tiles: usize,
    pub brick: usize,
    pub slate: usize,
    pub cream: usize,
    pub green: usize,
    pub red: usize,
    pub iron: usize,
    pub brass: usize,
    pub timber: usize,
    pub clear_glass: usize,
    pub stained_glass: [usize; 3],
}

impl Palette {
    pub fn new(level: &mut Level) -> Self {
        Self {
            paving: level.textured("Paving", 0xe6dac6, thumbnail(&textures::paving(), 256, 256)),
            tiles: level.textured("Floor tiles", 0xdccfbc, chequer()),
            brick: level.textured("Brick", 0xffffff, courses(Vec3::new(0.8, 0.5, 0.39), Vec3::new(0.84, 0.7, 0.6))),
            slate: level.paint("Slate", 0x727c8c),
            cream: level.paint("Cream paint", 0xf4ead2),
            green: level.paint("Green paint", 0x3f8068),
            red: level.paint("Red paint", 0xbc4638),
            iron: level.paint("Iron", 0x474d54),
            brass: level.paint("Brass", 0xdcb458),
            timber: level.paint("Timber", 0xb08658),
            // Where blending is a cut-out at a half, clear panes still let the sun in.
            clear_glass: level.glass("Clear glass", 0xd8ecf0, 0.2),
            stained_glass: [("Amber glass", 0xf6b63c), ("Blue glass", 0x4a8ee0), ("Ruby glass", 0xe04a56)]
                .map(|(name, colour)| level.stained_glass(name, colour)),
        }
    }
}

/// 16 courses of 6 bricks, from the sRGB colours of the bricks and their mortar.
fn courses(brick: Vec3, mortar: Vec3) -> RgbaImage {
    const BRICKS: Vec2 = Vec2::new(6.0, 16.0);
    textures::draw(256, |uv| {
        let course = (uv.y * BRICKS.y).floor();
        let at = (uv * BRICKS + Vec2::X * (course * 0.5)) % BRICKS;
        let is_joint = (at.fract() / BRICKS).min_element() < 1.0 / 256.0;
        let colour = if is_joint { mortar } else { brick * Random::at(at.as_ivec2()).between(0.93, 1.04) };
        colour.extend(1.0)
    })
}

/// Faint, so that no square is mistaken for a shadow.
fn chequer() -> RgbaImage {
    textures::draw(128, |uv| {
        let is_pale = (uv.x < 0.5) == (uv.y < 0.5);
        if is_pale { Vec3::ONE } else { Vec3::new(0.97, 0.94, 0.92) }.extend(1.0)
    })
}
