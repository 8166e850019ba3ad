//! The changes that help most, each with its measured error and time, and a button that makes it.

use eframe::egui::{self, Ui};
use shadowlab_lab::Show;
use shadowlab_lab::live::Advising;
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::study::{Advice, Suggestion, assignment};
use shadowlab_lab::units::{mebibytes, milliseconds, percent};

use crate::actions::Actions;
use crate::widgets;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(output) = state.output() else { return };
    let is_current = state.is_drawn() && !state.figures_are_stale();
    let mut chosen = None;
    match &output.advice {
        _ if output.request.frozen.is_some() => _ = ui.weak("There is no advice while the maps are frozen."),
        _ if output.request.lead_in.is_some() => {
            ui.weak("This frame follows on from others, and advice is on a still.");
            if ui.button("Draw it as a still").clicked() {
                actions.push(Action::ShowInRun(false));
                if state.viewing.show == Show::Flicker {
                    actions.push(Action::Show(Show::Lit));
                }
            }
        }
        _ if !output.request.measures => _ = ui.weak("Switch Measure on for advice."),
        Advising::NothingToScore => {}
        Advising::Waiting => _ = ui.weak("Advice comes once the view rests and its truth is traced."),
        Advising::Searching(share) => {
            ui.horizontal(|ui| {
                let label = ui.weak("Trying changes…");
                ui.add(egui::ProgressBar::new(*share).desired_width(120.0).desired_height(8.0)).labelled_by(label.id);
            });
        }
        Advising::Done(advice) => chosen = listed(ui, advice, output.request.shot.lights.len(), is_current).cloned(),
    }
    if let Some(suggestion) = chosen {
        actions.push(Action::ApplyAdvice(suggestion.into()));
    }
}

/// It returns the one whose button was clicked.
fn listed<'a>(ui: &mut Ui, advice: &'a Advice, light_count: usize, is_current: bool) -> Option<&'a Suggestion> {
    if advice.suggestions.is_empty() {
        ui.strong("No change of one or two settings helps.");
        return None;
    }
    let lights = if light_count > 1 { format!(" over all {light_count} lights") } else { String::new() };
    let now = figures(advice.score.error, advice.time.ms, advice.memory_bytes);
    ui.horizontal_wrapped(|ui| {
        ui.strong("What helps most in this view");
        ui.weak(format!("Now{lights}: {now}"));
    });
    let mut chosen = None;
    for (number, suggestion) in (1..).zip(&advice.suggestions) {
        ui.horizontal_top(|ui| {
            let settings: Vec<_> = suggestion.set.iter().map(assignment).collect();
            let button = ui.add_enabled(is_current, egui::Button::new("Apply")).on_hover_text(settings.join("\n"));
            if widgets::for_readers(button, format!("Apply advice {number}")).clicked() {
                chosen = Some(suggestion);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.strong(figures(suggestion.error, suggestion.time.ms, suggestion.memory_bytes)).on_hover_text(
                    format!("Its error, time and memory, as measured. The time was {}.", suggestion.time),
                );
                ui.add(egui::Label::new(suggestion.why.replace(" %", "\u{a0}%")).selectable(true).wrap());
            });
        });
    }
    chosen
}

fn figures(error: f64, ms: f64, memory_bytes: u64) -> String {
    [percent(error), milliseconds(ms), mebibytes(memory_bytes)].join(" · ")
}
