//! Everything round the pictures.

mod advice;
pub mod camera;
pub mod engine;
mod errors;
mod inspector;
mod lights;
pub mod notices;
pub mod objects;
mod passes;
pub mod settings;
pub mod status;
pub mod study;
mod versus;

use eframe::egui::{self, Ui};

use crate::app::App;
use crate::viewing::Tab;

/// The tab that is open under the pictures, if there is one.
pub fn show_tab(app: &mut App, ui: &mut Ui) {
    let Some(tab) = app.viewing.tab.filter(|_| app.viewing.maximised.is_none()) else { return };
    let height = ui.available_height();
    let panel = egui::Panel::bottom("tab").resizable(true).default_size((0.24 * height).clamp(186.0, 240.0));
    panel.size_range(110.0..=(0.7 * height).max(110.0)).show(ui, |ui| {
        // Every tab has the same height, so that the pictures, and the truth traced for them, outlast a change of tab.
        let ui = &mut confined(ui);
        ui.add_space(4.0);
        let is_all_figures = matches!(tab, Tab::Error | Tab::Inspector | Tab::Passes);
        crate::pace::dim_if(ui, is_all_figures && app.figures_are_stale());
        match tab {
            Tab::Error => errors::show(app, ui),
            Tab::Inspector => inspector::show(app, ui),
            Tab::Objects => objects::show(app, ui),
            Tab::Versus => versus::show(app, ui),
            Tab::Study => study::show(app, ui),
            Tab::Passes => passes::show(app, ui),
        }
    });
}

/// All of a panel, in such a way that what is put in it cannot make it grow.
fn confined(ui: &mut Ui) -> Ui {
    let rect = ui.available_rect_before_wrap();
    ui.advance_cursor_after_rect(rect);
    let mut inner = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    inner.shrink_clip_rect(rect.expand(2.0));
    inner
}

/// Two columns, of which the first has a share of the width.
fn split(ui: &mut Ui, share: f32) -> [Ui; 2] {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(share);
    [("left", left), ("right", right.with_min_x(right.min.x + 14.0))].map(|(name, rect)| {
        let mut column = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
        column.shrink_clip_rect(rect.expand(2.0));
        column
    })
}

fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

/// A bar that fills a share of a fixed width.
fn bar(ui: &mut Ui, share: f64, fill: egui::Color32) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(140.0, 11.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.noninteractive.bg_stroke.color);
    ui.painter().rect_filled(rect.split_left_right_at_fraction(share.clamp(0.0, 1.0) as f32).0, 2.0, fill);
}
