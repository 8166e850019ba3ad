//! A tree as `rays/walk.wgsl` reads it: four children to a node, with each of their boxes in six bytes (after Ylitie,
//! Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs", 2017).

use glam::{UVec4, Vec3};

use super::tree::{Node, Tree};

const WIDTH: usize = 4;

/// Three texels of boxes, and one of [`Link`]s. An instance takes the same room, for its rows and the link to its tree.
pub type Record = [UVec4; 4];

/// What a child is.
#[derive(Clone, Copy)]
pub enum Link {
    /// The first, and how many. With none, it stands for no child.
    Triangles(u32, u32),
    /// These two are the numbers of records.
    Node(u32),
    Instance(u32),
}

impl Link {
    /// The record that a packed link leads to, if that is a node.
    pub fn node_of(packed: u32) -> Option<u32> {
        (packed >> 30 == 1).then_some(packed - (1 << 30))
    }

    pub fn packed(self) -> u32 {
        match self {
            Self::Triangles(first, count) => count << 27 | first,
            Self::Node(record) => 1 << 30 | record,
            Self::Instance(record) => 2 << 30 | record,
        }
    }
}

/// The largest is opened until there are four, or only leaves.
fn children(tree: &Tree, parent: Node) -> Vec<Node> {
    let mut children = vec![parent];
    while children.len() < WIDTH {
        let inner = children.iter().enumerate().filter(|(_, child)| child.count == 0);
        let Some((at, _)) = inner.max_by(|(_, a), (_, b)| a.half_area().total_cmp(&b.half_area())) else { break };
        let opened = children.swap_remove(at);
        children.extend(&tree.nodes[opened.first as usize..][..2]);
    }
    children
}

/// Each box is rounded outwards, by enough to cover the shader's own rounding too. `rays/refit.wgsl` does the same.
fn packed_boxes(parent: Node, children: &[Node]) -> [UVec4; 3] {
    const SPARE: f32 = 0.02;
    let corner = parent.low - (parent.high - parent.low) * (SPARE / 255.0);
    let size = (parent.high - corner) * (1.0 + SPARE / 255.0);
    let steps = |place: Vec3| (place - corner) / size.max(Vec3::splat(f32::MIN_POSITIVE)) * 255.0;
    // A box that is inside out stops no ray.
    let (mut lows, mut highs) = ([[u8::MAX; WIDTH]; 3], [[0; WIDTH]; 3]);
    for (at, child) in children.iter().enumerate() {
        let (low, high) = ((steps(child.low) - SPARE).floor(), (steps(child.high) + SPARE).ceil());
        for axis in 0..3 {
            (lows[axis][at], highs[axis][at]) = (low[axis] as u8, high[axis] as u8);
        }
    }
    let (lows, highs) = (lows.map(u32::from_le_bytes), highs.map(u32::from_le_bytes));
    let with = |floats: Vec3, last: u32| glam::UVec3::from(floats.to_array().map(f32::to_bits)).extend(last);
    [with(corner, lows[0]), with(size, lows[1]), UVec4::new(lows[2], highs[0], highs[1], highs[2])]
}

/// Adds a tree to some records, with its root first.
pub fn append(records: &mut Vec<Record>, tree: &Tree, link_of_leaf: impl Fn(&Node) -> Link) {
    let first = records.len();
    let mut inner: Vec<Node> = tree.nodes.first().copied().into_iter().collect();
    while let Some(&parent) = inner.get(records.len() - first) {
        let children = children(tree, parent);
        let mut links = [Link::Triangles(0, 0); WIDTH];
        for (link, child) in links.iter_mut().zip(&children) {
            *link = if child.count > 0 { link_of_leaf(child) } else { Link::Node((first + inner.len()) as u32) };
            inner.extend((child.count == 0).then_some(child));
        }
        let [a, b, c] = packed_boxes(parent, &children);
        records.push([a, b, c, links.map(Link::packed).into()]);
    }
}

#[cfg(test)]
mod tests {
    use shadowlab_scene::Mesh;

    use super::*;

    #[test]
    fn every_triangle_is_in_one_leaf_and_inside_its_box_at_any_scale() {
        let shapes = [Mesh::sphere(1.0, 24), Mesh::plane(1e5, 1e-3), Mesh::sphere(1e-3, 12).moved([500.0, 0.0, -3.0])];
        for mesh in shapes {
            let (tree, mut records, mut met) = (Tree::of_triangles(&mesh), Vec::new(), 0);
            append(&mut records, &tree, |leaf| Link::Triangles(leaf.first, leaf.count));
            for [a, b, c, links] in records {
                let [corner, size] =
                    [a, b].map(|words| Vec3::from(words.truncate().to_array().map(f32::from_bits)).as_dvec3());
                for (at, link) in links.to_array().into_iter().enumerate().filter(|(_, link)| link >> 30 == 0) {
                    let place = |words: [u32; 3]| {
                        corner + size * glam::DVec3::from(words.map(|word| word.to_le_bytes()[at].into())) / 255.0
                    };
                    let (low, high) = (place([a.w, b.w, c.x]), place([c.y, c.z, c.w]));
                    for &triangle in &tree.order[(link & ((1 << 27) - 1)) as usize..][..(link >> 27) as usize] {
                        let corners =
                            mesh.triangles()[triangle as usize].map(|index| mesh.positions[index as usize].as_dvec3());
                        assert!(corners.iter().all(|point| point.cmpge(low).all() && point.cmple(high).all()));
                        met += 1;
                    }
                }
            }
            assert_eq!(met, mesh.triangles().len());
        }
    }
}
