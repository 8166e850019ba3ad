//! The overlay pane: the scene tinted by cascade, and the frusta from outside.

use eframe::egui::{self, Align2, Sense, Ui, vec2};
use shadowlab_lab::live::Orbit;
use shadowlab_lab::units::length;
use shadowlab_renderer::LAYER_COLOURS;
use shadowlab_renderer::projection::Layout;

use super::outlines::Projector;
use super::{Canvas, caption, header};
use crate::app::App;
use crate::viewing::Pane;
use crate::widgets::colour;

pub fn show(app: &mut App, ui: &mut Ui) {
    let camera = app.output.as_ref().map(|output| output.request.shot.camera);
    // A lamp's layers are the faces of a cube, or one map.
    let is_lamp = app
        .output
        .as_ref()
        .is_some_and(|output| output.request.shot.lights[output.request.light].emitter.bulb().is_some());
    let title = (if is_lamp { "Coverage" } else { "Cascades" }, app.viewing.examined(&app.document.experiment));
    let room = header(ui, &mut app.viewing, Pane::Overlay, title, |ui, viewing| {
        let mut is_frozen = viewing.frozen.is_some();
        if ui
            .checkbox(&mut is_frozen, "Freeze")
            .on_hover_text("Keeps the maps as they are, so that you can fly round them.")
            .changed()
        {
            viewing.frozen = camera.filter(|_| is_frozen);
        }
        ui.checkbox(&mut viewing.from_outside, "Outside")
            .on_hover_text("Thick lines are the camera's slices, and thin ones the maps.");
    });
    let (canvas, viewing) = (Canvas::new(ui, room), &mut app.viewing);
    viewing.overlay_size = canvas.pixels;

    let response = ui.interact(room, egui::Id::unique("overlay"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The cascade overlay"));
    if viewing.from_outside {
        let (orbit, drag) = (&mut viewing.orbit, response.drag_delta() * 0.4);
        let scroll = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        orbit.yaw -= f64::from(drag.x);
        orbit.pitch = (orbit.pitch + f64::from(drag.y)).clamp(-89.0, 89.0);
        orbit.zoom = (orbit.zoom * (f64::from(scroll) * 0.003).exp()).clamp(0.1, 1000.0);
        if response.double_clicked() {
            *orbit = Orbit::default();
        }
    }

    let Some((output, overlay)) = app.output.as_ref().and_then(|output| Some((output, output.overlay.as_ref()?)))
    else {
        return;
    };
    let painter = ui.painter_at(canvas.rect);
    app.textures.paint(&painter, ("overlay", 0), &overlay.image, &canvas);
    if let Some(clip_from_world) = overlay.clip_from_world {
        Projector::new(clip_from_world, canvas.rect).outlines(&painter, &output.outlines);
    }
    let mut corner = canvas.rect.left_top() + vec2(20.0, 4.0);
    let has_slices = output.layers.layout != Layout::Cube && output.layers.views.len() > 1;
    for (view, fill) in output
        .layers
        .views
        .iter()
        .zip(LAYER_COLOURS.into_iter().cycle())
        .filter(|(view, _)| has_slices && view.size > 0.0)
    {
        let plate = caption(&painter, corner, Align2::LEFT_TOP, format!("to {}", length(view.end.into())));
        painter.circle_filled(plate.left_center() - vec2(9.0, 0.0), 5.5, colour(fill));
        corner.y = plate.bottom() + 1.0;
    }
}
