//! A device, what it can do, and what is cached on it.

use std::sync::{Arc, OnceLock};

use parking_lot::ReentrantMutex;
use wgpu::{DeviceType, Features, TextureFormat, TextureFormatFeatures};

use super::cache::Pipelines;
use super::pool::Pools;
use crate::{Error, Result};

/// A device with its caches. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    adapter: wgpu::Adapter,
    pub(super) shared: Arc<Shared>,
}

pub(super) struct Shared {
    pub pipelines: Pipelines,
    pub pools: Pools,
    pub info: wgpu::AdapterInfo,
    pub nearest_sampler: wgpu::Sampler,
    /// Held from the first pass recorded until it is submitted. A texture that was dropped meanwhile is back in the
    /// pool, though a pass is still to write it, and another thread must not be given it.
    pub recording: ReentrantMutex<()>,
    /// Held for each submission.
    pub submitting: ReentrantMutex<()>,
    pub lost: Arc<OnceLock<String>>,
}

impl Gpu {
    const NEEDED: Features = Features::INDIRECT_FIRST_INSTANCE;
    const WELCOME: Features = Features::TIMESTAMP_QUERY
        .union(Features::DEPTH_CLIP_CONTROL)
        .union(Features::CLIP_DISTANCES)
        .union(Features::FLOAT32_FILTERABLE)
        .union(Features::TEXTURE_FORMAT_16BIT_NORM)
        .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

    /// Opens a device of its own on an adapter.
    pub async fn request(adapter: wgpu::Adapter) -> Result<Self> {
        let opened = adapter.request_device(&Self::device_descriptor(&adapter)).await;
        let (device, queue) = opened
            .map_err(|cause| Error::Unsuitable { adapter: Self::describe(&adapter), cause: cause.to_string() })?;
        let gpu = Self::on_device(adapter, device, queue)?;
        gpu.watch_for_loss(|| {});
        Ok(gpu)
    }

    /// The flags to ask for, for a caller who makes the instance.
    pub fn instance_descriptor(backends: wgpu::Backends) -> wgpu::InstanceDescriptor {
        let mut descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        // Indirect draws are written by our own culling shader, and checking them would cost a pass.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        descriptor.with_env()
    }

    /// The features and limits to ask for, for a caller who makes the device.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("shadowlab"),
            required_features: Self::NEEDED | (Self::WELCOME & adapter.features()),
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// Draws on the caller's device, which was made from [`Gpu::device_descriptor`] or has more.
    pub fn on_device(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        if !device.features().contains(Self::NEEDED) {
            let cause = format!("the device lacks {}", Self::NEEDED);
            return Err(Error::Unsuitable { adapter: Self::describe(&adapter), cause });
        }
        let shared = Shared {
            pipelines: Pipelines::default(),
            pools: Pools::default(),
            info: adapter.get_info(),
            nearest_sampler: device.create_sampler(&Default::default()),
            recording: ReentrantMutex::default(),
            submitting: ReentrantMutex::default(),
            lost: Arc::default(),
        };
        Ok(Self { device, queue, adapter, shared: Arc::new(shared) })
    }

    /// From now on, the loss of the device is reported as [`Error::Lost`]. It replaces the device's own callback.
    pub fn watch_for_loss(&self, on_loss: impl Fn() + Send + 'static) {
        let lost = self.shared.lost.clone();
        self.device.set_device_lost_callback(move |_, message| {
            _ = lost.set(message);
            on_loss();
        });
    }

    pub fn is_lost(&self) -> bool {
        self.shared.lost.get().is_some()
    }

    /// Asks the device, for a caller whose own use of it has failed. wgpu may call back only later.
    pub fn proves_lost(&self) -> bool {
        let (size, usage) = (wgpu::COPY_BUFFER_ALIGNMENT, wgpu::BufferUsages::COPY_SRC);
        let probe =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: true });
        if let Err(cause) = probe.get_mapped_range(..) {
            _ = self.shared.lost.set(cause.to_string());
        }
        self.is_lost()
    }

    pub fn describe(adapter: &wgpu::Adapter) -> String {
        let info = adapter.get_info();
        match (info.name.is_empty(), info.device_type) {
            // A browser keeps the name to itself.
            (true, DeviceType::Cpu) => "the browser's software adapter".into(),
            (true, _) => "the browser's GPU".into(),
            (false, _) => format!("{} on {:?}", info.name, info.backend),
        }
    }

    pub fn name(&self) -> String {
        Self::describe(&self.adapter)
    }

    pub fn has(&self, features: Features) -> bool {
        self.device.features().contains(features)
    }

    pub fn is_software(&self) -> bool {
        self.shared.info.device_type == DeviceType::Cpu
    }

    /// The share of a pixel that vertices are rounded to, which wgpu does not tell. Direct3D demands 8 bits, so GPUs have
    /// them. SwiftShader, which is a browser's software adapter too, has the 4 that Vulkan allows.
    pub(crate) fn vertex_snap(&self) -> f32 {
        let wgpu::AdapterInfo { name, backend, .. } = &self.shared.info;
        let is_browsers = self.is_software() && *backend == wgpu::Backend::BrowserWebGpu;
        if is_browsers || name.contains("SwiftShader") { 1.0 / 16.0 } else { 1.0 / 256.0 }
    }

    pub(crate) fn is_gl(&self) -> bool {
        self.shared.info.backend == wgpu::Backend::Gl
    }

    /// What this device can do with a format; nothing, if it does not have it.
    pub fn format_features(&self, format: TextureFormat) -> Option<TextureFormatFeatures> {
        self.has(format.required_features()).then(|| {
            if self.has(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                self.adapter.get_texture_format_features(format)
            } else {
                format.guaranteed_format_features(self.device.features())
            }
        })
    }

    /// Refuses a texture whose longer side is past the device's limit.
    pub fn check_side(&self, what: &str, side: u32) -> Result<()> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if side > limit {
            let (size, limit) = (format!("{side} pixels across"), format!("{limit} on {}", self.name()));
            return Err(Error::TooLarge { what: what.into(), size, limit });
        }
        Ok(())
    }
}
