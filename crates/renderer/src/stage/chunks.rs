//! Cutting meshes into chunks: runs of nearby triangles that are culled together.

use glam::Vec3;
use meshopt::SimplifyOptions;
use shadowlab_scene::{Bounds, Mesh};

#[derive(Debug, Clone)]
pub struct Chunk {
    pub indices: std::ops::Range<u32>,
    pub bounds: Bounds,
    /// How far its version of the mesh is from the true one, and how far the next coarser version is.
    pub error: f32,
    pub coarser_error: f32,
}

/// A mesh's triangles, reordered so that each chunk is one run.
#[derive(Default)]
pub struct Chunked {
    pub indices: Vec<u32>,
    pub chunks: Vec<Chunk>,
}

impl Chunked {
    pub fn new(positions: &[Vec3], indices: &[u32], most_triangles: usize) -> Self {
        let mut chunked = Self::default();
        chunked.append(positions, indices, most_triangles, 0.0);
        chunked
    }

    /// For the depth pass, which needs only positions: vertices at one place are made one, and ever simpler versions
    /// follow the true one (Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997).
    pub fn for_depth(mesh: &Mesh, most_triangles: usize) -> Self {
        const FEWEST_WORTH_SIMPLIFYING: usize = 3 * 64;
        let mut chunked = Self::default();
        let Ok(vertices) = meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), size_of::<Vec3>(), 0)
        else {
            return chunked;
        };
        let mut add = |indices: &[u32], error| {
            chunked.append(
                &mesh.positions,
                &meshopt::optimize_vertex_cache(indices, mesh.positions.len()),
                most_triangles,
                error,
            );
        };
        let (mut indices, mut error) = (meshopt::generate_shadow_indices(&mesh.indices, &vertices), 0.0f32);
        add(&indices, error);
        // The simplifier takes unused vertices at the same place for a seam, unless it is told to ignore them.
        let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse;
        let size = mesh.bounds().size().max_element() as f32;
        for allowed in (3..=14).rev().map(|halvings| size / (1 << halvings) as f32) {
            if indices.len() < FEWEST_WORTH_SIMPLIFYING {
                break;
            }
            let mut added = 0.0;
            let simpler = meshopt::simplify(&indices, &vertices, 0, allowed, options, Some(&mut added));
            if !simpler.is_empty() && simpler.len() * 10 <= indices.len() * 7 {
                (indices, error) = (simpler, error.hypot(added.max(allowed / 16.0)));
                add(&indices, error);
            }
        }
        chunked
    }

    /// Adds a version of the mesh, which is coarser than those before it.
    fn append(&mut self, positions: &[Vec3], indices: &[u32], most_triangles: usize, error: f32) {
        self.chunks.iter_mut().for_each(|finer| finer.coarser_error = finer.coarser_error.min(error));
        let corners = |triangle: [u32; 3]| triangle.map(|index| positions[index as usize]);
        let triangles = indices.as_chunks().0.iter().map(|&triangle| (triangle, corners(triangle).iter().sum()));
        let mut waiting: Vec<Vec<([u32; 3], Vec3)>> = vec![triangles.collect()];
        while let Some(triangles) = waiting.pop() {
            if triangles.len() > most_triangles {
                waiting.extend(halves(triangles));
            } else if !triangles.is_empty() {
                let start = self.indices.len() as u32;
                self.indices.extend(triangles.iter().flat_map(|(triangle, _)| triangle));
                let bounds =
                    Bounds::around(triangles.iter().flat_map(|(triangle, _)| corners(*triangle)).map(Vec3::as_dvec3));
                self.chunks.push(Chunk {
                    indices: start..self.indices.len() as u32,
                    bounds,
                    error,
                    coarser_error: f32::MAX,
                });
            }
        }
    }
}

/// Splits triangles at the median of their centres along the longest axis. Each half keeps its order, and so its good
/// use of the vertex cache.
fn halves<T>(mut triangles: Vec<(T, Vec3)>) -> [Vec<(T, Vec3)>; 2] {
    let axis = Bounds::around(triangles.iter().map(|(_, centre)| centre.as_dvec3())).size().max_position();
    let mut places: Vec<f32> = triangles.iter().map(|(_, centre)| centre[axis]).collect();
    let middle = triangles.len() / 2;
    let median = *places.select_nth_unstable_by(middle, f32::total_cmp).1;
    let mut low: Vec<_> = triangles.extract_if(.., |(_, centre)| centre[axis] < median).collect();
    if low.len() < middle / 2 {
        // Many share the median, so any of them will do.
        low.extend(triangles.drain(..middle - low.len()));
    }
    [low, triangles]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_hold_every_triangle_once_and_bound_it() {
        // Most of these triangles are at one place, which no plane can split.
        let positions: Vec<_> =
            (0..3000).map(|at| Vec3::new((at.max(2000) * 7 % 101) as f32, (at % 3) as f32, 0.0)).collect();
        let indices: Vec<u32> = (0..3000).collect();
        let mut chunked = Chunked::new(&positions, &indices, 64);
        for Chunk { indices, bounds, .. } in &chunked.chunks {
            assert!(indices.len() <= 3 * 64);
            let corners = indices.clone().map(|at| positions[chunked.indices[at as usize] as usize].as_dvec3());
            assert_eq!(Bounds::around(corners), *bounds);
        }
        chunked.indices.sort();
        assert_eq!(chunked.indices, indices);
    }
}
