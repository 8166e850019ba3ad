//! The track, and a tank engine that has come in with two wagons. Rolling stock faces +Z, from the top of the rails.

use glam::Vec3;
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::spaced;

use super::landscape::TUNNEL;
use super::shapes::{bar, ring, wire};
use super::{GROUND, Palette, TRACK, spot};
use crate::level::Level;

const RAIL_TOP: f32 = GROUND + 0.36;
const HALF_GAUGE: f32 = 0.75;
/// The z at which the line ends, and the length of one piece of it.
const TERMINUS: f32 = 20.0;
const PIECE: f32 = 12.0;

pub fn add(level: &mut Level, palette: &Palette) {
    let on_track = |z| Vec3::new(TRACK, RAIL_TOP, z);
    let ballast = level.paint("Ballast", 0xb0a698);
    let track = level.prop("Track", track(palette, ballast));
    for piece in 0..((TERMINUS - TUNNEL) / PIECE).ceil() as u32 {
        level.stand(track, on_track(TERMINUS - PIECE * piece as f32), 0.0);
    }
    level.add("Buffer stop", on_track(TERMINUS - 1.6), buffer_stop(palette));
    let engine = on_track(-2.5);
    level.add("Engine", engine, engine_body(palette).into_iter().chain(chassis(palette, 0.55)));
    let bulb = engine + HEADLAMP + Vec3::Z * 0.22;
    spot(level, "Headlamp", [bulb, on_track(6.0)], 28.0, 10.0);
    let wagon = level.prop("Wagon", wagon_body(palette).into_iter().chain(chassis(palette, 0.45)));
    for z in [-9.0, -15.5] {
        level.stand(wagon, on_track(z), 0.0);
    }
}

/// It runs along -Z from the origin.
fn track(palette: &Palette, ballast: usize) -> Vec<Mesh> {
    let bed = Mesh::prism(&[[-1.9, -0.4], [1.9, -0.4], [1.45, -0.2], [-1.45, -0.2]], -PIECE, 0.0);
    let sleeper = Mesh::block(2.4, 0.1, 0.24).of(palette.timber).coloured(0xc8c4c4);
    let sleepers = spaced(0.375 - PIECE, -0.375, 16).map(|z| sleeper.clone().moved([0.0, -0.23, z]));
    let rails = [-HALF_GAUGE, HALF_GAUGE].map(|x| Mesh::cuboid([x - 0.035, -0.14, -PIECE], [x + 0.035, 0.0, 0.0]));
    sleepers.chain(rails.map(|rail| rail.of(palette.slate))).chain([bed.of(ballast)]).collect()
}

fn buffer_stop(palette: &Palette) -> Vec<Mesh> {
    let trestle = |x| [0.0, 1.4].map(|z| bar([x, -0.1, z], [x, 1.05, 0.0], 0.1).of(palette.iron));
    let beam = Mesh::cuboid([-1.2, 0.8, -0.2], [1.2, 1.12, 0.06]).of(palette.red);
    [-HALF_GAUGE, HALF_GAUGE].into_iter().flat_map(trestle).chain([beam]).collect()
}

/// A frame 5.8 m long, with buffers and four wheels.
fn chassis(palette: &Palette, wheel_radius: f32) -> Vec<Mesh> {
    let mut parts = vec![
        Mesh::cuboid([-1.2, 1.05, -2.8], [1.2, 1.15, 2.8]).of(palette.iron),
        Mesh::cuboid([-0.62, 0.45, -2.8], [0.62, 1.1, 2.8]).of(palette.iron),
    ];
    let buffer =
        Mesh::lathe(&[[0.07, 0.0], [0.07, 0.3], [0.17, 0.31], [0.17, 0.35], [0.0, 0.36]], 8).turned(Vec3::X, 90.0);
    let wheel = Mesh::cylinder(wheel_radius, 0.12, 14).turned(Vec3::Z, -90.0);
    for degrees in [0.0, 180.0] {
        let mut half = vec![Mesh::cuboid([-1.22, 0.72, 2.78], [1.22, 1.17, 2.9]).of(palette.red)];
        half.extend([-0.85, 0.85].map(|x| buffer.clone().moved([x, 0.95, 2.88]).of(palette.iron)));
        half.extend([-1.3, 1.3].map(|z| wheel.clone().moved([HALF_GAUGE - 0.05, wheel_radius, z]).of(palette.red)));
        parts.extend(half.into_iter().map(|part| part.turned(Vec3::Y, degrees)));
    }
    parts
}

const HEADLAMP: Vec3 = Vec3::new(0.0, 2.78, 2.3);

fn engine_body(palette: &Palette) -> Vec<Mesh> {
    let along = |profile: &[[f32; 2]], from: Vec3| Mesh::lathe(profile, 18).turned(Vec3::X, 90.0).moved(from);
    let axis = Vec3::Y * 1.95;
    let funnel = Mesh::lathe(&[[0.3, 2.5], [0.19, 2.72], [0.21, 3.4], [0.29, 3.52], [0.18, 3.56], [0.0, 3.2]], 12);
    let mut parts = vec![
        along(&[[0.66, -1.0], [0.66, 1.5]], axis).of(palette.green),
        along(&[[0.0, 1.5], [0.7, 1.5], [0.7, 2.35], [0.56, 2.36], [0.36, 2.48], [0.0, 2.53]], axis).of(palette.iron),
        along(&[[0.06, 2.5], [0.06, 2.6], [0.0, 2.62]], axis).of(palette.brass),
        along(&[[0.0, -0.1], [0.15, -0.1], [0.15, 0.14], [0.12, 0.14], [0.0, 0.1]], HEADLAMP).of(palette.brass),
        Mesh::cuboid([-0.5, 1.1, 1.55], [0.5, 1.6, 2.3]).of(palette.iron),
        funnel.moved(Vec3::Z * 1.85).of(palette.iron),
        Mesh::sphere(0.32, 12).scaled([1.0, 1.5, 1.0]).moved([0.0, 2.65, 0.4]).of(palette.brass),
        ring(0.6, 0.68, 0.07, 18).moved(axis + Vec3::Z * 1.42).of(palette.brass),
        Mesh::cuboid([-1.12, 1.1, -2.7], [1.12, 2.1, -0.9]).of(palette.green),
        Mesh::cuboid([-0.3, 2.05, -0.98], [0.3, 3.3, -0.92]).of(palette.green),
        Mesh::cuboid([-1.1, 2.05, -0.99], [1.1, 2.65, -0.91]).of(palette.green),
        Mesh::prism(&[[-1.25, 3.2], [1.25, 3.2], [0.9, 3.38], [0.0, 3.48], [-0.9, 3.38]], -2.8, -0.72)
            .of(palette.cream),
    ];
    for side in [-1.0, 1.0] {
        parts.push(Mesh::cuboid([side * 0.55, 1.1, -0.95], [side * 1.1, 2.0, 1.0]).of(palette.green));
        parts.extend(
            [-2.62, -0.96].map(|z| bar([side * 1.04, 2.05, z], [side * 1.04, 3.25, z], 0.12).of(palette.green)),
        );
        parts.push(wire([-0.9, 2.2].map(|z| Vec3::new(side * 0.68, 2.35, z)), 0.02).of(palette.brass));
        parts.push(bar([side * 0.86, 0.35, -1.4], [side * 0.86, 0.35, 1.4], 0.07));
    }
    parts
}

/// Logs between stakes.
fn wagon_body(palette: &Palette) -> Vec<Mesh> {
    let stake = |x, z| Mesh::block(0.09, 1.4, 0.09).moved([x, 1.1, z]).of(palette.red);
    let stakes = spaced(-2.2, 2.2, 4).flat_map(|z| [stake(-1.1, z), stake(1.1, z)]);
    let log = |[x, y]: [f32; 2]| Mesh::rod([x, y, 0.2 * x - 2.5], [x, y, 2.5 + 0.2 * x], 0.34, 9).of(palette.timber);
    stakes.chain([[-0.69, 1.48], [0.0, 1.48], [0.69, 1.48], [-0.35, 2.06], [0.35, 2.06]].map(log)).collect()
}
