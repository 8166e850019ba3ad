//! A glTF file's JSON and buffers, unpacked from their container.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::meshopt;
use super::schema::{Accessor, Buffer, Root, View};
use crate::import::Cause;
use crate::import::budget::Budget;
use crate::import::error::item;
use crate::import::files::{Files, describe};
use crate::limits;

pub struct Document<'a> {
    pub root: Root,
    /// Of the extensions that are not read.
    pub warnings: Vec<String>,
    /// Whatever is made from the file is paid for from this first.
    pub memory: Budget,
    buffers: Vec<Cow<'a, [u8]>>,
    /// One for each view in the file. A meshopt view is decoded when it is first read.
    decoded: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], files: &Files) -> Result<Self, Cause> {
        let (json, mut chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let root = super::json::parse(&json)?;
        let warnings = super::extensions::check(&root)?;
        let needed = root.buffers.iter().filter(|buffer| !buffer.extensions.meshopt.fallback);
        files.check_total(needed.filter_map(|buffer| buffer.uri.as_deref()))?;
        let buffers = root.buffers.iter().enumerate().map(|(index, buffer)| match buffer.uri.as_deref() {
            // It repeats the compressed views for readers that cannot decode them, and need not exist.
            _ if buffer.extensions.meshopt.fallback => Ok(Cow::default()),
            Some(uri) => {
                files.read_uri(uri).map(Cow::Owned).map_err(|cause| cause.within(describe("buffer", index, Some(uri))))
            }
            None => Ok(chunk.take().unwrap_or_default()),
        });
        let buffers = buffers.collect::<Result<_, _>>()?;
        let decoded = root.buffer_views.iter().map(|_| OnceCell::new()).collect();
        Ok(Self {
            root,
            warnings,
            buffers,
            decoded,
            memory: Budget::new("bytes unpacked", limits::unpacked_bytes(files.bytes_read())).in_memory(2),
        })
    }

    /// The bytes of a buffer view, and its stride, which is 0 where elements are packed.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), Cause> {
        let view = item("buffer view", &self.root.buffer_views, index)?;
        let Some(packed) = &view.extensions.meshopt else {
            return Ok((self.range(view.buffer, view.byte_offset, view.byte_length)?, view.byte_stride));
        };
        let decoded = match self.decoded[index].get() {
            Some(decoded) => decoded,
            None => {
                let encoded = self.range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                let decoded = meshopt::decode(packed, encoded, &self.memory);
                let decoded = decoded.map_err(|cause| cause.within(format!("buffer view {index}")))?;
                self.decoded[index].get_or_init(|| decoded)
            }
        };
        Ok((decoded, view.byte_stride))
    }

    /// Adds packed elements as if the file had held them, and gives the index of their accessor.
    pub fn add_accessor(&mut self, layout: Accessor, bytes: Vec<u8>) -> usize {
        let Root { accessors, buffer_views, buffers, .. } = &mut self.root;
        accessors.push(Accessor { buffer_view: Some(buffer_views.len()), ..layout });
        buffer_views.push(View { buffer: buffers.len(), byte_length: bytes.len(), ..View::default() });
        buffers.push(Buffer::default());
        self.buffers.push(bytes.into());
        accessors.len() - 1
    }

    fn range(&self, buffer: usize, start: usize, length: usize) -> Result<&[u8], Cause> {
        let name = || describe("buffer", buffer, self.root.buffers[buffer].uri.as_deref());
        slice(item("buffer", &self.buffers, buffer)?, start, length, name)
    }
}

pub fn slice(bytes: &[u8], start: usize, length: usize, name: impl Fn() -> String) -> Result<&[u8], Cause> {
    let end = start.saturating_add(length);
    bytes.get(start..end).ok_or_else(|| Cause::CutShort { what: name(), needs: end as u64, has: bytes.len() as u64 })
}

type Chunk<'a> = Cow<'a, [u8]>;

fn split_glb(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), Cause> {
    const HEADER: usize = 12;
    let start = |length| slice(bytes, 0, length, || "the file".into());
    let length = u32::from_le(bytemuck::pod_read_unaligned(&start(HEADER)?[8..])) as usize;
    // The parser subtracts the header from this length without a check.
    if length < HEADER {
        return Err(Cause::Malformed(format!("its GLB header gives a length of {length} bytes")));
    }
    let glb = gltf::Glb::from_slice(start(length)?);
    let glb = glb.map_err(|error| Cause::Malformed(format!("its GLB container is broken: {error}")))?;
    Ok((glb.json, glb.bin))
}
