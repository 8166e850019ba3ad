//! What the map and overlay panes show in place of their own pictures, for a light that is traced.

use eframe::egui::{self, Align2, Sense, Ui, vec2};
use shadowlab_lab::live::{MapImage, OverlayImage};
use shadowlab_lab::session::{Action, MapPane, OverlayPane, Pane, State};
use shadowlab_lab::units::length;
use shadowlab_renderer::{EFFORT_COLOURS, Effort, GAP_COLOURS};

use super::canvas::Canvas;
use super::captions::{caption, legend};
use super::header::{freeze_toggle, header};
use super::textures::Textures;
use crate::actions::Actions;
use crate::layout;

pub fn effort_name(effort: Effort) -> &'static str {
    match effort {
        Effort::Unreached => "No ray",
        Effort::SettledByMap => "Settled by the map",
        Effort::OneRay => "One ray",
        Effort::AllRays => "Many rays",
    }
}

fn canvas(ui: &mut Ui, state: &State, pane: Pane, title: &str, actions: &mut Actions) -> (Canvas, egui::Response) {
    let side = state.viewing.examined(state.experiment());
    let room = header(ui, &state.viewing, pane, (title, side), actions, |ui, actions| {
        // Maps that were frozen stay so, and must be let go from somewhere.
        if pane == Pane::Overlay && state.viewing.frozen.is_some() {
            freeze_toggle(ui, state, actions);
        }
    });
    layout::dim_if(ui, state.shows_sketch());
    let response = ui.interact(room, egui::Id::unique(title), Sense::hover());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("The {}", title.to_lowercase())));
    (Canvas::new(ui, room), response)
}

pub fn show_gaps(ui: &mut Ui, state: &State, gaps: &MapImage, textures: &mut Textures, actions: &mut Actions) {
    let (canvas, response) = canvas(ui, state, Pane::Map, "Distance to the caster", actions);
    let pointed = response.hover_pos().and_then(|place| canvas.pixel_at(place));
    actions.if_changed(
        &state.viewing.map,
        MapPane { size: canvas.pixels, pointed, ..state.viewing.map },
        Action::SetMapPane,
    );
    let painter = ui.painter_at(canvas.rect);
    textures.paint(&painter, ("map", 0), &gaps.image, &canvas);
    let names = ["1 cm", "10 cm", "1 m", "10 m", "100 m"].map(String::from);
    legend(&painter, canvas.rect, names.into_iter().zip(GAP_COLOURS));
    if let Some((_, gap)) = gaps.reading {
        let text = if gap > 0.0 { format!("A caster {} away", length(gap.into())) } else { "No caster".into() };
        caption(&painter, canvas.rect.left_bottom() + vec2(4.0, -4.0), Align2::LEFT_BOTTOM, text);
    }
}

pub fn show_efforts(
    ui: &mut Ui,
    state: &State,
    overlay: &OverlayImage,
    shares: [f64; 4],
    textures: &mut Textures,
    actions: &mut Actions,
) {
    let (canvas, _) = canvas(ui, state, Pane::Overlay, "Traced pixels", actions);
    let pane = OverlayPane { size: canvas.pixels, ..state.viewing.overlay };
    actions.if_changed(&state.viewing.overlay, pane, Action::SetOverlayPane);
    let painter = ui.painter_at(canvas.rect);
    textures.paint(&painter, ("overlay", 0), &overlay.image, &canvas);
    let line = |effort: Effort| {
        let share = shares[effort as usize];
        let text = format!("{}: {:.0} %", effort_name(effort), 100.0 * share);
        (share > 0.0).then_some((text, EFFORT_COLOURS[effort as usize]))
    };
    legend(&painter, canvas.rect, Effort::ALL.into_iter().filter_map(line));
}
