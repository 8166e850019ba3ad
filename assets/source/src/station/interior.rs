//! What is in the hall: trusses, lamps, a fan, and a ticket counter with a lamp behind its bars.

use glam::Vec3;
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::{around, spaced};

use super::hall::{BAY, CENTRE, EAVES, HALF_LENGTH, HALF_WIDTH, RISE};
use super::shapes::{bar, pendant, wire};
use super::{LAMPLIGHT, Palette, SECONDS, spot};
use crate::level::{Content, Lamp, LampKind, Level, Pose};

pub fn add(level: &mut Level, palette: &Palette) {
    let floor = Mesh::block(2.0 * HALF_WIDTH - 0.1, 0.1, 2.0 * HALF_LENGTH - 0.1).moved(Vec3::Y * -0.08);
    level.add("Hall floor", CENTRE, [floor.box_mapped(1.0).of(palette.tiles)]);
    let truss = level.prop("Truss", [truss().of(palette.timber)]);
    for z in spaced(-1.5 * BAY, 1.5 * BAY, 4) {
        level.stand(truss, CENTRE + Vec3::new(0.0, EAVES - 0.2, z), 0.0);
    }
    let bulb = CENTRE + Vec3::new(0.0, 2.9, 0.5 * BAY);
    level.add("Hall pendant", bulb, [pendant(1.45).of(palette.green)]);
    let lamp = Lamp { kind: LampKind::Point { range: 10.0 }, colour: LAMPLIGHT, intensity: 15.0 };
    level.node("Hall lamp", Pose::looking(bulb, bulb + Vec3::NEG_Z), Content::Lamp(lamp));
    let fan = level.add("Fan", CENTRE + Vec3::new(0.0, 3.5, -0.5 * BAY), fan(palette));
    level.spin(fan, Vec3::Y, 4, SECONDS);
    let front = CENTRE + Vec3::Z * (2.3 - HALF_LENGTH);
    level.add("Ticket counter", front, counter(palette));
    let bulb = front + Vec3::new(0.3, 2.75, -1.2);
    level.add("Ticket pendant", bulb, [pendant(4.2).of(palette.green)]);
    spot(level, "Ticket lamp", [bulb, front + Vec3::Z * 1.6], 50.0, 20.0);
}

fn truss() -> Mesh {
    let (reach, top) = (HALF_WIDTH - 0.1, Vec3::Y * (RISE + 0.05));
    let half = |side: f32| {
        let foot = Vec3::X * side * reach;
        [bar(foot, top, 0.16), bar(Vec3::ZERO, foot.midpoint(top), 0.1)]
    };
    let frame = [bar(Vec3::X * -reach, Vec3::X * reach, 0.19), bar(Vec3::ZERO, top, 0.13)];
    Mesh::joined(frame.into_iter().chain(half(-1.0)).chain(half(1.0)))
}

fn fan(palette: &Palette) -> Vec<Mesh> {
    let blade = Mesh::cuboid([0.08, 0.0, -0.08], [0.85, 0.012, 0.08]).turned(Vec3::X, 12.0).of(palette.timber);
    let hub = [Mesh::cylinder(0.12, 0.14, 10).moved(Vec3::Y * -0.06), wire([Vec3::ZERO, Vec3::Y * 0.8], 0.02)];
    around(4)
        .map(|degrees| blade.clone().turned(Vec3::Y, degrees))
        .chain(hub.map(|part| part.of(palette.brass)))
        .collect()
}

/// It faces +Z.
fn counter(palette: &Palette) -> Vec<Mesh> {
    const HALF: f32 = 2.4;
    let mut parts = vec![
        Mesh::cuboid([-HALF, 0.0, -0.3], [HALF, 1.0, 0.0]).of(palette.green),
        Mesh::cuboid([-HALF - 0.08, 1.0, -0.4], [HALF + 0.08, 1.06, 0.16]).of(palette.timber),
        Mesh::cuboid([-HALF - 0.08, 2.4, -0.22], [HALF + 0.08, 2.56, -0.06]).of(palette.timber),
    ];
    parts.extend(spaced(-HALF, HALF, 4).map(|x| bar([x, 1.0, -0.14], [x, 2.45, -0.14], 0.12).of(palette.timber)));
    let grille = spaced(-HALF, HALF, 31).map(|x| wire([1.05, 2.45].map(|y| Vec3::new(x, y, -0.14)), 0.014));
    parts.push(Mesh::joined(grille).of(palette.brass));
    parts
}
