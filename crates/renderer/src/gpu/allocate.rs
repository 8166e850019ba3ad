//! Making textures and buffers, or taking them from the pool.

use std::sync::Arc;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::{Buffer, Gpu, Texture, TextureSpec};

impl Gpu {
    /// A texture that holds anything until it is written.
    pub fn texture(&self, spec: TextureSpec) -> Texture {
        Texture { spec, raw: self.shared.pools.textures.take(spec.label, spec, || self.create_texture(spec)) }
    }

    pub(crate) fn create_texture(&self, spec: TextureSpec) -> wgpu::Texture {
        let layers = match spec.layers {
            // wgpu's GL back end takes one layer for a plain texture, and a multiple of six for a cube.
            Some(layers) if self.is_gl() && (layers == 1 || layers % 6 == 0) => layers + 1,
            layers => layers.unwrap_or(1),
        };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(spec.label),
            size: wgpu::Extent3d { width: spec.size.x, height: spec.size.y, depth_or_array_layers: layers },
            mip_level_count: spec.mips,
            sample_count: spec.samples,
            dimension: wgpu::TextureDimension::D2,
            format: spec.format,
            usage: spec.usage,
            view_formats: &[],
        })
    }

    /// A buffer that holds anything until it is written.
    pub fn buffer(&self, label: &'static str, bytes: u64, usage: BufferUsages) -> Buffer {
        Buffer(self.shared.pools.buffers.take(label, (bytes, usage), || self.create_buffer(label, bytes, usage)))
    }

    pub(super) fn timestamp_queries(&self, count: u32) -> Arc<wgpu::QuerySet> {
        const LABEL: &str = "timestamps";
        let descriptor = wgpu::QuerySetDescriptor { label: Some(LABEL), ty: wgpu::QueryType::Timestamp, count };
        self.shared.pools.queries.take(LABEL, count, || self.device.create_query_set(&descriptor))
    }

    /// A buffer that no later pass will want.
    pub(crate) fn unpooled_buffer(&self, label: &'static str, bytes: u64, usage: BufferUsages) -> Buffer {
        Buffer(self.create_buffer(label, bytes, usage).into())
    }

    fn create_buffer(&self, label: &'static str, bytes: u64, usage: BufferUsages) -> wgpu::Buffer {
        let size = bytes.max(Self::SMALLEST_BUFFER);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// An array binding must have room for one element, even when there is none.
    const SMALLEST_BUFFER: u64 = 256;

    pub fn upload<T: Pod>(&self, label: &'static str, values: &[T], usage: BufferUsages) -> Buffer {
        let contents = match bytemuck::cast_slice(values) {
            [] => &[0; Self::SMALLEST_BUFFER as usize],
            bytes => bytes,
        };
        let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        // wgpu's `create_buffer_init` panics here if the device is lost or out of memory, which the guard would report.
        if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.slice(..contents.len()).copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        Buffer(Arc::new(buffer))
    }

    /// Uploads an array for shaders to read, or says that it is too large for them.
    pub fn storage<T: Pod>(&self, label: &'static str, values: &[T]) -> crate::Result<Buffer> {
        self.check_storage(label, size_of_val(values) as u64)?;
        Ok(self.upload(label, values, BufferUsages::STORAGE | BufferUsages::COPY_DST))
    }

    pub fn check_storage(&self, label: &str, bytes: u64) -> crate::Result<()> {
        let limit = self.device.limits().max_storage_buffer_binding_size;
        crate::Error::check_bytes(&format!("the buffer of {label}"), bytes, limit)
    }
}
