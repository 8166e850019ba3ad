//! The line along the bottom: the headline figures, the tabs, and whatever is running.

use eframe::egui::{self, Ui};
use shadowlab_lab::live::Past;
use shadowlab_lab::session::{Action, State, Tab};
use shadowlab_lab::units::{mebibytes, milliseconds, percent};
use shadowlab_renderer::gpu::Clock;

use crate::actions::Actions;
use crate::{layout, pictures};

const PROGRESS_WIDTH: f32 = 95.0;
const STOP_WIDTH: f32 = 55.0;
const TABS: [(Tab, &str); 8] = [
    (Tab::Error, "Error"),
    (Tab::Inspector, "Inspector"),
    (Tab::Objects, "Objects"),
    (Tab::Lights, "Lights"),
    (Tab::Versus, "A / B"),
    (Tab::Motion, "Motion"),
    (Tab::Study, "Sweep and tune"),
    (Tab::Passes, "Passes"),
];

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.horizontal(|ui| {
        ui.set_height(24.0);
        // One light needs no list, unless it has something there to take back.
        let has_list = state.lights().len() > 1 || !state.settings().lights.is_empty();
        let is_offered = |tab: Tab| tab != Tab::Lights || has_list || state.viewing.tab == Some(tab);
        for (tab, label) in TABS.into_iter().filter(|(tab, _)| is_offered(*tab)) {
            let label = if tab == Tab::Versus && state.viewing.lesson.is_some() { "Lesson" } else { label };
            if ui.selectable_label(state.viewing.tab == Some(tab), label).clicked() {
                actions.push(Action::OpenTab(Some(tab).filter(|_| state.viewing.tab != Some(tab))));
            }
        }
        if state.viewing.solo {
            let solo = egui::Button::new(egui::RichText::new("End solo").color(ui.visuals().warn_fg_color));
            if ui.add(solo).on_hover_text("The picture is lit by the chosen light alone.").clicked() {
                actions.push(Action::Solo(false));
            }
        }
        ui.separator();
        // What is running must stay in sight in a narrow window.
        let reserved = match state.task() {
            Some(_) => PROGRESS_WIDTH + STOP_WIDTH,
            None if state.is_settled() => 0.0,
            None => PROGRESS_WIDTH,
        };
        let room = ui.available_rect_before_wrap();
        let room = room.with_max_x((room.right() - reserved).max(room.left()));
        let figures = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        figures.shrink_clip_rect(room);
        headline(figures, state);
        ui.advance_cursor_after_rect(figures.min_rect().intersect(room));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let progress = |ui: &mut Ui, share: f32, text: &str| {
                let bar = ui.add(egui::ProgressBar::new(share).desired_width(80.0).desired_height(8.0));
                bar.labelled_by(ui.add(egui::Label::new(text).truncate()).id)
            };
            let tracing = state.output().filter(|output| output.truth_progress < 1.0 && output.request.measures);
            let replaying = state.output().and_then(|output| output.replay_progress).filter(|_| tracing.is_none());
            if let Some(task) = state.task() {
                if ui
                    .button("Stop")
                    .on_hover_text("The tuner keeps its best so far, and the timeline its frames.")
                    .clicked()
                {
                    actions.push(Action::Stop);
                }
                progress(ui, task.share(), &task.doing);
            } else if is_kept_waiting(ui, state) {
                ui.label("Drawing…");
            } else if let Some(share) = replaying {
                progress(ui, share, "Replaying the run");
            } else if let Some(output) = tracing.filter(|_| !state.is_settled()) {
                progress(ui, output.truth_progress, "Tracing the truth");
            } else {
                ui.add(egui::Label::new(egui::RichText::new(&state.adapter).weak()).truncate());
            }
        });
    });
}

/// Whether the pictures have been behind the settings for long enough to notice.
fn is_kept_waiting(ui: &Ui, state: &State) -> bool {
    const NOTICEABLE: f64 = 0.3;
    let (now, id) = (ui.input(|input| input.time), egui::Id::unique("waiting since"));
    if state.is_drawn() {
        ui.data_mut(|data| data.remove::<f64>(id));
        return false;
    }
    let left = ui.data_mut(|data| *data.get_temp_mut_or(id, now)) + NOTICEABLE - now;
    if left > 0.0 {
        ui.ctx().request_repaint_after_secs(left as f32);
    }
    left <= 0.0
}

fn headline(ui: &mut Ui, state: &State) {
    let Some(output) = state.output() else { return };
    let figures = &output.figures;
    layout::dim_if(ui, state.figures_are_stale());
    let error = figures.error_text();
    let side = state.viewing.examined(state.experiment());
    let plain = figures.overall.and_then(|score| score.plain);
    let weights = if plain.is_some() { " Each light counts by what it adds to the picture." } else { "" };
    ui.strong(format!("Error{side} {error}"))
        .on_hover_text(format!("The mean difference from ray-traced visibility, in percent of full light.{weights}"));
    if let Some(plain) = plain {
        ui.label(format!("plain {}", percent(plain.error)))
            .on_hover_text("The same with every pixel of every light counted alike, however dim.");
    }
    if let Some(cause) = figures.main_cause() {
        ui.label(format!("mainly {}", cause.in_sentence())).on_hover_text(cause.help());
    }
    ui.separator();
    let clock = if figures.timings.clock == Clock::Cpu { " (CPU clock)" } else { "" };
    ui.strong(milliseconds(figures.timings.total_ms) + clock)
        .on_hover_text("The time of the shadows' passes, from culling to look-up.");
    if figures.past != Past::None {
        let kept = match figures.kept_share {
            0.0 => "no map kept".into(),
            1.0 => "all maps kept".into(),
            share => format!("{:.0} % of maps kept", 100.0 * share),
        };
        ui.label(format!("in motion, {kept}")).on_hover_text(
            "These figures are of one frame that follows on from others. A map that is kept from the last is not drawn again.",
        );
    }
    ui.separator();
    ui.strong(mebibytes(figures.memory_bytes)).on_hover_text("The memory of every light's maps and mask.");
    // The label of a progress bar needs the room.
    if state.task().is_none() && output.replay_progress.is_none() {
        ui.separator();
        ui.weak(pictures::written_size(output.request.shot.size));
    }
}

/// The same in a sentence. It has figures only once they are final, since it may be read aloud at each change.
pub fn summary(state: &State) -> String {
    let title = state.settings().title();
    if state.viewing.playing {
        return format!("{title}: playing.");
    }
    let Some(output) = state.output().filter(|_| state.is_drawn()) else {
        return state.task().map_or_else(|| format!("{title}: drawing."), |task| format!("{}.", task.doing));
    };
    match output.figures.overall.filter(|_| output.truth_progress >= 1.0) {
        Some(score) => {
            let cause = output.figures.main_cause().map(|cause| format!(", mainly {}", cause.in_sentence()));
            format!("{title}: error {}{}.", percent(score.error), cause.unwrap_or_default())
        }
        None => format!("{title}: drawn."),
    }
}
