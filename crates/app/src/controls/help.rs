//! The list of every gesture and key.

use eframe::egui::{self, Ui};

use super::commands;
use crate::files::IS_IN_BROWSER;

const GESTURES: [(&str, &str); 14] = [
    ("Drag", "Orbit"),
    ("Middle drag, or Shift + drag", "Pan"),
    ("Scroll", "Move in and out"),
    ("Ctrl + scroll, or pinch", "Magnify the picture"),
    ("Drag or scroll, while magnified", "Move the picture"),
    ("Right drag", "Look round"),
    ("W A S D, Q E", "Fly; Shift is faster"),
    ("Ctrl + drag, or drag on the dial", "Move the sun"),
    ("Drag a lamp, or its arrows", "Move or aim it"),
    ("Point", "Mark the pixel in the depth map"),
    ("Click", "Inspect the pixel"),
    ("Double-click", "Orbit round that point"),
    ("In the map or the cascades", "Drag, scroll; double-click resets"),
    ("Drop a file", "Open a scene, preset, path or filter"),
];

/// Those that are not in the table of commands: egui's own, and the keys of the saved views.
const OTHER_KEYS: [(&str, &str); 3] = [
    ("1 to 9", "Go to a saved view"),
    ("Ctrl + Plus, Minus, 0", "Larger, smaller or usual text"),
    ("Tab, arrows, Space", "Work the controls"),
];
const QUIT: (&str, &str) = ("Ctrl+Q", "Quit");

fn table<'a>(ui: &mut Ui, name: &str, rows: impl Iterator<Item = (String, &'a str)>) {
    ui.vertical(|ui| {
        ui.heading(name);
        egui::Grid::new(name).striped(true).show(ui, |ui| {
            for (input, effect) in rows {
                ui.strong(input);
                ui.label(effect);
                ui.end_row();
            }
        });
    });
}

pub fn show(context: &egui::Context, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let owned = |(input, effect): (&str, &'static str)| (input.to_owned(), effect);
    let modal = egui::Modal::new(egui::Id::unique("help")).show(context, |ui| {
        ui.set_max_size(context.content_rect().size() - egui::vec2(40.0, 40.0));
        egui::ScrollArea::both().max_height(context.content_rect().height() - 80.0).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                table(ui, "In the scene", GESTURES.into_iter().map(owned));
                ui.add_space(20.0);
                let keys = commands::all().map(|command| (command.keys(context), command.label.trim_end_matches('…')));
                table(
                    ui,
                    "Keys",
                    keys.chain(OTHER_KEYS.into_iter().chain((!IS_IN_BROWSER).then_some(QUIT)).map(owned)),
                );
            });
        });
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    *is_open = !modal.should_close();
}
