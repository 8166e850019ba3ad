//! Bringing results back to the CPU. Every call waits for the GPU.

use bytemuck::Pod;
use image::RgbaImage;
use wgpu::BufferUsages;

use super::{Buffer, Gpu, Texture};
use crate::{Error, Result};

impl Gpu {
    fn download<T>(
        &self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        self.guard(|| {
            let staging = self.buffer("readback", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            copy(&mut encoder, &staging);
            self.queue.submit([encoder.finish()]);
            staging.map_async(wgpu::MapMode::Read, .., drop);
            self.wait()?;
            let mapped = staging.get_mapped_range(..).map_err(|cause| Error::Refused(cause.to_string()))?;
            let taken = take(&mapped[..bytes as usize]);
            drop(mapped);
            staging.unmap();
            Ok(taken)
        })
    }

    /// A run of elements of a buffer.
    pub fn read_buffer<T: Pod>(&self, buffer: &Buffer, elements: std::ops::Range<usize>) -> Result<Vec<T>> {
        let (offset, bytes) = ((elements.start * size_of::<T>()) as u64, (elements.len() * size_of::<T>()) as u64);
        let copy =
            |encoder: &mut wgpu::CommandEncoder, to: &_| encoder.copy_buffer_to_buffer(buffer, offset, to, 0, bytes);
        self.download(bytes, copy, |bytes| bytemuck::cast_slice(bytes).to_vec())
    }

    /// The first element of a buffer.
    pub fn read_value<T: Pod>(&self, buffer: &Buffer) -> Result<T> {
        Ok(self.read_buffer(buffer, 0..1)?[0])
    }

    /// The texels of one layer, row by row.
    pub fn read_texture<T: Pod>(&self, texture: &Texture, layer: u32) -> Result<Vec<T>> {
        let size = texture.spec.size;
        let row = size.x * texture.spec.format.block_copy_size(None).unwrap_or(4);
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &_| {
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: 0, z: layer },
                    ..texture.raw.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo {
                    buffer,
                    layout: wgpu::TexelCopyBufferLayout {
                        offset: 0,
                        bytes_per_row: Some(padded),
                        rows_per_image: None,
                    },
                },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        };
        self.download(u64::from(padded) * u64::from(size.y), copy, |bytes| {
            let rows = bytes.chunks(padded as usize).map(|padded| bytemuck::cast_slice(&padded[..row as usize]));
            rows.collect::<Vec<&[T]>>().concat()
        })
    }

    pub fn read_picture(&self, picture: &Texture) -> Result<RgbaImage> {
        RgbaImage::from_raw(picture.spec.size.x, picture.spec.size.y, self.read_texture(picture, 0)?)
            .ok_or_else(|| Error::Refused("the texture is not a picture".into()))
    }
}
