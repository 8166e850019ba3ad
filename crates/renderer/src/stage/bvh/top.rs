//! The tree over the instances. It is small, and is refitted on the CPU.

use glam::{DAffine3, DMat4, DVec3, UVec4};
use obvhs::aabb::Aabb;
use shadowlab_scene::Scene;

use super::table::ROW;
use super::tree::Tree;
use super::wide::{Link, Record, append};
use crate::stage::Stage;

/// An inverse that exists even for a sheet that is scaled flat.
fn inverse(mut transform: DAffine3) -> Option<DMat4> {
    for axis in 0..3 {
        if transform.matrix3.col(axis) == DVec3::ZERO {
            let [a, b] = [1, 2].map(|next| transform.matrix3.col((axis + next) % 3));
            *transform.matrix3.col_mut(axis) = a.cross(b).normalize_or_zero() * 1e-6 * a.length();
        }
    }
    (transform.matrix3.determinant() != 0.0).then(|| transform.inverse().into())
}

/// In records. It is whole rows, so that it can be written alone.
pub fn room(scene: &Scene) -> usize {
    (1 + 2 * scene.instances.len()).next_multiple_of(ROW / 4)
}

/// The first leads to the tree. Then come the instances, and then that tree. `roots` has the first record of each mesh.
pub fn records(stage: &Stage, roots: &[Option<u32>], tree: &mut Option<Tree>) -> Vec<Record> {
    let scene = stage.scene();
    let leading_to = |node: u32| UVec4::new(Link::Node(node).packed(), 0, 0, 0);
    let placed = |at: usize| {
        let instance = &stage.instances()[at];
        let (root, from_world) = (roots[instance.mesh]?, DAffine3::from_translation(-stage.origin()));
        let mesh_from_world = inverse(from_world * instance.world_from_mesh)?;
        let bounds = stage.placements.bounds(at).transformed(&from_world);
        let rounding = 1e-6 * bounds.min.abs().max(bounds.max.abs());
        let [x, y, z] = [0, 1, 2].map(|row| mesh_from_world.row(row).as_vec4().to_array().map(f32::to_bits).into());
        let record: Record = [x, y, z, leading_to(root)];
        Some((Aabb::new((bounds.min - rounding).as_vec3a(), (bounds.max + rounding).as_vec3a()), record))
    };
    let casters = (0..scene.instances.len()).filter(|at| !scene.non_casting.contains(at));
    let (boxes, instances): (Vec<_>, Vec<_>) = casters.filter_map(placed).unzip();
    let mut records = [vec![Record::default()], instances].concat();
    if !boxes.is_empty() {
        let refitted = tree.take().and_then(|tree| tree.refitted(&boxes));
        let tree = &*tree.insert(refitted.unwrap_or_else(|| Tree::new(&boxes, 1)));
        records[0][3] = leading_to(records.len() as u32);
        append(&mut records, tree, |leaf| Link::Instance(1 + tree.order[leaf.first as usize]));
    }
    records.resize(room(scene), Record::default());
    records
}
