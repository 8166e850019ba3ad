//! The shell of the booking hall: walls of arched bays, gables with round windows, and a roof with a skylight.

use glam::{Vec2, Vec3};
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::{around, spaced};

use super::Palette;
use super::palette::BRICK_PERIOD;
use super::shapes::{arch, bar, pane, ring, slope, spandrels};
use crate::level::Level;

/// The middle of the floor.
pub const CENTRE: Vec3 = Vec3::new(-9.2, 0.0, -4.0);
pub const BAY: f32 = 2.8;
pub const HALF_WIDTH: f32 = 1.5 * BAY;
pub const HALF_LENGTH: f32 = 2.5 * BAY;
pub const EAVES: f32 = 4.55;
/// From the eaves to the ridge.
pub const RISE: f32 = 2.6;
/// A wall faces +Z. These are the depths of its brick, and of the plaster within.
const BRICK: [f32; 2] = [-0.2, 0.0];
const PLASTER: [f32; 2] = [-0.26, -0.2];
/// Half the width of a window or door, and the height at which its arch starts.
const OPENING: f32 = 0.75;
const SPRING: f32 = 2.5;
const SILL: f32 = 0.9;

pub fn add(level: &mut Level, palette: &Palette) {
    let window = level.prop("Window wall", window_bay(palette));
    let door = level.prop("Door wall", door_bay(palette));
    let panes = level.prop("Glass window", [window_pane(palette)]);
    let fanlight = level.prop("Glass fanlight", fanlight(palette));
    for (degrees, distance, bays) in [
        (90.0_f32, HALF_WIDTH, &[window, window, door, window, window][..]),
        (0.0, HALF_LENGTH, &[window, door, window]),
        (270.0, HALF_WIDTH, &[window; 5]),
        (180.0, HALF_LENGTH, &[window; 3]),
    ] {
        for (index, &bay) in bays.iter().enumerate() {
            let along = (index as f32 - (bays.len() - 1) as f32 / 2.0) * BAY;
            let at = CENTRE + Vec3::new(along, 0.0, distance).rotate_y(degrees.to_radians());
            level.stand(bay, at, degrees);
            level.stand(fanlight, at, degrees);
            if bay == window {
                level.stand(panes, at, degrees);
            }
        }
    }
    let (gable, rose) = (level.prop("Gable", gable(palette)), level.prop("Glass rose", rose(palette)));
    for (degrees, z) in [(0.0, HALF_LENGTH), (180.0, -HALF_LENGTH)] {
        for prop in [gable, rose] {
            level.stand(prop, CENTRE + Vec3::new(0.0, EAVES, z), degrees);
        }
    }
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let pilaster = |[x, z]: [f32; 2]| {
        Mesh::block(0.5, EAVES + 0.1, 0.5).moved([x * (HALF_WIDTH - 0.17), -0.05, z * (HALF_LENGTH - 0.17)])
    };
    level.add("Pilasters", CENTRE, corners.map(pilaster));
    roof(level, palette);
}

/// A wall in two layers, from its shape between two depths.
fn layered(palette: &Palette, wall: impl Fn([f32; 2]) -> Mesh) -> Vec<Mesh> {
    vec![wall(BRICK).box_mapped(BRICK_PERIOD).of(palette.brick), wall(PLASTER).of(palette.cream)]
}

fn opening_arch(radius: f32) -> Vec<Vec2> {
    arch(radius, 8).into_iter().map(|point| point + Vec2::Y * SPRING).collect()
}

/// A bay with an arched opening down to the floor.
fn bay(palette: &Palette) -> Vec<Mesh> {
    let mut parts = layered(palette, |[back, front]| {
        let pier = |side: f32| Mesh::cuboid([side * OPENING, -0.1, back], [side * BAY / 2.0, EAVES, front]);
        Mesh::joined([pier(-1.0), pier(1.0), spandrels(&opening_arch(OPENING), EAVES, [back, front])])
    });
    let (inner, outer) = (opening_arch(OPENING - 0.02), opening_arch(OPENING + 0.2));
    parts.extend(
        (1..inner.len())
            .map(|at| Mesh::prism(&[inner[at - 1], outer[at - 1], outer[at], inner[at]].map(Vec2::into), -0.06, 0.05)),
    );
    parts.push(Mesh::cuboid([-BAY / 2.0, EAVES - 0.3, -0.05], [BAY / 2.0, EAVES - 0.08, 0.07]));
    for side in [-1.0, 1.0] {
        let (near, far) = (side * (OPENING - 0.01), side * BAY / 2.0);
        parts.push(Mesh::cuboid([near, -0.05, -0.05], [far, 0.4, 0.05]));
        parts.push(Mesh::cuboid([near, -0.05, -0.29], [far, SILL, -0.22]).of(palette.green));
    }
    let hub = Vec3::new(0.0, SPRING, -0.1);
    let spokes = arch(OPENING, 4).into_iter().map(|tip| bar(hub, hub + tip.extend(0.0), 0.05));
    parts.push(Mesh::joined(spokes).of(palette.cream));
    parts
}

fn window_bay(palette: &Palette) -> Vec<Mesh> {
    let mut parts = bay(palette);
    let under_sill = |[back, front]: [f32; 2]| Mesh::cuboid([-OPENING, -0.1, back], [OPENING, SILL, front]);
    parts.push(under_sill(BRICK).box_mapped(BRICK_PERIOD).of(palette.brick));
    parts.push(under_sill([-0.28, -0.2]).of(palette.green));
    parts.push(Mesh::cuboid([-OPENING, -0.05, -0.05], [OPENING, 0.39, 0.04]));
    parts.push(Mesh::cuboid([-OPENING - 0.1, SILL - 0.06, -0.33], [OPENING + 0.1, SILL + 0.04, 0.1]));
    let uprights = spaced(-OPENING, OPENING, 4).map(|x| bar([x, SILL, -0.1], [x, SPRING, -0.1], 0.045));
    let rails = spaced(SILL + 0.05, SPRING - 0.52, 3).map(|y| bar([-OPENING, y, -0.1], [OPENING, y, -0.1], 0.035));
    parts.push(Mesh::joined(uprights.chain(rails)).of(palette.cream));
    parts
}

/// Its two leaves stand open, inwards.
fn door_bay(palette: &Palette) -> Vec<Mesh> {
    let mut parts = bay(palette);
    let panel = |low, high| Mesh::cuboid([-0.035, low, -0.6], [0.035, high, -0.14]).of(palette.cream);
    let board = Mesh::cuboid([-0.025, 0.02, -0.74], [0.025, SPRING - 0.04, 0.0]).of(palette.green);
    let leaf = [board, panel(0.25, 0.9), panel(1.1, 2.25)];
    for side in [-1.0, 1.0] {
        let hinge = [side * (OPENING - 0.01), 0.0, -0.29];
        parts.extend(leaf.clone().map(|part| part.turned(Vec3::Y, side * -68.0).moved(hinge)));
    }
    parts
}

fn window_pane(palette: &Palette) -> Mesh {
    let outline = [[-OPENING, SILL], [OPENING, SILL], [OPENING, SPRING], [-OPENING, SPRING]].map(Vec2::from);
    pane(&outline).moved(Vec3::Z * -0.1).of(palette.clear_glass)
}

fn fanlight(palette: &Palette) -> Vec<Mesh> {
    let ([amber, blue, _], rim) = (palette.stained_glass, opening_arch(OPENING));
    let sector = |(glass, rim): (usize, &[Vec2])| {
        pane(&[Vec2::Y * SPRING, rim[0], rim[1], rim[2]]).moved(Vec3::Z * -0.1).of(glass)
    };
    [blue, amber, amber, blue].into_iter().zip(rim.windows(3).step_by(2)).map(sector).collect()
}

const ROSE_CENTRE: Vec3 = Vec3::new(0.0, 1.05, -0.1);
const ROSE_RADIUS: f32 = 0.7;

/// Its origin is at the height of the eaves.
fn gable(palette: &Palette) -> Vec<Mesh> {
    let under_roof = |x: f32| [x, RISE * (1.0 - x.abs() / HALF_WIDTH) + 0.05];
    let mut parts = layered(palette, |[back, front]| {
        let flank = [[ROSE_RADIUS, 0.0], [HALF_WIDTH, 0.0], under_roof(HALF_WIDTH), under_roof(ROSE_RADIUS)];
        let flank = Mesh::prism(&flank, back, front);
        let mut pieces = vec![flank.clone().scaled([-1.0, 1.0, 1.0]), flank];
        for ends in arch(ROSE_RADIUS, 6).windows(2) {
            let ([right, left], y) = ([ends[0], ends[1]], ROSE_CENTRE.y);
            let above = [[left.x, y + left.y], [right.x, y + right.y], under_roof(right.x), under_roof(left.x)];
            let below = [[left.x, 0.0], [right.x, 0.0], [right.x, y - right.y], [left.x, y - left.y]];
            pieces.extend([above, below].map(|outline| Mesh::prism(&outline, back, front)));
        }
        Mesh::joined(pieces)
    });
    parts.push(ring(ROSE_RADIUS - 0.05, ROSE_RADIUS + 0.16, 0.38, 24).moved(ROSE_CENTRE));
    let spoke = |degrees| bar(Vec3::ZERO, Vec3::X * ROSE_RADIUS, 0.04).turned(Vec3::Z, degrees).moved(ROSE_CENTRE);
    parts.push(Mesh::joined(around(12).map(spoke)).of(palette.cream));
    parts
}

fn rose(palette: &Palette) -> Vec<Mesh> {
    let edge = Vec2::X * ROSE_RADIUS;
    let petal = pane(&[Vec2::ZERO, edge, Vec2::from_angle(30.0_f32.to_radians()).rotate(edge)]);
    let turned = |(degrees, glass)| petal.clone().turned(Vec3::Z, degrees).moved(ROSE_CENTRE).of(glass);
    around(12).zip(palette.stained_glass.into_iter().cycle()).map(turned).collect()
}

fn roof(level: &mut Level, palette: &Palette) {
    const COURSES: u32 = 10;
    const SKYLIGHT_COURSES: std::ops::Range<u32> = 2..6;
    const HALF_SKYLIGHT: f32 = 1.5 * BAY;
    let (ridge, end) = (Vec2::Y * RISE, HALF_LENGTH + 0.5);
    let down = |course: u32| ridge + Vec2::new(HALF_WIDTH, -RISE) * 1.12 * course as f32 / COURSES as f32;
    let mirrored = |shape: Mesh| shape.scaled([-1.0, 1.0, 1.0]);
    let mut parts = vec![bar([0.0, RISE + 0.17, -end], [0.0, RISE + 0.17, end], 0.16).of(palette.red)];
    for course in 0..COURSES {
        let (top, foot) = (down(course), down(course + 1));
        // Each course of slates laps the next, on boards that close the gap.
        let strip = |span| {
            let slates = slope(top + Vec2::Y * 0.07, foot + Vec2::new(0.03, 0.1), 0.06, span);
            [slope(top, foot, 0.1, span).of(palette.cream), slates.of(palette.slate)]
        };
        parts.extend(strip([-end, end]).map(mirrored));
        if SKYLIGHT_COURSES.contains(&course) {
            parts.extend([[-end, -HALF_SKYLIGHT], [HALF_SKYLIGHT, end]].into_iter().flat_map(strip));
        } else {
            parts.extend(strip([-end, end]));
        }
    }
    for z in [-end, end] {
        let verge = slope(ridge - Vec2::Y * 0.16, down(COURSES) + Vec2::new(0.05, -0.19), 0.38, [z - 0.03, z + 0.03]);
        parts.extend([mirrored(verge.clone()), verge].map(|verge| verge.of(palette.green)));
    }
    let [top, foot] = [SKYLIGHT_COURSES.start, SKYLIGHT_COURSES.end].map(|course| down(course) + Vec2::Y * 0.12);
    let bars = spaced(-HALF_SKYLIGHT, HALF_SKYLIGHT, 15).map(|z| bar(top.extend(z), foot.extend(z), 0.06));
    parts.push(Mesh::joined(bars).of(palette.cream));
    let origin = CENTRE + Vec3::Y * EAVES;
    level.add("Roof", origin, parts);
    let glass = [(top, 1.0), (foot, 1.0), (foot, -1.0), (top, -1.0)].map(|(at, side)| at.extend(side * HALF_SKYLIGHT));
    level.add("Glass skylight", origin, [Mesh::polygon(&glass).of(palette.clear_glass)]);
    let stack = Mesh::block(0.7, 1.9, 1.05).box_mapped(BRICK_PERIOD).of(palette.brick);
    let pots = [-0.26, 0.26].map(|z| Mesh::cylinder(0.14, 0.5, 8).moved([0.0, 2.0, z]).of(palette.red));
    let chimney = [stack, Mesh::block(0.86, 0.16, 1.2).moved(Vec3::Y * 1.88)].into_iter().chain(pots);
    level.add("Chimney", origin + Vec3::new(-1.2, 1.7, 5.4), chimney);
}
