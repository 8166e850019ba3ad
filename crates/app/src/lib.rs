//! The window: panels over a [`Session`](shadowlab_lab::session::Session), and the files that it is opened from and saved to.
//!
//! A panel reads the session's state and asks for actions, which `app` applies. A module uses only those after it:
//! `app`, `notices`, `results`, `controls`, `files`, `pictures`, and the small ones that all of them share.

mod actions;
mod app;
mod controls;
mod files;
mod launch;
mod layout;
mod notices;
mod pictures;
mod results;
mod style;
mod widgets;

pub use app::App;
use eframe::egui;
use eframe::wgpu::Backends;
pub use launch::{Host, Launch};
pub use pictures::contact_sheet;
use shadowlab_renderer::gpu::Gpu;

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch, adapter: Option<String>) -> Result<(), String> {
    const NAME: &str = "shadowlab";
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(NAME)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 520.0]);
    // Dithering would make the window's greys differ from those of a saved picture.
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    // Merely starting GL panics with NVIDIA's driver on an X server that has no GLX, so it is the last resort.
    if let eframe::egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup
        && !shadowlab_renderer::gpu::adapters_on(Backends::PRIMARY).is_empty()
    {
        setup.instance_descriptor.backends = Backends::PRIMARY;
    }
    let host =
        Host { open_gpu: Box::new(move || Gpu::open(adapter.as_deref())), data_folder: eframe::storage_dir(NAME) };
    eframe::run_native(NAME, options, Box::new(|context| Ok(Box::new(App::new(context, launch, host))))).map_err(
        |error| match error {
            eframe::Error::Wgpu(cause) => format!("{} ({cause})", shadowlab_renderer::Error::NoAdapter),
            _ => "no window can be opened here; without a display, use `shadowlab render FILE --out X.png`".into(),
        },
    )
}
