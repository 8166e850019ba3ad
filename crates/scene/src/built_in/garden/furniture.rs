//! What stands on the terrace: things that touch the ground, and thin things.

use glam::Vec3;

use super::{Palette, grounded, loggia};
use crate::procedural::plants::{BLOSSOM, GREEN, LAVENDER, Nursery};
use crate::procedural::{around, spaced};
use crate::{Builder, Mesh};

pub fn add(builder: &mut Builder, palette: &Palette, nursery: &mut Nursery) {
    armillary(builder, palette, nursery, Vec3::new(1.45, 0.0, -3.0));
    pots(builder, palette, nursery);

    let bench = builder.model(seat(palette, 0.85));
    for (at, degrees) in [([-4.0, 0.0, 0.0], 90.0), ([-4.0, 0.0, -5.6], 90.0), ([4.8, 0.0, -12.1], 0.0)] {
        builder.stand(&bench, at, degrees, 1.0);
    }
    let (table, chair) = (Vec3::new(2.3, 0.0, 2.7), builder.model(seat(palette, 0.23)));
    let top = [[0.0, 0.71], [0.48, 0.71], [0.48, 0.74], [0.0, 0.74]];
    let stem = [[0.26, -0.01], [0.24, 0.02], [0.03, 0.06], [0.022, 0.72]];
    builder.add(Mesh::lathe(&top, 28).moved(table).of(palette.stone));
    builder.add(Mesh::lathe(&stem, 12).moved(table).of(palette.iron));
    builder.stand(&chair, table + Vec3::new(-0.8, 0.0, -0.3), 70.0, 1.0);
    builder.stand(&chair, table + Vec3::new(0.7, 0.0, -0.5), -50.0, 1.0);

    let ball = builder.model([grounded(Mesh::sphere(0.5, 28).moved(Vec3::Y * 0.495)).of(palette.stone)]);
    for (at, size) in [([2.15, 0.0, 5.0], 0.56), ([1.55, 0.0, 5.3], 0.34), ([1.95, 0.0, 5.65], 0.2)] {
        builder.stand(&ball, at, 0.0, size);
    }
}

/// A sphere of thin rings on a pedestal, in a bed of lavender.
fn armillary(builder: &mut Builder, palette: &Palette, nursery: &mut Nursery, at: Vec3) {
    let brass = builder.paint(0xc9a04e);
    let kerb = [[1.45, -0.01], [1.45, 0.2], [1.5, 0.2], [1.5, 0.28], [1.25, 0.28], [1.25, 0.15], [0.0, 0.15]];
    let pedestal = [
        [0.3, 0.1],
        [0.3, 0.5],
        [0.15, 0.58],
        [0.2, 0.8],
        [0.17, 1.0],
        [0.1, 1.25],
        [0.24, 1.33],
        [0.24, 1.4],
        [0.0, 1.4],
    ];
    let mut parts =
        vec![grounded(Mesh::lathe(&kerb, 40)).of(palette.stone), Mesh::lathe(&pedestal, 18).of(palette.stone)];
    let ring = |radius| Mesh::torus(radius, 0.02, 28);
    let globe = [
        ring(0.56),
        ring(0.58).turned(Vec3::X, 90.0),
        ring(0.54).turned(Vec3::Z, 90.0),
        ring(0.5).turned(Vec3::X, 28.0),
        Mesh::sphere(0.09, 12),
        Mesh::rod([0.0, -0.8, 0.0], [0.0, 0.8, 0.0], 0.012, 6),
        Mesh::cone(0.045, 0.16, 8).moved(Vec3::Y * 0.78),
    ];
    parts.push(Mesh::joined(globe).turned(Vec3::Z, -35.0).turned(Vec3::Y, 25.0).moved(Vec3::Y * 1.98).of(brass));
    for (degrees, foliage) in around(10).zip([LAVENDER, GREEN].into_iter().cycle()) {
        parts.extend(
            nursery.bush(Vec3::new(0.85, 0.36, 0.0), 0.36, 90, foliage).map(|part| part.turned(Vec3::Y, degrees)),
        );
    }
    builder.add_all(parts.into_iter().map(|part| part.moved(at)));
}

fn pots(builder: &mut Builder, palette: &Palette, nursery: &mut Nursery) {
    let outside = [[0.2, -0.01], [0.28, 0.18], [0.33, 0.48], [0.365, 0.49], [0.365, 0.56]];
    let pot = Mesh::lathe(&[&outside[..], &[[0.31, 0.56], [0.3, 0.47], [0.0, 0.47]]].concat(), 18);
    let pot = grounded(pot).of(palette.terracotta);
    let [flowers, lavender] = [BLOSSOM, LAVENDER].map(|foliage| {
        let blooms = nursery.clump(Vec3::Y * 0.86, Vec3::new(0.42, 0.3, 0.42), 70, 0.2, foliage);
        builder.model(nursery.bush(Vec3::Y * 0.7, 0.38, 80, GREEN).into_iter().chain([pot.clone(), blooms]))
    });
    let stem = Mesh::rod([0.0, 0.4, 0.0], [0.0, 1.4, 0.0], 0.022, 6).of(palette.timber);
    let standard = builder.model(nursery.bush(Vec3::Y * 1.6, 0.48, 200, GREEN).into_iter().chain([pot, stem]));
    for (model, at, size) in [
        (&flowers, [-3.2, 0.0, 2.3], 1.1),
        (&lavender, [-2.55, 0.0, 2.8], 0.7),
        (&lavender, [-3.2, 0.0, -3.2], 0.9),
        (&standard, [-2.0, 0.0, -12.0], 1.1),
        (&standard, [3.3, 0.0, -12.0], 1.1),
        (&standard, [5.75, 0.0, -0.7], 1.2),
        (&flowers, [5.3, 0.0, 0.1], 0.8),
        (&flowers, [7.0, loggia::FLOOR, -3.9], 0.85),
        (&lavender, [7.0, loggia::FLOOR, -6.4], 0.85),
        (&flowers, [7.0, loggia::FLOOR, -8.9], 0.85),
    ] {
        builder.stand(model, at, at[2] * 40.0, size);
    }
}

/// Slats on an iron frame, facing +Z.
fn seat(palette: &Palette, half_width: f32) -> Vec<Mesh> {
    let slat = || Mesh::block(2.0 * half_width, 0.022, 0.07).of(palette.teal);
    let mut parts: Vec<_> = spaced(-0.17, 0.21, 5).map(|z| slat().moved([0.0, 0.44, z])).collect();
    parts.extend(spaced(0.62, 0.86, 3).map(|y| slat().turned(Vec3::X, 80.0).moved([0.0, y, -0.13 - 0.18 * y])));
    for x in [0.04 - half_width, half_width - 0.04] {
        let bars = [
            ([-0.01, 0.24], [0.44, 0.2]),
            ([-0.01, -0.3], [0.44, -0.22]),
            ([0.43, -0.22], [0.9, -0.305]),
            ([0.43, -0.22], [0.43, 0.23]),
        ];
        parts.extend(
            bars.map(|(from, to)| Mesh::rod([x, from[0], from[1]], [x, to[0], to[1]], 0.015, 6).of(palette.iron)),
        );
    }
    parts
}
