//! Which device the shadows are drawn on: the window's, or one of their own.

use std::sync::Arc;

use eframe::egui_wgpu::{RenderState, WgpuSetupCreateNew};
use eframe::wgpu::{self, Backend, Backends, DeviceType};
use shadowlab_lab::live::Delivery;
use shadowlab_lab::session::OpenGpu;
use shadowlab_lab::{Error, Result};
use shadowlab_renderer::gpu::{Gpu, adapters_on, best_among};

use crate::Lasting;

#[derive(Debug, Clone, Default)]
pub struct Drawing {
    /// Any part of the name of the adapter that draws the shadows.
    pub adapter: Option<String>,
    /// Without one, a real GPU's device is shared.
    pub sharing: Option<Sharing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Pictures never leave the GPU.
    Shared,
    /// Pictures are copied, and the window's frames never queue behind a slow one.
    Own,
}

/// For a device that is not the window's.
pub fn own_device(open: impl Fn() -> shadowlab_renderer::Result<Gpu> + Send + 'static) -> OpenGpu {
    Box::new(move || Box::pin(std::future::ready(open().map(|gpu| (gpu, Delivery::Copied)).map_err(Error::from))))
}

/// Lowers the priority of this thread and of those that it starts, which a software adapter's are.
fn give_way_to_the_window() {
    // Only on Linux is a priority a thread's, and not the whole program's.
    #[cfg(target_os = "linux")]
    {
        const NICENESS: i32 = 10;
        _ = rustix::process::setpriority_process(None, NICENESS);
    }
}

impl Drawing {
    fn wants_to_share(&self, adapter: &wgpu::Adapter) -> bool {
        let info = adapter.get_info();
        // A software adapter compiles and draws for seconds at a time, and GL has one context for all threads.
        let holds_up_frames = info.device_type == DeviceType::Cpu || info.backend == Backend::Gl;
        let can_draw = adapter.features().contains(Gpu::device_descriptor(adapter).required_features);
        can_draw && self.sharing.map_or(!holds_up_frames, |sharing| sharing == Sharing::Shared)
    }

    /// The window is on the adapter that draws the shadows, if that can show one.
    pub(super) fn window_setup(&self) -> WgpuSetupCreateNew {
        // Merely starting GL panics with NVIDIA's driver on an X server that has no GLX, so it is the last resort.
        let backends = if adapters_on(Backends::PRIMARY).is_empty() { Backends::all() } else { Backends::PRIMARY };
        let (name, drawing, usual) = (self.adapter.clone(), self.clone(), WgpuSetupCreateNew::without_display_handle());
        let select = move |all: &[wgpu::Adapter], surface: Option<&wgpu::Surface>| {
            let able =
                || all.iter().filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
            let best = best_among(able(), name.as_deref()).or_else(|| best_among(able(), None));
            best.cloned().ok_or_else(|| "no adapter can show a window".into())
        };
        let modest_device = usual.device_descriptor.clone();
        let describe = move |adapter: &wgpu::Adapter| match drawing.wants_to_share(adapter) {
            true => Gpu::device_descriptor(adapter),
            false => modest_device(adapter),
        };
        WgpuSetupCreateNew {
            instance_descriptor: Gpu::instance_descriptor(backends),
            native_adapter_selector: Some(Arc::new(select)),
            device_descriptor: Arc::new(describe),
            ..usual
        }
    }

    pub(super) fn opener(&self, creation: &eframe::CreationContext, app: &Lasting) -> Result<OpenGpu> {
        let is_shared = |window: &&RenderState| {
            let best = best_among(&window.available_adapters, self.adapter.as_deref());
            best.is_some_and(|best| best.get_info() == window.adapter.get_info())
                && self.wants_to_share(&window.adapter)
        };
        let Some(window) = creation.wgpu_render_state.as_ref().filter(is_shared) else {
            if self.sharing == Some(Sharing::Shared) {
                eprintln!("warning: that adapter cannot show the window, so the shadows have a device of their own");
            }
            let name = self.adapter.clone();
            return Ok(own_device(move || {
                give_way_to_the_window();
                Gpu::open(name.as_deref())
            }));
        };
        // wgpu would panic. A surface that could not be resized while shadows were submitted is tried again.
        window
            .device
            .on_uncaptured_error(Arc::new(|error| eprintln!("warning: a frame of the window failed: {error}")));
        let context = creation.egui_ctx.clone();
        app.share(window, move || context.request_repaint())
    }
}
