//! Triangles that are quicker to draw, by meshoptimizer. A mesh that it refuses is drawn as it is.

use bytemuck::cast_slice;
use glam::Vec3;
use meshoptimizer_rs::{
    self as meshopt, Limits, Positions, SimplifyOptions, SimplifySettings, VertexStream, Workspace,
};
use shadowlab_scene::Mesh;

/// The caller bounds the work, by how many triangles it refines.
fn workspace() -> Workspace {
    Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX })
}

/// The same triangles, in an order that shades each vertex fewer times.
pub fn for_vertex_cache(mesh: &Mesh, indices: &[u32]) -> Vec<u32> {
    meshopt::optimize_vertex_cache(indices, mesh.positions.len(), &mut workspace()).unwrap_or_else(|_| indices.to_vec())
}

/// The mesh's triangles, with the vertices at one place made one.
pub fn welded(mesh: &Mesh) -> Vec<u32> {
    VertexStream::packed(cast_slice(&mesh.positions), size_of::<Vec3>())
        .and_then(|positions| meshopt::generate_shadow_index_buffer(&mesh.indices, positions, &mut workspace()))
        .unwrap_or_else(|_| mesh.indices.clone())
}

/// As few triangles as stay within `allowed` of these, and how far they do stray (Garland and Heckbert, "Surface
/// Simplification Using Quadric Error Metrics", 1997).
pub fn simplified(mesh: &Mesh, indices: &[u32], allowed: f32) -> Option<(Vec<u32>, f32)> {
    // The simplifier takes unused vertices at the same place for a seam, unless it is told to ignore them.
    let options = SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::SPARSE;
    let settings = SimplifySettings { target_index_count: 0, target_error: allowed, options };
    let positions = Positions::from_packed(cast_slice(&mesh.positions));
    let simpler = meshopt::simplify(indices, positions, settings, &mut workspace()).ok()?;
    Some((simpler.indices, simpler.error))
}
