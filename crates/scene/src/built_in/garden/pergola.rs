//! Two rows of columns under rafters and a flowering vine, and strings of lamps from there across the terrace.

use glam::Vec3;

use super::{Palette, column};
use crate::procedural::noise::Random;
use crate::procedural::plants::{BLOSSOM, GREEN, Nursery};
use crate::procedural::spaced;
use crate::{Builder, Mesh};

const ROWS: [f32; 2] = [-6.9, -3.9];
const NEAR: f32 = 7.0;
const FAR: f32 = -9.8;
/// The strings of lamps run from the mast to each pole.
const MAST: Vec3 = Vec3::new(-3.05, -0.01, -0.9);
const POLES: [Vec3; 2] = [Vec3::new(5.0, -0.01, 1.2), Vec3::new(5.0, -0.01, -4.6)];

pub fn add(builder: &mut Builder, palette: &Palette, nursery: &mut Nursery) {
    let column = builder.model(column(palette));
    for x in ROWS {
        for z in spaced(NEAR, FAR, 7) {
            builder.stand(&column, [x, 0.0, z], 0.0, 1.0);
        }
        builder.add(Mesh::cuboid([x - 0.09, 2.99, FAR - 0.7], [x + 0.09, 3.22, NEAR + 0.7]).of(palette.timber));
    }
    let outline = [[-2.05, 3.18], [2.05, 3.18], [2.3, 3.29], [2.3, 3.35], [-2.3, 3.35], [-2.3, 3.29]];
    let rafter = builder.model([Mesh::prism(&outline, -0.035, 0.035).of(palette.timber)]);
    for z in spaced(NEAR + 0.28, FAR - 0.28, 30) {
        builder.stand(&rafter, [(ROWS[0] + ROWS[1]) / 2.0, 0.0, z], 0.0, 1.0);
    }
    vine(builder, palette, nursery);
    for foot in POLES {
        lamp_string(builder, palette, MAST.with_y(5.2), foot.with_y(5.2));
    }
    for foot in POLES.into_iter().chain([MAST]) {
        let pole =
            [Mesh::cylinder(0.03, 5.3, 8), Mesh::cone(0.12, 0.3, 10), Mesh::sphere(0.06, 8).moved(Vec3::Y * 5.32)];
        builder.add(Mesh::joined(pole).moved(foot).of(palette.iron));
    }
}

fn vine(builder: &mut Builder, palette: &Palette, nursery: &mut Nursery) {
    let mut random = Random(3);
    let mut parts = Vec::new();
    for z in [1.4, -4.2, -9.8] {
        let foot = Vec3::new(ROWS[1], 0.0, z);
        let coil = |part: f32| foot + Vec3::new(0.22 * (part * 11.0).cos(), part * 3.3, 0.22 * (part * 11.0).sin());
        let stem: Vec<_> = spaced(0.0, 1.0, 22).map(coil).collect();
        parts.extend(stem.windows(2).map(|ends| Mesh::rod(ends[0], ends[1], 0.018, 4).of(palette.timber)));
        parts.extend(stem[9..].iter().map(|&at| nursery.clump(at, Vec3::splat(0.16), 5, 0.3, GREEN)));
        for _ in 0..9 {
            let at = foot + Vec3::new(random.between(-1.8, 0.7), 3.42, random.between(-1.3, 1.3));
            parts.push(nursery.clump(at, Vec3::new(0.6, 0.25, 0.6), 26, 0.45, GREEN));
            parts.push(nursery.clump(at + Vec3::new(0.2, 0.1, 0.2), Vec3::new(0.45, 0.3, 0.45), 22, 0.32, BLOSSOM));
        }
        for _ in 0..4 {
            let at = foot + Vec3::new(random.between(0.3, 0.7), random.between(2.95, 3.2), random.between(-1.1, 1.1));
            parts.push(nursery.clump(at, Vec3::new(0.17, 0.42, 0.17), 30, 0.24, BLOSSOM));
        }
    }
    builder.add_all(parts);
}

fn lamp_string(builder: &mut Builder, palette: &Palette, from: Vec3, to: Vec3) {
    let sag = |part: f32| from.lerp(to, part) - Vec3::Y * 1.8 * part * (1.0 - part);
    let points: Vec<_> = spaced(0.0, 1.0, 14).map(sag).collect();
    let wire = points.windows(2).map(|ends| Mesh::rod(ends[0], ends[1], 0.007, 4).of(palette.iron));
    let bulbs = points[1..13].iter().map(|&at| Mesh::sphere(0.05, 8).moved(at - Vec3::Y * 0.052).of(palette.stone));
    builder.add_all(wire.chain(bulbs));
}
