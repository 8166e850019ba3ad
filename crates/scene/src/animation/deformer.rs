//! Poses one mesh's skin and morphs, and bounds the result without visiting its vertices.

use glam::{DAffine3, DMat4, Vec3};

use super::{Anchor, Curve, Deformation};
use crate::{Bounds, Mesh};

/// Covers the rounding of the GPU's f32 arithmetic, relative to the size of the coordinates.
const MARGIN: f64 = 1e-5;

#[derive(Debug)]
pub struct Deformer {
    mesh: usize,
    mesh_from_world: DAffine3,
    /// Where each joint takes mesh space, and the box round the vertices that it pulls.
    joints: Vec<(Anchor, Bounds)>,
    /// Each morph's weight, and the box round its deltas.
    morphs: Vec<(Curve<f64>, Bounds)>,
    rest: Bounds,
}

impl Deformer {
    /// There is a weight for each of the mesh's morphs, and no joints until it is [`Self::skinned`].
    pub fn new(index: usize, mesh: &Mesh, weights: impl IntoIterator<Item = Curve<f64>>) -> Self {
        let around = |points: &[Vec3]| Bounds::around(points.iter().map(|point| point.as_dvec3()));
        Self {
            mesh: index,
            mesh_from_world: DAffine3::IDENTITY,
            joints: Vec::new(),
            morphs: weights.into_iter().zip(mesh.morphs.iter().map(|morph| around(&morph.positions))).collect(),
            rest: around(&mesh.positions),
        }
    }

    /// The mesh's instance stays at `world_from_mesh`. Every joint that its skin names must be among `joints`.
    pub fn skinned(self, mesh: &Mesh, world_from_mesh: DAffine3, joints: impl IntoIterator<Item = Anchor>) -> Self {
        let mut joints: Vec<_> = joints.into_iter().map(|joint| (joint, Bounds::EMPTY)).collect();
        for (position, influence) in mesh.positions.iter().zip(&mesh.skin) {
            for (joint, _) in influence.pulls() {
                joints[joint].1 = joints[joint].1.union(Bounds::around([position.as_dvec3()]));
            }
        }
        Self { mesh_from_world: world_from_mesh.inverse(), joints, ..self }
    }

    pub(super) fn periods(&self) -> impl Iterator<Item = f64> {
        self.morphs.iter().map(|(weight, _)| weight.period())
    }

    pub(super) fn pose(&self, world_from_bone: &[DAffine3], seconds: f64) -> Deformation {
        let weights: Vec<_> = self.morphs.iter().map(|(weight, _)| weight.at(seconds)).collect();
        let shifts =
            self.morphs.iter().zip(&weights).map(|((_, deltas), weight)| [deltas.min * weight, deltas.max * weight]);
        let shift = shifts.map(Bounds::around).reduce(sum);
        let morphed = |bounds| shift.map_or(bounds, |shift| sum(bounds, shift));

        let matrices: Vec<_> =
            self.joints.iter().map(|(joint, _)| self.mesh_from_world * joint.in_world(world_from_bone)).collect();
        // A skinned vertex is an average of where its joints would put it, so it lies in any box that holds those.
        let pulled = self.joints.iter().zip(&matrices).filter(|((_, bounds), _)| !bounds.is_empty());
        let bounds = pulled.map(|((_, bounds), matrix)| morphed(*bounds).transformed(matrix)).reduce(Bounds::union);
        let Bounds { min, max } = bounds.unwrap_or_else(|| morphed(self.rest));
        let margin = MARGIN * min.abs().max(max.abs()).max_element();
        Deformation {
            mesh: self.mesh,
            joints: matrices.into_iter().map(|matrix| DMat4::from(matrix).as_mat4()).collect(),
            morph_weights: weights.into_iter().map(|weight| weight as f32).collect(),
            bounds: Bounds { min: min - margin, max: max + margin },
        }
    }
}

/// Holds every sum of a point from each box.
fn sum(one: Bounds, other: Bounds) -> Bounds {
    Bounds { min: one.min + other.min, max: one.max + other.max }
}
