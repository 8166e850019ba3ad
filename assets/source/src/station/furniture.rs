//! Benches, luggage, planters, lamp posts and the station's name.

use glam::Vec3;
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::plants::{BLOSSOM, DARK_GREEN, Nursery};
use shadowlab_scene::procedural::spaced;

use super::shapes::{arch, bar, pendant, ring, wire};
use super::{Palette, hall, spot};
use crate::level::Level;

pub fn add(level: &mut Level, palette: &Palette, nursery: &mut Nursery) {
    let bench = level.prop("Bench", bench(palette));
    for (at, degrees) in [
        ([-4.5, 0.0, -1.2], 90.0),
        ([-4.5, 0.0, -6.8], 90.0),
        ([-6.3, 0.0, 9.9], 50.0),
        ([-12.2, 0.0, 13.5], 90.0),
        ([-8.0, 0.0, 20.0], 180.0),
        ([-12.6, 0.02, -1.2], 90.0),
        ([-12.6, 0.02, -4.0], 90.0),
        ([-10.9, 0.02, -2.6], 270.0),
        ([-10.3, 0.02, -2.6], 90.0),
    ] {
        level.stand(bench, at, degrees);
    }
    let tub = Mesh::lathe(&[[0.26, -0.01], [0.36, 0.5], [0.3, 0.5], [0.0, 0.42]], 12).of(palette.timber);
    let [flowers, shrub] = [("Flower tub", BLOSSOM), ("Shrub tub", DARK_GREEN)].map(|(name, foliage)| {
        level.prop(name, nursery.bush(Vec3::Y * 0.8, 0.42, 60, foliage).into_iter().chain([tub.clone()]))
    });
    for (plant, x, z) in [
        (flowers, -7.3, 11.1),
        (flowers, -9.6, 20.0),
        (flowers, -6.4, 20.0),
        (shrub, -7.7, 3.7),
        (shrub, -10.7, 3.7),
        (flowers, -4.4, 1.9),
        (shrub, -12.4, -7.2),
        (flowers, -6.1, -7.4),
    ] {
        level.stand(plant, [x, 0.0, z], 40.0 * z);
    }
    let trolley = level.prop("Luggage trolley", trolley(palette));
    level.stand(trolley, [-3.6, 0.0, 7.2], 35.0);
    level.stand(trolley, [-11.9, 0.02, 1.2], 110.0);
    let churn = [[0.17, -0.01], [0.17, 0.45], [0.1, 0.6], [0.1, 0.68], [0.13, 0.72], [0.0, 0.75]];
    let churn = level.prop("Milk churn", [Mesh::lathe(&churn, 12)]);
    for [x, z] in [[-2.3, 4.0], [-2.65, 3.7], [-2.25, 3.5]] {
        level.stand(churn, [x, 0.0, z], 0.0);
    }
    level.add("Name board", hall::CENTRE + Vec3::new(0.0, 3.87, hall::HALF_LENGTH), name_board(palette));
    let post = level.prop("Lamp post", lamp_post(palette));
    let lit = Vec3::new(-0.8, 0.0, 6.4);
    level.stand(post, lit, 180.0);
    level.stand(post, [-0.7, 0.0, -16.0], 180.0);
    level.stand(post, [-14.2, 0.0, 11.4], 0.0);
    let bulb = lit + BULB.rotate_y(180.0_f32.to_radians());
    spot(level, "Platform lamp", [bulb, bulb.with_y(0.0) - Vec3::X * 0.1], 50.0, 4.0);
}

/// It faces +Z.
fn bench(palette: &Palette) -> Vec<Mesh> {
    let slat = Mesh::block(1.8, 0.025, 0.085);
    let seat = spaced(-0.14, 0.22, 4).map(|z| slat.clone().moved([0.0, 0.44, z]));
    let back = spaced(0.6, 0.88, 3).map(|y| slat.clone().turned(Vec3::X, 80.0).moved([0.0, y, -0.11 - 0.16 * y]));
    let end = |x| {
        let strokes = [[[-0.01, 0.24], [0.43, 0.22]], [[0.42, 0.24], [0.42, -0.2]], [[-0.01, -0.13], [0.92, -0.28]]];
        strokes.map(|[[y0, z0], [y1, z1]]| bar([x, y0, z0], [x, y1, z1], 0.045))
    };
    let ends = [-0.75, 0.75].into_iter().flat_map(end);
    vec![Mesh::joined(seat.chain(back)).of(palette.red), Mesh::joined(ends).of(palette.iron)]
}

fn trolley(palette: &Palette) -> Vec<Mesh> {
    let case = |size: [f32; 3], degrees, at: [f32; 3]| {
        Mesh::block(size[0], size[1], size[2]).turned(Vec3::Y, degrees).moved(at)
    };
    let mut parts = vec![
        case([1.4, 0.06, 0.7], 0.0, [0.0, 0.4, 0.0]).of(palette.timber),
        case([0.8, 0.42, 0.52], 4.0, [-0.2, 0.45, 0.0]).of(palette.green),
        case([0.6, 0.2, 0.4], -14.0, [-0.2, 0.86, 0.0]).of(palette.red),
        case([0.2, 0.44, 0.56], 8.0, [0.42, 0.45, 0.0]).of(palette.brass),
    ];
    let handle = [[0.42, -0.3], [1.15, -0.3], [1.15, 0.3], [0.42, 0.3]].map(|[y, z]| Vec3::new(-0.55 - 0.25 * y, y, z));
    let spokes =
        [0.0, 60.0, 120.0].map(|degrees| wire([-0.18, 0.18].map(|x| Vec3::X * x), 0.01).turned(Vec3::Z, degrees));
    let wheel = Mesh::joined(spokes.into_iter().chain([ring(0.17, 0.2, 0.04, 12)]));
    let wheels =
        [[-0.45, -0.3], [-0.45, 0.3], [0.45, -0.3], [0.45, 0.3]].map(|[x, z]| wheel.clone().moved([x, 0.2, z]));
    parts.push(Mesh::joined(wheels.into_iter().chain([wire(handle, 0.018)])).of(palette.iron));
    parts
}

/// Where a lamp post holds its bulb.
const BULB: Vec3 = Vec3::new(0.7, 3.0, 0.0);

fn lamp_post(palette: &Palette) -> [Mesh; 1] {
    let post = Mesh::lathe(&[[0.11, -0.02], [0.09, 0.7], [0.05, 0.8], [0.03, 3.4]], 8);
    let neck = arch(BULB.x / 2.0, 8).into_iter().map(|at| Vec3::new(at.x + BULB.x / 2.0, at.y + 3.38, 0.0));
    [Mesh::joined([post, wire(neck, 0.025), pendant(0.4).moved(BULB)]).of(palette.green)]
}

/// It faces +Z, and reads UMBRA.
fn name_board(palette: &Palette) -> Vec<Mesh> {
    // Each letter is one stroke, on a grid 2 wide and 4 high.
    const LETTERS: [&[[u8; 2]]; 5] = [
        &[[0, 4], [0, 1], [1, 0], [2, 1], [2, 4]],
        &[[0, 0], [0, 4], [1, 2], [2, 4], [2, 0]],
        &[[0, 2], [1, 2], [2, 1], [1, 0], [0, 0], [0, 4], [1, 4], [2, 3], [1, 2]],
        &[[0, 0], [0, 4], [1, 4], [2, 3], [1, 2], [0, 2], [2, 0]],
        &[[0, 0], [0, 3], [1, 4], [2, 3], [2, 0], [2, 2], [0, 2]],
    ];
    let mut parts = vec![Mesh::cuboid([-1.2, -0.3, -0.03], [1.2, 0.3, 0.06]).of(palette.green)];
    for (stroke, left) in LETTERS.into_iter().zip(spaced(-0.9, 0.68, 5)) {
        let point = |&[x, y]: &[u8; 2]| Vec3::new(left + 0.11 * f32::from(x), 0.085 * f32::from(y) - 0.17, 0.07);
        parts.push(wire(stroke.iter().map(point), 0.025).of(palette.cream));
    }
    parts
}
