//! Trees and bushes, made of cut-out cards of leaves.

use std::f32::consts::PI;

use glam::{FloatExt, Quat, Vec3};

use super::noise::Random;
use super::{around, linear, spaced, textures};
use crate::{Builder, Mesh};

/// The sRGB colours of a plant's darkest and lightest leaves.
pub type Foliage = [u32; 2];

pub const GREEN: Foliage = [0x5f8a42, 0xa9c464];
pub const OLIVE: Foliage = [0x6f8f58, 0xb7c88a];
pub const DARK_GREEN: Foliage = [0x416c45, 0x76a058];
pub const BLOSSOM: Foliage = [0xd9679a, 0xf7b4cc];
pub const LAVENDER: Foliage = [0x8478c4, 0xc0b0ee];

/// Grows plants, which all share its three materials.
pub struct Nursery {
    pub leaves: usize,
    pub bark: usize,
    /// For the solid heart of a dense plant, which saves many cards.
    pub heart: usize,
    random: Random,
}

impl Nursery {
    pub fn new(builder: &mut Builder) -> Self {
        let leaves = builder.cut_out(textures::leaves());
        Self { leaves, bark: builder.paint(0x8a735e), heart: builder.paint(0xe6e6e6), random: Random(11) }
    }

    /// A card that faces roughly outwards. `light` runs from 0, deep in the plant, to 1.
    fn card(&mut self, at: Vec3, outward: Vec3, size: f32, light: f32, foliage: Foliage) -> Mesh {
        let facing = (outward + self.random.direction() * 0.6 + Vec3::Y * 0.3).normalize_or(Vec3::Y);
        let colour = shade(foliage, light * 0.7 + self.random.unit() * 0.3);
        let mut card = Mesh::plane(size, size).turned(Vec3::Y, self.random.degrees()).aimed(at, at + facing);
        // Shading leans towards the plant's own roundness, so that it reads as one mass.
        card.normals.fill((facing + outward).normalize_or(facing));
        card.tinted(|_| colour).of(self.leaves)
    }

    /// Loose leaves in the outer part of an ellipsoid.
    pub fn clump(&mut self, centre: Vec3, radii: Vec3, cards: u32, size: f32, foliage: Foliage) -> Mesh {
        Mesh::joined((0..cards).map(|_| {
            let (outward, depth) = (self.random.direction(), self.random.between(0.6, 1.0));
            self.card(centre + outward * radii * depth, outward, size, depth * (0.6 + 0.4 * outward.y), foliage)
        }))
    }

    /// A dense ball of leaves.
    pub fn bush(&mut self, centre: Vec3, radius: f32, cards: u32, foliage: Foliage) -> [Mesh; 2] {
        let heart = Mesh::sphere(radius * 0.72, 8).tinted(|at| shade(foliage, 0.25 + 0.3 * at.y / radius));
        let size = radius * 7.0 / (cards as f32).sqrt();
        [heart.moved(centre).of(self.heart), self.clump(centre, Vec3::splat(radius), cards, size, foliage)]
    }

    /// An open crown on spreading boughs, about 6 m high, which casts dappled shade.
    pub fn tree(&mut self, foliage: Foliage) -> Vec<Mesh> {
        let fork = Vec3::new(0.1, 2.1, 0.0);
        let trunk = Mesh::lathe(&[[0.34, -0.5], [0.22, 0.1], [0.17, 0.7], [0.15, 2.1], [0.0, 2.3]], 9);
        let mut parts = vec![trunk.aimed(Vec3::ZERO, fork).of(self.bark)];
        let lower = around(7).map(|degrees| (degrees, 1.9, 3.5));
        for (degrees, reach, height) in lower.chain(around(4).map(|degrees| (degrees, 0.95, 4.8))) {
            let tip = Quat::from_rotation_y(degrees.to_radians()) * Vec3::new(reach, height, 0.0);
            let tip = tip + self.random.direction() * 0.4;
            let bough = Mesh::lathe(&[[0.09, -0.15], [0.025, fork.distance(tip)]], 5);
            parts.push(bough.aimed(fork - Vec3::Y * 0.15, tip).of(self.bark));
            parts.push(self.clump(tip, Vec3::new(1.15, 0.85, 1.15), 62, 0.75, foliage));
        }
        parts
    }

    /// A cheap tree for the distance, about 5 m high.
    pub fn round_tree(&mut self, cards: u32, foliage: Foliage) -> Vec<Mesh> {
        let mut parts = Vec::from(self.bush(Vec3::Y * 3.4, 2.0, cards, foliage));
        parts.push(Mesh::lathe(&[[0.22, -0.5], [0.13, 2.4]], 5).of(self.bark));
        parts
    }

    /// 7 m high.
    pub fn cypress(&mut self) -> Vec<Mesh> {
        let outline = |part: f32| [0.68 * (PI * part.powf(0.62)).sin().max(0.0).powf(0.8), 0.35.lerp(7.0, part)];
        let heart = Mesh::lathe(&spaced(0.0, 1.0, 8).map(outline).collect::<Vec<_>>(), 7);
        let mut parts = vec![
            heart.tinted(|at| shade(DARK_GREEN, 0.15 + at.y / 20.0)).of(self.heart),
            Mesh::lathe(&[[0.13, -0.5], [0.1, 0.7]], 5).of(self.bark),
        ];
        for part in spaced(0.03, 0.97, 230) {
            let ([radius, height], turn) = (outline(part), self.random.degrees().to_radians());
            let outward = Quat::from_rotation_y(turn) * Vec3::X;
            parts.push(self.card(
                outward * radius + Vec3::Y * height,
                outward,
                0.3 + 0.5 * radius,
                0.3 + part * 0.6,
                DARK_GREEN,
            ));
        }
        parts
    }
}

fn shade([dark, light]: Foliage, part: f32) -> Vec3 {
    linear(dark).lerp(linear(light), part)
}
