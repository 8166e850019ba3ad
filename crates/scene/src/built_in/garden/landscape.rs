//! The valley round the terrace: lawns, an avenue that leads to a temple, and wooded hills.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{Palette, column};
use crate::procedural::noise::{Random, noise};
use crate::procedural::plants::{GREEN, Nursery, OLIVE};
use crate::procedural::{around, linear, smoothstep, spaced, textures};
use crate::{Builder, Mesh};

/// The height of the grass next to the terrace.
pub const LAWN: f32 = -1.1;
const RADIUS: f32 = 190.0;
const TEMPLE: Vec2 = Vec2::new(-0.5, -78.0);

pub fn add(builder: &mut Builder, palette: &Palette, nursery: &mut Nursery) {
    let grass = builder.textured(0xffffff, textures::grass());
    builder.add(terrain().of(grass));
    builder.add(path().box_mapped(3.0).of(palette.stone));
    temple(builder, palette);
    trees(builder, nursery);
}

fn height(at: Vec2) -> f32 {
    let distance = at.length();
    let swell = (noise(at / 400.0, 13) - 0.55) * 4.5 * smoothstep(20.0, 60.0, distance);
    let hills = (5.0 + 27.0 * noise(at / 400.0 + 0.31, 7)) * smoothstep(80.0, 170.0, distance);
    (LAWN + swell + hills).lerp(3.0, smoothstep(32.0, 6.0, at.distance(TEMPLE)))
}

fn ground(at: Vec2) -> Vec3 {
    Vec3::new(at.x, height(at), at.y)
}

fn ground_normal(at: Vec2) -> Vec3 {
    (ground(at + Vec2::Y) - ground(at - Vec2::Y)).cross(ground(at + Vec2::X) - ground(at - Vec2::X)).normalize()
}

/// Distant things are tinted towards the sky, as the air would do.
fn hazy(colour: Vec3, distance: f32) -> Vec3 {
    colour.lerp(linear(0xa3bccb), 0.8 * smoothstep(55.0, RADIUS, distance))
}

fn terrain() -> Mesh {
    const SPOKES: u32 = 150;
    const RINGS: u32 = 52;
    let sheet = Mesh::grid(SPOKES, RINGS, |spoke, ring| {
        let heading = Vec2::from_angle(-TAU * (spoke % SPOKES) as f32 / SPOKES as f32);
        let at = heading * RADIUS * (1.0 - ring as f32 / RINGS as f32).powf(1.3);
        (ground(at), ground_normal(at))
    });
    let colour = |at: Vec3| {
        let ripe = smoothstep(0.4, 0.75, noise(at.xz() / 400.0 + 0.6, 15));
        hazy(linear(0x9db86a).lerp(linear(0xd0c882), ripe), at.length())
    };
    Mesh { uvs: sheet.positions.iter().map(|at| at.xz() / 7.0).collect(), ..sheet }.tinted(colour)
}

/// The middle of the path, from the terrace at 0 to the temple at 1.
fn route(part: f32) -> Vec2 {
    let wind = 2.2 * (part * TAU).sin() * smoothstep(0.0, 0.3, part);
    Vec2::new(0.5, -15.0).lerp(TEMPLE, part) + Vec2::X * wind
}

fn path() -> Mesh {
    const LENGTHS: u32 = 60;
    // The edges dip into the grass.
    const SECTION: [(f32, f32); 4] = [(-1.7, -0.2), (-1.3, 0.12), (1.3, 0.12), (1.7, -0.2)];
    Mesh::grid(3, LENGTHS, |across, along| {
        let (offset, lift) = SECTION[across as usize];
        let at = route(along as f32 / LENGTHS as f32) + Vec2::X * offset;
        (ground(at) + Vec3::Y * lift, ground_normal(at))
    })
}

fn temple(builder: &mut Builder, palette: &Palette) {
    let steps = [[3.1, -1.5], [3.1, -0.25], [2.7, -0.25], [2.7, 0.0], [0.0, 0.0]];
    let frieze = [[0.0, 2.98], [2.4, 2.98], [2.4, 3.4], [2.6, 3.45], [2.6, 3.58], [0.0, 3.6]];
    let dome = Mesh::sphere(2.2, 20).scaled([1.0, 0.7, 1.0]).moved(Vec3::Y * 3.5);
    let dome = Mesh { positions: dome.positions.iter().map(|at| at.with_y(at.y.max(3.2))).collect(), ..dome };
    let mut parts = vec![
        Mesh::lathe(&steps, 24).of(palette.stone),
        Mesh::lathe(&frieze, 24).of(palette.stone),
        dome.of(palette.teal),
    ];
    for degrees in around(8) {
        parts.extend(column(palette).map(|part| part.moved(Vec3::X * 2.1).turned(Vec3::Y, degrees)));
    }
    let temple = builder.model(parts);
    builder.stand(&temple, ground(TEMPLE) + Vec3::Y * 0.7, 22.5, 1.3);
}

fn trees(builder: &mut Builder, nursery: &mut Nursery) {
    let mut random = Random(5);
    let [green, olive] = [GREEN, OLIVE].map(|foliage| builder.model(nursery.tree(foliage)));
    for (model, at, size) in [
        (&green, [-14.2, 10.6], 1.2),
        (&olive, [-17.5, -9.0], 1.35),
        (&green, [-12.5, -19.0], 1.6),
        (&olive, [15.5, -22.0], 1.4),
        (&green, [16.5, -15.0], 2.0),
        (&olive, [-17.0, -36.0], 1.2),
        (&green, [19.0, -42.0], 1.3),
    ] {
        builder.stand(model, ground(at.into()), random.degrees(), size);
    }
    let cypress = builder.model(nursery.cypress());
    for part in spaced(0.16, 0.86, 5) {
        for side in [-6.0, 6.0] {
            builder.stand(&cypress, ground(route(part) + Vec2::X * side), random.degrees(), random.between(0.8, 1.0));
        }
    }
    let woods =
        [([0x628a52, 0xa0bc6c], 60.0..90.0), ([0x6f9468, 0xa2bc84], 90.0..125.0), ([0x7fa08e, 0xa3bda4], 125.0..175.0)];
    for (foliage, distances) in woods {
        let tree = builder.model(nursery.round_tree(60, foliage));
        // Half of the copses are where the first view will see them.
        for degrees in spaced(-122.0, -58.0, 6).chain(spaced(-30.0, 210.0, 6)) {
            let heading = Vec2::from_angle((degrees + random.between(-4.0, 4.0)).to_radians());
            let copse = heading * random.between(distances.start, distances.end);
            for _ in 0..5 {
                let at = copse + random.direction().xz() * 9.0;
                if (at.x - TEMPLE.x).abs() > 11.0 || at.y < TEMPLE.y - 20.0 {
                    builder.stand(&tree, ground(at) - Vec3::Y * 0.8, random.degrees(), random.between(0.8, 1.4));
                }
            }
        }
    }
}
