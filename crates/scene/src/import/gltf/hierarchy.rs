//! Places a file's nodes in the world.

use glam::{DAffine3, DVec3};

use super::schema::{Node, Root};
use crate::animation::{Bone, Key};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::import::error::item;
use crate::limits;

pub struct Hierarchy {
    pub world_from_node: Vec<DAffine3>,
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub parents_first: Vec<usize>,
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
        let parents_first = parents_first(&root.nodes, &parents)?;
        for &node in &parents_first {
            if let Some(parent) = parents[node] {
                world_from_node[node] = world_from_node[parent] * world_from_node[node];
                shown[node] |= shown[parent];
            }
            check_transform(&world_from_node[node], node)?;
        }
        let shown = (0..shown.len()).filter(|&node| shown[node]).collect();
        Ok(Self { world_from_node, parents, parents_first, shown })
    }
}

pub fn check_transform(transform: &DAffine3, node: usize) -> Result<(), Cause> {
    // The GPU has to hold it too, as f32.
    if !transform.as_affine3a().is_finite() {
        return Err(Cause::NotFinite(format!("the transform of node {node}")));
    }
    let distance = Budget::new("metres from the origin", limits::DISTANCE);
    distance.spend(transform.translation.length() as u64).map_err(|cause| cause.within(format!("node {node}")))
}

impl Node {
    pub fn parent_from_node(&self) -> DAffine3 {
        match &self.matrix {
            Some(matrix) => DAffine3::from_mat4(**matrix),
            None => self.bone().at(0.0),
        }
    }

    pub fn bone(&self) -> Bone {
        Bone::still(self.scale.unwrap_or(DVec3::ONE), self.rotation.repaired(), self.translation)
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
