//! Choosing what a report compares.

use eframe::egui::Ui;
use shadowlab_lab::session::{Findings, Report, State, with_each_filter};
use shadowlab_lab::{Experiment, PRESETS};
use shadowlab_renderer::Settings;
use shadowlab_settings::Choice;

use crate::widgets;

pub struct ReportForm {
    /// The last study's trials and notes, and whether the report is of them.
    study: Option<Findings>,
    is_of_study: bool,
    /// What the scene pane pictures.
    sides: Vec<(String, Settings)>,
    filters: Vec<Rival>,
    presets: Vec<Rival>,
    /// What it judges, in a sentence.
    scope: String,
}

struct Rival {
    label: &'static str,
    /// What the report calls it.
    name: String,
    settings: Settings,
    is_chosen: bool,
}

fn scope(state: &State) -> String {
    let experiment = state.experiment();
    match 1 + experiment.views.iter().filter(|view| Some(view.camera) != state.camera()).count() {
        _ if state.judges_path() => format!(
            "It judges all {} frames of the path. For still views, untick Along the path in Sweep and tune.",
            state.frame_count()
        ),
        1 => "It judges this view. To judge more, save them first, in the View menu.".into(),
        views => format!("It judges {views} views: this one and those that are saved."),
    }
}

impl ReportForm {
    pub fn new(state: &State) -> Self {
        let experiment = state.experiment();
        let (a, sides) = (&experiment.settings, state.sides().into_iter());
        let rival = |label, name, settings| Rival { label, name, settings, is_chosen: false };
        let filters = with_each_filter(a).filter(|other| other != a).map(|other| {
            let label = other.filter.option().label;
            rival(label, label.into(), other)
        });
        let presets = PRESETS.iter().filter_map(|preset| {
            Some(rival(preset.title, format!("Preset {}", preset.name), Experiment::built_in(preset).ok()?.settings))
        });
        // Its figures would stand beside pictures of another view.
        let study = state.studies.findings().filter(|_| !state.studies.is_stale(experiment));
        Self {
            is_of_study: study.is_some(),
            study,
            sides: sides.filter_map(|(caption, side)| Some((caption, side.settings()?.clone()))).collect(),
            filters: filters.collect(),
            presets: presets.collect(),
            scope: scope(state),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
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
        ui.weak(&self.scope);
    }

    pub fn chosen(self) -> Report {
        match self.study {
            Some(findings) if self.is_of_study => Report::Findings(findings),
            _ => {
                let rivals = self.filters.into_iter().chain(self.presets).filter(|rival| rival.is_chosen);
                let rivals = rivals.map(|rival| (rival.name, rival.settings));
                Report::Comparison(self.sides.into_iter().chain(rivals).collect())
            }
        }
    }
}
