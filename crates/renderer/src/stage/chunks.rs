//! Cutting meshes into chunks: runs of nearby triangles that are culled together.

use glam::Vec3;
use shadowlab_scene::{Bounds, Mesh};

#[derive(Debug, Clone)]
pub struct Chunk {
    pub indices: std::ops::Range<u32>,
    pub bounds: Bounds,
}

/// A mesh's triangles, reordered so that each chunk is one run.
#[derive(Default)]
pub struct Chunked {
    pub indices: Vec<u32>,
    pub chunks: Vec<Chunk>,
}

/// The indices of a mesh with each set of vertices that share a position made one, which is all that depth needs.
pub fn welded(mesh: &Mesh) -> Vec<u32> {
    match meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), size_of::<Vec3>(), 0) {
        Ok(vertices) if !mesh.positions.is_empty() => meshopt::generate_shadow_indices(&mesh.indices, &vertices),
        _ => mesh.indices.clone(),
    }
}

impl Chunked {
    pub fn new(positions: &[Vec3], indices: &[u32], most_triangles: usize) -> Self {
        let ordered = meshopt::optimize_vertex_cache(indices, positions.len());
        let corners = |triangle: [u32; 3]| triangle.map(|index| positions[index as usize]);
        let triangles = ordered.as_chunks().0.iter().map(|&triangle| (triangle, corners(triangle).iter().sum()));

        let mut chunked = Self::default();
        let mut waiting: Vec<Vec<([u32; 3], Vec3)>> = vec![triangles.collect()];
        while let Some(triangles) = waiting.pop() {
            if triangles.len() > most_triangles {
                waiting.extend(halves(triangles));
            } else if !triangles.is_empty() {
                let start = chunked.indices.len() as u32;
                chunked.indices.extend(triangles.iter().flat_map(|(triangle, _)| triangle));
                let bounds =
                    Bounds::around(triangles.iter().flat_map(|(triangle, _)| corners(*triangle)).map(Vec3::as_dvec3));
                chunked.chunks.push(Chunk { indices: start..chunked.indices.len() as u32, bounds });
            }
        }
        chunked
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
        for Chunk { indices, bounds } in &chunked.chunks {
            assert!(indices.len() <= 3 * 64);
            let corners = indices.clone().map(|at| positions[chunked.indices[at as usize] as usize].as_dvec3());
            assert_eq!(Bounds::around(corners), *bounds);
        }
        chunked.indices.sort();
        assert_eq!(chunked.indices, indices);
    }
}
