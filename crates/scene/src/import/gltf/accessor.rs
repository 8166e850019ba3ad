//! Reads typed elements out of buffers. Every range is checked when an accessor is opened.

use std::collections::HashMap;

use bytemuck::pod_read_unaligned;

use super::document::{Document, slice};
use super::schema::{self, Attributes};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::import::error::item;

/// Elements of `N` numbers. Those that the file leaves out, such as the alpha of an RGB colour, are 1.
pub struct Accessor<'a, const N: usize> {
    pub count: usize,
    index: usize,
    format: Format,
    /// With none, elements are zero.
    dense: Option<Elements<'a>>,
    sparse: HashMap<usize, &'a [u8]>,
    memory: &'a Budget,
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

#[derive(Clone, Copy)]
struct Format {
    component: Component,
    width: usize,
    normalized: bool,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl Document<'_> {
    pub fn accessor<const N: usize>(&self, index: usize) -> Result<Accessor<'_, N>, Cause> {
        let accessor = item("accessor", &self.root.accessors, index)?;
        let width = match (accessor.shape.as_str(), N) {
            ("SCALAR", 1) | ("VEC2", 2) | ("VEC4", 4) | ("MAT4", 16) => N,
            ("VEC3", 3 | 4) => 3,
            (shape, _) => return Err(Cause::Malformed(format!("accessor {index} cannot be a {shape:?} here"))),
        };
        let component = Component::from_code(accessor.component_type)?;
        let format = Format { component, width, normalized: accessor.normalized };
        let dense = accessor.buffer_view.map(|view| self.elements(view, accessor.byte_offset, accessor.count, format));
        let dense = dense.transpose().map_err(|cause| cause.within(format!("accessor {index}")))?;
        let sparse = accessor.sparse.as_ref().map(|sparse| self.substitutes(sparse, accessor.count, format));
        let sparse = sparse.transpose()?.unwrap_or_default();
        Ok(Accessor { count: accessor.count, index, format, dense, sparse, memory: &self.memory })
    }

    pub fn attribute<const N: usize>(&self, from: &Attributes, name: &str) -> Result<Option<Accessor<'_, N>>, Cause> {
        from.get(name).map(|&index| self.accessor(index)).transpose()
    }

    fn elements(&self, view: usize, offset: usize, count: usize, format: Format) -> Result<Elements<'_>, Cause> {
        let (bytes, stride) = self.view(view)?;
        let size = format.component.size() * format.width;
        let stride = stride.max(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        Ok(Elements { bytes: slice(bytes, offset, length, || format!("buffer view {view}"))?, stride })
    }

    fn substitutes(&self, sparse: &schema::Sparse, count: usize, of: Format) -> Result<HashMap<usize, &[u8]>, Cause> {
        let scalar =
            Format { component: Component::from_code(sparse.indices.component_type)?, width: 1, normalized: false };
        let places = self.elements(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count, scalar)?;
        let values = self.elements(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, of)?;
        self.memory.spend_on::<(usize, &[u8])>(sparse.count)?;
        let substitute = |at| match scalar.number(places.at(at)) as usize {
            index if index < count => Ok((index, values.at(at))),
            index => Err(Cause::OutOfRange { what: "sparse", index, count }),
        };
        (0..sparse.count).map(substitute).collect()
    }
}

impl<const N: usize> Accessor<'_, N> {
    /// Every element. NaN or infinity in any is an error.
    pub fn all_finite<T>(&self, convert: impl Fn([f64; N]) -> T) -> Result<Vec<T>, Cause> {
        let mut finite = true;
        let all = self.pick(0..self.count, |numbers| {
            finite &= numbers.iter().all(|number| number.is_finite());
            convert(numbers)
        })?;
        if finite { Ok(all) } else { Err(Cause::NotFinite(format!("a number in accessor {}", self.index))) }
    }

    /// The elements at some places.
    pub fn pick<T>(
        &self,
        places: impl ExactSizeIterator<Item = usize>,
        mut convert: impl FnMut([f64; N]) -> T,
    ) -> Result<Vec<T>, Cause> {
        self.memory.spend_on::<T>(places.len())?;
        let mut picked = Vec::with_capacity(places.len());
        for place in places {
            picked.push(convert(self.get(place)?));
        }
        Ok(picked)
    }

    pub fn get(&self, at: usize) -> Result<[f64; N], Cause> {
        if at >= self.count {
            let cause = Cause::OutOfRange { what: "element", index: at, count: self.count };
            return Err(cause.within(format!("accessor {}", self.index)));
        }
        let bytes = self.sparse.get(&at).copied().or_else(|| Some(self.dense.as_ref()?.at(at)));
        let number =
            |lane| bytes.map_or(0.0, |bytes| self.format.number(&bytes[lane * self.format.component.size()..]));
        Ok(std::array::from_fn(|lane| if lane < self.format.width { number(lane) } else { 1.0 }))
    }
}

impl<'a> Elements<'a> {
    fn at(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

impl Component {
    fn from_code(code: u32) -> Result<Self, Cause> {
        use gltf::json::accessor as codes;
        Ok(match code {
            codes::BYTE => Self::I8,
            codes::UNSIGNED_BYTE => Self::U8,
            codes::SHORT => Self::I16,
            codes::UNSIGNED_SHORT => Self::U16,
            codes::UNSIGNED_INT => Self::U32,
            codes::FLOAT => Self::F32,
            _ => return Err(Cause::Malformed(format!("{code} is not a component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

impl Format {
    /// The number at the start of the bytes.
    fn number(self, bytes: &[u8]) -> f64 {
        let word = || u32::from_le(pod_read_unaligned(&bytes[..4]));
        let (value, full): (f64, f64) = match self.component {
            Component::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            Component::U8 => (bytes[0].into(), u8::MAX.into()),
            Component::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            Component::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            Component::U32 => (word().into(), u32::MAX.into()),
            Component::F32 => return f32::from_bits(word()).into(),
        };
        if self.normalized { (value / full).max(-1.0) } else { value }
    }
}
