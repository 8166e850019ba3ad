//! Normals for the faces that have none, but are in a smoothing group.

use std::num::NonZeroU32;

use glam::Vec3;
use indexmap::IndexMap;

use super::vertices::Corner;
use crate::Mesh;

/// Faces of one group share a normal wherever they meet, even across a seam of UVs or materials.
#[derive(Default)]
pub struct Smoothing {
    /// By group and the bits of a position.
    sums: IndexMap<(NonZeroU32, [u32; 3]), Vec3>,
    /// A mesh, one of its vertices, and that vertex's place among the sums.
    waiting: Vec<[u32; 3]>,
}

impl Smoothing {
    /// `place` is the mesh's among all, and `vertices` are what its own were made from.
    pub fn add(&mut self, place: usize, mesh: &Mesh, vertices: &[Corner]) {
        let mut lacking =
            vertices.iter().enumerate().filter_map(|(at, corner)| Some((at, corner.smoothing?))).peekable();
        if lacking.peek().is_none() {
            return;
        }
        let mut sums = vec![Vec3::ZERO; mesh.positions.len()];
        for &[a, b, c] in mesh.triangles() {
            for corners in [[a, b, c], [b, c, a], [c, a, b]] {
                let [at, next, last] = corners.map(|index| mesh.positions[index as usize]);
                let [one, other] = [next, last].map(|end| (end - at).normalize_or_zero());
                // Weighting by angle makes the result the same however a face was split into triangles.
                let angle = one.dot(other).clamp(-1.0, 1.0).acos();
                sums[corners[0] as usize] += one.cross(other).normalize_or_zero() * angle;
            }
        }
        for (vertex, group) in lacking {
            // Adding zero turns −0 into 0.
            let entry = self.sums.entry((group, (mesh.positions[vertex] + 0.0).to_array().map(f32::to_bits)));
            self.waiting.push([place, vertex, entry.index()].map(|number| number as u32));
            *entry.or_default() += sums[vertex];
        }
    }

    pub fn finish(self, meshes: &mut [Mesh]) {
        for [mesh, vertex, sum] in self.waiting.into_iter().map(|numbers| numbers.map(|number| number as usize)) {
            // The two sides of a sheet cancel, and leave only rounding. It is then shaded flat.
            let sum = Some(self.sums[sum]).filter(|sum| sum.length() > 1e-4);
            let Mesh { positions, normals, .. } = &mut meshes[mesh];
            normals.resize(positions.len(), Vec3::ZERO);
            normals[vertex] = sum.map_or(Vec3::ZERO, Vec3::normalize);
        }
    }
}
