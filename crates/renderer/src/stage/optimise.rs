//! Triangles that are quicker to draw, by meshoptimizer. A mesh that it refuses is drawn as it is.

use std::collections::HashMap;

use bytemuck::{bytes_of, cast_slice};
use glam::Vec3;
use meshoptimizer_rs::{
    self as meshopt, Attributes, Limits, Positions, SimplifyOptions, SimplifySettings, VertexStream, Workspace,
};
use shadowlab_scene::{Bounds, Mesh};

use super::bends::{Bend, POSES};

/// The caller bounds the work, by how many triangles it refines.
fn workspace() -> Workspace {
    Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX })
}

/// The same triangles, in an order that shades each vertex fewer times.
pub fn for_vertex_cache(mesh: &Mesh, indices: &[u32]) -> Vec<u32> {
    meshopt::optimize_vertex_cache(indices, mesh.positions.len(), &mut workspace()).unwrap_or_else(|_| indices.to_vec())
}

/// The mesh's triangles, with the vertices that are always at one place made one.
pub fn welded(mesh: &Mesh) -> Vec<u32> {
    if mesh.deforms() {
        return welded_in_every_pose(mesh);
    }
    VertexStream::packed(cast_slice(&mesh.positions), size_of::<Vec3>())
        .and_then(|positions| meshopt::generate_shadow_index_buffer(&mesh.indices, positions, &mut workspace()))
        .unwrap_or_else(|_| mesh.indices.clone())
}

/// meshoptimizer compares only 16 streams, and a face has more morphs than that.
fn welded_in_every_pose(mesh: &Mesh) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let first_like = |vertex: usize| {
        let shapes = mesh.morphs.iter().map(|morph| &morph.positions).chain([&mesh.positions]);
        let key: Vec<_> =
            shapes.map(|shape| bytes_of(&shape[vertex])).chain(mesh.skin.get(vertex).map(bytes_of)).collect();
        *firsts.entry(key).or_insert(vertex as u32)
    };
    let welded: Vec<_> = (0..mesh.positions.len()).map(first_like).collect();
    mesh.indices.iter().map(|&index| welded[index as usize]).collect()
}

/// As few triangles as stay within `allowed` of these, and how far they do stray (Garland and Heckbert, "Surface
/// Simplification Using Quadric Error Metrics", 1997). For a mesh that bends, that includes how far its vertices stray
/// in each pose, which the simplifier treats as it would a colour.
pub fn simplified(mesh: &Mesh, bends: &[Bend], indices: &[u32], allowed: f32) -> Option<(Vec<u32>, f32)> {
    /// Squared errors are summed over the poses, of which only a few are likely to bend any one place.
    const WEIGHT_OF_A_POSE: f32 = 0.5;
    // The simplifier takes unused vertices at the same place for a seam, unless it is told to ignore them.
    let options = SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::SPARSE;
    let settings = SimplifySettings { target_index_count: 0, target_error: allowed, options };
    let (positions, workspace) = (Positions::from_packed(cast_slice(&mesh.positions)), &mut workspace());
    let simpler = if bends.is_empty() {
        meshopt::simplify(indices, positions, settings, workspace)
    } else {
        // It scales positions to a unit box, and leaves attributes as they are.
        let extent = Bounds::around(indices.iter().map(|&at| mesh.positions[at as usize].into())).size().max_element();
        let weights = [WEIGHT_OF_A_POSE / extent as f32; 3 * POSES];
        let attributes = Attributes::from_interleaved(cast_slice(bends), bends.len(), 3 * POSES, 3 * POSES, 0).ok()?;
        meshopt::simplify_with_attributes(indices, positions, attributes, &weights, None, settings, workspace)
    };
    simpler.ok().map(|simpler| (simpler.indices, simpler.error))
}
