//! Pieces of layout that several panels share.

use eframe::egui::{self, Ui};

/// All of a panel, in such a way that what is put in it cannot make it grow.
pub fn confined(ui: &mut Ui) -> Ui {
    let rect = ui.available_rect_before_wrap();
    ui.advance_cursor_after_rect(rect);
    let mut inner = ui.new_child(egui::UiBuilder::new().max_rect(rect));
    inner.shrink_clip_rect(rect.expand(2.0));
    inner
}

/// Two columns, of which the first has a share of the width.
pub fn split(ui: &mut Ui, share: f32) -> [Ui; 2] {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(share);
    [("left", left), ("right", right.with_min_x(right.min.x + 14.0))].map(|(name, rect)| {
        let mut column = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
        column.shrink_clip_rect(rect.expand(2.0));
        column
    })
}

pub fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

/// A bar that fills a share of a fixed width.
pub fn bar(ui: &mut Ui, share: f64, fill: egui::Color32) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(140.0, 11.0), egui::Sense::hover());
    ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.noninteractive.bg_stroke.color);
    ui.painter().rect_filled(rect.split_left_right_at_fraction(share.clamp(0.0, 1.0) as f32).0, 2.0, fill);
}

/// Draws figures faintly while they are not those of the present settings.
pub fn dim_if(ui: &mut Ui, is_stale: bool) {
    if is_stale {
        ui.multiply_opacity(0.35);
    }
}
