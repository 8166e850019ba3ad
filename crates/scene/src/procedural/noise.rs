//! Randomness that is the same on every run.

use glam::{FloatExt, IVec2, Vec2, Vec3};

use super::smoothstep;

/// SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014).
pub struct Random(pub u64);

impl Random {
    /// The sequence that belongs to a cell of a grid.
    pub fn at(cell: IVec2) -> Self {
        Self(u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned()))
    }

    /// From 0 to just under 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.unit())
    }

    pub fn degrees(&mut self) -> f32 {
        self.between(0.0, 360.0)
    }

    pub fn direction(&mut self) -> Vec3 {
        let up = self.between(-1.0, 1.0);
        let level = Vec2::from_angle(self.degrees().to_radians()) * (1.0 - up * up).sqrt();
        Vec3::new(level.x, up, level.y)
    }

    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[(self.unit() * items.len() as f32) as usize]
    }
}

/// Smooth noise from 0 to 1, with `cells` bumps to a unit. It repeats every unit, so textures made from it tile.
pub fn noise(at: Vec2, cells: i32) -> f32 {
    let at = at * cells as f32;
    let (cell, blend) = (at.floor().as_ivec2(), (at - at.floor()).map(|part| smoothstep(0.0, 1.0, part)));
    let corner = |x, y| Random::at((cell + IVec2::new(x, y)).rem_euclid(IVec2::splat(cells)) + cells).unit();
    corner(0, 0).lerp(corner(1, 0), blend.x).lerp(corner(0, 1).lerp(corner(1, 1), blend.x), blend.y)
}
