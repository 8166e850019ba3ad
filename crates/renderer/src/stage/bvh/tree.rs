//! A binary tree of boxes: how it is built, and refitted to what has moved.

use std::collections::HashSet;

use glam::{Vec3, Vec3A, Vec4};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::leaf_collapser::collapse;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::ploc::PlocBuilder;
use shadowlab_scene::Mesh;

/// The shader's stack holds 96 entries, for a path through a tree of each kind.
const DEEPEST_TREE: usize = 47;
const MOST_IN_LEAF: u32 = 4;

#[derive(Clone, Copy)]
pub struct Node {
    pub low: Vec3,
    pub high: Vec3,
    /// A leaf's first item; otherwise the first of its two children, which are adjacent.
    pub first: u32,
    /// Zero unless it is a leaf.
    pub count: u32,
}

impl Node {
    pub fn half_area(&self) -> f32 {
        Aabb::new(self.low.into(), self.high.into()).half_area()
    }
}

/// Nodes numbered from its own root, and its items in the order of its leaves.
pub struct Tree {
    pub nodes: Vec<Node>,
    pub order: Vec<u32>,
    area_when_built: f32,
}

/// By locally-ordered clustering, improved by reinsertion (Meister and Bittner, both 2018). obvhs has one call for all
/// of these steps, but that reads a clock, which panics in a browser.
fn clustered(boxes: &[Aabb], most_in_leaf: u32) -> Bvh2 {
    let quality = BvhBuildParams::medium_build();
    let (order, mut clustering) = ((0..boxes.len() as u32).collect(), PlocBuilder::with_capacity(boxes.len()));
    let mut bvh = clustering.build(
        quality.ploc_search_distance,
        boxes,
        order,
        quality.sort_precision,
        quality.search_depth_threshold,
    );
    let (mut reinsertion, share_moved) = (ReinsertionOptimizer::default(), quality.reinsertion_batch_ratio);
    reinsertion.run(&mut bvh, share_moved, None);
    collapse(&mut bvh, most_in_leaf, quality.collapse_traversal_cost);
    reinsertion.run(&mut bvh, share_moved * quality.post_collapse_reinsertion_batch_ratio_multiplier, None);
    bvh
}

impl Tree {
    fn of_nodes(nodes: Vec<Node>, order: Vec<u32>) -> Self {
        Self { area_when_built: area(&nodes), nodes, order }
    }

    pub fn new(boxes: &[Aabb], most_in_leaf: u32) -> Self {
        let bvh = clustered(boxes, most_in_leaf);
        let node = |node: &obvhs::bvh2::node::Bvh2Node| Node {
            low: node.aabb().min.into(),
            first: node.first_index,
            high: node.aabb().max.into(),
            count: node.prim_count,
        };
        let tree = Self::of_nodes(bvh.nodes.iter().map(node).collect(), bvh.primitive_indices);
        if tree.depth() <= DEEPEST_TREE { tree } else { Self::balanced(boxes, tree.order) }
    }

    fn depth(&self) -> usize {
        let children = |level: &Vec<&Node>| {
            let inner = level.iter().filter(|node| node.count == 0);
            Some(inner.flat_map(|node| &self.nodes[node.first as usize..][..2]).collect::<Vec<_>>())
                .filter(|next| !next.is_empty())
        };
        std::iter::successors(Some(self.nodes.iter().take(1).collect()), children).count()
    }

    /// Many items in one place make a chain that is too deep to walk. Halving the chain's order again and again does not.
    fn balanced(boxes: &[Aabb], order: Vec<u32>) -> Self {
        let leaf = |first: u32, count: u32| {
            let items = order[first as usize..][..count as usize].iter().map(|&item| boxes[item as usize]);
            let bounds = items.fold(Aabb::INVALID, |bounds, item| bounds.union(&item));
            Node { low: bounds.min.into(), first, high: bounds.max.into(), count }
        };
        let mut nodes = vec![leaf(0, order.len() as u32)];
        let mut at = 0;
        while let Some(&Node { first, count, .. }) = nodes.get(at) {
            if count > 1 {
                (nodes[at].first, nodes[at].count) = (nodes.len() as u32, 0);
                nodes.extend([leaf(first, count / 2), leaf(first + count / 2, count - count / 2)]);
            }
            at += 1;
        }
        Self::of_nodes(nodes, order)
    }

    pub fn of_triangles(mesh: &Mesh) -> Self {
        Self::new(&triangle_boxes(mesh), MOST_IN_LEAF)
    }

    /// A shape that suits every pose: the triangles of each joint are set apart from the rest, so that they share
    /// subtrees. The boxes are of no use until they are refitted.
    pub fn of_figure(mesh: &Mesh) -> Self {
        let (mut boxes, spacing) = (triangle_boxes(mesh), 2.0 * mesh.bounds().size().max_element() as f32);
        for (bounds, corners) in boxes.iter_mut().zip(mesh.triangles()) {
            let joint =
                mesh.skin.get(corners[0] as usize).map_or(0, |by| by.joints[Vec4::from(by.weights).max_position()]);
            let shift = Vec3A::X * spacing * joint as f32;
            *bounds = Aabb::new(bounds.min + shift, bounds.max + shift);
        }
        Self::new(&boxes, MOST_IN_LEAF)
    }

    /// For a mesh that is solid and does not deform. CAD files repeat a triangle thousands of times, and a ray that just
    /// misses it would try them all.
    pub fn of_distinct_triangles(mesh: &Mesh) -> Self {
        let mut seen = HashSet::with_capacity(mesh.triangles().len());
        let is_new = |&(_, corners): &(u32, &[u32; 3])| {
            let mut places = corners.map(|index| mesh.positions[index as usize].to_array().map(f32::to_bits));
            places.sort_unstable();
            seen.insert(places)
        };
        let distinct = (0..).zip(mesh.triangles()).filter(is_new);
        let (numbers, boxes): (Vec<u32>, Vec<_>) =
            distinct.map(|(number, corners)| (number, box_round(corners, &mesh.positions))).unzip();
        drop(seen);
        let Self { nodes, order, .. } = Self::new(&boxes, MOST_IN_LEAF);
        Self::of_nodes(nodes, order.iter().map(|&at| numbers[at as usize]).collect())
    }

    /// Fits the boxes from one node down to items that have moved, and returns that node's.
    fn refit(&mut self, node: usize, boxes: &[Aabb]) -> Aabb {
        let (first, count) = (self.nodes[node].first as usize, self.nodes[node].count as usize);
        let bounds = match count {
            0 => self.refit(first, boxes).union(&self.refit(first + 1, boxes)),
            _ => self.order[first..][..count].iter().fold(Aabb::INVALID, |all, &item| all.union(&boxes[item as usize])),
        };
        (self.nodes[node].low, self.nodes[node].high) = (bounds.min.into(), bounds.max.into());
        bounds
    }

    /// Refitting takes a small part of the time of building, and serves until the items have been scattered.
    pub fn refitted(mut self, boxes: &[Aabb]) -> Option<Self> {
        /// How many times the area of the nodes may grow.
        const LOOSEST: f32 = 1.5;
        (boxes.len() == self.order.len()).then(|| self.refit(0, boxes))?;
        (area(&self.nodes) <= LOOSEST * self.area_when_built).then_some(self)
    }
}

/// Rays visit nodes in proportion to this.
fn area(nodes: &[Node]) -> f32 {
    nodes.iter().map(Node::half_area).sum()
}

fn triangle_boxes(mesh: &Mesh) -> Vec<Aabb> {
    mesh.triangles().iter().map(|corners| box_round(corners, &mesh.positions)).collect()
}

fn box_round(corners: &[u32; 3], positions: &[Vec3]) -> Aabb {
    Aabb::from_points(&corners.map(|index| positions[index as usize].into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_is_refitted_to_boxes_that_have_moved_a_little_but_not_to_scattered_ones() {
        let boxes = triangle_boxes(&Mesh::sphere(1.0, 60));
        let moved = |by: &dyn Fn(usize) -> f32| -> Vec<_> {
            let shifted =
                |(at, old): (usize, &Aabb)| Aabb::new(old.min + Vec3A::Y * by(at), old.max + Vec3A::Y * by(at));
            boxes.iter().enumerate().map(shifted).collect()
        };
        let bent = moved(&|at| 0.2 * boxes[at].min.x.powi(2));
        let root = Tree::new(&boxes, 1).refitted(&bent).unwrap().nodes[0];
        let whole = bent.iter().fold(Aabb::INVALID, |all, one| all.union(one));
        assert_eq!([root.low, root.high], [whole.min, whole.max].map(Vec3::from));
        assert!(Tree::new(&boxes, 1).refitted(&moved(&|at| (at * 7919 % 101) as f32)).is_none());
        assert!(Tree::new(&boxes, 1).refitted(&bent[1..]).is_none());
    }

    #[test]
    fn a_triangle_that_is_repeated_is_in_the_tree_once() {
        let one = Mesh::cuboid([0.0; 3], [1.0; 3]);
        let heap = Mesh::joined(vec![one.clone(); 2000]);
        let mut order = Tree::of_distinct_triangles(&heap).order;
        order.sort();
        assert!(order.into_iter().eq(0..one.triangles().len() as u32));
    }

    #[test]
    fn a_heap_of_nested_boxes_still_gives_a_tree_that_the_shader_can_walk() {
        let boxes: Vec<_> =
            (0..400).map(|at| Aabb::new(Vec3::ZERO.into(), Vec3::splat(1.1f32.powi(at - 200)).into())).collect();
        for tree in [Tree::new(&boxes, 1), Tree::balanced(&boxes, (0..400).collect())] {
            assert!(tree.depth() <= DEEPEST_TREE);
            assert_eq!(tree.nodes.iter().filter(|node| node.count == 1).count(), boxes.len());
        }
    }
}
