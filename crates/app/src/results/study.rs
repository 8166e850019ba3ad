//! The Sweep and tune tab: many settings judged at once, on a plot of error against time.

use eframe::egui::{self, Ui};
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::study::{Axis, Budget, is_map_side};
use shadowlab_lab::units::BYTES_IN_MIB;
use shadowlab_settings::{Entry, entries};

use super::plot;
use crate::actions::{Actions, FileAction, Purpose};
use crate::{controls, layout, widgets};

const SIZES: &str = "512..4096";

/// What the next study is to be.
pub struct StudyTab {
    axes: Vec<Axis>,
    budget: Budget,
    /// The revision of the trials that the plot was last fitted to.
    plotted: Option<u64>,
}

impl Default for StudyTab {
    fn default() -> Self {
        let axes = vec![Axis { path: "map.resolution".into(), values: SIZES.into() }];
        Self { axes, budget: Budget::default(), plotted: None }
    }
}

impl StudyTab {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let [mut left, mut right] = layout::split(ui, 0.52);
        layout::scrolling(&mut left, |ui| {
            ui.add_enabled_ui(!state.has_job(), |ui| {
                path_switch(ui, state, actions);
                tuning(ui, &mut self.budget, state, actions);
                last_tuning(ui, state, actions);
                ui.separator();
                sweeping(ui, &mut self.axes, state, actions);
            });
        });
        if state.studies.is_stale(state.experiment()) {
            right.weak("These were judged before the view, the path, the lights or the frame changed.");
            layout::dim_if(&mut right, true);
        }
        let revision = state.studies.revision;
        plot::show(&mut right, self.plotted.replace(revision) != Some(revision), state, actions);
    }
}

fn path_switch(ui: &mut Ui, state: &State, actions: &mut Actions) {
    if state.frame_count() > 0 {
        let (mut judges_path, label) =
            (state.judges_path(), format!("Along the path, of {} frames", state.frame_count()));
        ui.checkbox(&mut judges_path, label)
            .on_hover_text("Sweeps, the tuner and reports then count flicker too. Without it, they judge still views.");
        actions.if_changed(&state.judges_path(), judges_path, Action::JudgePath);
    }
}

fn tuning(ui: &mut Ui, budget: &mut Budget, state: &State, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        let help = "Searches for better settings, along the path or over this view and the saved ones.";
        if ui.button(egui::RichText::new("Tune").strong()).on_hover_text(help).clicked() {
            actions.push(Action::Tune(*budget));
        }
        let figures = state.output().map(|output| &output.figures);
        widgets::for_readers(widgets::dropdown(ui, &mut budget.goal, 90.0, |_| true), "Goal");
        let mut limit = |label, suffix, limit: Option<f64>, present: f64| {
            let mut is_set = limit.is_some();
            let checkbox = ui.checkbox(&mut is_set, label);
            let mut limit = is_set.then(|| limit.unwrap_or(present));
            if let Some(limit) = &mut limit {
                let speed = *limit * 0.01;
                ui.add(egui::DragValue::new(limit).range(0.001..=1e6).speed(speed).max_decimals(2).suffix(suffix))
                    .labelled_by(checkbox.id);
            }
            limit
        };
        let mib = |bytes: u64| bytes as f64 / BYTES_IN_MIB;
        budget.ms = limit("Time limit", " ms", budget.ms, figures.map_or(1.0, |figures| figures.timings.total_ms));
        let memory = limit(
            "Memory limit",
            " MiB",
            budget.bytes.map(mib),
            figures.map_or(32.0, |figures| mib(figures.memory_bytes)),
        );
        budget.bytes = memory.map(|mib| (mib * BYTES_IN_MIB) as u64);
        ui.checkbox(&mut budget.any_filter, "Any filter")
            .on_hover_text("Lets the filter change too, and leaves an engine's profile.");
        if ui
            .button("Save report…")
            .on_hover_text("One HTML page with the table, the plot, pictures and crops.")
            .clicked()
        {
            actions.push(FileAction::Ask(Purpose::SaveReport));
        }
    });
}

fn last_tuning(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(tuned) = &state.studies.tuned else { return };
    let opacity = ui.opacity();
    layout::dim_if(ui, state.studies.is_stale(state.experiment()));
    let [before, after] =
        [&tuned.before, &tuned.after].map(|trial| format!("{} in {}", plot::faults(trial), trial.time));
    ui.horizontal_wrapped(|ui| {
        ui.strong(format!("From {before} to {after}."));
        controls::copy_button(ui, state, actions);
        if ui.button("Compare before and after").clicked() {
            actions.push(Action::CompareTuning);
        }
    });
    for line in tuned.summary() {
        ui.add(egui::Label::new(line).selectable(true));
    }
    ui.set_opacity(opacity);
}

/// Values round the present one.
fn suggested_values(entry: &Entry) -> String {
    match entry.text.parse::<f64>() {
        _ if (1..=12).contains(&entry.alternatives.len()) => "all".into(),
        Ok(value) if value > 0.0 => {
            format!("{}..{}", (value / 2.0).max(entry.info.min), (value * 2.0).min(entry.info.max))
        }
        _ => String::new(),
    }
}

fn sweeping(ui: &mut Ui, axes: &mut Vec<Axis>, state: &State, actions: &mut Actions) {
    let known = entries(state.settings());
    // The first setting must exist as things stand; the others may come with its values. A map's size always does.
    if !known.iter().any(|entry| entry.path == axes[0].path)
        && let Some(size) = known.iter().find(|entry| is_map_side(entry))
    {
        axes[0] = Axis { path: size.path.clone(), values: SIZES.into() };
    }
    let mut removed = None;
    for (index, axis) in axes.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            let label = ui.label("Over");
            let paths = egui::ComboBox::from_id_salt(index)
                .selected_text(&axis.path)
                .width(170.0)
                .height(360.0)
                .show_ui(ui, |ui| {
                    for entry in &known {
                        if ui
                            .selectable_label(entry.path == axis.path, &entry.path)
                            .on_hover_text(entry.info.help)
                            .clicked()
                        {
                            *axis = Axis { path: entry.path.clone(), values: suggested_values(entry) };
                        }
                    }
                });
            paths.response.labelled_by(label.id);
            let label = ui.label("values");
            let values =
                ui.add(egui::TextEdit::singleline(&mut axis.values).desired_width(110.0)).labelled_by(label.id);
            values.on_hover_text("A,B,C or FROM..TO or FROM..TO:COUNT or all");
            if index > 0 && ui.small_button("Remove").clicked() {
                removed = Some(index);
            }
        });
    }
    removed.map(|index| axes.remove(index));
    ui.horizontal_wrapped(|ui| {
        if ui
            .button(egui::RichText::new("Sweep").strong())
            .on_hover_text("Scores and times every combination.")
            .clicked()
        {
            actions.push(Action::Sweep(axes.clone()));
        }
        if ui.button("Add a setting").clicked() {
            let unused = known.iter().skip(1).find(|entry| axes.iter().all(|axis| axis.path != entry.path));
            axes.extend(unused.map(|entry| Axis { path: entry.path.clone(), values: suggested_values(entry) }));
        }
        if ui.button("Try every preset").clicked() {
            actions.push(Action::TryEveryPreset);
        }
    });
}
