//! Choosing the game's frame.

use eframe::egui::{self, DragValue, Ui};
use glam::UVec2;
use shadowlab_lab::Experiment;
use shadowlab_lab::session::{Action, Framing};
use shadowlab_renderer::Surface;

use crate::actions::Actions;
use crate::widgets;

const COMMON: [(u32, u32, &str); 9] = [
    (640, 360, "360p"),
    (960, 540, "540p"),
    (1280, 720, "720p"),
    (1920, 1080, "1080p"),
    (2560, 1440, "1440p"),
    (3840, 2160, "4K"),
    (1280, 800, "16:10 handheld"),
    (3440, 1440, "Ultrawide"),
    (1080, 1920, "Upright phone"),
];
const FOLLOW: &str = "Follow the pane";

pub fn written_size(size: UVec2) -> String {
    format!("{} × {}", size.x, size.y)
}

pub(super) fn dropdown(ui: &mut Ui, framing: &Framing, experiment: &Experiment, actions: &mut Actions) {
    let is_following = experiment.frame.is_none() && framing.seen_at.is_none();
    let chosen = match (experiment.frame, framing.size) {
        (Some(frame), _) => written_size(frame),
        (None, Some(size)) if !is_following => format!("As saved, {}", written_size(size)),
        _ if framing.is_widescreen(experiment) => "Pane, at 16:9".into(),
        _ => FOLLOW.into(),
    };
    let combo = egui::ComboBox::from_id_salt("frame").selected_text(chosen).height(400.0);
    let shown = combo.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let help = "Fills the pane, as it is divided now. Engines, tuning and reports keep to 16:9.";
        if ui.selectable_label(is_following, FOLLOW).on_hover_text(help).clicked() {
            actions.push(Action::FollowPane);
            ui.close();
        }
        ui.separator();
        let mut picked = None;
        for (width, height, name) in COMMON {
            let size = UVec2::new(width, height);
            let button =
                egui::Button::selectable(experiment.frame == Some(size), written_size(size)).shortcut_text(name);
            picked = picked.or(widgets::for_readers(ui.add(button), written_size(size)).clicked().then_some(size));
        }
        ui.separator();
        if let Some(size) = picked.or(custom(ui, framing.size.unwrap_or(experiment.size()))) {
            actions.push(Action::SetFrame(size));
            ui.close();
        }
    });
    widgets::for_readers(shown.response, "Frame")
        .on_hover_text("The game's frame. With a size, no layout changes a figure, and `compare` gives the same.");
}

/// It is kept apart until it is set, so that no size is drawn on the way to it.
fn custom(ui: &mut Ui, present: UVec2) -> Option<UVec2> {
    let id = egui::Id::unique("custom frame").with(present);
    let mut size = ui.data(|data| data.get_temp(id)).unwrap_or(present);
    let row = ui.horizontal(|ui| {
        ui.label("Custom");
        for (side, name) in [(&mut size.x, "Frame's width"), (&mut size.y, "Frame's height")] {
            widgets::for_readers(ui.add(DragValue::new(side).range(1..=Surface::LONGEST_SIDE)), name);
        }
        let refusal = Surface::check_size(size).err().map(|error| error.to_string());
        let button = ui.add_enabled(refusal.is_none(), egui::Button::new("Set"));
        button.on_disabled_hover_text(refusal.unwrap_or_default()).clicked()
    });
    ui.data_mut(|data| data.insert_temp(id, size));
    row.inner.then_some(size)
}
