//! The A / B tab: the figures of each side, and the settings that differ.

use eframe::egui::{self, Ui};
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::units::{mebibytes, milliseconds};
use shadowlab_lab::{Comparison, LESSONS, Side};

use crate::actions::{Actions, FileAction};
use crate::layout;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    if let Some(index) = state.viewing.lesson {
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new(LESSONS[index].title).strong().size(15.0));
            if let Some(next) = LESSONS.get(index + 1)
                && ui.small_button(format!("Next: {}", next.title)).clicked()
            {
                actions.push(FileAction::OpenLesson(index + 1));
            }
        });
    }
    let (viewing, experiment) = (&state.viewing, state.experiment());
    if viewing.comparison == Comparison::Off {
        ui.label("Put two sets of settings on one camera.");
        ui.horizontal(|ui| {
            for (label, b) in [
                ("Against the ray tracer", Side::Reference),
                ("Against a copy, to edit", experiment.settings.clone().into()),
            ] {
                if ui.button(label).clicked() {
                    actions.push(Action::CompareWith(b));
                }
            }
        });
        return;
    }
    let [mut left, mut right] = layout::split(ui, 0.64);
    layout::scrolling(&mut left, |ui| {
        if !experiment.about.is_empty() && viewing.comparison.has_b() {
            ui.add(egui::Label::new(egui::RichText::new(&experiment.about)).selectable(true));
            ui.separator();
        }
        layout::dim_if(ui, state.figures_are_stale());
        egui::Grid::new("sides").striped(true).spacing([14.0, 2.0]).min_row_height(15.0).show(ui, |ui| {
            _ = ["", "Error", "Time", "Memory", "Shimmer", "Mostly"].map(|head| ui.strong(head));
            ui.end_row();
            for ((caption, _), (_, figures)) in
                state.sides().iter().zip(state.output().into_iter().flat_map(|output| &output.sides))
            {
                ui.strong(caption);
                if let Some(figures) = figures {
                    ui.label(figures.error_text());
                    ui.label(milliseconds(figures.timings.total_ms));
                    ui.label(mebibytes(figures.memory_bytes));
                    ui.label(figures.shimmer.map_or("…".into(), |shimmer| format!("{shimmer:.3} %")));
                    ui.label(figures.main_cause().map_or("", |cause| cause.label()));
                }
                ui.end_row();
            }
        });
    });
    let Some(b) = experiment.versus.as_ref().and_then(Side::settings).filter(|_| viewing.comparison.has_b()) else {
        return;
    };
    layout::scrolling(&mut right, |ui| {
        let differences = experiment.settings.differences(b);
        if differences.is_empty() {
            ui.label("The two sides are the same. Change a setting of either.");
            return;
        }
        egui::Grid::new("differences").striped(true).spacing([14.0, 2.0]).min_row_height(15.0).show(ui, |ui| {
            _ = ["Setting", "A", "B"].map(|head| ui.strong(head));
            ui.end_row();
            for difference in differences {
                _ = [Some(difference.path), difference.a, difference.b]
                    .map(|cell| ui.label(cell.unwrap_or("–".into())));
                ui.end_row();
            }
        });
    });
}
