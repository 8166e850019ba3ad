//! Messages. They float over the pictures, so that one never resizes them.

use eframe::egui::{self, Align2, Ui};
use shadowlab_scene::Up;

use crate::app::{App, Notice};
use crate::dialog::{Dialog, Purpose};
use crate::saving::Extent;

/// How long a message of success stays.
const DONE_SECONDS: f64 = 6.0;

/// It returns the place of the answer that was clicked.
fn card(ui: &mut Ui, text: &str, colour: egui::Color32, answers: &[&str]) -> Option<usize> {
    let frame = egui::Frame::popup(ui.style()).inner_margin(8.0);
    let shown = frame.show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(text).max_height(160.0).show(ui, |ui| {
            let label = ui.add(egui::Label::new(egui::RichText::new(text).color(colour)).selectable(true).wrap());
            ui.ctx().accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
        });
        let buttons = |ui: &mut Ui| (0..answers.len()).filter(|&at| ui.button(answers[at]).clicked()).last();
        (!answers.is_empty()).then(|| ui.horizontal(buttons).inner)?
    });
    shown.inner
}

fn offer_draft(app: &mut App, ui: &mut Ui) {
    let Some(draft) = app.drafts.left.iter().find(|draft| draft.note.is_offered && app.viewing.offers_draft) else {
        app.viewing.offers_draft = false;
        return;
    };
    let text = format!("There is unsaved work from last time: {}.", draft.note.caption());
    let folder = draft.folder.clone();
    match card(ui, &text, ui.visuals().strong_text_color(), &["Restore", "Keep for later", "Discard"]) {
        None => return,
        Some(0) => app.restore(folder),
        Some(1) => {
            app.drafts.put_off(&folder);
            app.notice = Some(Notice::Done("It is in the File menu, under Unsaved work.".into()));
        }
        Some(_) => app.drafts.discard(&folder),
    }
    app.viewing.offers_draft = false;
}

fn settle_conflict(app: &mut App, ui: &mut Ui) {
    let Some(path) = app.document.file.as_ref().filter(|_| app.has_conflict).map(|file| file.path.clone()) else {
        return;
    };
    let text = format!(
        "{} has changed on disk, and has not been saved over.\nIf you load it, Undo brings back what is in the window.",
        path.display()
    );
    match card(ui, &text, ui.visuals().warn_fg_color, &["Load the file", "Save over it", "Save as…", "Later"]) {
        None => {}
        Some(0) => app.reload_preset(),
        Some(1) => app.write_preset(&path, Extent::Everything).unwrap_or_else(|error| app.fail(&error)),
        Some(2) => Dialog::ask(app, Purpose::SavePreset),
        Some(_) => app.has_conflict = false,
    }
}

fn offer_ground(app: &mut App, ui: &mut Ui) {
    let Some(loaded) = app.loaded.as_ref().filter(|_| app.viewing.offers_ground) else { return };
    let experiment = &mut app.document.experiment;
    if loaded.scene.seems_z_up && !experiment.edits.ground {
        let text = "This scene seems to lie on its side: its file has +Z up, as CAD programs write.";
        match card(ui, text, ui.visuals().strong_text_color(), &["Stand it upright", "Leave it"]) {
            None => {}
            Some(0) => (experiment.edits.up, experiment.camera) = (Up::Z, None),
            Some(_) => app.viewing.offers_ground = false,
        }
        return;
    }
    if loaded.has_floor {
        return;
    }
    let (turn, other_up) = match experiment.edits.up {
        Up::Y => ("Turn it: Z is up", Up::Z),
        Up::Z => ("Turn it back", Up::Y),
    };
    let text = "This scene has no floor for its shadows to fall on.";
    match card(ui, text, ui.visuals().strong_text_color(), &["Add a ground", turn, "Leave it"]) {
        None => {}
        Some(0) => experiment.edits.ground = true,
        Some(1) => (experiment.edits.up, experiment.camera) = (other_up, None),
        Some(_) => app.viewing.offers_ground = false,
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let (room, visuals) = (ui.available_rect_before_wrap(), ui.visuals().clone());
    let area = egui::Area::new(egui::Id::unique("notices"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(room.left_bottom() + egui::vec2(10.0, -10.0));
    let shown = area.show(ui.ctx(), |ui| {
        ui.set_max_width((0.55 * room.width()).clamp(240.0, 620.0));
        offer_draft(app, ui);
        settle_conflict(app, ui);
        offer_ground(app, ui);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            card(ui, "Drop a scene, a preset or a filter to open it.", visuals.strong_text_color(), &[]);
        }
        let about = &app.document.experiment.about;
        if app.viewing.shows_about
            && !about.is_empty()
            && card(ui, about, visuals.strong_text_color(), &["Got it"]).is_some()
        {
            app.viewing.shows_about = false;
        }
        if let Some(fault) = &app.filter_fault {
            card(ui, &format!("{fault}\nThe last good filter is still running."), visuals.error_fg_color, &[]);
        }
        if let Some(refusal) = &app.refusal {
            card(ui, &format!("These settings cannot be drawn: {refusal}."), visuals.error_fg_color, &[]);
        }
        let is_over = match &app.notice {
            Some(Notice::Failure(text)) => card(ui, text, visuals.error_fg_color, &["Dismiss"]).is_some(),
            Some(Notice::Warning(text)) => card(ui, text, visuals.warn_fg_color, &["Dismiss"]).is_some(),
            Some(Notice::Done(text)) => {
                card(ui, text, visuals.strong_text_color(), &[]);
                let now = ui.input(|input| input.time);
                let since = ui.data_mut(|data| {
                    let shown = data.get_temp_mut_or(egui::Id::unique("done at"), (String::new(), now));
                    if shown.0 != *text {
                        *shown = (text.clone(), now);
                    }
                    shown.1
                });
                let left = since + DONE_SECONDS - now;
                ui.ctx().request_repaint_after_secs(left.max(0.0) as f32);
                left <= 0.0
            }
            None => true,
        };
        if is_over {
            app.notice = None;
            ui.data_mut(|data| data.remove::<(String, f64)>(egui::Id::unique("done at")));
        }
    });
    // It is placed by the height that it had in the frame before.
    let height = shown.response.rect.height();
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(shown.response.id, height), height)) != height {
        ui.ctx().request_discard("the messages have changed in height");
    }
}
