//! Makes one mesh of all the faces that share a material.

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};

use super::polygon::triangulate;
use super::smoothing::Smoothing;
use super::statements::{Group, Statements};
use crate::builder::linear;
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::{Bounds, Instance, Mesh, Object, Scene, limits};

/// Each mesh's material is an index among the names in `statements`.
pub fn read(statements: &Statements) -> Result<Scene, Cause> {
    let models = statements.models()?;
    let origin = origin(&models)?;
    // Scanners write colours from 0 to 255 as well as from 0 to 1.
    let in_bytes = models.iter().flat_map(|model| &model.mesh.vertex_color).any(|&channel| channel >= 2.0);
    let meshes = (0..statements.materials.len()).map(|material| Mesh { material, ..Mesh::default() });
    let (mut meshes, mut smoothing) = (meshes.collect::<Vec<_>>(), Smoothing::default());
    for tobj::Model { name, mesh: source } in models {
        let group = Group::named(&name);
        let mesh = &mut meshes[group.material];
        let (first_vertex, first_index) = (mesh.positions.len(), mesh.indices.len());
        append_faces(mesh, &source);
        mesh.positions.extend(vectors(&source.positions).map(|position| (position - origin).as_vec3()));
        mesh.normals.extend(vectors(&source.normals).map(|normal| normal.as_vec3().normalize_or_zero()));
        mesh.uvs.extend(source.texcoords.as_chunks().0.iter().map(|&[u, v]| DVec2::new(u, v).as_vec2()));
        mesh.colours.extend(vectors(&source.vertex_color).map(|written| colour(written, in_bytes)));
        if let Some(smooth) = group.smoothing {
            smoothing.add(smooth, group.material, mesh, first_vertex, first_index);
        }
    }
    smoothing.finish(&mut meshes);
    meshes.retain(|mesh| !mesh.indices.is_empty());
    if meshes.is_empty() {
        return Err(Cause::NoTriangles);
    }
    Budget::new("instances", limits::INSTANCES).spend(meshes.len() as u64)?;
    for mesh in &mut meshes {
        drop_if_all(&mut mesh.normals, Vec3::ZERO);
        drop_if_all(&mut mesh.uvs, Vec2::ZERO);
        drop_if_all(&mut mesh.colours, [u8::MAX; 4]);
    }
    let world_from_mesh = DAffine3::from_translation(origin);
    let instances = (0..meshes.len()).map(|mesh| Instance { mesh, world_from_mesh }).collect();
    let object = |(at, mesh): (usize, &Mesh)| Object::new(&statements.materials[mesh.material], at..at + 1);
    let objects = meshes.iter().enumerate().filter_map(object).collect();
    Ok(Scene { meshes, instances, objects, ..Scene::default() })
}

fn vectors(numbers: &[f64]) -> impl Iterator<Item = DVec3> + Clone {
    numbers.as_chunks().0.iter().copied().map(DVec3::from_array)
}

/// What positions are stored relative to. A survey in map coordinates would lose its detail as f32.
fn origin(models: &[tobj::Model]) -> Result<DVec3, Cause> {
    let positions = models.iter().flat_map(|model| vectors(&model.mesh.positions));
    if !positions.clone().all(DVec3::is_finite) {
        return Err(Cause::NotFinite("the position of a vertex".into()));
    }
    let bounds = Bounds::around(positions);
    let farthest = bounds.min.abs().max(bounds.max.abs()).length();
    Budget::new("metres from the origin", limits::DISTANCE).spend(farthest as u64)?;
    Ok(if farthest > 10.0 * bounds.size().length() { bounds.centre() } else { DVec3::ZERO })
}

fn append_faces(mesh: &mut Mesh, source: &tobj::Mesh) {
    let (first, positions) = (mesh.positions.len() as u32, source.positions.as_chunks().0);
    let mut rest = &source.indices[..];
    // There are no arities where every face is a triangle.
    for &arity in &source.face_arities {
        let face = rest.split_off(..arity as usize).unwrap_or_default();
        let corners: Vec<_> = face.iter().map(|&index| DVec3::from_array(positions[index as usize])).collect();
        mesh.indices.extend(triangulate(&corners).into_iter().map(|place| first + face[place]));
    }
    mesh.indices.extend(rest.iter().map(|index| first + index));
}

fn colour(srgb: DVec3, in_bytes: bool) -> [u8; 4] {
    let [red, green, blue] = (if in_bytes { srgb } else { srgb * 255.0 }).round().as_u8vec3().to_array();
    (linear(u32::from_be_bytes([0, red, green, blue])).extend(1.0) * 255.0).round().as_u8vec4().into()
}

/// Frees an attribute that holds only its stand-in.
fn drop_if_all<T: PartialEq>(values: &mut Vec<T>, stand_in: T) {
    if values.iter().all(|value| *value == stand_in) {
        *values = Vec::new();
    }
}
