//! Finding an adapter, and owning its device.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use pollster::FutureExt;
use wgpu::{DeviceType, Features, TextureFormat, TextureFormatFeatures};
use wgpu_profiler::{GpuProfiler, GpuProfilerSettings};

use super::pipelines::Pipelines;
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
    pub profiler: Mutex<GpuProfiler>,
    pub lost: Arc<OnceLock<String>>,
}

/// The adapters of this machine, the best first.
pub fn adapters() -> Vec<wgpu::Adapter> {
    adapters_on(wgpu::Backends::all())
}

/// The same for some back ends. The others are not started.
pub fn adapters_on(backends: wgpu::Backends) -> Vec<wgpu::Adapter> {
    let mut descriptor =
        wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    // Indirect draws are written by our own culling shader, and checking them would cost a pass.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    let mut found = wgpu::Instance::new(descriptor.with_env()).enumerate_adapters(backends).block_on();
    found.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        (kind, info.backend == wgpu::Backend::Gl)
    });
    found
}

impl Gpu {
    const NEEDED: Features = Features::INDIRECT_FIRST_INSTANCE;
    const WELCOME: Features = Features::TIMESTAMP_QUERY
        .union(Features::DEPTH_CLIP_CONTROL)
        .union(Features::CLIP_DISTANCES)
        .union(Features::FLOAT32_FILTERABLE)
        .union(Features::TEXTURE_FORMAT_16BIT_NORM)
        .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);

    /// Opens the best adapter, or the best whose [`Gpu::describe`] contains `name`, in any case.
    pub fn open(name: Option<&str>) -> Result<Self> {
        // Starting GL takes time, and can panic with NVIDIA's driver, so it is left alone unless it may be wanted.
        let has_gpu =
            |found: &Vec<wgpu::Adapter>| found.iter().any(|adapter| adapter.get_info().device_type != DeviceType::Cpu);
        let all = name.is_none().then(|| adapters_on(wgpu::Backends::PRIMARY)).filter(has_gpu).unwrap_or_else(adapters);
        let wanted = name.unwrap_or_default().to_lowercase();
        let adapter = all.iter().find(|adapter| Self::describe(adapter).to_lowercase().contains(&wanted));
        let adapter = adapter.ok_or_else(|| match name {
            Some(name) if !all.is_empty() => Error::UnknownAdapter {
                name: name.into(),
                known: all.iter().map(Self::describe).collect::<Vec<_>>().join("; "),
            },
            _ => Error::NoAdapter,
        })?;
        let (device, queue) = adapter
            .request_device(&Self::device_descriptor(adapter))
            .block_on()
            .map_err(|cause| Error::Unsuitable { adapter: Self::describe(adapter), cause: cause.to_string() })?;
        let gpu = Self::on_device(adapter.clone(), device, queue)?;
        let lost = gpu.shared.lost.clone();
        gpu.device.set_device_lost_callback(move |_, message| _ = lost.set(message));
        Ok(gpu)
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
        let unsuitable = |cause: String| Error::Unsuitable { adapter: Self::describe(&adapter), cause };
        if !device.features().contains(Self::NEEDED) {
            return Err(unsuitable(format!("the device lacks {}", Self::NEEDED)));
        }
        let profiler = GpuProfiler::new(&device, GpuProfilerSettings::default());
        let shared = Shared {
            pipelines: Pipelines::default(),
            pools: Pools::default(),
            info: adapter.get_info(),
            nearest_sampler: device.create_sampler(&Default::default()),
            profiler: Mutex::new(profiler.map_err(|cause| unsuitable(cause.to_string()))?),
            lost: Arc::default(),
        };
        Ok(Self { device, queue, adapter, shared: Arc::new(shared) })
    }

    pub fn describe(adapter: &wgpu::Adapter) -> String {
        let info = adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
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

    /// Runs work that calls wgpu, and returns what wgpu would otherwise panic on.
    pub fn guard<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let outcome = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| scope.pop().block_on()).collect();
        let error = match (self.shared.lost.get(), errors.first()) {
            (Some(message), _) => Error::Lost(message.clone()),
            (_, Some(wgpu::Error::OutOfMemory { .. })) => Error::OutOfMemory,
            (_, Some(error)) => Error::Refused(error.to_string()),
            (None, None) => return outcome,
        };
        // Whatever was made in the failed work may be invalid, and must not be handed out again.
        self.shared.pipelines.clear();
        self.shared.pools.clear();
        Err(error.into())
    }

    /// Carries out the writes so far, which frees their staging memory. A lost device is reported by the guard.
    pub(crate) fn flush(&self) {
        self.queue.submit([]);
        _ = self.wait();
    }

    /// Waits for everything that was submitted.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(|cause| Error::Lost(cause.to_string()))
    }
}
