//! Four hundred ramblers who walk in rings, each with a skeleton of its own.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec3};

use super::character::{STRIDE, add_rambler};
use super::view;
use super::walker::{CYCLES_TO_A_LAP, LAP, spinning};
use crate::animation::{Anchor, Rig};
use crate::{Builder, Mesh, Sun};

const RINGS_EACH_WAY: u32 = 10;
const RAMBLERS_TO_A_RING: u32 = 4;
/// Between the middles of two rings, in metres.
const SPACING: f64 = 5.6;

pub fn fill(builder: &mut Builder) {
    let (white, mut rig) = (builder.paint(0xffffff), Rig::default());
    builder.add(Mesh::plane(80.0, 80.0).coloured(0xeedfc6).of(white));
    let radius = CYCLES_TO_A_LAP * STRIDE / TAU;
    let along = |at: u32| (f64::from(at) - f64::from(RINGS_EACH_WAY - 1) / 2.0) * SPACING;
    for ring in 0..RINGS_EACH_WAY * RINGS_EACH_WAY {
        let middle =
            DAffine3::from_translation(DVec3::new(along(ring % RINGS_EACH_WAY), 0.0, along(ring / RINGS_EACH_WAY)));
        let turntable = rig.add_bone(Anchor::WORLD * middle, spinning(DVec3::ZERO, DVec3::Y, LAP)) * middle.inverse();
        for place in 0..RAMBLERS_TO_A_RING {
            let angle = TAU * f64::from(place) / f64::from(RAMBLERS_TO_A_RING) + f64::from(ring);
            let start = middle * DAffine3::from_rotation_y(angle) * DAffine3::from_translation(DVec3::NEG_X * radius);
            // Multiples of an irrational number, so that no two are in step.
            let lead = (f64::from(ring * RAMBLERS_TO_A_RING + place) / PI).fract();
            add_rambler(builder, &mut rig, turntable, start, white, lead);
        }
    }
    builder.animate(rig);
    builder.camera(view([6.0, 4.5, 33.0], [-1.0, 0.0, 17.0], 50.0)).light(Sun::default().placed_at(-70.0, 32.0));
}
