//! Bounds for some vertices of a mesh in any pose, without visiting them again.

use std::collections::BTreeMap;

use glam::{DAffine3, Mat4, Vec3};

use crate::{Bounds, Mesh};

/// Covers the rounding of the GPU's f32 arithmetic, relative to the size of the coordinates.
const MARGIN: f64 = 1e-5;

#[derive(Debug, Clone)]
pub struct Hull {
    rest: Bounds,
    /// Each joint that pulls any of the vertices, and the box round those.
    joints: Vec<(usize, Bounds)>,
    /// The box round each morph's deltas.
    morphs: Vec<Bounds>,
}

impl Hull {
    pub fn new(mesh: &Mesh, vertices: impl Iterator<Item = usize> + Clone) -> Self {
        let around = |points: &[Vec3]| Bounds::around(vertices.clone().map(|vertex| points[vertex].as_dvec3()));
        let mut joints = BTreeMap::new();
        for vertex in vertices.clone().filter(|_| !mesh.skin.is_empty()) {
            for (joint, _) in mesh.skin[vertex].pulls() {
                let bounds = joints.entry(joint).or_insert(Bounds::EMPTY);
                *bounds = bounds.union(Bounds::around([mesh.positions[vertex].as_dvec3()]));
            }
        }
        Self {
            rest: around(&mesh.positions),
            joints: joints.into_iter().collect(),
            morphs: mesh.morphs.iter().map(|morph| around(&morph.positions)).collect(),
        }
    }

    /// In mesh space, for the joints and weights of a [`Deformation`](super::Deformation).
    pub fn posed(&self, joints: &[Mat4], morph_weights: &[f32]) -> Bounds {
        let shift = |(deltas, &weight): (&Bounds, &f32)| {
            Bounds::around([deltas.min, deltas.max].map(|corner| corner * f64::from(weight)))
        };
        let shift = self.morphs.iter().zip(morph_weights).map(shift).reduce(sum);
        let morphed = |bounds| shift.map_or(bounds, |shift| sum(bounds, shift));
        // A skinned vertex is an average of where its joints would put it, so it lies in any box that holds those.
        let pulled = |&(joint, bounds): &(usize, Bounds)| {
            Some(morphed(bounds).transformed(&DAffine3::from_mat4(joints.get(joint)?.as_dmat4())))
        };
        let bounds = self.joints.iter().filter_map(pulled).reduce(Bounds::union);
        let Bounds { min, max } = bounds.unwrap_or_else(|| morphed(self.rest));
        let margin = MARGIN * min.abs().max(max.abs()).max_element();
        Bounds { min: min - margin, max: max + margin }
    }
}

/// Holds every sum of a point from each box.
fn sum(one: Bounds, other: Bounds) -> Bounds {
    Bounds { min: one.min + other.min, max: one.max + other.max }
}
