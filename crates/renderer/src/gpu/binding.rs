//! Resources as a shader sees them. A binding carries its own type, so layouts follow from what is bound.

use std::num::NonZeroU64;
use std::ops::Range;

use bytemuck::Pod;
use wgpu::{BindingType, BufferBindingType, FilterMode, SamplerBindingType, TextureSampleType};

use super::{Buffer, Gpu, Texture};

#[derive(Clone)]
pub struct Binding {
    pub(super) kind: BindingType,
    resource: Resource,
    /// Without one, it has that of its place in its group.
    pub(super) number: Option<u32>,
}

/// Pooled resources are held whole, so that they are not handed out again while they are bound.
#[derive(Clone)]
enum Resource {
    Buffer { buffer: Buffer, offset: u64, size: Option<NonZeroU64> },
    Texture { view: wgpu::TextureView, _held: Texture },
    Sampler(wgpu::Sampler),
}

impl Binding {
    fn new(kind: BindingType, resource: Resource) -> Self {
        Self { kind, resource, number: None }
    }

    pub(crate) fn at(self, number: u32) -> Self {
        Self { number: Some(number), ..self }
    }

    /// Where a uniform starts in its buffer.
    pub(super) fn uniform_offset(&self) -> Option<u32> {
        match (self.kind, &self.resource) {
            (BindingType::Buffer { ty: BufferBindingType::Uniform, .. }, Resource::Buffer { offset, .. }) => {
                Some(*offset as u32)
            }
            _ => None,
        }
    }

    /// The same, but that a uniform's offset is left to be given with each dispatch.
    pub(crate) fn movable(&self) -> Self {
        let mut movable = self.clone();
        if let BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset, .. } = &mut movable.kind
            && let Resource::Buffer { offset, .. } = &mut movable.resource
        {
            (*has_dynamic_offset, *offset) = (true, 0);
        }
        movable
    }

    pub(super) fn resource(&self) -> wgpu::BindingResource<'_> {
        match &self.resource {
            &Resource::Buffer { ref buffer, offset, size } => {
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
            }
            Resource::Texture { view, .. } => wgpu::BindingResource::TextureView(view),
            Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

impl Buffer {
    fn bind(&self, ty: BufferBindingType, offset: u64, size: u64) -> Binding {
        Binding::new(
            BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            Resource::Buffer { buffer: self.clone(), offset, size: NonZeroU64::new(size) },
        )
    }

    pub fn uniform(&self) -> Binding {
        self.bind(BufferBindingType::Uniform, 0, 0)
    }

    /// One element of an array, as a uniform. Its size must be a multiple of 256.
    pub fn uniform_element<T>(&self, index: u32) -> Binding {
        self.uniform_elements::<T>(index..index + 1)
    }

    pub(crate) fn uniform_elements<T>(&self, range: Range<u32>) -> Binding {
        let each = size_of::<T>() as u64;
        self.bind(BufferBindingType::Uniform, each * u64::from(range.start), each * range.len() as u64)
    }

    pub fn read(&self) -> Binding {
        self.bind(BufferBindingType::Storage { read_only: true }, 0, 0)
    }

    pub fn write(&self) -> Binding {
        self.bind(BufferBindingType::Storage { read_only: false }, 0, 0)
    }
}

impl Texture {
    fn bind(&self, kind: BindingType, mip: Option<u32>) -> Binding {
        Binding::new(kind, Resource::Texture { view: self.view(mip), _held: self.clone() })
    }

    fn sampled(&self, filterable: bool, mip: Option<u32>) -> Binding {
        let sample_type = match self.spec.format.sample_type(None, None) {
            Some(TextureSampleType::Uint) => TextureSampleType::Uint,
            // Depth too, because GLSL cannot load from a texture that is declared as depth.
            _ => TextureSampleType::Float { filterable },
        };
        let (view_dimension, multisampled) = (self.spec.dimension(), self.spec.samples > 1);
        self.bind(BindingType::Texture { sample_type, view_dimension, multisampled }, mip)
    }

    pub fn read(&self) -> Binding {
        self.sampled(false, None)
    }

    pub fn read_mip(&self, mip: u32) -> Binding {
        self.sampled(false, Some(mip))
    }

    pub fn filtered(&self) -> Binding {
        self.sampled(true, None)
    }

    pub fn write(&self) -> Binding {
        self.write_mip(0)
    }

    pub fn write_mip(&self, mip: u32) -> Binding {
        self.stored(wgpu::StorageTextureAccess::WriteOnly, mip)
    }

    /// Every adapter allows this of a format with one channel of 32 bits.
    pub fn read_write(&self) -> Binding {
        self.stored(wgpu::StorageTextureAccess::ReadWrite, 0)
    }

    fn stored(&self, access: wgpu::StorageTextureAccess, mip: u32) -> Binding {
        let (format, view_dimension) = (self.spec.format, self.spec.dimension());
        self.bind(BindingType::StorageTexture { access, format, view_dimension }, Some(mip))
    }
}

impl Gpu {
    pub fn uniform<T: Pod>(&self, value: &T) -> Binding {
        self.upload("uniform", std::slice::from_ref(value), wgpu::BufferUsages::UNIFORM).uniform()
    }

    /// The same for the bytes of each of many, in one buffer, which is much quicker to make.
    pub(crate) fn uniforms(&self, values: impl Iterator<Item = Vec<u8>>) -> Vec<Binding> {
        let alignment = self.device.limits().min_uniform_buffer_offset_alignment as usize;
        let (mut bytes, mut places) = (Vec::new(), Vec::new());
        for value in values {
            places.push((bytes.len() as u64, value.len() as u64));
            bytes.extend(value);
            bytes.resize(bytes.len().next_multiple_of(alignment), 0);
        }
        let buffer = self.upload("uniforms", &bytes, wgpu::BufferUsages::UNIFORM);
        places.into_iter().map(|(offset, size)| buffer.bind(BufferBindingType::Uniform, offset, size)).collect()
    }

    /// For `textureGather`, which filters nothing.
    pub fn nearest_sampler(&self) -> Binding {
        let sampler = self.shared.nearest_sampler.clone();
        Binding::new(BindingType::Sampler(SamplerBindingType::NonFiltering), Resource::Sampler(sampler))
    }

    pub fn linear_sampler(&self, wrap: [wgpu::AddressMode; 2], anisotropy: u16) -> Binding {
        self.filtering_sampler(FilterMode::Linear, wrap, anisotropy)
    }

    /// It blends between mipmaps, whatever it does within one.
    pub fn filtering_sampler(&self, filter: FilterMode, wrap: [wgpu::AddressMode; 2], anisotropy: u16) -> Binding {
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wrap[0],
            address_mode_v: wrap[1],
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            // Mesa's software sampler pays for anisotropy on every sample, and can hang on a very long footprint.
            anisotropy_clamp: if self.is_software() || filter == FilterMode::Nearest { 1 } else { anisotropy },
            ..Default::default()
        });
        Binding::new(BindingType::Sampler(SamplerBindingType::Filtering), Resource::Sampler(sampler))
    }
}
