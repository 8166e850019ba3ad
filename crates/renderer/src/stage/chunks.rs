//! Cutting meshes into chunks: runs of nearby triangles that are culled together.

use std::sync::Arc;

use glam::Vec3;
use shadowlab_scene::{Bounds, Hull, Mesh};

use super::bends::Bend;
use super::optimise;

#[derive(Debug, Clone)]
pub struct Chunk {
    pub indices: std::ops::Range<u32>,
    pub bounds: Bounds,
    /// What bounds it in any pose, if its mesh deforms.
    pub hull: Option<Arc<Hull>>,
    /// How far its version of the mesh is from the true one, and how far the next coarser version is.
    pub error: f32,
    pub coarser_error: f32,
    /// The smaller runs that it is made of, in order, if it has been cut again: the indices in each, and its box.
    pub pieces: Vec<(u32, Bounds)>,
}

impl Chunk {
    /// Its pieces as chunks of their own, or else itself.
    pub fn in_pieces(&self) -> Vec<Self> {
        let mut end = self.indices.start;
        let whole = Self { pieces: Vec::new(), ..self.clone() };
        let piece = |&(count, bounds): &(u32, Bounds)| {
            end += count;
            Self { indices: end - count..end, bounds, ..whole.clone() }
        };
        if self.pieces.is_empty() { vec![whole] } else { self.pieces.iter().map(piece).collect() }
    }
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
    /// follow the true one. `bends` is empty unless the mesh deforms.
    pub fn for_depth(mesh: &Mesh, bends: &[Bend], most_triangles: usize) -> Self {
        const FEWEST_WORTH_SIMPLIFYING: usize = 3 * 64;
        let mut chunked = Self::default();
        let mut add = |indices: &[u32], error| {
            chunked.append(&mesh.positions, &optimise::for_vertex_cache(mesh, indices), most_triangles, error);
        };
        let (mut indices, mut error) = (optimise::welded(mesh), 0.0f32);
        add(&indices, error);
        let size = mesh.bounds().size().max_element() as f32;
        for allowed in (3..=14).rev().map(|halvings| size / (1 << halvings) as f32) {
            if indices.len() < FEWEST_WORTH_SIMPLIFYING {
                break;
            }
            let Some((simpler, added)) = optimise::simplified(mesh, bends, &indices, allowed) else { break };
            if !simpler.is_empty() && simpler.len() * 10 <= indices.len() * 7 {
                (indices, error) = (simpler, error.hypot(added.max(allowed / 16.0)));
                add(&indices, error);
            }
        }
        chunked
    }

    pub fn add_hulls(&mut self, mesh: &Mesh) {
        for Chunk { indices, hull, .. } in &mut self.chunks {
            let corners = &self.indices[indices.start as usize..indices.end as usize];
            *hull = Some(Hull::new(mesh, corners.iter().map(|&index| index as usize)).into());
        }
    }

    /// Cuts each chunk of the true version again, and puts its triangles in the order of the pieces.
    pub fn cut_pieces(&mut self, positions: &[Vec3], most_triangles: usize) {
        for chunk in self.chunks.iter_mut().filter(|chunk| chunk.error == 0.0) {
            let indices = &mut self.indices[chunk.indices.start as usize..chunk.indices.end as usize];
            let cut = Self::new(positions, indices, most_triangles);
            indices.copy_from_slice(&cut.indices);
            chunk.pieces = cut.chunks.iter().map(|piece| (piece.indices.len() as u32, piece.bounds)).collect();
        }
    }

    /// Adds a version of the mesh, which is coarser than those before it.
    fn append(&mut self, positions: &[Vec3], indices: &[u32], most_triangles: usize, error: f32) {
        self.chunks.iter_mut().for_each(|finer| finer.coarser_error = finer.coarser_error.min(error));
        let triangles = indices.as_chunks::<3>().0;
        let corners = |triangle: u32| triangles[triangle as usize].map(|index| positions[index as usize]);
        let mut centres: Vec<_> =
            (0..triangles.len() as u32).map(|triangle| (triangle, corners(triangle).iter().sum())).collect();
        for part in split(&mut centres, most_triangles) {
            let start = self.indices.len() as u32;
            self.indices.extend(part.iter().flat_map(|(triangle, _)| triangles[*triangle as usize]));
            let bounds = Bounds::around(part.iter().flat_map(|(triangle, _)| corners(*triangle)).map(Vec3::as_dvec3));
            self.chunks.push(Chunk {
                indices: start..self.indices.len() as u32,
                bounds,
                hull: None,
                error,
                coarser_error: f32::MAX,
                pieces: Vec::new(),
            });
        }
    }
}

/// Halves numbered triangles along their longest axis until each part is small enough. A part is left in the order of
/// its numbers, which keeps its good use of the vertex cache.
fn split(centres: &mut [(u32, Vec3)], most: usize) -> Vec<&[(u32, Vec3)]> {
    if centres.len() <= most {
        centres.sort_unstable_by_key(|(triangle, _)| *triangle);
        return if centres.is_empty() { Vec::new() } else { vec![centres] };
    }
    let axis = Bounds::around(centres.iter().map(|(_, centre)| centre.as_dvec3())).size().max_position();
    let middle = centres.len() / 2;
    centres.select_nth_unstable_by(middle, |(_, a), (_, b)| a[axis].total_cmp(&b[axis]));
    let (low, high) = centres.split_at_mut(middle);
    let (low, high) = rayon::join(|| split(low, most), || split(high, most));
    [low, high].concat()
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
        chunked.cut_pieces(&positions, 20);
        let pieces: Vec<_> = chunked.chunks.iter().flat_map(Chunk::in_pieces).collect();
        assert!(pieces.iter().all(|piece| piece.indices.len() <= 3 * 20));
        assert!(pieces.iter().flat_map(|piece| piece.indices.clone()).eq(0..3000));
        for Chunk { indices, bounds, .. } in chunked.chunks.iter().chain(&pieces) {
            assert!(indices.len() <= 3 * 64);
            let corners = indices.clone().map(|at| positions[chunked.indices[at as usize] as usize].as_dvec3());
            assert_eq!(Bounds::around(corners), *bounds);
        }
        chunked.indices.sort();
        assert_eq!(chunked.indices, indices);
    }
}
