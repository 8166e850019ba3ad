//! An arcade under a tiled roof, on a platform with stairs and a ramp.

use glam::{Vec2, Vec3};

use super::terrace::railing;
use super::{Palette, grounded};
use crate::procedural::spaced;
use crate::{Builder, Mesh};

pub const FLOOR: f32 = 0.6;
const BAY: f32 = 2.5;
const BAYS: u32 = 4;
const LENGTH: f32 = BAY * BAYS as f32;
const DEPTH: f32 = 3.6;
const EAVES: f32 = 3.9;

pub fn add(builder: &mut Builder, palette: &Palette) {
    // It is made with its front along x, facing +Z, and its floor at y = 0.
    let model = builder.model([platform(palette), walls(palette), roof(palette)].concat());
    builder.stand(&model, [7.6, FLOOR, -11.4], -90.0, 1.0);
}

fn platform(palette: &Palette) -> Vec<Mesh> {
    let (ground, end) = (-FLOOR - 0.02, LENGTH + 0.6);
    let floor = Mesh::cuboid([-0.6, ground, -DEPTH - 0.6], [end, 0.0, 1.1]);
    let ramp = Mesh::prism(&[[end, ground], [end + 5.0, ground], [end, 0.0]], -0.5, 1.1);
    let steps = spaced(1.1, 1.8, 3).zip(spaced(-0.15, -0.45, 3));
    let steps = steps.map(|(z, top)| Mesh::cuboid([0.4, ground, z], [LENGTH - 0.4, top, z + 0.35]));
    let mut parts: Vec<_> = steps.map(|step| step.box_mapped(2.0).of(palette.stone)).collect();
    parts.extend([floor, ramp].map(|part| part.box_mapped(4.8).of(palette.paving)));
    parts.push(railing(Vec3::new(end - 0.1, 0.0, 1.0), Vec3::new(end + 4.7, -FLOOR, 1.0)).of(palette.iron));
    parts
}

/// One bay of wall with an arch in it, from x = 0.
fn arch(palette: &Palette) -> Vec<Mesh> {
    const RADIUS: f32 = 0.95;
    const SPRING: f32 = 2.25;
    let pier = BAY / 2.0 - RADIUS;
    let curve = |degrees: f32| Vec2::new(BAY / 2.0, SPRING) + Vec2::from_angle(degrees.to_radians()) * RADIUS;
    let curve: Vec<_> = spaced(180.0, 0.0, 13).map(curve).collect();
    let above = |ends: &[Vec2]| [ends[0].into(), ends[1].into(), [ends[1].x, EAVES], [ends[0].x, EAVES]];
    let mut parts: Vec<_> =
        curve.windows(2).map(|ends| Mesh::prism(&above(ends), -0.4, 0.0).of(palette.plaster)).collect();
    for (edge, inwards) in [(0.0, 1.0), (BAY, -1.0)] {
        let band =
            |low, high, out: f32| Mesh::cuboid([edge, low, -0.4 - out], [edge + inwards * (pier + out), high, out]);
        parts.push(grounded(band(-0.01, EAVES, 0.0)).of(palette.plaster));
        parts.extend([band(-0.02, 0.3, 0.04), band(SPRING - 0.14, SPRING, 0.05)].map(|part| part.of(palette.stone)));
    }
    parts
}

fn walls(palette: &Palette) -> Vec<Mesh> {
    let mut parts = Vec::new();
    for x in spaced(0.0, LENGTH - BAY, BAYS) {
        parts.extend(arch(palette).into_iter().map(|part| part.moved([x, 0.0, 0.0])));
        parts.push(Mesh::block(1.1, 2.3, 0.1).moved([x + BAY / 2.0, -0.01, 0.4 - DEPTH]).of(palette.teal));
    }
    for x in [-0.02, LENGTH - 0.38] {
        parts.extend(arch(palette).into_iter().map(|part| part.turned(Vec3::Y, -90.0).moved([x, 0.004, -BAY - 0.39])));
    }
    parts
        .push(grounded(Mesh::cuboid([-0.04, -0.03, -DEPTH], [LENGTH + 0.04, EAVES, 0.35 - DEPTH])).of(palette.plaster));
    // Stone piers cover the corners, where the walls meet.
    for (x, z, depth) in [0.19, LENGTH - 0.19].into_iter().flat_map(|x| [(x, -0.2, 0.56), (x, 0.33 - DEPTH, 0.84)]) {
        parts.push(grounded(Mesh::block(0.58, EAVES, depth).moved([x, -0.04, z])).of(palette.stone));
    }
    parts.push(
        Mesh::cuboid([-0.16, EAVES - 0.18, -DEPTH - 0.14], [LENGTH + 0.16, EAVES + 0.08, 0.14]).of(palette.stone),
    );
    parts.into_iter().map(|part| part.box_mapped(3.0)).collect()
}

fn roof(palette: &Palette) -> Vec<Mesh> {
    let (half, low, high) = (DEPTH / 2.0 + 0.55, EAVES + 0.06, EAVES + 1.2);
    // These are made with the ridge along z.
    let gable = Mesh::prism(&[[0.5 - half, low], [half - 0.5, low], [0.0, high - 0.1]], 0.0, LENGTH);
    let mut parts = vec![
        gable.box_mapped(3.0).of(palette.plaster),
        Mesh::rod([0.0, high + 0.04, -0.5], [0.0, high + 0.04, LENGTH + 0.5], 0.11, 8).of(palette.terracotta),
    ];
    let slope = Mesh::prism(&[[half, low - 0.1], [half, low], [0.0, high], [0.0, high - 0.12]], -0.42, LENGTH + 0.42);
    let tiles = spaced(-0.38, LENGTH + 0.38, 40).map(|z| Mesh::rod([0.0, high, z], [half + 0.05, low, z], 0.07, 6));
    let side = Mesh::joined(tiles.chain([slope])).of(palette.terracotta);
    parts.extend([side.clone().scaled([-1.0, 1.0, 1.0]), side]);
    parts.into_iter().map(|part| part.turned(Vec3::Y, 90.0).moved([0.0, 0.0, -DEPTH / 2.0])).collect()
}
