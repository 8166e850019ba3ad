//! Messages. They float over the pictures, so that one never resizes them.

use eframe::egui::{self, Align2, Ui};
use shadowlab_lab::session::{Action, Notice, State};
use shadowlab_scene::{Edits, Up};

use crate::actions::{Actions, ConflictChoice, DraftChoice, FileAction, LinkChoice};
use crate::files::{Files, Waiting};

/// How long a message of success stays, once the pictures are up to date.
const DONE_SECONDS: f64 = 6.0;

/// It returns the value of the answer that was clicked.
fn card<T: Clone>(ui: &mut Ui, text: &str, colour: egui::Color32, answers: &[(&str, T)]) -> Option<T> {
    let frame = egui::Frame::popup(ui.style()).inner_margin(8.0);
    let shown = frame.show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(text).max_height(160.0).show(ui, |ui| {
            let label = ui.add(egui::Label::new(egui::RichText::new(text).color(colour)).selectable(true).wrap());
            ui.ctx().accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
        });
        let buttons = |ui: &mut Ui| answers.iter().filter(|(label, _)| ui.button(*label).clicked()).last();
        (!answers.is_empty()).then(|| ui.horizontal(buttons).inner)?
    });
    shown.inner.map(|(_, value)| value.clone())
}

/// A card that has nothing to answer.
fn statement(ui: &mut Ui, text: &str, colour: egui::Color32) {
    card::<()>(ui, text, colour, &[]);
}

fn offer_draft(ui: &mut Ui, files: &Files, actions: &mut Actions) {
    let Some(draft) = files.drafts.offered() else { return };
    let text = format!("There is unsaved work from last time: {}.", draft.note.caption());
    let answers = [
        ("Restore", DraftChoice::Restore),
        ("Keep for later", DraftChoice::KeepForLater),
        ("Discard", DraftChoice::Discard),
    ];
    if let Some(choice) = card(ui, &text, ui.visuals().strong_text_color(), &answers) {
        actions.push(FileAction::Draft(draft.folder.clone(), choice));
    }
}

fn settle_conflict(ui: &mut Ui, files: &Files, actions: &mut Actions) {
    let Some(path) = files.saved.path().filter(|_| files.has_conflict) else { return };
    let text = format!(
        "{} has changed on disk, and has not been saved over.\nIf you load it, Undo brings back what is in the window.",
        path.display()
    );
    let answers = [
        ("Load the file", ConflictChoice::Load),
        ("Save over it", ConflictChoice::SaveOver),
        ("Save as…", ConflictChoice::SaveAs),
        ("Later", ConflictChoice::Later),
    ];
    if let Some(choice) = card(ui, &text, ui.visuals().warn_fg_color, &answers) {
        actions.push(FileAction::Conflict(choice));
    }
}

fn settle_link(ui: &mut Ui, files: &Files, actions: &mut Actions) {
    let dismiss = ("Dismiss", LinkChoice::Dismiss);
    let Some(waiting) = &files.waiting else { return };
    let choice = match waiting {
        Waiting::Refused(why) => card(ui, why, ui.visuals().error_fg_color, &[dismiss]),
        Waiting::ForScene(_) => {
            let answers = [
                ("Open the file…", LinkChoice::FindScene),
                ("Use its settings on this scene", LinkChoice::UseOpenScene),
                dismiss,
            ];
            card(ui, &waiting.to_string(), ui.visuals().strong_text_color(), &answers)
        }
        // That has a dialog.
        Waiting::ForConsent(_) => None,
    };
    choice.into_iter().for_each(|choice| actions.push(FileAction::Link(choice)));
}

fn offer_ground(ui: &mut Ui, state: &State, actions: &mut Actions) {
    let Some(loaded) = state.loaded.as_ref().filter(|_| state.viewing.offers_ground) else { return };
    let edits = &state.experiment().edits;
    let turned = |up| Some(Edits { up, ..edits.clone() });
    let (text, answers) = if loaded.scene.seems_z_up && !edits.ground {
        let text = "This scene seems to lie on its side: its file has +Z up, as CAD programs write.";
        (text, vec![("Stand it upright", turned(Up::Z)), ("Leave it", None)])
    } else if !loaded.has_floor {
        let ground = ("Add a ground", Some(Edits { ground: true, ..edits.clone() }));
        let turn = match edits.up {
            Up::Y => ("Turn it: Z is up", turned(Up::Z)),
            Up::Z => ("Turn it back", turned(Up::Y)),
        };
        ("This scene has no floor for its shadows to fall on.", vec![ground, turn, ("Leave it", None)])
    } else {
        return;
    };
    if let Some(edits) = card(ui, text, ui.visuals().strong_text_color(), &answers) {
        actions.push(edits.map_or(Action::DeclineGround, Action::SetEdits));
    }
}

/// The messages that are shown, each on a line of its own.
pub fn summary(state: &State, files: &Files) -> String {
    let notice =
        state.notice.as_ref().map(|(Notice::Done(text) | Notice::Warning(text) | Notice::Failure(text))| text.clone());
    let messages = [
        files.waiting.as_ref().map(Waiting::to_string),
        files.filter_fault.clone(),
        state.refusal().map(Into::into),
        notice,
    ];
    messages.into_iter().flatten().map(|message| format!("\n{message}")).collect()
}

fn is_awaiting_picture(state: &State) -> bool {
    !state.is_drawn() && !state.viewing.playing
}

pub fn show(ui: &mut Ui, state: &State, files: &Files, actions: &mut Actions) {
    let (room, visuals) = (ui.available_rect_before_wrap(), ui.visuals().clone());
    let area = egui::Area::new(egui::Id::unique("notices"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(room.left_bottom() + egui::vec2(10.0, -10.0));
    let shown = area.show(ui.ctx(), |ui| {
        ui.set_max_width((0.55 * room.width()).clamp(240.0, 620.0));
        offer_draft(ui, files, actions);
        settle_conflict(ui, files, actions);
        settle_link(ui, files, actions);
        offer_ground(ui, state, actions);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            statement(ui, "Drop a scene, a preset, a path or a filter to open it.", visuals.strong_text_color());
        }
        let about = &state.experiment().about;
        if state.viewing.shows_about
            && !about.is_empty()
            && card(ui, about, visuals.strong_text_color(), &[("Got it", ())]).is_some()
        {
            actions.push(Action::DismissAbout);
        }
        if let Some(fault) = &files.filter_fault {
            statement(ui, &format!("{fault}\nThe last good filter is still running."), visuals.error_fg_color);
        }
        if let Some(refusal) = state.refusal() {
            statement(ui, &format!("These settings cannot be drawn: {refusal}."), visuals.error_fg_color);
        }
        let is_over = match &state.notice {
            Some(Notice::Failure(text)) => card(ui, text, visuals.error_fg_color, &[("Dismiss", ())]).is_some(),
            Some(Notice::Warning(text)) => card(ui, text, visuals.warn_fg_color, &[("Dismiss", ())]).is_some(),
            Some(Notice::Done(text)) => {
                statement(ui, text, visuals.strong_text_color());
                let now = ui.input(|input| input.time);
                let since = ui.data_mut(|data| {
                    let shown = data.get_temp_mut_or(egui::Id::unique("done at"), (String::new(), now));
                    // What it tells of may take a slow adapter longer than that to show.
                    if shown.0 != *text || is_awaiting_picture(state) {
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
            if state.notice.is_some() {
                actions.push(Action::DismissNotice);
            }
            ui.data_mut(|data| data.remove::<(String, f64)>(egui::Id::unique("done at")));
        }
    });
    // It is placed by the height that it had in the frame before.
    let height = shown.response.rect.height();
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(shown.response.id, height), height)) != height {
        ui.ctx().request_discard("the messages have changed in height");
    }
}
