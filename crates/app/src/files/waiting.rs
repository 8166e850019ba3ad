//! A link that cannot be opened yet, and the question of whether to run its code.

use eframe::egui::{self, RichText};
use shadowlab_lab::Link;

use crate::actions::{Actions, FileAction, LinkChoice};

/// A link that has not been opened.
pub enum Waiting {
    /// To run its filters.
    ForConsent(Received),
    ForScene(Received),
    Refused(String),
}

#[derive(Clone)]
pub struct Received {
    pub(super) fragment: String,
    pub(super) link: Link,
}

impl std::fmt::Display for Waiting {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::ForConsent(_) => write!(to, "This link has a filter of its own"),
            Self::ForScene(Received { link, .. }) => write!(
                to,
                "This link is for {}, and a link carries no scene.\nDrop that file here to see what its sender saw.",
                link.scene_file().unwrap_or("".as_ref()).display()
            ),
            Self::Refused(why) => write!(to, "{why}"),
        }
    }
}

impl Waiting {
    pub(super) fn ask_for_consent(&self, context: &egui::Context, actions: &mut Actions) {
        let Self::ForConsent(Received { link, .. }) = self else { return };
        let room = context.content_rect().size();
        egui::Modal::new(egui::Id::unique("consent")).show(context, |ui| {
            ui.set_width((room.x - 60.0).clamp(200.0, 760.0));
            ui.heading(self.to_string());
            ui.label("It is code that would run on your GPU. It cannot reach your files or the network, but it can stall the GPU.");
            ui.add_space(6.0);
            egui::Frame::canvas(ui.style()).show(ui, |ui| {
                egui::ScrollArea::vertical().max_height(0.6 * room.y).auto_shrink([false, true]).show(ui, |ui| {
                    for code in link.filters() {
                        ui.add(egui::Label::new(RichText::new(code).monospace()).wrap().selectable(true));
                    }
                });
            });
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                for (label, choice) in [
                    ("Run this code", LinkChoice::RunFilters),
                    ("Open without it", LinkChoice::LeaveOutFilters),
                    ("Cancel", LinkChoice::Dismiss),
                ] {
                    if ui.button(label).clicked() {
                        actions.push(FileAction::Link(choice));
                    }
                }
            });
        });
    }
}
