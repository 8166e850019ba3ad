//! Small scenes in which common settings go wrong, for the lessons.

use glam::{DVec3, Vec3};

use super::studies::paints;
use super::view;
use crate::procedural::spaced;
use crate::{Builder, Bulb, Emitter, Mesh, Sun};

const WALL: f32 = 0.02;

pub fn avenue(builder: &mut Builder) {
    let [coral, amber, teal, blue] = paints(builder);
    builder.add(Mesh::plane(900.0, 900.0));
    let pickets = spaced(-2.8, 2.8, 15).map(|z| Mesh::block(0.08, 1.1, 0.08).moved([0.0, 0.0, z]).of(teal));
    let pillar = Mesh::block(0.4, 3.2, 0.4).moved([0.0, 0.0, 3.2]).of(coral);
    let bay = builder.model(pickets.chain([pillar, Mesh::block(0.05, 0.08, 6.4).moved(Vec3::Y * 0.85).of(teal)]));
    for z in spaced(0.0, -192.0, 31) {
        builder.stand(&bay, [-2.0, 0.0, z], 0.0, 1.0);
    }
    // Off to the side, a sheet with no back lies on four posts.
    let posts = [[-1.4, -1.4], [1.4, -1.4], [-1.4, 1.4], [1.4, 1.4]];
    let posts = posts.map(|[x, z]| Mesh::block(0.08, 2.0, 0.08).moved([x, 0.0, z]).of(blue));
    let awning = builder.model(posts.into_iter().chain([Mesh::plane(3.0, 3.0).moved(Vec3::Y * 2.0).of(amber)]));
    builder.stand(&awning, [30.0, 0.0, 0.0], 0.0, 1.0);
    builder.add(Mesh::block(6.0, 90.0, 6.0).moved([3.5, 0.0, 304.0]).of(blue));
    builder.camera(view([0.8, 2.2, 4.0], [-0.6, 0.0, -4.0], 50.0)).light(Sun::default().placed_at(-75.0, 25.0));
}

pub fn plain(builder: &mut Builder) {
    let [coral, ..] = paints(builder);
    builder.add(Mesh::plane(1e5, 1e5)).add(Mesh::block(1.0, 1.0, 1.0).of(coral));
    builder.camera(view([1.0, 1.8, 4.0], [0.4, 0.4, 0.0], 45.0)).light(Sun::default().placed_at(-110.0, 30.0));
}

pub fn room(builder: &mut Builder) {
    let (near, far) = (2.0 + WALL, -2.0 - WALL);
    let sides = [far, 2.0].map(|z| Mesh::cuboid([far, 0.0, z], [near, 3.0, z + WALL]));
    let ends = [far, 2.0].map(|x| Mesh::cuboid([x, 0.0, far], [x + WALL, 3.0, near]));
    // The roof has a gap, which lets in the only true patch of sun.
    let roof = [
        ([far, far], [near, -0.4]),
        ([far, 0.4], [near, near]),
        ([far, far], [-0.4, near]),
        ([0.4, far], [near, near]),
    ];
    let roof = roof.map(|([left, back], [right, front])| Mesh::cuboid([left, 3.0, back], [right, 3.0 + WALL, front]));
    builder.add(Mesh::plane(60.0, 60.0)).add_all(sides.into_iter().chain(ends).chain(roof));
    builder.camera(view([-1.2, 1.5, 1.8], [0.6, 1.3, -2.0], 75.0)).light(Sun::default().placed_at(-50.0, 48.0));
}

pub fn partition(builder: &mut Builder) {
    let [coral, amber, teal, _] = paints(builder);
    builder.add_all([
        Mesh::plane(8.0, 8.0),
        Mesh::cuboid([-4.0, 0.0, -2.2], [4.0, 2.6, -2.0]),
        Mesh::block(WALL, 2.6, 6.0).moved([0.0, 0.0, 1.0]).of(teal),
        Mesh::block(0.7, 0.7, 0.7).turned(Vec3::Y, 30.0).moved([-1.9, 0.0, -0.6]).of(coral),
        Mesh::sphere(0.35, 32).moved([1.2, 0.35, -0.4]).of(amber),
    ]);
    let bulb = Bulb { position: DVec3::new(-0.4, 0.6, 0.4), range: 12.0, radius: 0.02, ..Bulb::default() };
    builder.camera(view([0.7, 4.2, 5.2], [0.2, 0.4, -0.2], 42.0)).light(Emitter::Point(bulb));
}
