//! A rambler in a yellow coat: one skinned mesh that faces +Z, and a walk whose feet do not slide.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3};

use crate::animation::{Anchor, Bone, Curve, Deformer, Rig};
use crate::procedural::{smoothstep, spaced};
use crate::{Builder, Influence, Mesh};

/// The seconds and metres of two steps.
pub const CYCLE: f64 = 1.0;
pub const STRIDE: f64 = 0.9;
/// The part of a cycle for which a foot is on the ground.
const STANCE: f64 = 0.58;

// The heights of the joints, standing straight.
const ANKLE: f32 = 0.1;
const KNEE: f32 = 0.42;
const HIP: f32 = 0.74;
const WAIST: f32 = 0.9;
const ELBOW: f32 = 0.96;
const SHOULDER: f32 = 1.18;
const NECK: f32 = 1.27;
// How far the limbs are from the middle.
const LEG_X: f32 = 0.1;
const ARM_X: f32 = 0.225;

const COAT: u32 = 0xf0b840;
const TROUSERS: u32 = 0x4a648c;
const LEATHER: u32 = 0x7c5438;
const SKIN: u32 = 0xecb994;
const RED: u32 = 0xd4553f;
const DARK: u32 = 0x3a2c28;

/// A joint of the skin, with its place in the mesh.
#[derive(Clone, Copy)]
struct Joint {
    index: u32,
    anchor: Anchor,
    at: DVec3,
}

struct Figure<'a> {
    rig: &'a mut Rig,
    lead: f64,
    joints: Vec<Anchor>,
    parts: Vec<Mesh>,
}

/// It walks on the spot at `start`, a share of a cycle ahead of time, and `carrier` must take that forward.
pub fn add_rambler(builder: &mut Builder, rig: &mut Rig, carrier: Anchor, start: DAffine3, material: usize, lead: f64) {
    let (mesh, joints) = rambler(rig, carrier * start, lead);
    let model = builder.model([mesh.clone().of(material)]);
    builder.place(&model, start);
    rig.deform(Deformer::new(model.meshes.start, &mesh, []).skinned(start, joints));
}

/// The mesh and the joints of its skin.
fn rambler(rig: &mut Rig, ground: Anchor, lead: f64) -> (Mesh, Vec<Anchor>) {
    let at = DVec3::Y * f64::from(HIP);
    let translation = Curve::sampled(CYCLE, 32, |phase| DVec3::Y * hip_height(phase + lead));
    let anchor = rig.add_bone(ground, Bone { translation, ..Bone::still(DVec3::ONE, DQuat::IDENTITY, at) });
    let mut figure = Figure { rig, lead, joints: Vec::new(), parts: Vec::new() };
    let hips = figure.bind(anchor, at);
    let twist = |phase: f64| DQuat::from_rotation_y(0.14 * (TAU * phase).cos());
    let chest = figure.joint(hips, [0.0, WAIST, 0.0], |phase| twist(phase) * DQuat::from_rotation_x(0.07));
    let head = figure.joint(chest, [0.0, NECK, 0.0], |phase| DQuat::from_rotation_x(-0.1) * twist(phase).inverse());
    figure.body(hips, chest);
    figure.head(head);
    for (side, delay) in [(1.0, 0.0), (-1.0, 0.5)] {
        figure.leg(hips, side, delay);
        figure.arm(chest, side, delay);
    }
    (Mesh::joined(figure.parts), figure.joints)
}

/// Lowest when both feet are down.
fn hip_height(phase: f64) -> f64 {
    f64::from(HIP) - 0.031 - 0.026 * (2.0 * TAU * (phase - 0.04)).cos()
}

/// How far the thigh and the shin are swung forward from straight down. The heel lands at phase 0.
fn leg_angles(phase: f64) -> (f64, f64) {
    let (phase, reach) = (phase.fract(), STRIDE * STANCE / 2.0);
    let swing = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
    // The foot goes back with the ground all the time, and gains a stride while it is in the air.
    let forward = reach - STRIDE * (phase - swing * swing * (3.0 - 2.0 * swing));
    let ankle = DVec2::new(hip_height(phase) - f64::from(ANKLE) - 0.11 * (PI * swing).sin(), forward);
    // Thigh and shin are equally long, so they make an isosceles triangle on the line from hip to ankle.
    let bend = (ankle.length() / f64::from(HIP - ANKLE)).min(1.0).acos();
    (ankle.to_angle() + bend, ankle.to_angle() - bend)
}

fn swung(forward: f64) -> DQuat {
    DQuat::from_rotation_x(-forward)
}

/// A tapering tube with round ends, with enough rings to bend.
fn limb([low, low_radius]: [f32; 2], [high, high_radius]: [f32; 2]) -> Mesh {
    let cap = |height: f32, radius: f32, from, to| {
        spaced(from, to, 4).map(move |degrees| {
            [radius * degrees.to_radians().cos().max(0.0), height + radius * degrees.to_radians().sin()]
        })
    };
    let tube = spaced(low_radius, high_radius, 14).zip(spaced(low, high, 14)).map(<[f32; 2]>::from);
    let profile = cap(low, low_radius, -90.0, -22.0).chain(tube).chain(cap(high, high_radius, 22.0, 90.0));
    Mesh::lathe(&profile.collect::<Vec<_>>(), 14)
}

fn egg(radii: [f32; 3], at: [f32; 3]) -> Mesh {
    Mesh::sphere(1.0, 16).scaled(radii).moved(at)
}

impl Figure<'_> {
    fn bind(&mut self, anchor: Anchor, at: DVec3) -> Joint {
        self.joints.push(anchor * DAffine3::from_translation(-at));
        Joint { index: self.joints.len() as u32 - 1, anchor, at }
    }

    fn joint(&mut self, parent: Joint, at: [f32; 3], turn: impl Fn(f64) -> DQuat) -> Joint {
        let at = Vec3::from(at).as_dvec3();
        let still = Bone::still(DVec3::ONE, DQuat::IDENTITY, at - parent.at);
        let rotation = Curve::sampled(CYCLE, 64, |phase| turn(phase + self.lead));
        let anchor = self.rig.add_bone(parent.anchor, Bone { rotation, ..still });
        self.bind(anchor, at)
    }

    /// Adds a part that follows one joint below a height and another above it.
    fn bending(&mut self, shape: Mesh, colour: u32, [below, above]: [Joint; 2], height: f32) {
        let influence = |at: &Vec3| {
            let upper = smoothstep(height - 0.08, height + 0.08, at.y);
            Influence { joints: [below.index, above.index, 0, 0], weights: [1.0 - upper, upper, 0.0, 0.0] }
        };
        self.parts.push(Mesh { skin: shape.positions.iter().map(influence).collect(), ..shape }.coloured(colour));
    }

    fn rigid(&mut self, joint: Joint, parts: impl IntoIterator<Item = (Mesh, u32)>) {
        for (shape, colour) in parts {
            self.bending(shape, colour, [joint; 2], 0.0);
        }
    }

    fn body(&mut self, hips: Joint, chest: Joint) {
        let skirt = [[0.0, 0.7], [0.235, 0.66], [0.225, 0.74], [0.205, 0.82], [0.19, 0.9], [0.19, 0.98]];
        let top = [[0.195, 1.08], [0.19, 1.16], [0.16, 1.22], [0.1, 1.26], [0.0, 1.28]];
        self.bending(
            Mesh::lathe(&[&skirt[..], &top].concat(), 20).scaled([1.0, 1.0, 0.82]),
            COAT,
            [hips, chest],
            WAIST,
        );
        self.rigid(chest, spaced(0.93, 1.13, 3).map(|y| (egg([0.016, 0.016, 0.01], [0.0, y, 0.159]), LEATHER)));
        let pack = [
            (Mesh::torus(0.095, 0.048, 24).moved(Vec3::Y * NECK), RED),
            (egg([0.04, 0.12, 0.022], [0.07, 1.16, 0.15]), RED),
            (limb([0.95, 0.15], [1.08, 0.14]).scaled([1.0, 1.0, 0.7]).moved(Vec3::Z * -0.22), 0x4f9a9c),
            (Mesh::rod([-0.2, 1.25, -0.23], [0.2, 1.25, -0.23], 0.062, 14), 0xeee4d0),
        ];
        self.rigid(chest, pack);
    }

    fn head(&mut self, head: Joint) {
        let hat = [[0.0, 0.0], [0.29, -0.015], [0.29, 0.0], [0.165, 0.025], [0.15, 0.11], [0.11, 0.15], [0.0, 0.16]];
        let worn = |part: Mesh| part.turned(Vec3::X, -12.0).moved([0.0, 1.555, -0.01]);
        let parts = [
            (egg([0.17, 0.17, 0.165], [0.0, 1.45, 0.01]), SKIN),
            (egg([0.175, 0.15, 0.15], [0.0, 1.47, -0.03]), LEATHER),
            (egg([0.028, 0.024, 0.03], [0.0, 1.425, 0.175]), 0xe8a080),
            (worn(Mesh::lathe(&hat, 24)), 0xe8d4a0),
            (worn(Mesh::torus(0.156, 0.02, 24).moved(Vec3::Y * 0.04)), RED),
        ];
        self.rigid(head, parts);
        for side in [-1.0, 1.0] {
            let eye = egg([0.016, 0.024, 0.012], [side * 0.065, 1.465, 0.158]);
            self.rigid(head, [(eye, DARK), (egg([0.02, 0.036, 0.026], [side * 0.17, 1.44, 0.02]), SKIN)]);
        }
    }

    fn leg(&mut self, hips: Joint, side: f32, delay: f64) {
        let (x, angles) = (side * LEG_X, |phase| leg_angles(phase + delay));
        let thigh = self.joint(hips, [x, HIP, 0.0], |phase| swung(angles(phase).0));
        let shin = self.joint(thigh, [x, KNEE, 0.0], |phase| swung(angles(phase).1 - angles(phase).0));
        let foot = self.joint(shin, [x, ANKLE, 0.0], |phase| swung(-angles(phase).1));
        self.bending(limb([0.16, 0.052], [HIP, 0.082]).moved(Vec3::X * x), TROUSERS, [shin, thigh], KNEE);
        self.bending(limb([0.08, 0.06], [0.2, 0.066]).moved(Vec3::X * x), LEATHER, [foot, shin], ANKLE);
        let sole = Mesh::cylinder(1.0, 0.03, 16).scaled([0.072, 1.0, 0.135]).moved([x, 0.0, 0.045]);
        self.rigid(foot, [(egg([0.068, 0.055, 0.128], [x, 0.056, 0.045]), LEATHER), (sole, DARK)]);
    }

    fn arm(&mut self, chest: Joint, side: f32, delay: f64) {
        let (x, swing) = (side * ARM_X, |phase: f64| -(TAU * (phase + delay)).cos());
        let spread = DQuat::from_rotation_z(f64::from(side) * 0.16);
        let upper = self.joint(chest, [x, SHOULDER, 0.0], |phase| spread * swung(0.5 * swing(phase)));
        let lower = self.joint(upper, [x, ELBOW, 0.0], |phase| swung(0.5 + 0.3 * swing(phase - 0.08)));
        self.bending(limb([0.8, 0.048], [SHOULDER - 0.02, 0.064]).moved(Vec3::X * x), COAT, [lower, upper], ELBOW);
        self.rigid(lower, [(egg([0.042, 0.058, 0.048], [x, 0.73, 0.0]), SKIN)]);
    }
}
