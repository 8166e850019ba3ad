//! The window. It holds panels only: it edits an `Experiment`, and shows what a worker thread draws from it.

mod actions;
mod app;
mod dialog;
mod document;
mod drafts;
mod form;
mod framing;
mod help;
mod menu;
mod opening;
mod pace;
mod panels;
mod panes;
mod preset_file;
mod report;
mod saving;
mod sheet;
mod style;
mod viewing;
mod watch;
mod widgets;
mod worker;

use std::path::PathBuf;

pub use app::App;
use eframe::egui;
use eframe::wgpu::Backends;
use shadowlab_lab::{Experiment, Inputs};
use shadowlab_renderer::gpu::Gpu;
use shadowlab_scene::Scene;
pub use sheet::contact_sheet;

/// A last change to an experiment, made once its scene has loaded.
pub type Aim = Box<dyn FnOnce(&mut Experiment, &Scene) -> shadowlab_lab::Result<()> + Send>;

/// What the window opens with.
#[derive(Default)]
pub struct Launch {
    pub experiment: Experiment,
    /// The preset file that it is, unchanged.
    pub file: Option<PathBuf>,
    pub aim: Option<Aim>,
    /// The files that were read to make it.
    pub inputs: Inputs,
}

/// What the window uses of the machine that it runs on.
pub struct Host {
    /// It is called again whenever the device is lost.
    pub open_gpu: OpenGpu,
    /// Where unsaved work is kept. Without one, it is not.
    pub data_folder: Option<PathBuf>,
}

pub type OpenGpu = Box<dyn Fn() -> shadowlab_renderer::Result<Gpu> + Send>;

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
