//! Finding an adapter among a desktop's. A browser offers only one.

use pollster::FutureExt;
use wgpu::DeviceType;

use super::Gpu;
use crate::{Error, Result};

/// The adapters of this machine, the best first.
pub fn adapters() -> Vec<wgpu::Adapter> {
    adapters_on(wgpu::Backends::all())
}

/// The same for some back ends. The others are not started.
pub fn adapters_on(backends: wgpu::Backends) -> Vec<wgpu::Adapter> {
    let mut found = wgpu::Instance::new(Gpu::instance_descriptor(backends)).enumerate_adapters(backends).block_on();
    found.sort_by_key(rank);
    found
}

/// The best has the least.
fn rank(adapter: &wgpu::Adapter) -> (u8, bool) {
    let info = adapter.get_info();
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

/// The best of some adapters whose [`Gpu::describe`] contains `name`, in any case.
pub fn best_among<'a>(
    all: impl IntoIterator<Item = &'a wgpu::Adapter>,
    name: Option<&str>,
) -> Option<&'a wgpu::Adapter> {
    let wanted = name.unwrap_or_default().to_lowercase();
    all.into_iter()
        .filter(|adapter| Gpu::describe(adapter).to_lowercase().contains(&wanted))
        .min_by_key(|adapter| rank(adapter))
}

/// The same among all of this machine's.
pub(super) fn best_adapter(name: Option<&str>) -> Result<wgpu::Adapter> {
    // Starting GL takes time, and can panic with NVIDIA's driver, so it is left alone unless it may be wanted.
    let has_gpu =
        |found: &Vec<wgpu::Adapter>| found.iter().any(|adapter| adapter.get_info().device_type != DeviceType::Cpu);
    let all = name.is_none().then(|| adapters_on(wgpu::Backends::PRIMARY)).filter(has_gpu).unwrap_or_else(adapters);
    best_among(&all, name).cloned().ok_or_else(|| match name {
        Some(name) if !all.is_empty() => Error::UnknownAdapter {
            name: name.into(),
            known: all.iter().map(Gpu::describe).collect::<Vec<_>>().join("; "),
        },
        _ => Error::NoAdapter,
    })
}
