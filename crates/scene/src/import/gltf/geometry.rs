//! Makes the meshes and instances of the nodes that are shown.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::document::Document;
use super::hierarchy::Hierarchy;
use super::materials::Materials;
use super::primitive;
use super::rigging::{Placement, Rigging};
use super::schema::Attributes;
use crate::animation::{Key, Visibility};
use crate::import::error::item;
use crate::import::{Cause, Progress};
use crate::{Instance, Mesh, Object, Scene};

struct Geometry<'a, 'r> {
    scene: Scene,
    materials: Materials,
    rigging: &'r mut Rigging<'a>,
    document: &'a Document<'a>,
    /// The meshes that each of the file's has become, with or without its skin: one for each primitive.
    parts: HashMap<(usize, bool), Range<usize>>,
    /// The deforming meshes that have an instance already.
    taken: HashSet<usize>,
    skipped: usize,
}

/// The scene's meshes and instances, which are tied to the rig, and the materials that they need.
pub fn read<'a>(
    document: &'a Document,
    hierarchy: &Hierarchy,
    rigging: &mut Rigging<'a>,
    progress: Progress,
) -> Result<(Scene, Materials), Cause> {
    let mut geometry = Geometry {
        rigging,
        scene: Scene::default(),
        materials: Materials::default(),
        document,
        parts: HashMap::new(),
        taken: HashSet::new(),
        skipped: 0,
    };
    let mut has_hidden = false;
    for &index in &hierarchy.shown {
        let node = &document.root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        if geometry.rigging.visibility(index) == Visibility::Never {
            has_hidden = true;
            continue;
        }
        let key = (mesh, node.skin.is_some());
        if !geometry.parts.contains_key(&key) {
            let meshes = geometry.read_mesh(mesh, node.skin.is_some())?;
            geometry.parts.insert(key, meshes);
            progress((geometry.parts.len() as f32 / document.root.meshes.len() as f32).min(1.0));
        }
        let first = geometry.scene.instances.len();
        geometry.place(index, geometry.parts[&key].clone())?;
        let name = node.name.as_ref().or(document.root.meshes[mesh].name.as_ref()).map_or("", String::as_str);
        let mut object = Object::new(name, first..geometry.scene.instances.len());
        if let Some(object) = &mut object {
            object.node_name = node.name.clone().filter(|name| !name.is_empty());
        }
        geometry.scene.objects.extend(object);
    }
    let Geometry { mut scene, materials, skipped, .. } = geometry;
    if scene.instances.is_empty() {
        return Err(if has_hidden { Cause::AllInvisible } else { Cause::NoTriangles });
    }
    if skipped > 0 {
        scene.warnings.push(format!("points and lines are left out (primitives: {skipped})"));
    }
    Ok((scene, materials))
}

impl Geometry<'_, '_> {
    fn read_mesh(&mut self, index: usize, skinned: bool) -> Result<Range<usize>, Cause> {
        let first = self.scene.meshes.len();
        for source in &item("mesh", &self.document.root.meshes, index)?.primitives {
            if source.is_points_or_lines() {
                self.skipped += 1;
                continue;
            }
            let surface = self.materials.surface(&self.document.root, source.material)?;
            let mesh = primitive::read(self.document, source, surface, skinned);
            self.scene.meshes.extend(mesh.map_err(|cause| cause.within(format!("mesh {index}")))?);
        }
        Ok(first..self.scene.meshes.len())
    }

    fn place(&mut self, node: usize, meshes: Range<usize>) -> Result<(), Cause> {
        let copies = copies(self.document, &self.document.root.nodes[node].extensions.instancing.attributes)?;
        let count = copies.len().saturating_mul(meshes.len());
        self.document.memory.spend_on::<Instance>(count)?;
        for node_from_mesh in copies {
            for shared in meshes.clone() {
                let mesh = self.claim(shared)?;
                let placement = Placement { node, node_from_mesh, mesh, instance: self.scene.instances.len() };
                self.scene.instances.push(self.rigging.instance(placement, &self.scene.meshes[mesh])?);
            }
        }
        Ok(())
    }

    /// The mesh for one more instance: itself, or a copy if it deforms and has an instance already.
    fn claim(&mut self, index: usize) -> Result<usize, Cause> {
        let mesh = &self.scene.meshes[index];
        if !mesh.deforms() || self.taken.insert(index) {
            return Ok(index);
        }
        self.document.memory.spend(bytes_of(mesh) as u64)?;
        self.scene.meshes.push(mesh.clone());
        Ok(self.scene.meshes.len() - 1)
    }
}

fn bytes_of(mesh: &Mesh) -> usize {
    let Mesh { positions, normals, uvs, colours, indices, skin, morphs, material: _ } = mesh;
    let vectors = morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]).chain([positions, normals]);
    let rest = size_of_val(&uvs[..]) + size_of_val(&colours[..]) + size_of_val(&indices[..]) + size_of_val(&skin[..]);
    size_of::<Mesh>() + rest + vectors.map(|list| size_of_val(list) + size_of_val(&list[..])).sum::<usize>()
}

/// Where a node puts each copy of its mesh. There is one, unless it uses EXT_mesh_gpu_instancing.
fn copies(document: &Document, attributes: &Attributes) -> Result<Vec<DAffine3>, Cause> {
    let translations = document.attribute::<3>(attributes, "TRANSLATION")?;
    let rotations = document.attribute::<4>(attributes, "ROTATION")?;
    let scales = document.attribute::<3>(attributes, "SCALE")?;
    let count = translations.as_ref().or(scales.as_ref()).map(|accessor| accessor.count);
    let Some(count) = count.or(rotations.as_ref().map(|accessor| accessor.count)) else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    document.memory.spend_on::<DAffine3>(count)?;
    let copy = |at| {
        Ok(DAffine3::from_scale_rotation_translation(
            DVec3::from(scales.as_ref().map_or(Ok([1.0; 3]), |all| all.get(at))?),
            DQuat::from_array(rotations.as_ref().map_or(Ok([0.0; 4]), |all| all.get(at))?).repaired(),
            DVec3::from(translations.as_ref().map_or(Ok([0.0; 3]), |all| all.get(at))?),
        ))
    };
    (0..count).map(copy).collect()
}
