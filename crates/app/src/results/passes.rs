//! The Passes tab: where the time goes.

use eframe::egui::{self, Ui};
use shadowlab_lab::session::State;
use shadowlab_lab::units::milliseconds;

use crate::layout;

pub fn show(ui: &mut Ui, state: &State) {
    let Some(timings) = state.output().map(|output| &output.figures.timings) else { return };
    layout::scrolling(ui, |ui| {
        egui::Grid::new("passes").show(ui, |ui| {
            for (name, ms) in &timings.passes {
                ui.label(name.replace('_', " "));
                layout::bar(ui, ms / timings.total_ms, ui.visuals().selection.bg_fill);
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
            state.adapter,
            milliseconds(timings.cpu_ms)
        ));
    });
}
