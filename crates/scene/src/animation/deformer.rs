//! Poses one mesh's skin and morphs.

use glam::{DAffine3, DMat4};

use super::{Anchor, Curve, Deformation, Hull};
use crate::Mesh;

#[derive(Debug)]
pub struct Deformer {
    mesh: usize,
    mesh_from_world: DAffine3,
    /// Where each joint takes mesh space.
    joints: Vec<Anchor>,
    morph_weights: Vec<Curve<f64>>,
    hull: Hull,
}

impl Deformer {
    /// There is a weight for each of the mesh's morphs, and no joints until it is [`Self::skinned`].
    pub fn new(index: usize, mesh: &Mesh, weights: impl IntoIterator<Item = Curve<f64>>) -> Self {
        Self {
            mesh: index,
            mesh_from_world: DAffine3::IDENTITY,
            joints: Vec::new(),
            morph_weights: weights.into_iter().take(mesh.morphs.len()).collect(),
            hull: Hull::new(mesh, 0..mesh.positions.len()),
        }
    }

    /// The mesh's instance stays at `world_from_mesh`. Every joint that its skin names must be among `joints`.
    pub fn skinned(self, world_from_mesh: DAffine3, joints: Vec<Anchor>) -> Self {
        Self { mesh_from_world: world_from_mesh.inverse(), joints, ..self }
    }

    pub(super) fn periods(&self) -> impl Iterator<Item = f64> {
        self.morph_weights.iter().map(Curve::period)
    }

    pub(super) fn pose(&self, world_from_bone: &[DAffine3], seconds: f64) -> Deformation {
        let matrix = |joint: &Anchor| DMat4::from(self.mesh_from_world * joint.in_world(world_from_bone)).as_mat4();
        let joints: Vec<_> = self.joints.iter().map(matrix).collect();
        let morph_weights: Vec<_> = self.morph_weights.iter().map(|weight| weight.at(seconds) as f32).collect();
        Deformation { mesh: self.mesh, bounds: self.hull.posed(&joints, &morph_weights), joints, morph_weights }
    }
}
