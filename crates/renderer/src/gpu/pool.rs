//! Textures and buffers, pooled by description. A pass asks for what it writes and returns it as a value; once the
//! value is dropped, the next pass that asks for the same thing gets the same memory.

use std::ops::Deref;
use std::sync::Arc;

use bytemuck::Pod;
use glam::UVec2;
use parking_lot::Mutex;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

use super::Gpu;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextureSpec {
    pub label: &'static str,
    pub size: UVec2,
    pub format: TextureFormat,
    pub usage: TextureUsages,
    /// `Some` makes it an array.
    pub layers: Option<u32>,
    pub mips: u32,
    pub samples: u32,
}

impl TextureSpec {
    /// A texture that a render pass draws into.
    pub fn target(label: &'static str, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        Self { label, size, format, usage, layers: None, mips: 1, samples: 1 }
    }

    /// A texture that a compute pass writes.
    pub fn image(label: &'static str, size: UVec2, format: TextureFormat) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        Self { usage, ..Self::target(label, size, format) }
    }

    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    pub fn bytes(&self) -> u64 {
        let texels: u64 = (0..self.mips).map(|mip| (self.size >> mip).as_u64vec2().element_product()).sum();
        let texel_bytes = self.format.block_copy_size(None).unwrap_or(4);
        texels * u64::from(texel_bytes * self.layers.unwrap_or(1) * self.samples)
    }

    pub(super) fn dimension(&self) -> TextureViewDimension {
        if self.layers.is_some() { TextureViewDimension::D2Array } else { TextureViewDimension::D2 }
    }
}

#[derive(Clone)]
pub struct Texture {
    pub spec: TextureSpec,
    pub raw: Arc<wgpu::Texture>,
}

impl Texture {
    /// Every layer, and one mip or all of them.
    pub(super) fn view(&self, mip: Option<u32>) -> wgpu::TextureView {
        self.raw.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(self.spec.dimension()),
            base_mip_level: mip.unwrap_or(0),
            mip_level_count: mip.map(|_| 1),
            ..Default::default()
        })
    }

    /// One layer, to draw into.
    pub fn layer(&self, layer: u32) -> wgpu::TextureView {
        self.raw.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

#[derive(Clone)]
pub struct Buffer(Arc<wgpu::Buffer>);

impl Deref for Buffer {
    type Target = wgpu::Buffer;
    fn deref(&self) -> &wgpu::Buffer {
        &self.0
    }
}

/// A resource is free while the pool holds its only reference.
struct Pool<Spec, T> {
    all: Mutex<Vec<Pooled<Spec, T>>>,
    /// In a browser, those that it has let go of. They would keep their memory until the garbage is collected, and may
    /// be used by passes that are still to be submitted.
    retired: Mutex<Vec<Arc<T>>>,
}

struct Pooled<Spec, T> {
    label: &'static str,
    spec: Spec,
    resource: Arc<T>,
    idle_submissions: u32,
}

impl<Spec, T> Default for Pool<Spec, T> {
    fn default() -> Self {
        Self { all: Mutex::default(), retired: Mutex::default() }
    }
}

impl<Spec: PartialEq, T> Pool<Spec, T> {
    /// Long enough to outlast the submissions that make up one step of the workbench.
    const KEPT_FOR: u32 = 24;

    fn take(&self, label: &'static str, spec: Spec, create: impl FnOnce() -> T) -> Arc<T> {
        let mut all = self.all.lock();
        let is_free = |pooled: &Pooled<Spec, T>| pooled.label == label && Arc::strong_count(&pooled.resource) == 1;
        if let Some(pooled) = all.iter_mut().find(|pooled| is_free(pooled) && pooled.spec == spec) {
            pooled.idle_submissions = 0;
            return pooled.resource.clone();
        }
        // While a window is resized, each size would otherwise linger. One spare serves two panes that take turns.
        let mut spares = all.iter().filter(|pooled| is_free(pooled)).count();
        self.retire(all.extract_if(.., |pooled| {
            let is_surplus = is_free(pooled) && spares > 2;
            spares -= usize::from(is_surplus);
            is_surplus
        }));
        let resource = Arc::new(create());
        all.push(Pooled { label, spec, resource: resource.clone(), idle_submissions: 0 });
        resource
    }

    fn age(&self) {
        self.retire(self.all.lock().extract_if(.., |pooled| {
            pooled.idle_submissions += u32::from(Arc::strong_count(&pooled.resource) == 1);
            pooled.idle_submissions >= Self::KEPT_FOR
        }));
    }

    fn retire(&self, gone: impl Iterator<Item = Pooled<Spec, T>>) {
        self.retired.lock().extend(gone.map(|pooled| pooled.resource).filter(|_| cfg!(target_family = "wasm")));
    }
}

#[derive(Default)]
pub(super) struct Pools {
    textures: Pool<TextureSpec, wgpu::Texture>,
    buffers: Pool<(u64, BufferUsages), wgpu::Buffer>,
    queries: Pool<u32, wgpu::QuerySet>,
}

impl Pools {
    /// The bytes of each resource.
    pub fn sizes(&self) -> Vec<u64> {
        let mut sizes: Vec<_> = self.textures.all.lock().iter().map(|pooled| pooled.spec.bytes()).collect();
        sizes.extend(self.buffers.all.lock().iter().map(|pooled| pooled.resource.size()));
        sizes
    }

    pub fn age(&self) {
        self.textures.age();
        self.buffers.age();
    }

    /// Once all that has been recorded is submitted.
    pub fn free_retired(&self) {
        self.textures.retired.lock().drain(..).for_each(|texture| texture.destroy());
        self.buffers.retired.lock().drain(..).for_each(|buffer| buffer.destroy());
    }

    pub fn clear(&self) {
        self.textures.all.lock().clear();
        self.buffers.all.lock().clear();
        self.queries.all.lock().clear();
    }
}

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
