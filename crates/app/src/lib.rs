//! The window. It holds panels only: it edits an `Experiment`, and shows what a worker thread draws from it.

mod app;
mod dialog;
mod document;
mod menu;
mod panels;
mod panes;
mod sheet;
mod viewing;
mod watch;
mod widgets;
mod worker;

pub use app::App;
use eframe::egui;
use shadowlab_lab::Experiment;
use shadowlab_scene::Scene;
pub use sheet::contact_sheet;

/// A last change to an experiment, made once its scene has loaded.
pub type Aim = Box<dyn FnOnce(&mut Experiment, &Scene) -> shadowlab_lab::Result<()> + Send>;

/// What the window opens with.
#[derive(Default)]
pub struct Launch {
    pub experiment: Experiment,
    /// The preset file that it is, unchanged.
    pub file: Option<std::path::PathBuf>,
    pub adapter: Option<String>,
    pub aim: Option<Aim>,
}

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch, size: Option<glam::UVec2>) -> Result<(), String> {
    let size = size.map_or([1440.0, 900.0], |size| size.as_vec2().into());
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("shadowlab")
        .with_inner_size(size)
        .with_min_inner_size([640.0, 420.0]);
    // Dithering would make the window's greys differ from those of a saved picture.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native("shadowlab", options, Box::new(|context| Ok(Box::new(App::new(&context.egui_ctx, launch)))))
        .map_err(|error| match error {
            eframe::Error::Wgpu(cause) => format!("{} ({cause})", shadowlab_renderer::Error::NoAdapter),
            _ => "no window can be opened here; without a display, use `shadowlab render FILE --out X.png`".into(),
        })
}
