//! The overlay pane: the scene tinted by cascade, and the frusta from outside.

use eframe::egui::{self, Sense, Ui};
use shadowlab_lab::live::Orbit;
use shadowlab_lab::session::{Action, Pane, State};
use shadowlab_lab::units::length;
use shadowlab_renderer::LAYER_COLOURS;
use shadowlab_renderer::projection::Layout;

use super::canvas::Canvas;
use super::captions::legend;
use super::header::{backdrop, freeze_toggle, header};
use super::outlines::Projector;
use super::rays;
use super::textures::Textures;
use crate::actions::Actions;
use crate::layout;

pub fn show(ui: &mut Ui, state: &State, textures: &mut Textures, actions: &mut Actions) {
    let overlay = state.output().and_then(|output| output.overlay.as_ref());
    if let Some((overlay, shares)) = overlay.and_then(|overlay| Some((overlay, overlay.efforts?))) {
        return rays::show_efforts(ui, state, overlay, shares, textures, actions);
    }
    let (viewing, mut pane) = (&state.viewing, state.viewing.overlay);
    // A lamp's layers are the faces of a cube, or one map.
    let is_lamp =
        state.output().is_some_and(|output| output.request.shot.lights[output.request.light].emitter.bulb().is_some());
    let title = (if is_lamp { "Coverage" } else { "Cascades" }, state.viewing.examined(state.experiment()));
    let room = header(ui, viewing, Pane::Overlay, title, actions, |ui, actions| {
        freeze_toggle(ui, state, actions);
        ui.checkbox(&mut pane.from_outside, "Outside")
            .on_hover_text("Thick lines are the camera's slices, and thin ones the maps.");
    });
    layout::dim_if(ui, state.shows_sketch());
    let canvas = Canvas::new(ui, room);
    pane.size = canvas.pixels;

    let response = ui.interact(room, egui::Id::unique("overlay"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The cascade overlay"));
    if pane.from_outside {
        let (orbit, drag) = (&mut pane.orbit, response.drag_delta() * 0.4);
        let scroll = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        orbit.yaw -= f64::from(drag.x);
        orbit.pitch = (orbit.pitch + f64::from(drag.y)).clamp(-89.0, 89.0);
        orbit.zoom = (orbit.zoom * (f64::from(scroll) * 0.003).exp()).clamp(0.1, 1000.0);
        if response.double_clicked() {
            *orbit = Orbit::default();
        }
    }
    actions.if_changed(&viewing.overlay, pane, Action::SetOverlayPane);

    let Some((output, overlay)) = state.output().zip(overlay) else {
        return backdrop(ui, room);
    };
    let painter = ui.painter_at(canvas.rect);
    textures.paint(&painter, ("overlay", 0), &overlay.image, &canvas);
    if let Some(clip_from_world) = overlay.clip_from_world {
        Projector::new(clip_from_world, canvas.rect).outlines(&painter, &output.outlines);
    }
    let has_slices = output.layers.layout != Layout::Cube && output.layers.views.len() > 1;
    let layers = output.layers.views.iter().zip(LAYER_COLOURS.into_iter().cycle());
    let slices = layers.filter(|(view, _)| has_slices && view.size > 0.0);
    legend(&painter, canvas.rect, slices.map(|(view, fill)| (format!("to {}", length(view.end.into())), fill)));
}
