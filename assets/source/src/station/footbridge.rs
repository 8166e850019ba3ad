//! A lattice footbridge over the line, with a flight of open stairs at each end.

use glam::Vec3;
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::spaced;

use super::Palette;
use super::shapes::{bar, wire};
use crate::level::Level;

const DECK: f32 = 4.2;
const HALF_WIDTH: f32 = 0.8;
const PARAPET: f32 = 1.1;
/// The x of each flight, and the z of the span.
const ENDS: [f32; 2] = [-3.7, 6.0];
const CROSSING: f32 = -23.5;

pub fn add(level: &mut Level, palette: &Palette) {
    level.add("Footbridge", Vec3::Z * CROSSING, span(palette));
    let stairs = level.prop("Footbridge stairs", stairs(palette));
    for x in ENDS {
        level.stand(stairs, [x, 0.0, CROSSING], 0.0);
    }
}

fn span(palette: &Palette) -> Vec<Mesh> {
    let [left, right] = [ENDS[0] - HALF_WIDTH, ENDS[1] + HALF_WIDTH];
    let corners = [[left, HALF_WIDTH], [left, -HALF_WIDTH], [right, -HALF_WIDTH], [right, HALF_WIDTH]];
    let front = [[left + 2.0 * HALF_WIDTH, HALF_WIDTH], [right - 2.0 * HALF_WIDTH, HALF_WIDTH]];
    let mut parts = vec![Mesh::cuboid([left, DECK - 0.1, -HALF_WIDTH], [right, DECK, HALF_WIDTH]).of(palette.timber)];
    for ends in corners.windows(2).chain([&front[..]]) {
        let [from, to] = [ends[0], ends[1]].map(|[x, z]| Vec3::new(x, DECK - 0.08, z));
        let up = Vec3::Y * (PARAPET + 0.08);
        parts.extend([bar(from, to, 0.18), bar(from + up, to + up, 0.09)].map(|chord| chord.of(palette.green)));
        let feet: Vec<_> =
            spaced(0.0, 1.0, (from.distance(to) / 0.7) as u32 + 1).map(|part| from.lerp(to, part)).collect();
        let crosses = feet.windows(2).flat_map(|feet| [[feet[0], feet[1] + up], [feet[0] + up, feet[1]]]);
        parts.push(Mesh::joined(crosses.map(|ends| wire(ends, 0.028))).of(palette.cream));
    }
    parts
}

/// The origin is under the middle of the landing, and the flight comes down along +Z.
fn stairs(palette: &Palette) -> Vec<Mesh> {
    const STEPS: u32 = 22;
    let (head, foot) = (Vec3::new(0.0, DECK, HALF_WIDTH), Vec3::new(0.0, 0.0, HALF_WIDTH + 6.2));
    let treads = || (1..STEPS).map(|step| head.lerp(foot, step as f32 / STEPS as f32));
    let tread = Mesh::block(2.0 * HALF_WIDTH, 0.04, 0.3).moved(Vec3::Y * -0.04).of(palette.timber);
    let mut parts: Vec<_> = treads().map(|at| tread.clone().moved(at)).collect();
    for side in [-HALF_WIDTH, HALF_WIDTH].map(|x| Vec3::X * x) {
        let up = Vec3::Y * PARAPET;
        let stringer = bar(head + side, foot + side, 0.17).moved(Vec3::Y * -0.08);
        let posts = [(-HALF_WIDTH, DECK), (HALF_WIDTH, DECK), (foot.z, 0.0)]
            .map(|(z, floor)| Mesh::block(0.15, floor + PARAPET + 0.15, 0.15).moved(side + Vec3::new(0.0, -0.02, z)));
        let frame = posts.into_iter().chain([stringer, bar(head + side + up, foot + side + up, 0.07)]);
        parts.push(Mesh::joined(frame).of(palette.green));
        parts.push(Mesh::joined(treads().map(|at| wire([at + side, at + side + up], 0.016))).of(palette.cream));
    }
    parts
}
