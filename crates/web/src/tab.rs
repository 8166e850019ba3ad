//! Keeps the browser's tab in step with the app: its address, its title, and where a reload goes on from.

use eframe::egui;
use shadowlab_app::Lasting;

use crate::browser;

pub struct Tab {
    app: Lasting,
    /// The end of the address, as it was last seen or set.
    fragment: String,
}

impl Tab {
    pub fn new(app: Lasting) -> Self {
        Self { app, fragment: browser::fragment() }
    }
}

impl eframe::App for Tab {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.app.with_app(|app| {
            let typed = browser::fragment();
            if typed != self.fragment && !typed.is_empty() {
                app.open_link(&typed);
            }
            app.ui(ui, frame);
            // An address that no longer tells what is on the page would mislead whoever copied it.
            if let Some(fragment) = app.fragment().filter(|fragment| *fragment != typed) {
                browser::set_fragment(fragment);
            }
            self.fragment = browser::fragment();
            browser::describe(app.title(), &app.summary());
        });
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.app.clear_color(visuals)
    }

    /// It is called as the page is left, too.
    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.app.save(storage);
        self.app.with_app(|app| app.bookmark().inspect(|bookmark| browser::set_bookmark(bookmark)));
    }
}
