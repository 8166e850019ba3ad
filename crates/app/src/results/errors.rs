//! The Error tab: how wrong the shadow is, what kind of wrong, and what to change.

use eframe::egui::{self, Ui};
use shadowlab_lab::live::Figures;
use shadowlab_lab::session::{Action, State};
use shadowlab_lab::units::percent;
use shadowlab_lab::{Causes, Score, Show};

use super::advice;
use crate::actions::Actions;
use crate::controls::lights;
use crate::{layout, widgets};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(output) = state.output() else { return };
    let figures = &output.figures;
    let [mut left, mut right] = layout::split(ui, (390.0 / ui.available_width()).min(0.48));
    layout::scrolling(&mut left, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        match figures.score {
            Some(score @ Score { causes: Some(causes), .. }) => by_cause(ui, &score, &causes),
            Some(_) => _ = ui.weak("Looking for the causes…"),
            None if figures.has_nothing_to_score => _ = ui.strong("Nothing in view faces this light."),
            None => _ = ui.weak("The error is measured while the view is still."),
        }
        if !figures.has_nothing_to_score {
            other_measures(ui, figures);
        }
        ui.horizontal_wrapped(|ui| switches(ui, state, actions));
    });
    layout::scrolling(&mut right, |ui| advice::show(ui, state, actions));
}

fn switches(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let viewing = &state.viewing;
    if state.lights().len() > 1 {
        let label = ui.label("Of");
        lights::chooser(ui, 110.0, state, actions).labelled_by(label.id);
    }
    let mut shows_errors = viewing.show == Show::Error;
    if ui.checkbox(&mut shows_errors, "Colour the scene by cause").changed() {
        actions.push(Action::Show(if shows_errors { Show::Error } else { Show::Lit }));
    }
    let mut measures = viewing.measures;
    ui.checkbox(&mut measures, "Measure")
        .on_hover_text("Traces the truth, and looks for advice, whenever the view is still.");
    actions.if_changed(&viewing.measures, measures, Action::Measure);
}

fn by_cause(ui: &mut Ui, score: &Score, causes: &Causes) {
    /// More would push all else out of the tab, and the rest are small.
    const MOST_ROWS: usize = 4;
    let ranked = causes.ranked();
    let Some(main) = ranked.first() else {
        ui.strong("The shadow agrees with the ray tracer.");
        return;
    };
    let share =
        if causes.of(*main) > 0.5 * score.error { "Most of the error" } else { "The largest part of the error" };
    ui.strong(format!("{share} is from {}.", main.in_sentence())).on_hover_text(main.help());
    let (listed, rest) = ranked.split_at(if ranked.len() > MOST_ROWS { MOST_ROWS - 1 } else { ranked.len() });
    egui::Grid::new("causes").min_col_width(12.0).min_row_height(15.0).show(ui, |ui| {
        for &cause in listed {
            widgets::swatch(ui, cause.colour());
            ui.label(cause.label()).on_hover_text(cause.help());
            layout::bar(ui, causes.of(cause) / score.error, widgets::colour(cause.colour()));
            ui.label(percent(causes.of(cause)));
            ui.end_row();
        }
        if !rest.is_empty() {
            let each: Vec<_> =
                rest.iter().map(|cause| format!("{} {}", cause.label(), percent(causes.of(*cause)))).collect();
            let sum = rest.iter().map(|cause| causes.of(*cause)).sum::<f64>();
            ui.label("");
            ui.label(format!("{} other causes", rest.len())).on_hover_text(each.join("\n"));
            layout::bar(ui, sum / score.error, ui.visuals().weak_text_color());
            ui.label(percent(sum));
            ui.end_row();
        }
    });
}

fn other_measures(ui: &mut Ui, figures: &Figures) {
    let known = |of: fn(Score) -> f64| figures.score.map(|score| percent(of(score)));
    let measures = [
        ("Too dark", known(|score| score.too_dark), "The part of the error where the shadow is darker than the truth."),
        ("Too light", known(|score| score.too_light), "The part where it is lighter."),
        ("Flipped", known(|score| score.flipped), "The share of pixels that are off by more than a half."),
        (
            "FLIP",
            figures.flip.map(|flip| format!("{flip:.4}")),
            "How different the shaded picture looks from the true one, from 0 to 1.",
        ),
        (
            "Shimmer",
            figures.shimmer.map(|shimmer| format!("{shimmer:.3} %")),
            "The flicker of a short move into this view, while the sun creeps.",
        ),
    ];
    ui.horizontal_wrapped(|ui| {
        for (name, value, help) in measures {
            ui.add(egui::Label::new(format!("{name} {}", value.unwrap_or("…".into()))).extend()).on_hover_text(help);
            ui.add_space(6.0);
        }
    });
}
