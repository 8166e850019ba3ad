//! A long array in a texture. A buffer can be as small as 128 MiB, and a software adapter reads one a word at a time.

use glam::{UVec2, UVec4};
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Binding, Gpu, Texture, TextureSpec};
use crate::{Error, Result};

/// The texels in a row, as in `rays/tables.wgsl`.
pub const ROW: usize = 8192;
const ROW_BYTES: u32 = (ROW * size_of::<UVec4>()) as u32;

pub struct Table(Texture);

impl Table {
    pub fn new(gpu: &Gpu, label: &'static str, mut texels: Vec<UVec4>) -> Result<Self> {
        let limit = u64::from(gpu.device.limits().max_texture_dimension_2d) * u64::from(ROW_BYTES);
        Error::check_bytes(label, size_of_val(&texels[..]) as u64, limit)?;
        texels.resize(texels.len().max(1).next_multiple_of(ROW), UVec4::ZERO);
        let size = UVec2::new(ROW as u32, (texels.len() / ROW) as u32);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING | TextureUsages::COPY_DST;
        let table =
            Self(gpu.texture(TextureSpec { usage, ..TextureSpec::image(label, size, TextureFormat::Rgba32Uint) }));
        table.write(gpu, &texels);
        Ok(table)
    }

    /// Replaces some whole rows at the start. They go in pieces, since each needs a buffer to pass through.
    pub fn write(&self, gpu: &Gpu, rows: &[UVec4]) {
        const ROWS_AT_ONCE: usize = 256;
        for (y, piece) in (0..).step_by(ROWS_AT_ONCE).zip(rows.chunks(ROWS_AT_ONCE * ROW)) {
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..self.0.raw.as_image_copy() },
                bytemuck::cast_slice(piece),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..Default::default() },
                wgpu::Extent3d { width: ROW as u32, height: (piece.len() / ROW) as u32, depth_or_array_layers: 1 },
            );
        }
    }

    pub fn read(&self) -> Binding {
        self.0.read()
    }

    pub fn written(&self) -> Binding {
        self.0.write()
    }

    pub fn bytes(&self) -> u64 {
        self.0.spec.bytes()
    }
}
