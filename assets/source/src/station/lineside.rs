//! What stands across the line: telegraph wires, a signal, a water tower and its wind pump.

use glam::Vec3;
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::{around, spaced};

use super::shapes::{bar, ring, wire};
use super::{GROUND, Palette, SECONDS};
use crate::level::Level;

/// From one telegraph pole to the next.
const SPAN: f32 = 24.0;

pub fn add(level: &mut Level, palette: &Palette) {
    let (pole, wires) = (level.prop("Telegraph pole", pole(palette)), level.prop("Telegraph wires", wires(palette)));
    for index in 0..6 {
        let at = [9.0, GROUND, 14.0 - SPAN * index as f32];
        level.stand(pole, at, 0.0);
        if index > 0 {
            level.stand(wires, at, 0.0);
        }
    }
    level.add("Signal", [4.3, GROUND, -6.0], signal(palette));
    level.add("Water tower", [14.5, GROUND, -13.0], water_tower(palette));
    let pump = Vec3::new(13.0, GROUND, -28.0);
    let vane = Mesh::prism(&[[0.9, -0.1], [2.2, -0.5], [2.2, 0.5], [0.9, 0.1]], -0.01, 0.01).of(palette.red);
    let tail = [vane, bar(Vec3::X * -0.5, Vec3::X, 0.1).of(palette.iron)];
    let tail = tail.map(|part| part.turned(Vec3::Y, 90.0).moved(Vec3::Y * 10.0));
    level.add("Wind pump", pump, tail.into_iter().chain([trestle(1.1, 0.1, 10.0, 5, 0.04).of(palette.iron)]));
    let wheel = level.add("Wind pump wheel", pump + Vec3::new(0.0, 10.0, 0.5), wheel(palette));
    level.spin(wheel, Vec3::Z, 2, SECONDS);
}

/// The x and y at which a pole holds each wire.
const INSULATORS: [[f32; 2]; 4] = [[-0.6, 7.1], [0.6, 7.1], [-0.6, 6.5], [0.6, 6.5]];

fn pole(palette: &Palette) -> Vec<Mesh> {
    let arms = [6.9, 6.3].map(|y| Mesh::block(1.5, 0.08, 0.08).moved([0.0, y, 0.09]));
    let wood = Mesh::joined(arms.into_iter().chain([Mesh::cylinder(0.1, 7.4, 7).moved(Vec3::Y * -0.05)]));
    let insulators = INSULATORS.map(|[x, y]| Mesh::cone(0.05, 0.2, 5).moved([x, y - 0.13, 0.09]).of(palette.cream));
    insulators.into_iter().chain([wood.of(palette.timber)]).collect()
}

/// They sag from one pole to the next along +Z.
fn wires(palette: &Palette) -> [Mesh; 4] {
    INSULATORS.map(|[x, y]| {
        let point = |part: f32| Vec3::new(x, y - 2.4 * part * (1.0 - part), 0.09 + SPAN * part);
        wire(spaced(0.0, 1.0, 9).map(point), 0.012).of(palette.iron)
    })
}

fn signal(palette: &Palette) -> Vec<Mesh> {
    let stile = |x| wire([Vec3::new(x, 0.0, -0.9), Vec3::new(x, 5.2, -0.1)], 0.02);
    let rung = |part: f32| wire([-0.18, 0.18].map(|x| Vec3::new(x, 5.2 * part, 0.8 * part - 0.9)), 0.014);
    let ladder = [-0.18, 0.18].map(stile).into_iter().chain(spaced(0.06, 0.96, 16).map(rung));
    vec![
        Mesh::block(0.17, 5.9, 0.17).moved(Vec3::Y * -0.05).of(palette.cream),
        Mesh::cone(0.1, 0.45, 6).moved(Vec3::Y * 5.85).of(palette.red),
        Mesh::cuboid([-1.25, 5.2, 0.09], [0.25, 5.46, 0.11]).of(palette.red),
        Mesh::cuboid([-1.02, 5.19, 0.08], [-0.84, 5.47, 0.12]).of(palette.cream),
        Mesh::joined(ladder).of(palette.iron),
    ]
}

/// Four legs with cross braces, which taper from one half width to another.
fn trestle(foot: f32, head: f32, height: f32, storeys: u32, radius: f32) -> Mesh {
    let corner = |side: f32, storey: u32| {
        Vec3::new(side * foot, -0.05, foot).lerp(Vec3::new(side * head, height, head), storey as f32 / storeys as f32)
    };
    let brace = |storey, side: f32| wire([corner(side, storey), corner(-side, storey + 1)], 0.4 * radius);
    let braces = (0..storeys).flat_map(|storey| [brace(storey, -1.0), brace(storey, 1.0)]);
    let face = Mesh::joined(braces.chain([wire([corner(1.0, 0), corner(1.0, storeys)], radius)]));
    Mesh::joined(around(4).map(|degrees| face.clone().turned(Vec3::Y, degrees)))
}

fn water_tower(palette: &Palette) -> Vec<Mesh> {
    let hoop = |y| Mesh::lathe(&[[1.72, y], [1.72, y + 0.08]], 18).of(palette.iron);
    let mut parts = vec![
        trestle(1.5, 1.1, 4.5, 2, 0.12).of(palette.iron),
        Mesh::cylinder(1.7, 2.4, 18).moved(Vec3::Y * 4.4).of(palette.timber),
        Mesh::cone(1.95, 0.9, 18).moved(Vec3::Y * 6.78).of(palette.red),
    ];
    parts.extend(spaced(4.7, 6.3, 3).map(hoop));
    parts
}

fn wheel(palette: &Palette) -> Vec<Mesh> {
    let sail = Mesh::prism(&[[0.4, -0.06], [1.6, -0.2], [1.6, 0.2], [0.4, 0.06]], -0.005, 0.005).turned(Vec3::X, 25.0);
    let sails = around(12).map(|degrees| sail.clone().turned(Vec3::Z, degrees).of(palette.cream));
    sails.chain([ring(1.1, 1.14, 0.03, 12), ring(0.05, 0.45, 0.06, 12)].map(|rim| rim.of(palette.iron))).collect()
}
