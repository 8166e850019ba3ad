//! Bringing results back to the CPU.

use bytemuck::Pod;
use glam::UVec2;
use image::RgbaImage;
use wgpu::BufferUsages;

use super::{Buffer, Gpu, Texture};
use crate::{Error, Result};

impl Gpu {
    /// `copy` fills a staging buffer, and `take` is given its bytes.
    pub(super) async fn download<T>(
        &self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (sender, mapping) = async_channel::bounded(1);
        let accepted = self.guard(|| {
            let staging = self.buffer("readback", bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            copy(&mut encoder, &staging);
            let submission = self.send([encoder.finish()]);
            staging.map_async(wgpu::MapMode::Read, .., move |mapped| _ = sender.try_send(mapped));
            Result::<_>::Ok((submission, staging))
        });
        let (submission, staging) = accepted.await?;
        self.drive(submission)?;
        if !matches!(mapping.recv().await, Ok(Ok(()))) {
            self.check_not_lost()?;
            return Err(Error::Lost("a result could not be read from it".into()));
        }
        let mapped = staging.get_mapped_range(..).map_err(|cause| Error::Lost(cause.to_string()))?;
        let taken = take(&mapped[..bytes as usize]);
        drop(mapped);
        staging.unmap();
        Ok(taken)
    }

    /// A run of elements of a buffer.
    pub async fn read_buffer<T: Pod>(&self, buffer: &Buffer, elements: std::ops::Range<usize>) -> Result<Vec<T>> {
        let (offset, bytes) = ((elements.start * size_of::<T>()) as u64, (elements.len() * size_of::<T>()) as u64);
        let copy =
            |encoder: &mut wgpu::CommandEncoder, to: &_| encoder.copy_buffer_to_buffer(buffer, offset, to, 0, bytes);
        self.download(bytes, copy, bytemuck::pod_collect_to_vec).await
    }

    /// The first element of a buffer.
    pub async fn read_value<T: Pod>(&self, buffer: &Buffer) -> Result<T> {
        Ok(self.read_buffer(buffer, 0..1).await?[0])
    }

    /// The texels of one layer, row by row.
    pub async fn read_texture<T: Pod>(&self, texture: &Texture, layer: u32) -> Result<Vec<T>> {
        self.read_texels(texture, layer, UVec2::ZERO, texture.spec.size).await
    }

    /// One texel of the first layer.
    pub async fn read_texel<T: Pod>(&self, texture: &Texture, texel: UVec2) -> Result<T> {
        Ok(self.read_texels(texture, 0, texel, UVec2::ONE).await?[0])
    }

    async fn read_texels<T: Pod>(&self, texture: &Texture, layer: u32, corner: UVec2, size: UVec2) -> Result<Vec<T>> {
        let row = size.x * texture.spec.format.block_copy_size(None).unwrap_or(4);
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &_| {
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: layer },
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
        .await
    }

    pub async fn read_image(&self, picture: &Texture) -> Result<RgbaImage> {
        RgbaImage::from_raw(picture.spec.size.x, picture.spec.size.y, self.read_texture(picture, 0).await?)
            .ok_or_else(|| Error::Refused("the texture is not a picture".into()))
    }
}
