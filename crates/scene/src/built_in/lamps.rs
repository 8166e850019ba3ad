//! A walled court at night, lit by bulbs alone. No fitting surrounds a bulb, as it would shade the whole court.

use glam::{DVec3, Vec3};

use super::view;
use crate::procedural::{around, linear, spaced, textures};
use crate::{Builder, Bulb, Emitter, Light, LightName, Mesh, Spot};

pub fn fill(builder: &mut Builder) {
    court(builder);
    furnish(builder);
    let bulb = |position: [f64; 3], range| Bulb { position: position.into(), range, ..Bulb::default() };
    let spot = |from: [f64; 3], at: [f64; 3], half_angle| {
        let direction = (DVec3::from(at) - DVec3::from(from)).normalize();
        Emitter::Spot(Spot { bulb: bulb(from, 20.0), direction, half_angle })
    };
    for (name, emitter, colour, brightness) in [
        ("Rotunda lamp", Emitter::Point(bulb([0.0, 2.1, -1.0], 16.0)), 0xffd9a8, 1.0),
        ("Grille spot", spot([-7.4, 4.2, 3.6], [-3.0, 0.0, 3.0], 32.0), 0xc4dcff, 1.0),
        ("Urn spot", spot([3.0, 3.6, 6.0], [5.6, 0.6, 1.6], 26.0), 0xfff4e0, 0.9),
        ("Corner lamp", Emitter::Point(bulb([6.4, 1.3, -5.2], 9.0)), 0x58d8d0, 0.8),
    ] {
        let (name, colour) = (LightName::new(name), linear(colour).as_dvec3());
        builder.light(Light { name, emitter, brightness, colour, on: true });
    }
    builder.camera(view([1.0, 7.2, 12.0], [0.0, 0.3, -0.4], 48.0));
}

fn court(builder: &mut Builder) {
    let paving = builder.textured(0xe4ddd0, textures::paving());
    let plaster = builder.textured(0xeee4d4, textures::plaster());
    builder.add(Mesh::cuboid([-8.6, -0.3, -7.6], [8.6, 0.0, 9.0]).box_mapped(4.8).of(paving));
    for wall in [
        Mesh::cuboid([-8.4, -0.1, -7.3], [8.4, 4.6, -7.0]),
        Mesh::cuboid([-8.3, -0.1, -7.1], [-8.0, 4.5, 8.8]),
        Mesh::cuboid([8.0, -0.1, -7.1], [8.3, 4.5, 8.8]),
        // 2 cm thick, with the coloured light behind it, to show leaks.
        Mesh::cuboid([4.99, -0.1, -7.1], [5.01, 2.6, -4.2]),
    ] {
        builder.add(wall.box_mapped(3.0).of(plaster));
    }
    let pillar = [Mesh::cylinder(0.19, 2.9, 20), Mesh::block(0.52, 0.2, 0.52).moved(Vec3::Y * -0.02)];
    let centre = Vec3::new(0.0, 0.0, -1.0);
    let pillar = builder.model(pillar.map(|part| part.moved(Vec3::X * 2.6).of(plaster)));
    for degrees in around(8) {
        builder.stand(&pillar, centre, degrees + 22.5, 1.0);
    }
    let ring = [[2.36, 2.88], [2.84, 2.88], [2.84, 3.16], [2.36, 3.16], [2.36, 2.88]];
    builder.add(Mesh::lathe(&ring, 48).moved(centre).of(plaster));
}

fn furnish(builder: &mut Builder) {
    let [iron, clay] = [0x565c62, 0xd08a64].map(|colour| builder.paint(colour));
    let uprights = spaced(1.8, 4.8, 11).map(|z| Mesh::rod([-5.4, -0.02, z], [-5.4, 2.7, z], 0.022, 8));
    let rails = spaced(0.3, 2.7, 9).map(|y| Mesh::rod([-5.4, y, 1.75], [-5.4, y, 4.85], 0.016, 8));
    builder.add(Mesh::joined(uprights.chain(rails)).of(iron));
    let screen = spaced(5.3, 7.7, 9).map(|x| Mesh::block(0.08, 2.2, 0.08).moved([x, -0.02, -3.8]));
    builder.add(Mesh::joined(screen).of(iron));
    let urn = [[0.25, -0.01], [0.44, 0.35], [0.5, 0.7], [0.4, 1.0], [0.18, 1.2], [0.26, 1.36], [0.0, 1.3]];
    builder.add(Mesh::lathe(&urn, 24).moved([5.1, 0.0, 2.3]).of(clay));
    builder.add(Mesh::sphere(0.4, 32).moved([0.3, 0.4, 3.2]).of(clay));
    builder.add(Mesh::block(1.0, 1.0, 1.0).turned(Vec3::Y, 30.0).moved([-5.2, -0.01, -4.0]).of(clay));
}
