//! The canopy over the platform: iron columns, a roof that is partly glazed, and a valance of pointed boards.

use glam::{Vec2, Vec3};
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::{around, spaced};

use super::hall::{BAY, CENTRE, HALF_LENGTH, HALF_WIDTH};
use super::shapes::{arch, bar, pendant, ring, slope, wire};
use super::{Palette, spot};
use crate::level::Level;

/// Its origin is at the foot of the hall's wall, half way along.
const ORIGIN: Vec3 = Vec3::new(CENTRE.x + HALF_WIDTH, 0.0, CENTRE.z);
const WIDTH: f32 = 4.2;
const COLUMNS: f32 = 3.2;

/// The underside of the roof, at a distance from the wall.
fn underside(x: f32) -> Vec2 {
    Vec2::new(x, 4.1 - 0.1 * x)
}

pub fn add(level: &mut Level, palette: &Palette) {
    roof(level, palette);
    let column = level.prop("Canopy column", column(palette));
    for z in spaced(0.15 - HALF_LENGTH, HALF_LENGTH - 0.15, 4) {
        level.stand(column, ORIGIN + Vec3::new(COLUMNS, 0.0, z), 0.0);
    }
    let valance = level.prop("Valance", [valance().of(palette.cream)]);
    let height = underside(WIDTH).y;
    for z in spaced(VALANCE / 2.0 - HALF_LENGTH, HALF_LENGTH - VALANCE / 2.0, 10) {
        level.stand(valance, ORIGIN + Vec3::new(WIDTH, height, z), 90.0);
    }
    for z in [-HALF_LENGTH, HALF_LENGTH] {
        for x in spaced(VALANCE / 2.0, WIDTH - VALANCE / 2.0, 3) {
            level.stand(valance, ORIGIN + Vec3::new(x, height, z), 0.0);
        }
    }
    level.add("Clock", ORIGIN + Vec3::new(0.75, 2.75, HALF_LENGTH - 0.2), clock(palette));
    let bulb = ORIGIN + Vec3::new(1.6, 3.2, 0.0);
    level.add("Canopy pendant", bulb, [pendant(0.75).of(palette.green)]);
    spot(level, "Canopy lamp", [bulb, bulb.with_y(0.0) + Vec3::X * 0.1], 55.0, 6.0);
}

fn roof(level: &mut Level, palette: &Palette) {
    const GLAZED: [f32; 2] = [0.9, 3.0];
    let span = [-HALF_LENGTH, HALF_LENGTH];
    let boards = [[0.0, GLAZED[0]], [GLAZED[1], WIDTH - 0.01]].map(|ends| ends.map(underside));
    let mut parts = Vec::from(boards.map(|[inner, outer]| slope(inner, outer, 0.06, span).of(palette.slate)));
    let rafter = |z| bar(underside(0.0).extend(z), underside(WIDTH - 0.02).extend(z), 0.07).moved(Vec3::Y * -0.02);
    parts.push(Mesh::joined(spaced(0.05 - HALF_LENGTH, HALF_LENGTH - 0.05, 21).map(rafter)).of(palette.cream));
    let [back, front] = span.map(|z| (underside(COLUMNS) - Vec2::Y * 0.12).extend(z * 0.995));
    parts.push(bar(back, front, 0.16).of(palette.green));
    for z in span {
        let (low, high) = (underside(WIDTH).y, underside(0.0).y);
        let fascia = [[0.0, low], [WIDTH, low], [WIDTH, low + 0.08], [0.0, high + 0.08]];
        parts.push(Mesh::prism(&fascia, z - 0.03, z + 0.03).of(palette.green));
    }
    level.add("Canopy", ORIGIN, parts);
    let corner = |x, z| underside(x).extend(z) + Vec3::Y * 0.03;
    let [inner, outer] = GLAZED;
    let glass = [corner(inner, span[1]), corner(outer, span[1]), corner(outer, span[0]), corner(inner, span[0])];
    level.add("Glass canopy", ORIGIN, [Mesh::polygon(&glass).of(palette.clear_glass)]);
}

fn column(palette: &Palette) -> Vec<Mesh> {
    let top = underside(COLUMNS).y - 0.15;
    let base = Mesh::lathe(&[[0.15, -0.02], [0.15, 0.15], [0.11, 0.2], [0.11, 0.9], [0.06, 1.0]], 10);
    let shaft = Mesh::lathe(&[[0.07, 0.9], [0.06, 2.5], [0.11, 2.6], [0.055, 2.66], [0.055, top]], 10);
    let curve = arch(0.95, 10).into_iter().take(6).map(|at| Vec3::new(at.x - 0.97, top - 0.9 + at.y, 0.0));
    let bracket = [wire(curve, 0.025), ring(0.11, 0.14, 0.03, 10).moved([-0.19, top - 0.1, 0.0])];
    vec![base.of(palette.green), shaft.of(palette.cream), Mesh::joined(bracket).of(palette.green)]
}

/// The length of one piece of the valance.
const VALANCE: f32 = BAY / 2.0;

fn valance() -> Mesh {
    const BOARDS: u32 = 7;
    let pitch = VALANCE / BOARDS as f32;
    let half = 0.45 * pitch;
    let board = Mesh::prism(&[[-half, -0.34], [0.0, -0.48], [half, -0.34], [half, 0.04], [-half, 0.04]], -0.012, 0.012);
    let reach = (VALANCE - pitch) / 2.0;
    Mesh::joined(spaced(-reach, reach, BOARDS).map(|x| board.clone().moved(Vec3::X * x)))
}

/// It has a face on each side, and a bracket that reaches the wall along -X.
fn clock(palette: &Palette) -> Vec<Mesh> {
    let mark = |degrees: f32, from: f32, to: f32| {
        Mesh::cuboid([-0.012, from, -0.065], [0.012, to, 0.065]).turned(Vec3::Z, -degrees).of(palette.iron)
    };
    let dial = Mesh::cylinder(0.32, 0.1, 16).moved(Vec3::Y * -0.05).turned(Vec3::X, 90.0);
    let mut parts = vec![
        dial.of(palette.cream),
        ring(0.3, 0.36, 0.16, 16).of(palette.green),
        bar([-0.8, 0.0, 0.0], [-0.33, 0.0, 0.0], 0.06).of(palette.green),
        mark(60.0, -0.03, 0.24),
        mark(125.0, -0.03, 0.16),
    ];
    parts.extend(around(4).map(|degrees| mark(degrees, 0.23, 0.29)));
    parts
}
