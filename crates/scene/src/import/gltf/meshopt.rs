//! Decodes a buffer view that has EXT_meshopt_compression or KHR_meshopt_compression.

use meshoptimizer_rs::{Error, Limits, Workspace, codec};

use super::schema::{MeshoptFilter as Filter, MeshoptMode as Mode, MeshoptView};
use crate::import::Cause;
use crate::import::budget::Budget;

pub fn decode(view: &MeshoptView, encoded: &[u8], memory: &Budget) -> Result<Vec<u8>, Cause> {
    check_layout(view)?;
    let length = view.count.saturating_mul(view.byte_stride) as u64;
    memory.spend(length)?;
    unpack(view, encoded).map_err(|error| match error {
        Error::AllocationFailed => Cause::NoRoom { mebibytes: length >> 20 },
        _ => Cause::Malformed("its meshopt data is broken or cut short".into()),
    })
}

/// The library's own `decode_buffer_view` refuses what the KHR extension adds: colours, and version 1 of vertices.
fn unpack(view: &MeshoptView, encoded: &[u8]) -> Result<Vec<u8>, Error> {
    // The file's budget is the limit.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decode = match view.mode {
        Mode::Attributes => codec::decode_vertex_buffer,
        Mode::Triangles => codec::decode_index_buffer,
        Mode::Indices => codec::decode_index_sequence,
    };
    let mut bytes = decode(view.count, view.byte_stride, encoded, workspace)?;
    let filter = match view.filter {
        Filter::None => return Ok(bytes),
        Filter::Octahedral => codec::decode_filter_oct,
        Filter::Quaternion => codec::decode_filter_quat,
        Filter::Exponential => codec::decode_filter_exp,
        Filter::Color => codec::decode_filter_color,
    };
    filter(&mut bytes, view.count, view.byte_stride, workspace)?;
    Ok(bytes)
}

/// The library checks these too, but does not say what is wrong.
fn check_layout(&MeshoptView { mode, filter, count, byte_stride: stride, .. }: &MeshoptView) -> Result<(), Cause> {
    let fits = match (mode, filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => matches!(stride, 4..=256) && stride.is_multiple_of(4),
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count.is_multiple_of(3),
        (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        (Mode::Triangles | Mode::Indices, _) => false,
    };
    if fits && count > 0 {
        return Ok(());
    }
    Err(Cause::Malformed(format!(
        "meshopt mode {mode:?} with filter {filter:?} cannot have {count} elements of {stride} bytes"
    )))
}
