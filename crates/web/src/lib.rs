//! The app in a browser's page. `scripts/web` builds it, with the page in `site`.
#![cfg(target_family = "wasm")]

mod browser;
mod store;
mod tab;
mod widgets;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui_wgpu::WgpuSetupCreateNew;
use eframe::web_sys::HtmlCanvasElement;
use eframe::wgpu::Backends;
use shadowlab_app::{App, Host, Lasting, Launch};
use shadowlab_renderer::gpu::Gpu;
use wasm_bindgen::prelude::*;

use self::store::BrowserStore;
use self::tab::Tab;

/// Among the user's files, where a name of theirs is unlikely to be.
const DATA_FOLDER: &str = ".shadowlab";

#[wasm_bindgen]
pub struct Shadowlab {
    runner: eframe::WebRunner,
    app: Lasting,
    store: Arc<BrowserStore>,
}

#[wasm_bindgen]
impl Shadowlab {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only the page makes one")]
    pub fn new() -> Self {
        Self { runner: eframe::WebRunner::new(), app: Lasting::default(), store: Arc::default() }
    }

    /// Shows the app on a new device: at the start, and again whenever the last has been lost.
    pub async fn show(&self, canvas: HtmlCanvasElement) -> Result<(), JsValue> {
        // Dithering would make the page's greys differ from those of a saved picture.
        let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
        let setup = WgpuSetupCreateNew {
            instance_descriptor: Gpu::instance_descriptor(Backends::BROWSER_WEBGPU),
            device_descriptor: Arc::new(Gpu::device_descriptor),
            ..WgpuSetupCreateNew::without_display_handle()
        };
        options.wgpu_options.wgpu_setup = setup.into();

        let (app, store) = (self.app.clone(), self.store.clone());
        let enter: eframe::AppCreator = Box::new(move |creation| {
            let window = creation.wgpu_render_state.as_ref().ok_or("the page has no device")?;
            let open_gpu = app.share(window, browser::report_lost_device)?;
            let host = Host { open_gpu, store, data_folder: Some(DATA_FOLDER.into()), site: Some(browser::site()) };
            let link = Some(browser::fragment()).filter(|fragment| !fragment.is_empty());
            let launch = Launch { link, bookmark: browser::bookmark(), ..Launch::default() };
            app.enter(creation, || App::new(creation, launch, host));
            Ok(Box::new(Tab::new(app)))
        });
        self.runner.start(canvas, options, enter).await
    }

    /// A file that the browser has kept, or that the user has just given.
    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&self, path: &str, bytes: Vec<u8>) {
        self.store.take_in(path.as_ref(), bytes);
    }

    /// Opens the scene, preset or filter among some files that have been added.
    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&self, paths: Vec<String>) {
        self.app.with_app(|app| app.open_files(&paths.into_iter().map(PathBuf::from).collect::<Vec<_>>()));
    }

    /// For tests.
    pub fn widgets(&self) -> Vec<widgets::Widget> {
        self.app.with_app(|app| widgets::list(&app.context())).unwrap_or_default()
    }

    pub fn warn(&self, text: String) {
        self.app.with_app(|app| app.warn(text));
    }
}
