//! A country terminus on a summer's afternoon. The line runs along -Z, and the platform is at y = 0 with its edge at
//! x = 0. The hall is on the -X side, and the sun on the other.
//!
//! Parts that meet are sunk a little into each other, so that no two faces that show lie in one plane.

mod canopy;
mod footbridge;
mod furniture;
pub mod hall;
mod interior;
mod landscape;
mod lineside;
mod palette;
mod platform;
mod shapes;
mod train;

use glam::Vec3;
use palette::Palette;
use shadowlab_scene::Sun;

use crate::level::{Clip, Content, Lamp, LampKind, Level, Pose};
use crate::walk;

/// How long the walk lasts, and so everything else that moves.
const SECONDS: f32 = 10.0;
/// The height of the grass round the station.
const GROUND: f32 = -1.0;
/// The x of the middle of the track.
const TRACK: f32 = 1.6;
const LAMPLIGHT: u32 = 0xffdcae;

pub fn model() -> Level {
    let mut level = Level::new("Station");
    let palette = Palette::new(&mut level);
    let mut nursery = level.nursery();
    cameras(&mut level);
    let to_sun = Sun::default().placed_at(65.0, 33.0).to_light().as_vec3();
    let sun = Lamp { kind: LampKind::Sun, colour: 0xfff5e4, intensity: 3.0 };
    level.node("Sun", Pose::looking(to_sun * 30.0, Vec3::ZERO), Content::Lamp(sun));
    hall::add(&mut level, &palette);
    interior::add(&mut level, &palette);
    canopy::add(&mut level, &palette);
    platform::add(&mut level, &palette);
    furniture::add(&mut level, &palette, &mut nursery);
    footbridge::add(&mut level, &palette);
    train::add(&mut level, &palette);
    lineside::add(&mut level, &palette);
    landscape::add(&mut level, &palette, &mut nursery);
    level
}

fn cameras(level: &mut Level) {
    let lens = |fov_degrees| Content::Camera { fov_degrees };
    level.node("Platform view", Pose::looking([-1.5, 2.75, 17.2], [-3.5, 1.35, 0.0]), lens(50.0));
    level.node("Hall view", Pose::looking([-7.4, 1.9, 2.2], [-10.2, 1.0, -7.0]), lens(62.0));
    level.node("Footbridge view", Pose::looking([4.6, 6.2, -22.9], [-3.2, 1.0, -5.0]), lens(50.0));
    // Across the yard, in at the hall's end door, out at its side door, and along the platform.
    let views = [
        ([-6.8, 1.65, 8.6], [-7.4, 1.3, 3.0]),
        ([-8.5, 1.65, 6.2], [-9.3, 1.2, 0.0]),
        ([-9.2, 1.65, 2.9], [-9.6, 1.1, -4.0]),
        ([-9.1, 1.65, -0.4], [-8.6, 1.1, -7.0]),
        ([-7.7, 1.65, -3.3], [-3.5, 1.1, -7.6]),
        ([-4.7, 1.65, -4.1], [1.0, 1.2, -7.6]),
        ([-2.7, 1.65, -6.2], [-0.8, 1.2, -14.0]),
    ];
    let poses = walk::poses(&views, SECONDS);
    let node = level.node("Walk", poses[0], lens(60.0));
    level.clips.push(Clip { node, seconds: SECONDS, poses });
}

/// A spot that shines from a point towards another.
fn spot(level: &mut Level, name: &'static str, [from, at]: [Vec3; 2], half_angle_degrees: f32, intensity: f32) {
    let lamp = Lamp { kind: LampKind::Spot { range: 9.0, half_angle_degrees }, colour: LAMPLIGHT, intensity };
    level.node(name, Pose::looking(from, at), Content::Lamp(lamp));
}
