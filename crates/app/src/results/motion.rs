//! The Motion tab: the path, and how each side's shadows hold up along it.

use eframe::egui::{self, Ui};
use shadowlab_lab::Show;
use shadowlab_lab::session::{Action, ShownTrack, State};
use shadowlab_lab::units::{fine_percent, milliseconds, percent};

use super::advice;
use super::strips::{self, SIDE_COLOURS};
use crate::actions::Actions;
use crate::{controls, layout, widgets};

/// Enough for the totals.
const LEFT_WIDTH: f32 = 375.0;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| controls::path(ui, state, actions));
    if state.recorder.is_some() {
        ui.label("Fly, orbit or move the sun. The path begins with the first move, and ends with the last.");
        return;
    }
    if state.frame_count() == 0 {
        ui.label("A shadow that is right in a still may crawl, pop or trail in a game. Choose a path, record one, or open a CSV that your game wrote. Its error, flicker and time are then measured in every frame.");
        ui.horizontal(|ui| flicker_switch(ui, state, actions));
        return;
    }
    let tracks = state.tracks();
    let [mut left, mut right] = layout::split(ui, (LEFT_WIDTH / ui.available_width()).min(0.56));
    layout::scrolling(&mut left, |ui| {
        ui.horizontal_wrapped(|ui| switches(ui, state, actions));
        totals(ui, &tracks, actions);
        remark(ui, &tracks, state);
        if !tracks.is_empty() {
            advice::path_button(ui, state, actions);
        }
    });
    strips::show(&mut right, &tracks, state, actions);
}

fn switches(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let button = egui::Button::new(egui::RichText::new("Measure the path").strong());
    let help = format!("Scores and times each of its {} frames against the ray tracer.", state.frame_count());
    if ui.add_enabled(!state.has_job(), button).on_hover_text(help).clicked() {
        actions.push(Action::MeasureRun);
    }
    flicker_switch(ui, state, actions);
    let mut is_in_run = state.viewing.is_in_run;
    ui.checkbox(&mut is_in_run, "Pause with history")
        .on_hover_text("Shows a paused frame as it is in the run, with its ghosts and pops, and not as a fresh still.");
    actions.if_changed(&state.viewing.is_in_run, is_in_run, Action::ShowInRun);
}

fn flicker_switch(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let mut shows_flicker = state.viewing.show == Show::Flicker;
    let help = "Paints where the shadow has changed more than the truth since the frame before.";
    if ui.checkbox(&mut shows_flicker, "Show flicker").on_hover_text(help).changed() {
        actions.push(Action::Show(if shows_flicker { Show::Flicker } else { Show::Lit }));
    }
}

fn totals(ui: &mut Ui, tracks: &[ShownTrack], actions: &mut Actions) {
    const HEADS: [(&str, &str); 5] = [
        ("Error", "The mean difference from ray-traced visibility, over the frames after a short warm-up."),
        ("Flicker", "How much more the shadow changes from one frame to the next than the truth does."),
        ("Pop", "The flicker of the worst frame."),
        ("Time", "That of the shadows in the median frame, with history and kept maps."),
        ("Kept", "The share of the maps that lasted from the frame before, and so took no time to draw."),
    ];
    if tracks.is_empty() {
        return;
    }
    egui::Grid::new("totals").striped(true).spacing([12.0, 3.0]).min_col_width(12.0).show(ui, |ui| {
        ui.label("");
        _ = HEADS.map(|(head, help)| ui.strong(head).on_hover_text(help));
        ui.end_row();
        for ((shown, colour), letter) in tracks.iter().zip(SIDE_COLOURS).zip(["A", "B"]) {
            let opacity = ui.opacity();
            layout::dim_if(ui, shown.is_stale);
            ui.horizontal(|ui| {
                widgets::swatch(ui, colour);
                ui.strong(letter).on_hover_text(&shown.caption);
            });
            let totals = shown.track.totals.as_ref();
            let figures = [
                totals.and_then(|totals| totals.steadiness.error).map(percent),
                totals.and_then(|totals| totals.steadiness.flicker).map(fine_percent),
                totals.and_then(|totals| totals.pop).map(fine_percent),
                totals.map(|totals| milliseconds(totals.timing.shadows.ms)),
                totals.map(|totals| format!("{:.0} %", 100.0 * totals.timing.kept_share)),
            ];
            _ = figures.map(|figure| ui.label(figure.unwrap_or("–".into())));
            if let Some(worst) = totals.and_then(|totals| totals.worst_frame) {
                let button =
                    ui.small_button("Worst").on_hover_text(format!("Goes to frame {worst}, which flickers most."));
                if widgets::for_readers(button, format!("Worst frame of {letter}")).clicked() {
                    actions.push(Action::GoToFrame(worst));
                }
            }
            ui.set_opacity(opacity);
            ui.end_row();
        }
    });
}

fn remark(ui: &mut Ui, tracks: &[ShownTrack], state: &State) {
    let (measured, all) = (tracks.iter().map(|shown| shown.track.frames.len()).min(), state.timeline.frame_count);
    match measured {
        None => _ = ui.weak("Click the timeline to go to a frame."),
        Some(_) if tracks.iter().any(|shown| shown.is_stale) => {
            let text = "Out of date: the settings, the path, the lights or the frame have changed. Measure again.";
            ui.colored_label(ui.visuals().warn_fg_color, text);
        }
        Some(measured) if measured < all as usize => _ = ui.weak(format!("Over {measured} of its {all} frames.")),
        Some(_) => _ = ui.weak(format!("Over all {all} frames. Click the timeline to go to one.")),
    }
}
