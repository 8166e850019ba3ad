//! Turns a glTF primitive into a mesh.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use gltf::json::mesh::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};

use super::document::Document;
use super::materials::Surface;
use super::schema::{Attributes, Primitive};
use crate::import::Cause;
use crate::{Influence, Mesh, Morph};

impl Primitive {
    pub fn is_points_or_lines(&self) -> bool {
        self.mode.is_some_and(|mode| !matches!(mode, TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN))
    }

    pub fn triangle_count(&self, corners: usize) -> usize {
        if self.mode.is_none_or(|mode| mode == TRIANGLES) { corners / 3 } else { corners.saturating_sub(2) }
    }
}

/// Gives nothing where the primitive has no triangles. Its joints count only if the node that shows it is `skinned`.
pub fn read(
    document: &Document,
    primitive: &Primitive,
    surface: Surface,
    skinned: bool,
) -> Result<Option<Mesh>, Cause> {
    let attributes = &primitive.attributes;
    let Some(positions) = document.attribute::<3>(attributes, "POSITION")? else { return Ok(None) };
    let mut indices = triangle_list(document, primitive, positions.count)?;
    if indices.is_empty() {
        return Ok(None);
    }
    let vertices = Vertices::used_by(document, &mut indices, positions.count);
    let positions = vertices.read(attributes, "POSITION", vector)?;
    if let Some(at) = positions.iter().position(|position| !position.is_finite()) {
        return Err(Cause::NotFinite(format!("the position of vertex {}", vertices.used[at])));
    }
    let uvs = surface.mapping.map(|mapping| {
        vertices.read(attributes, &format!("TEXCOORD_{}", mapping.set), |uv| {
            let uv = mapping.transform.transform_point2(DVec2::from(uv).as_vec2());
            if uv.is_finite() { uv } else { Vec2::ZERO }
        })
    });
    Ok(Some(Mesh {
        normals: vertices.read(attributes, "NORMAL", |normal| vector(normal).normalize_or_zero())?,
        uvs: uvs.transpose()?.unwrap_or_default(),
        colours: vertices.read(attributes, "COLOR_0", |colour| colour.map(|part| (part * 255.0).round() as u8))?,
        material: surface.material,
        skin: if skinned { vertices.skin(attributes)? } else { Vec::new() },
        morphs: primitive.targets.iter().map(|target| vertices.morph(target)).collect::<Result<_, _>>()?,
        positions,
        indices,
    }))
}

fn vector(numbers: [f64; 3]) -> Vec3 {
    DVec3::from(numbers).as_vec3()
}

/// The strongest comes first. A vertex that nothing pulls follows the first joint.
fn strongest_four(pulls: impl Iterator<Item = (u32, f32)>) -> Influence {
    let mut kept = [(0, 0.0); 5];
    for pull in pulls.filter(|(_, weight)| weight.is_finite() && *weight > 0.0) {
        kept[4] = pull;
        kept.sort_by(|one, other| other.1.total_cmp(&one.1));
    }
    let weights = Vec4::from_array(std::array::from_fn(|at| kept[at].1)).as_dvec4();
    let weights = if weights.x > 0.0 { (weights / weights.element_sum()).as_vec4() } else { Vec4::X };
    Influence { joints: std::array::from_fn(|at| kept[at].0), weights: weights.into() }
}

fn triangle_list(document: &Document, primitive: &Primitive, vertices: usize) -> Result<Vec<u32>, Cause> {
    let indices = primitive.indices.map(|index| document.accessor::<1>(index)).transpose()?;
    let corners = indices.as_ref().map_or(vertices, |indices| indices.count);
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let count = primitive.triangle_count(corners);
    document.memory.spend_on::<[u32; 3]>(count)?;
    let mut list = Vec::with_capacity(count * 3);
    for at in 0..count {
        let corners = match mode {
            TRIANGLE_STRIP => [at, at + 1 + at % 2, at + 2 - at % 2],
            TRIANGLE_FAN => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        for corner in corners {
            let index = match &indices {
                Some(indices) => indices.get(corner)?[0] as u32,
                None => corner as u32,
            };
            if index as usize >= vertices {
                return Err(Cause::OutOfRange { what: "vertex", index: index as usize, count: vertices });
            }
            list.push(index);
        }
    }
    Ok(list)
}

/// The vertices that a primitive uses. Many primitives may share one long accessor, and must not each copy all of it.
struct Vertices<'a> {
    document: &'a Document<'a>,
    used: Vec<u32>,
}

impl<'a> Vertices<'a> {
    /// Renumbers the indices to match.
    fn used_by(document: &'a Document<'a>, indices: &mut [u32], count: usize) -> Self {
        if count <= indices.len() {
            return Self { document, used: (0..count as u32).collect() };
        }
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        for index in indices {
            *index = used.partition_point(|other| other < index) as u32;
        }
        Self { document, used }
    }

    fn morph(&self, target: &Attributes) -> Result<Morph, Cause> {
        let [mut positions, normals] = [self.read(target, "POSITION", vector)?, self.read(target, "NORMAL", vector)?];
        if !positions.iter().chain(&normals).all(|delta| delta.is_finite()) {
            return Err(Cause::NotFinite("a morph target".into()));
        }
        // A target may change only what is not read, such as tangents.
        self.document.memory.spend_on::<Vec3>(self.used.len() - positions.len())?;
        positions.resize(self.used.len(), Vec3::ZERO);
        Ok(Morph { positions, normals })
    }

    fn skin(&self, attributes: &Attributes) -> Result<Vec<Influence>, Cause> {
        let mut sets = Vec::new();
        loop {
            let joints =
                self.read(attributes, &format!("JOINTS_{}", sets.len()), |all: [f64; 4]| all.map(|one| one as u32))?;
            let weights =
                self.read(attributes, &format!("WEIGHTS_{}", sets.len()), |all: [f64; 4]| all.map(|one| one as f32))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let pulls = |vertex: usize| {
            sets.iter().flat_map(move |(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]))
        };
        let count = if sets.is_empty() { 0 } else { self.used.len() };
        Ok((0..count).map(|vertex| strongest_four(pulls(vertex))).collect())
    }

    /// Empty where there is no such attribute.
    fn read<const N: usize, T>(
        &self,
        attributes: &Attributes,
        name: &str,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        match self.document.attribute(attributes, name)? {
            Some(accessor) => accessor.pick(self.used.iter().map(|&at| at as usize), convert),
            None => Ok(Vec::new()),
        }
    }
}
