//! Normals for the faces that have none, but are in a smoothing group.

use std::num::NonZeroU32;

use glam::Vec3;
use indexmap::IndexMap;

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
    /// Takes in the end of a mesh, from a vertex and an index on.
    pub fn add(&mut self, group: NonZeroU32, place: usize, mesh: &Mesh, first_vertex: usize, first_index: usize) {
        let lacks_normal = |&vertex: &usize| mesh.normals[vertex] == Vec3::ZERO;
        let mut lacking = (first_vertex..mesh.positions.len()).filter(lacks_normal).peekable();
        if lacking.peek().is_none() {
            return;
        }
        let mut sums = vec![Vec3::ZERO; mesh.positions.len() - first_vertex];
        for &[a, b, c] in mesh.indices[first_index..].as_chunks().0 {
            for corners in [[a, b, c], [b, c, a], [c, a, b]] {
                let [at, next, last] = corners.map(|index| mesh.positions[index as usize]);
                let [one, other] = [next, last].map(|end| (end - at).normalize_or_zero());
                // Weighting by angle makes the result the same however a face was split into triangles.
                let angle = one.dot(other).clamp(-1.0, 1.0).acos();
                sums[corners[0] as usize - first_vertex] += one.cross(other).normalize_or_zero() * angle;
            }
        }
        for vertex in lacking {
            // Adding zero turns −0 into 0.
            let entry = self.sums.entry((group, (mesh.positions[vertex] + 0.0).to_array().map(f32::to_bits)));
            self.waiting.push([place, vertex, entry.index()].map(|number| number as u32));
            *entry.or_default() += sums[vertex - first_vertex];
        }
    }

    pub fn finish(self, meshes: &mut [Mesh]) {
        for [mesh, vertex, sum] in self.waiting.into_iter().map(|numbers| numbers.map(|number| number as usize)) {
            // The two sides of a sheet cancel, and leave only rounding. It is then shaded flat.
            let sum = Some(self.sums[sum]).filter(|sum| sum.length() > 1e-4);
            meshes[mesh].normals[vertex] = sum.map_or(Vec3::ZERO, Vec3::normalize);
        }
    }
}
