//! Decodes a buffer view that has EXT_meshopt_compression or KHR_meshopt_compression.

use bytemuck::{cast_slice, cast_slice_mut};
use meshopt::ffi;

use super::schema::{MeshoptFilter as Filter, MeshoptMode as Mode, MeshoptView};
use crate::import::Cause;
use crate::import::budget::Budget;

pub struct Decoded {
    /// Words, because the decoders and filters need them aligned.
    words: Vec<u32>,
    length: usize,
}

impl Decoded {
    pub fn bytes(&self) -> &[u8] {
        &cast_slice(&self.words)[..self.length]
    }
}

pub fn decode(view: &MeshoptView, encoded: &[u8], memory: &Budget) -> Result<Decoded, Cause> {
    check_layout(view)?;
    let length = view.count.saturating_mul(view.byte_stride);
    memory.spend(length as u64)?;
    let mut words = vec![0_u32; length.div_ceil(4)];
    let decoder = match view.mode {
        Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
        Mode::Indices => ffi::meshopt_decodeIndexSequence,
    };
    // SAFETY: `words` is aligned and holds `count * byte_stride` bytes, and `check_layout` has met the decoders'
    // preconditions. They check every read of `encoded`.
    #[expect(unsafe_code, reason = "the safe wrappers need the stride at compile time")]
    let status =
        unsafe { decoder(words.as_mut_ptr().cast(), view.count, view.byte_stride, encoded.as_ptr(), encoded.len()) };
    if status != 0 {
        return Err(Cause::Malformed("its meshopt data is broken or cut short".into()));
    }
    match (view.filter, view.byte_stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        (Filter::Octahedral, _) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        (Filter::Quaternion, _) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        (Filter::Color, _) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
    }
    Ok(Decoded { words, length })
}

/// The library asserts these, which would end the process.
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
