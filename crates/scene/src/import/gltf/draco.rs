//! Turns primitives that have KHR_draco_mesh_compression into plain ones.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor as codes;

use super::document::Document;
use super::schema::{Accessor, DracoPrimitive, Primitive};
use crate::import::Cause;
use crate::import::error::item;
use crate::limits;

/// About what the decoder holds for each face while it rebuilds the connectivity.
const WORKING_BYTES_PER_FACE: u64 = 64;

/// Says whether there were any.
pub fn unpack_all(document: &mut Document) -> Result<bool, Cause> {
    let mut any = false;
    let mut meshes = std::mem::take(&mut document.root.meshes);
    for (index, mesh) in meshes.iter_mut().enumerate() {
        for primitive in mesh.primitives.iter_mut().filter(|primitive| !primitive.is_points_or_lines()) {
            if let Some(packed) = primitive.extensions.draco.take() {
                unpack(document, primitive, packed).map_err(|cause| cause.within(format!("mesh {index}")))?;
                any = true;
            }
        }
    }
    document.root.meshes = meshes;
    Ok(any)
}

fn unpack(document: &mut Document, primitive: &mut Primitive, packed: DracoPrimitive) -> Result<(), Cause> {
    let mesh = decode(document, packed.buffer_view)?;
    document.memory.spend_on::<[u32; 3]>(mesh.num_faces())?;
    let indices = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()).collect();
    let count = mesh.num_faces() * 3;
    let layout = Accessor { component_type: codes::UNSIGNED_INT, shape: "SCALAR".into(), count, ..Accessor::default() };
    primitive.indices = Some(document.add_accessor(layout, indices));
    // Draco gives a list of triangles, even for a strip.
    primitive.mode = None;
    // An application's own attributes start with an underscore, and may be of types that glTF lacks.
    for (name, id) in packed.attributes.into_iter().filter(|(name, _)| !name.starts_with('_')) {
        let Some(index) = primitive.attributes.get_mut(&name) else { continue };
        let attribute = mesh.attribute_by_unique_id(id).ok_or_else(|| broken(format!("it has no {name:?}")))?;
        let (component_type, component_size) = component(attribute.data_type())?;
        let (width, count) = (usize::from(attribute.num_components()), mesh.num_points());
        let normalized = item("accessor", &document.root.accessors, *index)?.normalized;
        let shape = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        document.memory.spend_on::<u8>(count.saturating_mul(width * component_size))?;
        let bytes = values(attribute, count, width * component_size);
        let bytes = bytes.ok_or_else(|| broken(format!("a vertex has no {name:?}")))?;
        *index =
            document.add_accessor(Accessor { component_type, normalized, count, shape, ..Accessor::default() }, bytes);
    }
    Ok(())
}

fn decode(document: &Document, view: usize) -> Result<Mesh, Cause> {
    let (bytes, _) = document.view(view)?;
    // Many primitives may name one long stream.
    document.memory.spend(bytes.len() as u64)?;
    let left = document.memory.left();
    let faces = limits::TRIANGLES.min(left / WORKING_BYTES_PER_FACE);
    let allowed = DecodeLimits::default().with_max_faces(faces).with_max_points(3 * faces).with_max_decoded_bytes(left);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(allowed), &mut mesh).map_err(broken)?;
    Ok(mesh)
}

/// One value for each point. Draco stores a value once, however many points share it.
fn values(attribute: &PointAttribute, points: usize, size: usize) -> Option<Vec<u8>> {
    let stride = usize::try_from(attribute.byte_stride()).ok()?;
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points {
        let start = stride.checked_mul(attribute.mapped_index(PointIndex(point as u32)).0 as usize)?;
        bytes.extend(attribute.buffer().data().get(start..)?.get(..size)?);
    }
    Some(bytes)
}

/// glTF's code for the type, and its size.
fn component(kind: DataType) -> Result<(u32, usize), Cause> {
    Ok(match kind {
        DataType::Int8 => (codes::BYTE, 1),
        DataType::Uint8 => (codes::UNSIGNED_BYTE, 1),
        DataType::Int16 => (codes::SHORT, 2),
        DataType::Uint16 => (codes::UNSIGNED_SHORT, 2),
        DataType::Uint32 => (codes::UNSIGNED_INT, 4),
        DataType::Float32 => (codes::FLOAT, 4),
        _ => return Err(broken(format!("glTF has no {kind:?} attributes"))),
    })
}

fn broken(reason: impl std::fmt::Display) -> Cause {
    Cause::Malformed(format!("its Draco data cannot be decoded: {reason}"))
}
