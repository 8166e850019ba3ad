//! The changes that help most, each with its measured error and time, and a button that makes it.

use eframe::egui::{self, Ui};
use shadowlab_lab::Show;
use shadowlab_lab::live::Advising;
use shadowlab_lab::session::{Action, State, Tab};
use shadowlab_lab::study::{Advice, Suggestion, Unsteadiness, assignment};
use shadowlab_lab::units::{mebibytes, milliseconds};

use super::plot::error_and_flicker;
use crate::actions::Actions;
use crate::widgets;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let chosen = match state.studies.advice_along_path(state.experiment(), state.settings()) {
        Some(advice) => listed(ui, advice, state.lights().len(), !state.has_job()).cloned(),
        None => {
            if state.frame_count() > 0 {
                path_button(ui, state, actions);
            }
            on_view(ui, state, actions)
        }
    };
    if let Some(suggestion) = chosen {
        actions.push(Action::ApplyAdvice(suggestion.into()));
    }
}

/// That takes many frames, so it is not sought unasked.
pub fn path_button(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let help = "Looks for the changes that lessen error and flicker most, and measures them on the whole path.";
    if ui.add_enabled(!state.has_job(), egui::Button::new("Advise on the path")).on_hover_text(help).clicked() {
        actions.push(Action::AdviseAlongPath);
        actions.push(Action::OpenTab(Some(Tab::Error)));
    }
}

/// It returns the suggestion whose button was clicked.
fn on_view(ui: &mut Ui, state: &State, actions: &mut Actions) -> Option<Suggestion> {
    let output = state.output()?;
    let is_current = state.is_drawn() && !state.figures_are_stale();
    let mut chosen = None;
    match &output.advice {
        _ if output.request.frozen.is_some() => _ = ui.weak("There is no advice while the maps are frozen."),
        _ if output.request.lead_in.is_some() => {
            ui.weak("This frame follows on from others, and so gets no advice of its own.");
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
    chosen
}

/// It returns the one whose button was clicked.
fn listed<'a>(ui: &mut Ui, advice: &'a Advice, light_count: usize, is_current: bool) -> Option<&'a Suggestion> {
    if advice.suggestions.is_empty() {
        ui.strong(if advice.motion.is_some() {
            "No change of one or two settings helps on the path."
        } else {
            "No change of one or two settings helps."
        });
        return None;
    }
    let lights = if light_count > 1 { format!(" over all {light_count} lights") } else { String::new() };
    let now = figures(advice.score.error, advice.motion, advice.time.ms, advice.memory_bytes);
    ui.horizontal_wrapped(|ui| {
        ui.strong(if advice.motion.is_some() { "What helps most on the path" } else { "What helps most in this view" });
        let now = ui.weak(format!("Now{lights}: {now}"));
        if let Some(remark) = advice.score.remark_on_causes() {
            now.on_hover_text(remark);
        }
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
                ui.strong(figures(suggestion.error, suggestion.motion, suggestion.time.ms, suggestion.memory_bytes))
                    .on_hover_text(format!(
                        "Its error, time and memory, as measured. The time was {}.",
                        suggestion.time
                    ));
                ui.add(egui::Label::new(suggestion.why.replace(" %", "\u{a0}%")).selectable(true).wrap());
            });
        });
    }
    chosen
}

fn figures(error: f64, motion: Option<Unsteadiness>, ms: f64, memory_bytes: u64) -> String {
    [error_and_flicker(error, motion.and_then(|motion| motion.flicker)), milliseconds(ms), mebibytes(memory_bytes)]
        .join(" · ")
}
