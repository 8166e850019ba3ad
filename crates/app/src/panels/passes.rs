//! The Passes tab: where the time goes.

use eframe::egui::{self, Ui};
use shadowlab_lab::units::milliseconds;

use crate::app::App;

pub fn show(app: &App, ui: &mut Ui) {
    let Some(timings) = app.output.as_ref().map(|output| &output.figures.timings) else { return };
    super::scrolling(ui, |ui| {
        egui::Grid::new("passes").show(ui, |ui| {
            for (name, ms) in &timings.passes {
                ui.label(name.replace('_', " "));
                super::bar(ui, ms / timings.total_ms, ui.visuals().selection.bg_fill);
                ui.label(milliseconds(*ms));
                ui.end_row();
            }
        });
        if timings.passes.is_empty() {
            ui.label("This adapter gives no timestamps, so only the total is known.");
        }
        ui.weak(format!(
            "{} on {}, and {} of CPU.",
            milliseconds(timings.total_ms),
            app.adapter,
            milliseconds(timings.cpu_ms)
        ));
    });
}
