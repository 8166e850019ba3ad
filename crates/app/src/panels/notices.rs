//! Messages. They float over the pictures, so that one never resizes them.

use eframe::egui::{self, Align2, Ui};

use crate::app::{App, Notice};

/// How long a message of success stays.
const DONE_SECONDS: f64 = 6.0;

/// It returns whether it was dismissed.
fn card(ui: &mut Ui, text: &str, colour: egui::Color32, dismiss: Option<&str>) -> bool {
    let frame = egui::Frame::popup(ui.style()).inner_margin(8.0);
    let shown = frame.show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(text).max_height(160.0).show(ui, |ui| {
            ui.add(egui::Label::new(egui::RichText::new(text).color(colour)).selectable(true).wrap());
        });
        dismiss.is_some_and(|label| ui.small_button(label).clicked())
    });
    shown.inner
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let (room, visuals) = (ui.available_rect_before_wrap(), ui.visuals().clone());
    let area = egui::Area::new(egui::Id::unique("notices"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(room.left_bottom() + egui::vec2(10.0, -10.0));
    area.show(ui.ctx(), |ui| {
        ui.set_max_width((0.55 * room.width()).clamp(240.0, 620.0));
        let about = &app.document.experiment.about;
        if app.viewing.shows_about && !about.is_empty() && card(ui, about, visuals.strong_text_color(), Some("Got it"))
        {
            app.viewing.shows_about = false;
        }
        if let Some(fault) = &app.filter_fault {
            card(ui, &format!("{fault}\nThe last good filter is still running."), visuals.error_fg_color, None);
        }
        if let Some(refusal) = &app.refusal {
            card(ui, &format!("These settings cannot be drawn: {refusal}."), visuals.error_fg_color, None);
        }
        let is_over = match &app.notice {
            Some(Notice::Failure(text)) => card(ui, text, visuals.error_fg_color, Some("Dismiss")),
            Some(Notice::Warning(text)) => card(ui, text, visuals.warn_fg_color, Some("Dismiss")),
            Some(Notice::Done(text)) => {
                card(ui, text, visuals.strong_text_color(), None);
                let now = ui.input(|input| input.time);
                let left =
                    ui.data_mut(|data| *data.get_temp_mut_or(egui::Id::unique("done at"), now)) + DONE_SECONDS - now;
                ui.ctx().request_repaint_after_secs(left.max(0.0) as f32);
                left <= 0.0
            }
            None => true,
        };
        if is_over {
            app.notice = None;
            ui.data_mut(|data| data.remove::<f64>(egui::Id::unique("done at")));
        }
    });
}
