//! The valley round the station: fields, trees, and a viaduct far down the line, before the tunnel.

use glam::{Vec2, Vec3, Vec3Swizzles};
use image::imageops::thumbnail;
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::noise::{Random, noise};
use shadowlab_scene::procedural::plants::{DARK_GREEN, GREEN, Nursery};
use shadowlab_scene::procedural::{linear, smoothstep, spaced, textures};

use super::shapes::{arch, spandrels};
use super::{GROUND, Palette, TRACK};
use crate::level::Level;

/// The z of the tunnel's mouth, and of the viaduct.
pub const TUNNEL: f32 = -130.0;
const VIADUCT: f32 = -95.0;
const REACH: f32 = 190.0;

pub fn add(level: &mut Level, palette: &Palette, nursery: &mut Nursery) {
    let grass = level.textured("Grass", 0xffffff, thumbnail(&textures::grass(), 128, 128));
    level.add("Terrain", Vec3::ZERO, [terrain().of(grass)]);
    let span = level.prop("Viaduct arch", [archway(5.0, 8.5, 15.0, 1.0).coloured(0xf0e4dc)]);
    for index in -7..=7 {
        level.stand(span, [TRACK + 12.0 * index as f32, GROUND, VIADUCT], 0.0);
    }
    let dark = Mesh::cuboid([-3.0, 0.0, -14.0], [3.0, 7.0, -1.0]).of(palette.iron);
    level.add("Tunnel", [TRACK, GROUND, TUNNEL], [archway(2.6, 3.5, 8.0, 4.0), dark]);
    trees(level, nursery);
}

/// An arch on two piers, 4 m deep.
fn archway(radius: f32, spring: f32, top: f32, pier: f32) -> Mesh {
    let curve: Vec<_> = arch(radius, 8).into_iter().map(|at| at + Vec2::Y * spring).collect();
    let half = radius + pier;
    let piers = [-1.0, 1.0].map(|side| Mesh::cuboid([side * radius, -0.05, -2.0], [side * half, top, 2.0]));
    let coping = Mesh::cuboid([-half, top - 0.1, -2.3], [half, top + 0.5, 2.3]);
    Mesh::joined(piers.into_iter().chain([spandrels(&curve, top, [-2.0, 2.0]), coping]))
}

/// Level round the station and along the line, with hills beyond.
fn height(at: Vec2) -> f32 {
    let across = smoothstep(22.0, 85.0, (at.x - TRACK).abs());
    let along = smoothstep(TUNNEL + 2.0, TUNNEL - 45.0, at.y).max(smoothstep(40.0, 130.0, at.y));
    let hills = 14.0 + 20.0 * noise(at / 400.0 + 0.2, 6);
    // The hills are lower beside the station, to leave it a wide sky.
    GROUND + hills * across.max(along) * smoothstep(10.0, 115.0, at.length())
}

fn ground(at: Vec2) -> Vec3 {
    Vec3::new(at.x, height(at), at.y)
}

fn terrain() -> Mesh {
    const CELLS: u32 = 32;
    // Cells are smallest in the middle.
    let place = |index: u32| {
        let part = 2.0 * index as f32 / CELLS as f32 - 1.0;
        REACH * part * (0.6 + 0.4 * part * part)
    };
    let sheet = Mesh::grid(CELLS, CELLS, |column, row| {
        let at = Vec2::new(place(column), -place(row));
        let slope = |step: Vec2| (height(at + step) - height(at - step)) / 2.0;
        (ground(at), Vec3::new(-slope(Vec2::X), 1.0, -slope(Vec2::Y)).normalize())
    });
    let colour = |at: Vec3| {
        let field = linear(0x94b464).lerp(linear(0xc8c47c), smoothstep(0.4, 0.8, noise(at.xz() / 400.0, 11)));
        field.lerp(linear(0xa3bccb), 0.7 * smoothstep(60.0, REACH, at.length()))
    };
    Mesh { uvs: sheet.positions.iter().map(|at| at.xz() / 7.0).collect(), ..sheet }.tinted(colour)
}

/// Where a tree stands: deep in a slope, but with its root barely under level ground. A camera from a file orbits
/// the middle of its sight line in the scene's box, and a deeper box would put that far beyond the station.
fn planted(at: Vec2, scale: f32) -> Vec3 {
    const ROOT: f32 = 0.5;
    ground(at).with_y((height(at) - 0.4).max(GROUND + ROOT * scale - 0.1))
}

fn trees(level: &mut Level, nursery: &mut Nursery) {
    let mut random = Random(3);
    let tree = level.prop("Tree", nursery.tree(GREEN));
    for (at, scale) in [
        ([5.8, 20.1], 1.7),
        ([-18.5, 1.0], 1.5),
        ([-19.0, 16.0], 1.4),
        ([-11.5, -21.0], 1.6),
        ([21.0, -5.0], 1.4),
        ([15.5, -46.0], 1.5),
        ([-9.0, -44.0], 1.5),
    ] {
        level.stand_scaled(tree, planted(at.into(), scale), random.degrees(), scale);
    }
    let above_ground =
        |part: Mesh| Mesh { positions: part.positions.iter().map(|at| at.with_y(at.y.max(-0.1))).collect(), ..part };
    let bush = level.prop("Bush", nursery.bush(Vec3::Y * 0.5, 1.0, 90, DARK_GREEN).map(above_ground));
    for at in [[5.6, 6.4], [8.6, 1.4], [7.8, -3.5], [10.4, -11.0], [11.5, -2.0], [-16.8, 6.4], [-7.0, -15.0]] {
        level.stand_scaled(bush, ground(at.into()), random.degrees(), random.between(0.7, 1.2));
    }
    let far_tree = level.prop("Far tree", nursery.round_tree(50, [0x628a58, 0xa0bc74]));
    for degrees in spaced(-80.0, 260.0, 14) {
        let copse = Vec2::from_angle(degrees.to_radians()) * random.between(55.0, 85.0);
        for _ in 0..4 {
            let at = copse + random.direction().xz() * 10.0;
            if (at.x - TRACK).abs() > 11.0 || at.y > 0.0 {
                let (degrees, scale) = (random.degrees(), random.between(1.0, 1.7));
                level.stand_scaled(far_tree, planted(at, scale), degrees, scale);
            }
        }
    }
}
