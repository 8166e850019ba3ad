//! A study's trials, as error against time.

use eframe::egui::{Color32, Ui};
use egui_plot::{AxisHints, Line, Plot, PlotPoint, Points};
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::study::Trial;
use shadowlab_lab::units::{fine_percent, mebibytes, percent};

use crate::actions::Actions;

const FRONT: Color32 = Color32::from_rgb(230, 159, 0);
const OTHERS: Color32 = Color32::from_rgb(86, 180, 233);

/// Its error and, along a path, its flicker.
pub fn faults(trial: &Trial) -> String {
    error_and_flicker(trial.score.error, trial.motion.as_ref().and_then(|motion| motion.flicker))
}

pub fn error_and_flicker(error: f64, flicker: Option<f64>) -> String {
    percent(error) + &flicker.map(|flicker| format!(", flicker {}", fine_percent(flicker))).unwrap_or_default()
}

/// It is fitted to the trials while they are new, and is otherwise as the user has left it.
pub fn show(ui: &mut Ui, is_new: bool, state: &State, actions: &mut Actions) {
    let trials = &state.studies.trials;
    if trials.is_empty() {
        ui.weak("What is tried appears here, as error against time. Click a point to use its settings.");
        return;
    }
    let edited = state.settings();
    let place = |trial: &Trial| [trial.time.ms, trial.demerit()];
    let places =
        |keep: &dyn Fn(&Trial) -> bool| trials.iter().filter(|trial| keep(trial)).map(place).collect::<Vec<_>>();
    let mut front = places(&|trial| trial.pareto);
    front.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (all, present, ink) =
        (places(&|_| true), places(&|trial| trial.settings == *edited), ui.visuals().strong_text_color());

    // A few hopeless trials would flatten all the others. Double-clicking the plot shows them too.
    let [right, top] = [0, 1].map(|axis| {
        let mut values: Vec<_> = all.iter().map(|place| place[axis]).collect();
        values.sort_by(f64::total_cmp);
        // The first is what a search started from.
        1.1 * values[values.len() - 1].min(4.0 * values[values.len() / 2]).max(all[0][axis]).max(1e-3)
    });
    let up = match trials[0].motion {
        Some(_) => format!("Error + {} × flicker, %", Trial::WEIGHT_OF_FLICKER),
        None => "Error, %".into(),
    };
    let plot = Plot::new("trials")
        .custom_x_axes(vec![AxisHints::new_x().label("Time, ms").label_spacing(25.0..=35.0)])
        .y_axis_label(up)
        .include_x(0.0)
        .include_y(0.0)
        .show_x(false)
        .show_y(false);
    let shown = if is_new { plot.reset() } else { plot }.show(ui, |plot| {
        if is_new {
            plot.set_plot_bounds_x(0.0..=right);
            plot.set_plot_bounds_y(0.0..=top);
        }
        plot.points(Points::new("", all).color(OTHERS).radius(3.0));
        plot.line(Line::new("", front.clone()).color(FRONT).width(1.5));
        plot.points(Points::new("", front).color(FRONT).radius(4.0));
        plot.points(Points::new("", present).color(ink).filled(false).radius(7.0));
    });
    let Some(pointer) = shown.response.hover_pos() else { return };
    let distance =
        |trial: &&Trial| shown.transform.position_from_point(&PlotPoint::from(place(trial))).distance(pointer);
    if let Some(trial) =
        trials.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|trial| distance(trial) < 14.0)
    {
        if shown.response.clicked() && !state.has_job() {
            actions.push(Action::SetSettings(trial.settings.clone().into()));
        }
        let figures = [faults(trial), trial.time.to_string(), mebibytes(trial.memory_bytes)].join(" · ");
        shown
            .response
            .on_hover_text_at_pointer(format!("{figures}\n{}\nClick to use.", trial.label.replace(' ', "\n")));
    }
}
