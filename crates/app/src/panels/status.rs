//! The line along the bottom: the headline figures, the tabs, and whatever is running.

use eframe::egui::{self, Ui};
use shadowlab_lab::units::{mebibytes, milliseconds, percent};
use shadowlab_renderer::gpu::Clock;

use crate::app::App;
use crate::viewing::Tab;

const TABS: [(Tab, &str); 6] = [
    (Tab::Error, "Error"),
    (Tab::Inspector, "Inspector"),
    (Tab::Objects, "Objects"),
    (Tab::Versus, "A / B"),
    (Tab::Study, "Sweep and tune"),
    (Tab::Passes, "Passes"),
];

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.set_height(24.0);
        for (tab, label) in TABS {
            let label = if tab == Tab::Versus && app.viewing.lesson.is_some() { "Lesson" } else { label };
            if ui.selectable_label(app.viewing.tab == Some(tab), label).clicked() {
                app.viewing.tab = Some(tab).filter(|_| app.viewing.tab != Some(tab));
            }
        }
        ui.separator();
        ui.scope(|ui| headline(app, ui));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let progress = |ui: &mut Ui, share: f32, text: &str| {
                let bar = ui.add(egui::ProgressBar::new(share).desired_width(80.0).desired_height(8.0));
                bar.labelled_by(ui.add(egui::Label::new(text).truncate()).id)
            };
            let tracing = app.output.as_ref().filter(|output| output.truth_progress < 1.0 && output.request.measures);
            if let Some(task) = app.loading.as_ref().map(|(task, _)| task).or(app.job.as_ref()) {
                if ui.button("Stop").on_hover_text("The tuner keeps the best that it has found.").clicked() {
                    task.cancel();
                }
                progress(ui, task.share(), &task.doing);
            } else if is_kept_waiting(app, ui) {
                ui.label("Drawing…");
            } else if let Some(output) = tracing.filter(|_| !app.is_settled()) {
                progress(ui, output.truth_progress, "Tracing the truth");
            } else {
                ui.add(egui::Label::new(egui::RichText::new(&app.adapter).weak()).truncate());
            }
        });
    });
}

/// Whether the pictures have been behind the settings for long enough to notice.
fn is_kept_waiting(app: &App, ui: &Ui) -> bool {
    const NOTICEABLE: f64 = 0.3;
    let (now, id) = (ui.input(|input| input.time), egui::Id::unique("waiting since"));
    if app.is_drawn() {
        ui.data_mut(|data| data.remove::<f64>(id));
        return false;
    }
    let left = ui.data_mut(|data| *data.get_temp_mut_or(id, now)) + NOTICEABLE - now;
    if left > 0.0 {
        ui.ctx().request_repaint_after_secs(left as f32);
    }
    left <= 0.0
}

fn headline(app: &App, ui: &mut Ui) {
    let Some(output) = &app.output else { return };
    let figures = &output.figures;
    crate::pace::dim_if(ui, app.figures_are_stale());
    let error = figures.error_text();
    let side = app.viewing.examined(&app.document.experiment);
    let light = if output.request.shot.lights.len() > 1 {
        format!(", light {}:", output.request.light + 1)
    } else {
        String::new()
    };
    ui.strong(format!("Error{side}{light} {error}"))
        .on_hover_text("The mean difference from ray-traced visibility, in percent of full light.");
    if let Some(cause) = figures.score.and_then(|score| score.main_cause()) {
        ui.label(format!("mainly {}", cause.in_sentence())).on_hover_text(cause.help());
    }
    if let Some(error) = output.error_of_all_lights.filter(|_| output.request.shot.lights.len() > 1) {
        ui.separator();
        ui.label(format!("All lights {}", percent(error)))
            .on_hover_text("The error that `compare` gives for this view.");
    }
    ui.separator();
    let clock = if figures.timings.clock == Clock::Cpu { " (CPU clock)" } else { "" };
    ui.strong(milliseconds(figures.timings.total_ms) + clock)
        .on_hover_text("The time of the shadows' passes, from culling to look-up.");
    ui.separator();
    ui.strong(mebibytes(figures.memory_bytes)).on_hover_text("The memory of every light's maps and mask.");
    ui.separator();
    ui.weak(crate::panes::frame::written(output.request.shot.size));
}
