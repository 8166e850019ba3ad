//! Refuses a scene by the counts that it declares, before any of it is read.

use super::hierarchy::Hierarchy;
use super::schema::{Mesh, Root};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::limits;

/// An index that is out of range counts for nothing here, and is reported when it is read.
pub fn check(root: &Root, hierarchy: &Hierarchy) -> Result<(), Cause> {
    let stored = Budget::new("triangles", limits::TRIANGLES);
    let placed = Budget::new("triangles over all instances", limits::PLACED_TRIANGLES);
    let instances = Budget::new("instances", limits::INSTANCES);
    let mut counted = vec![None; root.meshes.len()];
    for node in hierarchy.shown.iter().map(|&node| &root.nodes[node]) {
        let Some((index, mesh)) = node.mesh.and_then(|index| Some((index, root.meshes.get(index)?))) else { continue };
        let each = match counted[index] {
            Some(each) => each,
            None => {
                let each = *counted[index].insert(triangles(root, mesh));
                stored.spend(each)?;
                each
            }
        };
        let copies = node.extensions.instancing.attributes.values().map(|&accessor| count(root, accessor));
        let copies = copies.max().unwrap_or(1) as u64;
        instances.spend(copies.saturating_mul(mesh.primitives.len() as u64))?;
        placed.spend(copies.saturating_mul(each))?;
    }
    Ok(())
}

fn count(root: &Root, accessor: usize) -> usize {
    root.accessors.get(accessor).map_or(0, |accessor| accessor.count)
}

fn triangles(root: &Root, mesh: &Mesh) -> u64 {
    let each = mesh.primitives.iter().filter(|primitive| !primitive.is_points_or_lines()).filter_map(|primitive| {
        let corners = primitive.indices.or_else(|| primitive.attributes.get("POSITION").copied())?;
        Some(primitive.triangle_count(count(root, corners)) as u64)
    });
    each.fold(0, u64::saturating_add)
}
