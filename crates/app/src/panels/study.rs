//! The Sweep and tune tab: many settings judged at once, on a plot of error against time.

use std::sync::mpsc::{Receiver, channel};

use eframe::egui::{self, Color32, Ui};
use egui_plot::{AxisHints, Line, Plot, PlotPoint, Points};
use shadowlab_lab::study::{Axis, Budget, Study, Trial, Tuned, is_map_side, mark_pareto_front};
use shadowlab_lab::units::{BYTES_IN_MIB, mebibytes, percent};
use shadowlab_lab::{Experiment, PRESETS, Progress, Result};
use shadowlab_settings::{Entry, entries};

use crate::app::App;
use crate::dialog::{Dialog, Purpose};
use crate::pace::dim_if;
use crate::viewing::{Comparison, Tab};
use crate::widgets;
use crate::worker::Finding;

const SIZES: &str = "512..4096";
const FRONT: Color32 = Color32::from_rgb(230, 159, 0);
const OTHERS: Color32 = Color32::from_rgb(86, 180, 233);

pub struct StudyPanel {
    axes: Vec<Axis>,
    budget: Budget,
    trials: Vec<Trial>,
    tuned: Option<Tuned>,
    is_plot_new: bool,
    /// The trials of the study that is running, and whether any has come yet.
    arriving: Option<(Receiver<Trial>, bool)>,
    /// The [`conditions`] of the study that was last started, and of the trials that are shown.
    started_in: Experiment,
    judged_in: Experiment,
}

impl Default for StudyPanel {
    fn default() -> Self {
        let axes = vec![Axis { path: "map.resolution".into(), values: SIZES.into() }];
        Self {
            axes,
            budget: Budget::default(),
            trials: Vec::new(),
            tuned: None,
            is_plot_new: true,
            arriving: None,
            started_in: Experiment::default(),
            judged_in: Experiment::default(),
        }
    }
}

/// All that a trial's figures depend on besides its own settings.
fn conditions(experiment: &Experiment) -> Experiment {
    Experiment { about: String::new(), settings: Default::default(), versus: None, ..experiment.clone() }
}

impl StudyPanel {
    pub fn forget(&mut self) {
        self.show_trials(Vec::new());
    }

    pub fn show_trials(&mut self, trials: Vec<Trial>) {
        (self.trials, self.tuned, self.is_plot_new) = (trials, None, true);
        (self.arriving, self.judged_in) = (None, self.started_in.clone());
    }

    /// Whether the view, the lights or the frame have changed since the trials were judged.
    pub fn is_stale(&self, experiment: &Experiment) -> bool {
        !self.trials.is_empty() && self.judged_in != conditions(experiment)
    }

    /// The first trial to come takes the place of the last study's.
    fn take_arrivals(&mut self) {
        let Some((receiver, has_begun)) = &mut self.arriving else { return };
        for trial in receiver.try_iter() {
            if !std::mem::replace(has_begun, true) {
                (self.trials, self.tuned, self.judged_in) = (Vec::new(), None, self.started_in.clone());
            }
            self.trials.push(trial);
            self.is_plot_new = true;
        }
        if self.is_plot_new {
            mark_pareto_front(&mut self.trials);
        }
    }

    /// The trials of the last study that are worth reporting, and what there is to say of them.
    pub fn findings(&self) -> Option<(Vec<Trial>, Vec<String>)> {
        let swept = || (!self.trials.is_empty()).then(|| (self.trials.clone(), Vec::new()));
        self.tuned.as_ref().map(|tuned| (tuned.both().into(), tuned.summary())).or_else(swept)
    }

    pub fn show_tuned(&mut self, tuned: Tuned) {
        self.show_trials(tuned.trials.clone());
        tuned.keep_lights(&mut self.judged_in);
        self.tuned = Some(tuned);
    }
}

/// Runs a study of the edited settings, in the game's frame.
pub fn start(app: &mut App, doing: &str, work: impl FnOnce(&mut Study, Progress) -> Result<Finding> + Send + 'static) {
    let Some(size) = app.viewing.framing.study_size(&app.document.experiment) else { return };
    let settings = app.viewing.edited(&mut app.document.experiment).clone();
    let experiment = app.experiment().with_settings(&settings);
    app.viewing.playing = false;
    let (sender, receiver) = channel();
    if app.job.is_none() {
        (app.study.arriving, app.study.started_in) = (Some((receiver, false)), conditions(app.experiment()));
    }
    app.run(
        doing,
        Box::new(move |live, progress| {
            live.study(&experiment, size, progress.part(0.0, 0.2), |study| {
                study.on_trial = Box::new(move |trial| _ = sender.send(trial.clone()));
                work(study, progress.part(0.2, 1.0))
            })
        }),
    );
}

pub fn show(app: &mut App, ui: &mut Ui) {
    app.study.take_arrivals();
    let [mut left, mut right] = super::split(ui, 0.52);
    super::scrolling(&mut left, |ui| {
        ui.add_enabled_ui(app.job.is_none(), |ui| {
            tuning(app, ui);
            ui.separator();
            sweeping(app, ui);
        });
    });
    if app.study.is_stale(app.experiment()) {
        right.weak("These were judged before the view, the lights or the frame changed.");
        dim_if(&mut right, true);
    }
    plot(app, &mut right);
}

fn tuning(app: &mut App, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        let help = "Searches for better settings, over this view and the saved ones.";
        if ui.button(egui::RichText::new("Tune").strong()).on_hover_text(help).clicked() {
            let budget = app.study.budget;
            start(app, "Tuning", move |study, progress| Ok(Finding::Tuned(study.tune(budget, progress)?.into())));
        }
        let figures = app.output.as_ref().map(|output| &output.figures);
        let budget = &mut app.study.budget;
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
            Dialog::ask(app, Purpose::SaveReport);
        }
    });
    let Some(tuned) = app.study.tuned.take() else { return };
    let opacity = ui.opacity();
    dim_if(ui, app.study.is_stale(app.experiment()));
    let [before, after] =
        [&tuned.before, &tuned.after].map(|trial| format!("{} in {}", percent(trial.score.error), trial.time));
    ui.horizontal_wrapped(|ui| {
        ui.strong(format!("From {before} to {after}."));
        super::engine::copy_button(app, ui);
        if ui.button("Compare before and after").clicked() {
            let experiment = &mut app.document.experiment;
            (experiment.settings, experiment.versus) =
                (tuned.after.settings.clone(), Some(tuned.before.settings.clone().into()));
            (app.viewing.comparison, app.viewing.on_b, app.viewing.tab) = (Comparison::Wipe, false, Some(Tab::Versus));
        }
    });
    for line in tuned.summary() {
        ui.add(egui::Label::new(line).selectable(true));
    }
    ui.set_opacity(opacity);
    app.study.tuned = Some(tuned);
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

fn sweeping(app: &mut App, ui: &mut Ui) {
    let settings = app.viewing.edited(&mut app.document.experiment).clone();
    let (axes, known) = (&mut app.study.axes, entries(&settings));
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
            match app.loaded.as_ref().map(|loaded| {
                Axis::combinations(&app.study.axes, &app.experiment().with_settings(&settings), &loaded.own)
            }) {
                None => {}
                Some(Ok(all)) => {
                    start(app, "Sweeping", move |study, progress| study.sweep(&all, progress).map(Finding::Trials))
                }
                Some(Err(error)) => app.fail(&error),
            }
        }
        if ui.button("Add a setting").clicked() {
            let unused = known.iter().skip(1).find(|entry| app.study.axes.iter().all(|axis| axis.path != entry.path));
            app.study
                .axes
                .extend(unused.map(|entry| Axis { path: entry.path.clone(), values: suggested_values(entry) }));
        }
        if ui.button("Try every preset").clicked() {
            let present = app.document.experiment.clone();
            start(app, "Comparing", move |study, progress| {
                let presets = PRESETS.iter().map(|preset| {
                    Ok((preset.name.into(), present.with_settings(&Experiment::built_in(preset)?.settings)))
                });
                study.sweep(&presets.collect::<Result<Vec<_>>>()?, progress).map(Finding::Trials)
            });
        }
    });
}

fn plot(app: &mut App, ui: &mut Ui) {
    let trials = &app.study.trials;
    if trials.is_empty() {
        ui.weak("What is tried appears here, as error against time. Click a point to use its settings.");
        return;
    }
    let edited = app.viewing.edited(&mut app.document.experiment);
    let place = |trial: &Trial| [trial.time.ms, trial.score.error];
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
    let is_new = std::mem::take(&mut app.study.is_plot_new);
    let plot = Plot::new("trials")
        .custom_x_axes(vec![AxisHints::new_x().label("Time, ms").label_spacing(25.0..=35.0)])
        .y_axis_label("Error, %")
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
        if shown.response.clicked() && app.job.is_none() {
            *edited = trial.settings.clone();
        }
        let figures = [percent(trial.score.error), trial.time.to_string(), mebibytes(trial.memory_bytes)].join(" · ");
        shown
            .response
            .on_hover_text_at_pointer(format!("{figures}\n{}\nClick to use.", trial.label.replace(' ', "\n")));
    }
}
