//! Choosing what a report compares, and writing it.

use std::path::PathBuf;

use eframe::egui::Ui;
use shadowlab_lab::study::Trial;
use shadowlab_lab::{Experiment, PRESETS, save_atomically};
use shadowlab_renderer::Settings;
use shadowlab_settings::Choice;

use crate::app::App;
use crate::viewing::with_each_filter;
use crate::widgets;
use crate::worker::Finding;

pub struct Report {
    /// The last study's trials and notes, and whether the report is of them.
    study: Option<(Vec<Trial>, Vec<String>)>,
    is_of_study: bool,
    /// What the scene pane pictures.
    sides: Vec<(String, Settings)>,
    filters: Vec<Rival>,
    presets: Vec<Rival>,
    views: usize,
}

struct Rival {
    label: &'static str,
    /// What the report calls it.
    name: String,
    settings: Settings,
    is_chosen: bool,
}

impl Report {
    pub fn new(app: &App) -> Self {
        let experiment = &app.document.experiment;
        let (a, sides) = (&experiment.settings, app.viewing.sides(experiment).into_iter());
        let rival = |label, name, settings| Rival { label, name, settings, is_chosen: false };
        let filters = with_each_filter(a).filter(|other| other != a).map(|other| {
            let label = other.filter.option().label;
            rival(label, label.into(), other)
        });
        let presets = PRESETS.iter().filter_map(|preset| {
            Some(rival(preset.title, format!("Preset {}", preset.name), Experiment::built_in(preset).ok()?.settings))
        });
        // Its figures would stand beside pictures of another view.
        let study = app.study.findings().filter(|_| !app.study.is_stale(experiment));
        Self {
            is_of_study: study.is_some(),
            study,
            sides: sides.filter_map(|(caption, side)| Some((caption, side.settings()?.clone()))).collect(),
            filters: filters.collect(),
            presets: presets.collect(),
            views: 1 + experiment.views.iter().filter(|view| Some(**view) != app.camera()).count(),
        }
    }

    pub fn choices(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        if self.study.is_some() {
            ui.radio_value(&mut self.is_of_study, true, "Of the last sweep or tuning");
            ui.radio_value(&mut self.is_of_study, false, "Of the present settings");
        }
        if self.is_of_study {
            return;
        }
        for (heading, rivals) in [
            ("Compare with other filters, all else the same", &mut self.filters),
            ("Compare with presets", &mut self.presets),
        ] {
            if !rivals.is_empty() {
                ui.strong(heading);
            }
            ui.horizontal_wrapped(|ui| {
                for rival in rivals {
                    widgets::for_readers(
                        ui.checkbox(&mut rival.is_chosen, rival.label),
                        format!("Compare with {}", rival.name),
                    );
                }
            });
        }
        ui.weak(match self.views {
            1 => "It judges this view. To judge more, save them first, in the View menu.".into(),
            views => format!("It judges {views} views: this one and those that are saved."),
        });
    }

    pub fn save(self, app: &mut App, path: PathBuf) {
        let Self { study, is_of_study, sides, filters, presets, .. } = self;
        let rivals = filters.into_iter().chain(presets).filter(|rival| rival.is_chosen);
        let entrants: Vec<_> = sides.into_iter().chain(rivals.map(|rival| (rival.name, rival.settings))).collect();
        crate::panels::study::start(app, "Writing the report", move |judge, progress| {
            let (trials, notes) = match study.filter(|_| is_of_study) {
                Some(findings) => findings,
                None => (judge.compare(&entrants, progress)?, Vec::new()),
            };
            save_atomically(&path, judge.report(&trials, &notes)?.as_bytes())?;
            Ok(Finding::Saved(path))
        });
    }
}
