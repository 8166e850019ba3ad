//! The Error tab: how wrong the shadow is, and what kind of wrong.

use eframe::egui::{self, Ui};
use shadowlab_lab::units::percent;
use shadowlab_lab::{Cause, Show};
use shadowlab_scene::Emitter;

use crate::app::App;
use crate::widgets;

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(output) = &app.output else { return };
    let (figures, request) = (&output.figures, &output.request);
    let score = figures.score.unwrap_or_default();
    let [mut left, mut right] = super::split(ui, (400.0 / ui.available_width()).min(0.6));
    super::scrolling(&mut left, |ui| {
        egui::Grid::new("causes").min_col_width(12.0).show(ui, |ui| {
            for cause in Cause::ALL {
                widgets::swatch(ui, cause.colour());
                ui.label(cause.label()).on_hover_text(cause.help());
                super::bar(ui, score.of(cause) / score.error.max(1.0), widgets::colour(cause.colour()));
                ui.label(figures.score.map_or("…".into(), |score| percent(score.of(cause))));
                ui.end_row();
            }
        });
    });
    super::scrolling(&mut right, |ui| {
        let is_sun = matches!(request.shot.lights[request.light].emitter, Emitter::Sun(_));
        match (figures.score, score.main_cause()) {
            (Some(_), Some(cause)) => {
                ui.strong(format!("Most of the error is {}.", cause.label().to_lowercase()));
                ui.label(format!("{} To reduce it, {}.", cause.help(), cause.cure(&request.settings, is_sun)));
            }
            (Some(_), None) if score.scored_pixels == 0 => _ = ui.strong("Nothing in view faces this light."),
            (Some(_), None) => _ = ui.strong("The shadow agrees with the ray tracer."),
            (None, _) => _ = ui.weak("The error is measured while the view is still."),
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let known = |value: f64| figures.score.map(|_| percent(value));
            for (name, value, help) in [
                ("Too dark", known(score.too_dark), "The part of the error where the shadow is darker than the truth."),
                ("Too light", known(score.too_light), "The part where it is lighter."),
                ("Flipped", known(score.flipped), "The share of pixels that are off by more than a half."),
                (
                    "FLIP",
                    figures.flip.map(|flip| format!("{flip:.4}")),
                    "How different the shaded picture looks from the true one, from 0 to 1.",
                ),
                (
                    "Shimmer",
                    figures.shimmer.map(|shimmer| format!("{shimmer:.3} %")),
                    "How much a still shadow changes in a frame while the camera creeps.",
                ),
            ] {
                ui.add(egui::Label::new(format!("{name} {}", value.unwrap_or("…".into()))).extend())
                    .on_hover_text(help);
                ui.add_space(8.0);
            }
        });
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            super::lights::picker(ui, &mut app.viewing.light, request.shot.lights.len());
            let mut shows_errors = app.viewing.show == Show::Error;
            if ui.checkbox(&mut shows_errors, "Colour the scene by cause").changed() {
                app.viewing.show = if shows_errors { Show::Error } else { Show::Lit };
            }
            ui.checkbox(&mut app.viewing.measures, "Measure")
                .on_hover_text("Traces the truth whenever the view is still.");
        });
    });
}
