//! Makes the meshes and instances of the nodes that are shown.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::document::Document;
use super::hierarchy::{Hierarchy, check_finite, unit_rotation};
use super::materials::Materials;
use super::primitive;
use super::schema::Attributes;
use crate::import::budget::Budget;
use crate::import::error::item;
use crate::import::{Cause, Progress};
use crate::{Instance, Scene, limits};

pub struct Geometry<'a> {
    pub scene: Scene,
    pub materials: Materials,
    document: &'a Document<'a>,
    /// The meshes that each of the file's has become: one for each primitive.
    parts: HashMap<usize, Range<usize>>,
    triangles: Budget,
    instances: Budget,
    skipped: usize,
}

impl<'a> Geometry<'a> {
    pub fn read(document: &'a Document, hierarchy: &Hierarchy, progress: Progress) -> Result<Self, Cause> {
        let mut geometry = Self {
            scene: Scene::default(),
            materials: Materials::default(),
            document,
            parts: HashMap::new(),
            triangles: Budget::new("triangles", limits::TRIANGLES),
            instances: Budget::new("instances", limits::INSTANCES),
            skipped: 0,
        };
        for &node in &hierarchy.shown {
            let Some(mesh) = document.root.nodes[node].mesh else { continue };
            if !geometry.parts.contains_key(&mesh) {
                geometry.read_mesh(mesh)?;
                progress(geometry.parts.len() as f32 / document.root.meshes.len() as f32);
            }
            geometry.place(node, geometry.parts[&mesh].clone(), hierarchy)?;
        }
        if geometry.scene.instances.is_empty() {
            return Err(Cause::NoTriangles);
        }
        if geometry.skipped > 0 {
            geometry.scene.warnings.push(format!("points and lines are left out (primitives: {})", geometry.skipped));
        }
        Ok(geometry)
    }

    fn read_mesh(&mut self, index: usize) -> Result<(), Cause> {
        let first = self.scene.meshes.len();
        for source in &item("mesh", &self.document.root.meshes, index)?.primitives {
            if source.is_points_or_lines() {
                self.skipped += 1;
                continue;
            }
            let surface = self.materials.surface(&self.document.root, source.material)?;
            let mesh = primitive::read(self.document, source, surface, &self.triangles);
            self.scene.meshes.extend(mesh.map_err(|cause| cause.within(format!("mesh {index}")))?);
        }
        self.parts.insert(index, first..self.scene.meshes.len());
        Ok(())
    }

    fn place(&mut self, node: usize, meshes: Range<usize>, hierarchy: &Hierarchy) -> Result<(), Cause> {
        let copies = copies(self.document, &self.document.root.nodes[node].extensions.instancing.attributes)?;
        let count = copies.len().saturating_mul(meshes.len());
        self.instances.spend(count as u64)?;
        self.document.memory.spend_on::<Instance>(count)?;
        for node_from_mesh in copies {
            let world_from_mesh = hierarchy.world_from_node[node] * node_from_mesh;
            check_finite(&world_from_mesh, node)?;
            self.scene.instances.extend(meshes.clone().map(|mesh| Instance { mesh, world_from_mesh }));
        }
        Ok(())
    }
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
            unit_rotation(rotations.as_ref().map_or(Ok([0.0; 4]), |all| all.get(at))?),
            DVec3::from(translations.as_ref().map_or(Ok([0.0; 3]), |all| all.get(at))?),
        ))
    };
    (0..count).map(copy).collect()
}
