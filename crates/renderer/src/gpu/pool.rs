//! Textures and buffers, pooled by description. A pass asks for what it writes and returns it as a value; once the
//! value is dropped, the next pass that asks for the same thing gets the same memory.

use std::ops::Deref;
use std::sync::Arc;

use glam::UVec2;
use parking_lot::Mutex;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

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
pub struct Buffer(pub(super) Arc<wgpu::Buffer>);

impl Deref for Buffer {
    type Target = wgpu::Buffer;
    fn deref(&self) -> &wgpu::Buffer {
        &self.0
    }
}

/// A resource is free while the pool holds its only reference.
pub(super) struct Pool<Spec, T> {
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

    pub fn take(&self, label: &'static str, spec: Spec, create: impl FnOnce() -> T) -> Arc<T> {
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
    pub textures: Pool<TextureSpec, wgpu::Texture>,
    pub buffers: Pool<(u64, BufferUsages), wgpu::Buffer>,
    pub queries: Pool<u32, wgpu::QuerySet>,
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
