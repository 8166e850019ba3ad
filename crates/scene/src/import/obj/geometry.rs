//! Makes one mesh of all the faces that share a material.

use glam::{DAffine3, DVec3, Vec3};
use indexmap::IndexSet;

use super::smoothing::Smoothing;
use super::statements::Attributes;
use super::vertices::{Corner, Part};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::import::text::legible;
use crate::procedural::linear;
use crate::{Bounds, Instance, Mesh, Object, Scene, limits};

/// There is a part for each of the `materials`, and each mesh's material is an index among them.
pub fn build(attributes: &Attributes, parts: Vec<Part>, materials: &IndexSet<String>) -> Result<Scene, Cause> {
    let position = |corner: &Corner| attributes.positions[corner.position as usize];
    let origin = origin(Bounds::around(parts.iter().flat_map(|part| &part.vertices).map(position)))?;
    let parts: Vec<_> = parts.into_iter().enumerate().filter(|(_, part)| !part.indices.is_empty()).collect();
    Budget::new("instances", limits::INSTANCES).spend(parts.len() as u64)?;
    // Scanners write colours from 0 to 255 as well as from 0 to 1.
    let in_bytes = attributes.colours.iter().flatten().any(|colour| colour.max_element() >= 2.0);
    let colour = |corner: &Corner| {
        let written = attributes.colours.get(corner.position as usize).copied().flatten();
        written.map_or([u8::MAX; 4], |srgb| linear_bytes(if in_bytes { srgb } else { srgb * 255.0 }))
    };

    let (mut meshes, mut smoothing) = (Vec::new(), Smoothing::default());
    for (material, Part { vertices, indices }) in parts {
        let mesh = Mesh {
            positions: vertices.iter().map(|corner| (position(corner) - origin).as_vec3()).collect(),
            normals: unless_all(Vec3::ZERO, vertices.iter().map(|corner| attributes.normal(corner.normal))),
            uvs: unless_all(Default::default(), vertices.iter().map(|corner| attributes.uv(corner.uv))),
            colours: unless_all([u8::MAX; 4], vertices.iter().map(colour)),
            indices,
            material,
            ..Mesh::default()
        };
        smoothing.add(meshes.len(), &mesh, &vertices);
        meshes.push(mesh);
    }
    smoothing.finish(&mut meshes);

    let world_from_mesh = DAffine3::from_translation(origin);
    let instances = (0..meshes.len()).map(|mesh| Instance { mesh, world_from_mesh }).collect();
    let object = |(at, mesh): (usize, &Mesh)| Object::new(&legible(&materials[mesh.material]), at..at + 1);
    let objects = meshes.iter().enumerate().filter_map(object).collect();
    Ok(Scene { meshes, instances, objects, ..Scene::default() })
}

/// What positions are stored relative to. A survey in map coordinates would lose its detail as f32.
fn origin(bounds: Bounds) -> Result<DVec3, Cause> {
    let farthest = bounds.min.abs().max(bounds.max.abs()).length();
    Budget::new("metres from the origin", limits::DISTANCE).spend(farthest as u64)?;
    Ok(if farthest > 10.0 * bounds.size().length() { bounds.centre() } else { DVec3::ZERO })
}

fn linear_bytes(srgb: Vec3) -> [u8; 4] {
    let [red, green, blue] = srgb.round().as_u8vec3().to_array();
    (linear(u32::from_be_bytes([0, red, green, blue])).extend(1.0) * 255.0).round().as_u8vec4().into()
}

/// An attribute that holds only its stand-in takes no memory.
fn unless_all<T: PartialEq>(stand_in: T, values: impl Iterator<Item = T> + Clone) -> Vec<T> {
    if values.clone().all(|value| value == stand_in) { Vec::new() } else { values.collect() }
}
