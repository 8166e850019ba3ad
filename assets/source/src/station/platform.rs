//! The platforms and the yard, with their fences and steps.

use glam::{Vec2, Vec3};
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::spaced;

use super::palette::BRICK_PERIOD;
use super::shapes::bar;
use super::{GROUND, Palette};
use crate::level::Level;

/// The length of one piece of fence.
const PANEL: f32 = 2.0;

pub fn add(level: &mut Level, palette: &Palette) {
    let edge = [
        Mesh::cuboid([-0.4, -0.14, -27.0], [0.08, 0.0, 21.0]).of(palette.cream),
        Mesh::cuboid([-0.5, GROUND - 0.05, -26.9], [-0.1, -0.1, 20.9]).box_mapped(BRICK_PERIOD).of(palette.brick),
    ];
    level.add("Platform", Vec3::ZERO, slab(palette, [-5.0, -27.0], [-0.4, 21.0]).into_iter().chain(edge));
    level.add("Yard", Vec3::ZERO, slab(palette, [-15.0, -13.0], [-5.0, 21.0]));
    level.add("Bridge landing", Vec3::ZERO, slab(palette, [4.2, -27.0], [7.4, -13.0]));
    let steps = (1..6).map(|step| {
        let step = step as f32;
        Mesh::cuboid([-1.0, GROUND - 0.05, 0.32 * (step - 1.0)], [1.0, GROUND * step / 6.0, 0.32 * step])
    });
    let steps = level.prop("Steps", steps);
    level.stand(steps, [6.0, 0.0, -13.0], 0.0);
    level.stand(steps, [-15.0, 0.0, 9.8], 270.0);
    let panel = level.prop("Fence", [fence().of(palette.cream)]);
    for (from, to) in [
        ([-14.8, 20.8], [-14.8, 10.8]),
        ([-14.8, 8.8], [-14.8, -13.2]),
        ([-14.8, -12.8], [-4.8, -12.8]),
        ([-4.8, -12.8], [-4.8, -26.8]),
        ([-0.8, 20.8], [-14.8, 20.8]),
        ([-0.3, 6.8], [-0.3, 20.8]),
    ] {
        let (from, run) = (Vec2::from(from), Vec2::from(to) - Vec2::from(from));
        for count in 0..(run.length() / PANEL + 0.01) as u32 {
            let at = from + run.normalize() * PANEL * count as f32;
            level.stand(panel, [at.x, 0.0, at.y], -run.to_angle().to_degrees());
        }
    }
}

/// Paving on a brick wall, between two corners in x and z.
fn slab(palette: &Palette, [left, back]: [f32; 2], [right, front]: [f32; 2]) -> [Mesh; 2] {
    let wall = Mesh::cuboid([left + 0.06, GROUND - 0.05, back + 0.06], [right - 0.06, -0.1, front - 0.06]);
    let paving = Mesh::cuboid([left, -0.12, back], [right, 0.0, front]);
    [wall.box_mapped(BRICK_PERIOD).of(palette.brick), paving.box_mapped(4.0).of(palette.paving)]
}

/// It runs along +X from a post at the origin.
fn fence() -> Mesh {
    let picket = Mesh::prism(&[[-0.04, 0.08], [0.04, 0.08], [0.04, 1.02], [0.0, 1.1], [-0.04, 1.02]], 0.02, 0.04);
    let pickets = spaced(0.17, PANEL - 0.17, 11).map(|x| picket.clone().moved(Vec3::X * x));
    let rails = [0.3, 0.82].map(|y| bar([0.0, y, 0.0], [PANEL, y, 0.0], 0.05));
    // The second post hides within the first of the next piece.
    let posts =
        [(0.0, 0.1), (PANEL, 0.09)].map(|(x, width)| Mesh::block(width, 1.1 + width, width).moved([x, -0.02, 0.0]));
    Mesh::joined(pickets.chain(rails).chain(posts))
}
