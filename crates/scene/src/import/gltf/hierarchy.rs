//! Places a file's nodes in the world.

use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::schema::{Node, Root};
use crate::import::Cause;
use crate::import::error::item;

pub struct Hierarchy {
    pub world_from_node: Vec<DAffine3>,
    /// The nodes of the default scene, in the file's order.
    pub shown: Vec<usize>,
}

impl Hierarchy {
    pub fn of(root: &Root) -> Result<Self, Cause> {
        let parents = parents(&root.nodes)?;
        let mut shown = vec![root.scenes.is_empty(); parents.len()];
        if !root.scenes.is_empty() {
            for &node in &item("scene", &root.scenes, root.scene.unwrap_or(0))?.nodes {
                item("node", &root.nodes, node)?;
                shown[node] = true;
            }
        }
        let mut world_from_node: Vec<_> = root.nodes.iter().map(Node::parent_from_node).collect();
        for node in parents_first(&root.nodes, &parents)? {
            if let Some(parent) = parents[node] {
                world_from_node[node] = world_from_node[parent] * world_from_node[node];
                shown[node] |= shown[parent];
            }
            check_finite(&world_from_node[node], node)?;
        }
        Ok(Self { world_from_node, shown: (0..shown.len()).filter(|&node| shown[node]).collect() })
    }
}

/// The GPU has to hold the transform too, so it must be finite as f32.
pub fn check_finite(transform: &DAffine3, node: usize) -> Result<(), Cause> {
    let finite = transform.as_affine3a().is_finite();
    if finite { Ok(()) } else { Err(Cause::NotFinite(format!("the transform of node {node}"))) }
}

pub fn unit_rotation(numbers: impl Into<DVec4>) -> DQuat {
    DQuat::from_vec4(numbers.into().normalize_or(DVec4::W))
}

impl Node {
    fn parent_from_node(&self) -> DAffine3 {
        match &self.matrix {
            Some(matrix) => DAffine3::from_mat4(**matrix),
            None => DAffine3::from_scale_rotation_translation(
                self.scale.unwrap_or(DVec3::ONE),
                unit_rotation(self.rotation),
                self.translation,
            ),
        }
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, Cause> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item("node", nodes, child)?;
            if parents[child].replace(parent).is_some() {
                return Err(Cause::Cycle(child));
            }
        }
    }
    Ok(parents)
}

fn parents_first(nodes: &[Node], parents: &[Option<usize>]) -> Result<Vec<usize>, Cause> {
    let mut order: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
    let mut reached = vec![false; nodes.len()];
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        reached[node] = true;
        order.extend(&nodes[node].children);
        next += 1;
    }
    // A node that no root leads to hangs from a cycle, which its ancestors must enter.
    let stranded = reached.iter().position(|reached| !reached);
    match std::iter::successors(stranded, |&node| parents[node]).nth(nodes.len()) {
        Some(node) => Err(Cause::Cycle(node)),
        None => Ok(order),
    }
}
