//! A stage with one of each kind of motion: a skin, a moving node and morph targets.

use std::f32::consts::FRAC_PI_2;
use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::character::{CYCLE, STRIDE, add_rambler};
use super::view;
use crate::animation::{Anchor, Bone, Curve, Deformer, Rig};
use crate::procedural::plants::{BLOSSOM, GREEN, LAVENDER, Nursery};
use crate::procedural::{around, spaced, textures};
use crate::{Builder, Material, Mesh, Morph, Sun};

pub const CYCLES_TO_A_LAP: f64 = 16.0;
/// Every other motion fits a whole number of times into this, so the loop has no jump.
pub const LAP: f64 = CYCLES_TO_A_LAP * CYCLE;

pub fn fill(builder: &mut Builder) {
    let (white, mut rig) = (builder.paint(0xffffff), Rig::default());
    stage(builder, white);
    walk(builder, &mut rig, white);
    windmill(builder, &mut rig, white);
    flag(builder, &mut rig, white);
    builder.animate(rig);
    builder.camera(view([1.2, 3.0, 7.4], [0.0, 1.15, 0.0], 42.0)).light(Sun::default().placed_at(-58.0, 38.0));
}

fn stage(builder: &mut Builder, white: usize) {
    let paving = builder.textured(0xeedfc6, textures::paving());
    builder.add(Mesh::cylinder(4.6, 0.3, 72).moved(Vec3::Y * -0.3).box_mapped(3.6).of(paving));
    builder.add(Mesh::cylinder(60.0, 0.1, 48).moved(Vec3::Y * -0.32).coloured(0xb4c48c).of(white));
    let fence = spaced(105.0, 255.0, 41)
        .map(|degrees| Mesh::block(0.09, 0.8, 0.025).moved([0.0, -0.01, 4.35]).turned(Vec3::Y, degrees));
    let rail = Mesh::rod([-0.143, 0.58, 4.36], [0.143, 0.58, 4.36], 0.02, 6);
    let rails = spaced(106.9, 253.1, 40).map(|degrees| rail.clone().turned(Vec3::Y, degrees));
    builder.add(Mesh::joined(fence.chain(rails)).coloured(0xf4eddf).of(white));
    let mut nursery = Nursery::new(builder);
    for (at, radius, foliage) in
        [([-1.0, 0.2, -0.1], 0.36, GREEN), ([-0.7, 0.14, 0.45], 0.24, BLOSSOM), ([0.85, 0.16, 0.1], 0.28, LAVENDER)]
    {
        builder.add_all(nursery.bush(at.into(), radius, 120, foliage));
    }
}

/// A bone that turns once in a period.
pub fn spinning(at: DVec3, axis: DVec3, period: f64) -> Bone {
    let rotation = Curve::sampled(period, 4, |part| DQuat::from_axis_angle(axis, TAU * part));
    Bone { rotation, ..Bone::still(DVec3::ONE, DQuat::IDENTITY, at) }
}

fn walk(builder: &mut Builder, rig: &mut Rig, white: usize) {
    let radius = CYCLES_TO_A_LAP * STRIDE / TAU;
    let start = DAffine3::from_rotation_y(0.95) * DAffine3::from_translation(DVec3::NEG_X * radius);
    let turntable = rig.add_bone(Anchor::WORLD, spinning(DVec3::ZERO, DVec3::Y, LAP));
    add_rambler(builder, rig, turntable, start, white, 0.0);
}

fn windmill(builder: &mut Builder, rig: &mut Rig, white: usize) {
    let place = DAffine3::from_rotation_translation(DQuat::from_rotation_y(-0.4), DVec3::new(0.0, -0.01, -0.4));
    let tower = [
        Mesh::lathe(&[[0.72, 0.0], [0.72, 0.2], [0.64, 0.2], [0.42, 2.2]], 24).coloured(0xf4eddf),
        Mesh::cone(0.56, 0.75, 24).moved(Vec3::Y * 2.15).coloured(0xcd7d58),
        Mesh::block(0.34, 0.66, 0.2).moved([0.0, 0.19, 0.56]).coloured(0x4f9a9c),
        Mesh::rod([0.0, 2.3, 0.0], [0.0, 2.3, 0.76], 0.06, 10).coloured(0x7c5438),
    ];
    let tower = builder.model(tower.map(|part| part.of(white)));
    builder.place(&tower, place);

    let slats = spaced(0.35, 1.25, 7).map(|y| Mesh::cuboid([0.0, y, -0.008], [0.36, y + 0.03, 0.008]));
    let battens = [0.17, 0.33].map(|x| Mesh::cuboid([x, 0.34, -0.014], [x + 0.02, 1.29, 0.014]));
    let sail = Mesh::joined(slats.chain(battens).chain([Mesh::rod(Vec3::ZERO, Vec3::Y * 1.33, 0.026, 6)]));
    let sails = around(4).map(|degrees| sail.clone().turned(Vec3::Y, 12.0).turned(Vec3::Z, degrees + 30.0));
    let sails = builder.model([Mesh::joined(sails).coloured(0xa9825c).of(white)]);
    let hub = DVec3::new(0.0, 2.3, 0.7);
    let axle = rig.add_bone(Anchor::WORLD * place, spinning(hub, DVec3::Z, LAP / 2.0));
    for instance in builder.place(&sails, place * DAffine3::from_translation(hub)) {
        rig.attach(instance, axle);
    }
}

/// A travelling wave is the sum of two standing ones, a quarter of a cycle apart: one morph for each.
fn flag(builder: &mut Builder, rig: &mut Rig, white: usize) {
    const WIDTH: f32 = 1.2;
    const RIPPLE: f32 = 0.13;
    let foot = Vec3::new(2.7, -0.01, -1.9);
    let pole = [Mesh::cylinder(0.025, 3.1, 10), Mesh::sphere(0.055, 10).moved(Vec3::Y * 3.13)];
    builder.add(Mesh::joined(pole).moved(foot).coloured(0x56606a).of(white));

    let cloth = Mesh::grid(24, 8, |column, row| {
        let along = column as f32 / 24.0;
        (Vec3::new(along * WIDTH, 2.68 + (row as f32 / 8.0 - 0.5) * (0.72 - 0.4 * along), 0.0), Vec3::Z)
    });
    let wave = |shift: f32| {
        let depth = |at: Vec3| RIPPLE * at.x / WIDTH * (7.5 * at.x + 1.5 * at.y + shift).sin();
        let slope = |at: Vec3, step: Vec3| (depth(at + step * 0.01) - depth(at - step * 0.01)) / 0.02;
        let deltas = cloth
            .positions
            .iter()
            .map(|&at| (Vec3::Z * depth(at), -Vec3::new(slope(at, Vec3::X), slope(at, Vec3::Y), 0.0)));
        let (positions, normals) = deltas.unzip();
        Morph { positions, normals }
    };
    let material = builder.material(Material { double_sided: true, ..Material::painted(0xd4553f) });
    let mesh = Mesh { morphs: vec![wave(0.0), wave(-FRAC_PI_2)], material, ..cloth };
    let model = builder.model([mesh.clone()]);
    builder.stand(&model, foot, 15.0, 1.0);
    let weights = [f64::cos, f64::sin].map(|wave| Curve::sampled(LAP / 14.0, 24, |part| wave(TAU * part)));
    rig.deform(Deformer::new(model.meshes.start, &mesh, weights));
}
