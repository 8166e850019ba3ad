//! Ties instances and meshes to the nodes, skins and clips that move them.

use std::collections::HashMap;

use glam::{DAffine3, DMat4};

use super::clips::Motions;
use super::document::Document;
use super::hierarchy::{Hierarchy, check_transform};
use crate::animation::{Anchor, Carrier, Curve, Deformer, Rig, Visibility};
use crate::import::Cause;
use crate::import::error::item;
use crate::{Bounds, Instance, Mesh};

pub struct Rigging<'a> {
    pub rig: Rig,
    document: &'a Document<'a>,
    hierarchy: &'a Hierarchy,
    /// One of each for each node.
    anchors: Vec<Anchor>,
    visibilities: Vec<Visibility>,
    weights: HashMap<usize, HashMap<usize, Curve<f64>>>,
}

impl<'a> Rigging<'a> {
    pub fn new(document: &'a Document, hierarchy: &'a Hierarchy, motions: Motions) -> Self {
        let Motions { mut bones, weights, mut visibility } = motions;
        let mut visibilities = vec![Visibility::Always; hierarchy.parents.len()];
        let (mut rig, mut anchors) = (Rig::default(), vec![Anchor::WORLD; hierarchy.parents.len()]);
        for &node in &hierarchy.parents_first {
            let parent = hierarchy.parents[node].map_or(Anchor::WORLD, |parent| anchors[parent]);
            anchors[node] = match bones.remove(&node) {
                Some(bone) => rig.add_bone(parent, bone),
                None => parent * document.root.nodes[node].parent_from_node(),
            };
            let inherited = hierarchy.parents[node].map_or(Visibility::Always, |parent| visibilities[parent]);
            visibilities[node] = match visibility.remove(&node) {
                Some(curve) => rig.add_switch(inherited, curve),
                None if document.root.nodes[node].extensions.visibility.visible == Some(false) => Visibility::Never,
                None => inherited,
            };
        }
        Self { rig, document, hierarchy, anchors, visibilities, weights }
    }

    pub fn visibility(&self, node: usize) -> Visibility {
        self.visibilities[node]
    }

    pub fn carrier(&self, node: usize) -> Carrier {
        Carrier { anchor: self.anchors[node], visibility: self.visibilities[node] }
    }

    /// Rigs a mesh that a node shows, and gives its instance at rest.
    pub fn instance(&mut self, placement: Placement, mesh: &Mesh) -> Result<Instance, Cause> {
        let Placement { node, node_from_mesh, .. } = placement;
        let deformer = || Deformer::new(placement.mesh, mesh, self.morph_weights(node));
        let world_from_mesh = match self.document.root.nodes[node].skin.filter(|_| !mesh.skin.is_empty()) {
            Some(skin) => {
                let (world_from_mesh, joints) = self.bind(skin, mesh)?;
                self.rig.deform(deformer().skinned(world_from_mesh, joints));
                self.rig.attach_switched(placement.instance, Anchor::WORLD * world_from_mesh, self.visibilities[node]);
                world_from_mesh
            }
            None => {
                if mesh.deforms() {
                    self.rig.deform(deformer());
                }
                self.rig.attach_switched(
                    placement.instance,
                    self.anchors[node] * node_from_mesh,
                    self.visibilities[node],
                );
                self.hierarchy.world_from_node[node] * node_from_mesh
            }
        };
        check_transform(&world_from_mesh, node)?;
        Ok(Instance { mesh: placement.mesh, world_from_mesh })
    }

    /// Without end: a morph that the file gives no weight has none.
    fn morph_weights(&self, index: usize) -> impl Iterator<Item = Curve<f64>> {
        let (root, keyed) = (&self.document.root, self.weights.get(&index));
        let node = &root.nodes[index];
        let still = node.weights.as_ref().or_else(|| Some(&root.meshes.get(node.mesh?)?.weights));
        (0..).map(move |morph| {
            let still = still.and_then(|weights| weights.get(morph)).copied().unwrap_or(0.0);
            keyed.and_then(|curves| curves.get(&morph)).cloned().unwrap_or(Curve::Constant(still))
        })
    }

    /// The mesh's place at rest, and where each joint takes it. glTF ignores the transform of a skinned mesh's own
    /// node, so the place is taken from a joint: that keeps the joint matrices near the identity.
    fn bind(&self, skin: usize, mesh: &Mesh) -> Result<(DAffine3, Vec<Anchor>), Cause> {
        let skin = item("skin", &self.document.root.skins, skin)?;
        self.document.memory.spend_on::<(Anchor, Bounds)>(skin.joints.len())?;
        let matrices = match skin.inverse_bind_matrices {
            Some(index) => {
                self.document.accessor(index)?.all_finite(|all| DAffine3::from_mat4(DMat4::from_cols_array(&all)))?
            }
            None => vec![DAffine3::IDENTITY; skin.joints.len()],
        };
        let joint =
            |(at, &node)| Ok(*item("node", &self.anchors, node)? * *item("inverse bind matrix", &matrices, at)?);
        let joints = skin.joints.iter().enumerate().map(joint).collect::<Result<Vec<_>, Cause>>()?;
        for joint in mesh.skin.iter().flat_map(|influence| influence.joints) {
            item("joint", &joints, joint as usize)?;
        }
        let chosen = mesh.skin[0].joints[0] as usize;
        let place = self.hierarchy.world_from_node[skin.joints[chosen]] * matrices[chosen];
        let invertible = place.matrix3.determinant() != 0.0 && place.inverse().as_affine3a().is_finite();
        Ok((if invertible { place } else { DAffine3::from_translation(place.translation) }, joints))
    }
}

/// One showing of a mesh by a node, with the indices that it has in the scene.
#[derive(Clone, Copy)]
pub struct Placement {
    pub node: usize,
    pub node_from_mesh: DAffine3,
    pub mesh: usize,
    pub instance: usize,
}
