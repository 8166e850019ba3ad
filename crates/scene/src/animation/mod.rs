//! Moving nodes, skins and morph targets. Posing gives matrices and weights; the vertices are moved on the GPU.

mod carried;
mod curve;
mod deformer;
mod hull;
mod rig;

use std::sync::Arc;

use glam::{DAffine3, Mat4, Vec3};

pub(crate) use carried::{Carrier, forward};
pub(crate) use curve::{Curve, Interpolation, Key};
pub(crate) use deformer::Deformer;
pub use hull::Hull;
pub(crate) use rig::{Anchor, Bone, Rig, Visibility};

use crate::{Bounds, Mesh};

/// All that moves in a scene. The default is still. Clones share their data.
#[derive(Debug, Clone, Default)]
pub struct Animation {
    rig: Arc<Rig>,
    duration: f64,
    /// What the scene's edits have done to the instances since the rig was made.
    world_from_rig: DAffine3,
    removed: Arc<[usize]>,
    /// Whether they keep its lights and cameras from following their nodes.
    leaves_at_rest: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pose {
    /// The index and `world_from_mesh` of each instance that moves. They are the same instances at every time.
    /// One that is hidden for the moment is scaled to nothing.
    pub moved: Vec<(usize, DAffine3)>,
    /// Every mesh that [deforms](Mesh::deforms), at every time.
    pub deformed: Vec<Deformation>,
}

/// A vertex `p` goes to `world_from_mesh × Σ weight × joint × (p + Σ morph_weight × delta)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Deformation {
    pub mesh: usize,
    /// From mesh space to mesh space, so they are small wherever the mesh stands. Empty without a skin.
    pub joints: Vec<Mat4>,
    /// One for each of the mesh's morphs.
    pub morph_weights: Vec<f32>,
    /// Holds the deformed mesh, in mesh space.
    pub bounds: Bounds,
}

impl Animation {
    /// In seconds, and 0 when nothing moves.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// Whether more moves than lights and cameras.
    pub fn moves_meshes(&self) -> bool {
        self.duration > 0.0 && self.rig.has_meshes()
    }

    /// Time loops, in both directions.
    fn looped(&self, seconds: f64) -> f64 {
        Some(seconds.rem_euclid(self.duration)).filter(|looped| looped.is_finite()).unwrap_or(0.0)
    }

    fn is_carrying(&self) -> bool {
        !self.leaves_at_rest
    }

    fn place(&self, anchor: Anchor, seconds: f64) -> DAffine3 {
        self.world_from_rig * self.rig.place(anchor, self.looped(seconds))
    }

    fn shows(&self, visibility: Visibility, seconds: f64) -> bool {
        visibility == Visibility::Always || visibility.is_on(&self.rig.switches_at(self.looped(seconds)))
    }

    /// Time loops, in both directions.
    pub fn pose(&self, seconds: f64) -> Pose {
        let mut pose = self.rig.pose(self.looped(seconds));
        pose.moved.retain_mut(|(instance, world_from_mesh)| {
            let Err(removed_before) = self.removed.binary_search(instance) else { return false };
            (*instance, *world_from_mesh) = (*instance - removed_before, self.world_from_rig * *world_from_mesh);
            true
        });
        pose
    }

    /// For the same scene after a transform, and without some instances, which are listed in order. Deformations are
    /// in mesh space, and so do not change.
    pub(crate) fn edited(self, world_from_rig: DAffine3, removed: Vec<usize>) -> Self {
        Self { world_from_rig, removed: removed.into(), ..self }
    }
}

impl From<Rig> for Animation {
    fn from(rig: Rig) -> Self {
        Self { duration: rig.duration(), rig: Arc::new(rig), ..Self::default() }
    }
}

impl Deformation {
    /// Where a vertex of the mesh goes, in mesh space.
    pub fn position(&self, mesh: &Mesh, vertex: usize) -> Vec3 {
        let deltas =
            mesh.morphs.iter().zip(&self.morph_weights).map(|(morph, weight)| morph.positions[vertex] * weight);
        let morphed = mesh.positions[vertex] + deltas.sum::<Vec3>();
        mesh.skin.get(vertex).map_or(morphed, |influence| {
            influence.pulls().map(|(joint, weight)| self.joints[joint].transform_point3(morphed) * weight).sum()
        })
    }
}
