//! The first screen: a terrace above a valley, in the afternoon. The view is along -Z, and the paving is at y = 0.
//!
//! Parts that meet are sunk a little into each other, so that no two faces lie in one plane.

mod furniture;
mod landscape;
mod loggia;
mod pergola;
mod terrace;

use glam::Vec3;

use super::view;
use crate::procedural::plants::Nursery;
use crate::procedural::{smoothstep, textures};
use crate::{Builder, Mesh, Sun};

/// The materials that the parts share.
struct Palette {
    paving: usize,
    stone: usize,
    plaster: usize,
    terracotta: usize,
    timber: usize,
    iron: usize,
    teal: usize,
}

pub fn fill(builder: &mut Builder) {
    let palette = Palette {
        paving: builder.textured(0xeedfc6, textures::paving()),
        stone: builder.textured(0xf4eddf, textures::plaster()),
        plaster: builder.textured(0xf2cfa4, textures::plaster()),
        terracotta: builder.paint(0xcd7d58),
        timber: builder.paint(0xa9825c),
        iron: builder.paint(0x3e484c),
        teal: builder.paint(0x4f9a9c),
    };
    let mut nursery = Nursery::new(builder);
    terrace::add(builder, &palette);
    pergola::add(builder, &palette, &mut nursery);
    loggia::add(builder, &palette);
    furniture::add(builder, &palette, &mut nursery);
    landscape::add(builder, &palette, &mut nursery);
    builder.camera(view([-0.3, 2.25, 10.8], [0.5, 1.45, -2.0], 48.0));
    builder.light(Sun::default().placed_at(-74.0, 32.0));
}

/// Darkens a shape towards its foot, where less of the sky would reach it.
fn grounded(shape: Mesh) -> Mesh {
    shape.tinted(|at| Vec3::splat(0.75 + 0.25 * smoothstep(0.0, 0.5, at.y)))
}

/// A Tuscan column, 3 m high.
fn column(palette: &Palette) -> [Mesh; 3] {
    let base = [[0.23, 0.1], [0.255, 0.16], [0.23, 0.22], [0.2, 0.24]];
    let shaft = [[0.185, 0.32], [0.183, 1.1], [0.15, 2.62], [0.175, 2.63], [0.175, 2.67], [0.15, 2.68]];
    let capital = [[0.15, 2.78], [0.2, 2.82], [0.23, 2.91]];
    let round = Mesh::lathe(&[&base[..], &shaft, &capital].concat(), 16);
    let plinth = Mesh::block(0.56, 0.14, 0.56).moved([0.0, -0.02, 0.0]);
    [plinth, round, Mesh::block(0.5, 0.1, 0.5).moved([0.0, 2.9, 0.0])].map(|part| grounded(part).of(palette.stone))
}
