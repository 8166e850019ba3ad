//! An app that outlives its window. A window cannot survive the loss of its device, so another is opened in its place,
//! and the work, its undo and its files go on there.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use async_channel::{Receiver, Sender};
use eframe::egui;
use eframe::egui::mutex::Mutex;
use eframe::egui_wgpu::RenderState;
use shadowlab_lab::live::Delivery;
use shadowlab_lab::session::OpenGpu;
use shadowlab_lab::{Error, Result};
use shadowlab_renderer::gpu::Gpu;

use crate::App;

/// Clones are the same app.
#[derive(Clone, Default)]
pub struct Lasting {
    /// It is dropped before the app, whose worker may be waiting for it.
    device: Rc<WindowDevice>,
    app: Rc<RefCell<Option<App>>>,
}

/// The device of the present window, if the shadows are drawn on it too.
struct WindowDevice {
    present: Arc<Mutex<Option<Gpu>>>,
    replaced: (Sender<()>, Receiver<()>),
}

impl Default for WindowDevice {
    fn default() -> Self {
        Self { present: Arc::default(), replaced: async_channel::bounded(1) }
    }
}

impl Lasting {
    /// Has the shadows drawn on a new window's device, which was made from [`Gpu::device_descriptor`].
    pub fn share(&self, window: &RenderState, on_loss: impl Fn() + Send + 'static) -> Result<OpenGpu> {
        let gpu = Gpu::on_device(window.adapter.clone(), window.device.clone(), window.queue.clone())?;
        gpu.watch_for_loss(on_loss);
        *self.device.present.lock() = Some(gpu);
        _ = self.device.replaced.0.try_send(());

        let (present, replaced) = (self.device.present.clone(), self.device.replaced.1.clone());
        Ok(Box::new(move || {
            let (present, replaced) = (present.clone(), replaced.clone());
            Box::pin(async move {
                loop {
                    let gpu = present.lock().clone();
                    match gpu.filter(|gpu| !gpu.is_lost()) {
                        Some(gpu) => return Ok((gpu, Delivery::OnDevice)),
                        None => replaced.recv().await.map_err(|_| Error::Cancelled)?,
                    }
                }
            })
        }))
    }

    /// The window's device, if it is shared.
    pub fn gpu(&self) -> Option<Gpu> {
        self.device.present.lock().clone()
    }

    pub fn is_lost(&self) -> bool {
        self.gpu().is_some_and(|gpu| gpu.is_lost())
    }

    /// It returns whether there was one, in which case the app needs another window.
    pub fn forget_lost_device(&self) -> bool {
        self.device.present.lock().take_if(|gpu| gpu.is_lost()).is_some()
    }

    /// Gives a new window the app that there is, or else the one that `start` makes.
    pub fn enter(&self, creation: &eframe::CreationContext, start: impl FnOnce() -> App) {
        match &mut *self.app.borrow_mut() {
            Some(app) => app.move_to(creation),
            none => *none = Some(start()),
        }
    }

    /// `None` before there has been a window, and during one of its frames.
    pub fn with_app<T>(&self, work: impl FnOnce(&mut App) -> T) -> Option<T> {
        self.app.try_borrow_mut().ok()?.as_mut().map(work)
    }
}

impl eframe::App for Lasting {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.with_app(|app| app.ui(ui, frame));
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.with_app(|app| app.clear_color(visuals)).unwrap_or_default()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.with_app(|app| app.save(storage));
    }

    fn on_exit(&mut self) {
        self.with_app(App::on_exit);
    }
}
