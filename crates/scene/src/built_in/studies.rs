//! Plain scenes, each made to show a few faults with nothing in the way.

use glam::Vec3;

use super::view;
use crate::procedural::spaced;
use crate::{Builder, Mesh, Sun};

/// Coral, amber, teal and blue.
pub fn paints(builder: &mut Builder) -> [usize; 4] {
    [0xe08468, 0xecc06c, 0x6cb2a8, 0x7c9cd0].map(|colour| builder.paint(colour))
}

pub fn shapes(builder: &mut Builder) {
    let [coral, amber, teal, blue] = paints(builder);
    let ramp = Mesh::prism(&[[-2.0, 0.0], [2.0, 0.0], [2.0, 1.2]], -1.0, 1.0);
    let coarse_sphere = Mesh::sphere(0.6, 10).moved([0.2, 0.6, 0.2]);
    let card = Mesh::block(0.001, 1.0, 1.3).turned(Vec3::Y, -15.0).moved([-2.6, 0.0, 2.7]);
    for shape in [
        Mesh::plane(60.0, 60.0),
        ramp.moved([2.6, 0.0, -2.6]),
        Mesh::block(1.4, 1.4, 1.4).turned(Vec3::Y, 25.0).moved([-3.8, 0.0, -1.8]).of(coral),
        Mesh::cylinder(0.4, 2.4, 40).moved([-0.6, 0.0, -2.2]).of(blue),
        Mesh::sphere(0.7, 48).moved([-2.2, 0.7, 0.3]).of(amber),
        coarse_sphere.of(teal),
        Mesh::cone(0.55, 1.5, 40).moved([2.3, 0.0, 0.2]).of(coral),
        Mesh::torus(0.55, 0.14, 48).turned(Vec3::X, 90.0).turned(Vec3::Y, -50.0).moved([4.1, 0.69, 0.8]).of(amber),
        card.of(blue),
    ] {
        builder.add(shape);
    }
    let dark = builder.paint(0x56606a);
    for (x, radius) in spaced(-0.4, 2.0, 5).zip([0.04, 0.02, 0.01, 0.005, 0.0025]) {
        builder.add(Mesh::cylinder(radius, 1.5, 12).moved([x, 0.0, 3.2]).of(dark));
    }
    builder.camera(view([0.8, 4.6, 9.6], [0.4, 0.3, 0.2], 42.0)).light(Sun::default().placed_at(-70.0, 35.0));
}

pub fn layers(builder: &mut Builder) {
    let [coral, amber, teal, blue] = paints(builder);
    let sun = Sun::default().placed_at(-165.0, 62.0);
    // A plate whose underside is at a height, and whose shadow is centred on a point of the ground.
    let plate = |size: f32, [x, z]: [f32; 2], height: f32| {
        let to_sun = sun.to_light().as_vec3();
        Mesh::block(size, 0.02, size).moved(Vec3::new(x, 0.0, z) + to_sun * height / to_sun.y)
    };
    builder.add(Mesh::plane(60.0, 60.0));
    for (x, height, paint) in [(1.2, 0.1, amber), (-1.3, 1.0, coral), (-3.8, 3.75, teal)] {
        builder.add(plate(1.6, [x, 1.6], height).of(paint));
    }
    // The edge of the high plate's shadow crosses the low one's, and that is where light bleeds.
    builder.add(plate(2.8, [4.4, 0.6], 1.6).of(blue));
    builder.add(plate(2.0, [5.4, 1.6], 6.0).of(coral));
    builder.camera(view([0.6, 8.6, 10.5], [0.6, 2.7, 0.0], 44.0)).light(sun);
}
