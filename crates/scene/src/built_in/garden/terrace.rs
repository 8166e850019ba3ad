//! The paving, the railing round it, and the steps down to the lawn.

use glam::Vec3;

use super::landscape::LAWN;
use super::{Palette, grounded};
use crate::procedural::spaced;
use crate::{Builder, Mesh};

const LEFT: f32 = -8.6;
const RIGHT: f32 = 12.6;
const FAR: f32 = -13.0;
const NEAR: f32 = 13.0;

pub fn add(builder: &mut Builder, palette: &Palette) {
    builder.add(
        Mesh::cuboid([LEFT - 0.4, LAWN - 1.0, FAR - 0.4], [RIGHT + 0.4, 0.0, NEAR + 0.4])
            .box_mapped(4.8)
            .of(palette.paving),
    );
    let step = |(down, run): (f32, f32)| Mesh::cuboid([-1.2, LAWN - 0.5, FAR - run], [2.2, down, FAR - run - 0.4]);
    let steps = spaced(-0.15, LAWN + 0.2, 6).zip(spaced(0.4, 2.4, 6)).map(step);
    builder.add_all(steps.map(|step| step.box_mapped(2.0).of(palette.stone)));

    let pier = [
        Mesh::block(0.42, 1.08, 0.42).moved([0.0, -0.02, 0.0]),
        Mesh::block(0.54, 0.08, 0.54).moved([0.0, 1.04, 0.0]),
        Mesh::sphere(0.17, 14).moved([0.0, 1.28, 0.0]),
    ];
    let pier = builder.model(pier.map(|part| grounded(part).box_mapped(2.0).of(palette.stone)));
    // The railing runs from one side of the steps all the way round to the other.
    let corners = [[2.4, FAR], [RIGHT, FAR], [RIGHT, NEAR], [LEFT, NEAR], [LEFT, FAR], [-1.4, FAR]]
        .map(|[x, z]| Vec3::new(x, 0.0, z));
    builder.stand(&pier, corners[0], 0.0, 1.0);
    for side in corners.windows(2) {
        let spans = (side[0].distance(side[1]) / 3.6).round() as u32;
        let piers: Vec<_> = spaced(0.0, 1.0, spans + 1).map(|part| side[0].lerp(side[1], part)).collect();
        for &at in &piers[1..] {
            builder.stand(&pier, at, 0.0, 1.0);
        }
        builder.add_all(piers.windows(2).map(|ends| railing(ends[0], ends[1]).of(palette.iron)));
    }
}

/// Thin upright bars between rails. The ends may be at different heights.
pub fn railing(from: Vec3, to: Vec3) -> Mesh {
    let rail = |height, radius| Mesh::rod(from + Vec3::Y * height, to + Vec3::Y * height, radius, 6);
    let bars = spaced(0.0, 1.0, (from.distance(to) / 0.16) as u32).map(|part| from.lerp(to, part));
    let bars = bars.map(|foot| Mesh::lathe(&[[0.011, -0.02], [0.011, 0.92]], 4).moved(foot));
    Mesh::joined(bars.chain([rail(0.92, 0.024), rail(0.78, 0.012), rail(0.12, 0.012)]))
}
