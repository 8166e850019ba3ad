//! The app in a desktop's window.

mod device;
mod disk;
mod events;

use std::sync::Arc;

pub use device::{Drawing, Sharing, own_device};
use eframe::egui;
use shadowlab_renderer::Error::NoAdapter;
use shadowlab_scene::Disk;
use winit::event_loop::EventLoop;

use self::events::Events;
use crate::{App, Host, Lasting, Launch};

const NAME: &str = "shadowlab";
/// Where the site is published, if that was known when this was built.
const SITE: Option<&str> = option_env!("SHADOWLAB_SITE");
const NO_DISPLAY: &str = "no window can be opened here; without a display, use `shadowlab render FILE --out X.png`";

/// Opens the window, and returns when it is closed.
pub fn run(launch: Launch, drawing: &Drawing) -> Result<(), String> {
    let mut event_loop = EventLoop::with_user_event().build().map_err(|_| NO_DISPLAY)?;
    let (app, mut launch) = (Lasting::default(), Some(launch));
    loop {
        let mut has_opened = false;
        let enter: eframe::AppCreator = Box::new(|creation| {
            let open_gpu = drawing.opener(creation, &app)?;
            let host = Host {
                open_gpu,
                store: Arc::new(Disk),
                data_folder: eframe::storage_dir(NAME),
                site: SITE.filter(|site| !site.is_empty()).map(Into::into),
            };
            has_opened = true;
            app.enter(creation, || App::new(creation, launch.take().unwrap_or_default(), host));
            Ok(Box::new(app.clone()))
        });
        let eframe = eframe::create_native(NAME, options(drawing), enter, &event_loop);
        Events { eframe, app: &app }.run(&mut event_loop).map_err(|cause| cause.to_string())?;
        if !has_opened {
            return Err(format!("the window cannot be drawn: {NoAdapter}"));
        } else if !app.forget_lost_device() {
            return Ok(());
        }
    }
}

fn options(drawing: &Drawing) -> eframe::NativeOptions {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(NAME)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 520.0]);
    // Dithering would make the window's greys differ from those of a saved picture.
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = drawing.window_setup().into();
    options
}
