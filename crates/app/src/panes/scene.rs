//! The scene pane: one picture, two compared, or a grid.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, vec2};
use shadowlab_lab::live::{Figures, Output};
use shadowlab_lab::units::{milliseconds, percent};
use shadowlab_lab::{Cause, Show, Side};
use shadowlab_renderer::DENSITY_COLOURS;
use shadowlab_settings::Choice;

use super::outlines::Projector;
use super::{Canvas, caption, gizmos, header, navigate};
use crate::app::App;
use crate::viewing::{Comparison, Pane, Tab};
use crate::widgets::colour;

/// One canvas for each side, all of one size. Sides that are laid over each other share theirs.
fn canvases(ui: &Ui, room: Rect, comparison: Comparison, count: usize) -> Vec<Canvas> {
    let columns = match comparison {
        // In a pane that is not wide, two slits would crop away most of the view.
        Comparison::SideBySide => 1 + usize::from(room.aspect_ratio() > 1.7),
        Comparison::Grid => (count as f32).sqrt().ceil() as usize,
        _ => return vec![Canvas::new(ui, room); count],
    };
    let pitch = (room.size() + vec2(2.0, 2.0)) / vec2(columns as f32, count.div_ceil(columns) as f32);
    let cell = |at: usize| {
        Rect::from_min_size(
            room.min + pitch * vec2((at % columns) as f32, (at / columns) as f32),
            pitch - vec2(2.0, 2.0),
        )
    };
    (0..count).map(|at| Canvas::new(ui, cell(at))).collect()
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let hint = app.viewing.frozen.map_or("Drag to orbit, click to inspect", |_| "The maps are frozen: fly round them");
    let room = header(ui, &mut app.viewing, Pane::Scene, ("Scene", ""), |ui, _| _ = ui.weak(hint));
    let mut sides: Vec<_> =
        app.viewing.sides(&app.document.experiment).into_iter().map(|(name, _)| name).enumerate().collect();
    if app.viewing.b_first && app.viewing.comparison.has_b() {
        sides.reverse();
    }
    let canvases = canvases(ui, room, app.viewing.comparison, sides.len());
    app.viewing.scene_size = canvases[0].pixels;
    // The same numbers would be another point of a picture of another size.
    if app.output.as_ref().is_some_and(|output| Some(output.request.shot.size) != canvases[0].pixels) {
        app.viewing.pinned = None;
    }
    let response = ui.interact(room, egui::Id::unique("scene"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The scene"));

    let pointed = response.hover_pos().filter(|_| !response.dragged());
    app.viewing.hovered = pointed.and_then(|place| canvases.iter().find_map(|canvas| canvas.pixel_at(place)));
    if response.clicked() {
        (app.viewing.pinned, app.viewing.tab) = (app.viewing.hovered, app.viewing.tab.map(|_| Tab::Inspector));
        // The side that is clicked is the one that is examined.
        let is_second = pointed.and_then(|place| match app.viewing.comparison {
            Comparison::Wipe => Some(place.x > room.lerp_inside([app.viewing.wipe, 0.0]).x),
            Comparison::SideBySide => Some(canvases[1].rect.contains(place)),
            _ => None,
        });
        if let (Some(is_second), Some(Side::Settings(_))) = (is_second, &app.document.experiment.versus) {
            app.viewing.on_b = is_second != app.viewing.b_first;
        }
    }
    navigate::steer(app, ui, &response, canvases[0].rect.height());
    pictures(app, ui, room, &sides, &canvases);
    gizmos::show(app, ui, canvases[0].rect, room);
}

fn labelled(name: &str, figures: Option<&Figures>) -> String {
    let error = figures.and_then(|figures| figures.score).map(|score| percent(score.error));
    let time = figures.map(|figures| milliseconds(figures.timings.total_ms));
    [Some(name.into()), error, time].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn pictures(app: &mut App, ui: &Ui, room: Rect, sides: &[(usize, String)], canvases: &[Canvas]) {
    let (viewing, Some(output), Some(loaded)) = (&mut app.viewing, &app.output, &app.loaded) else { return };
    let (comparison, request) = (viewing.comparison, &output.request);
    for (place, ((side, name), canvas)) in sides.iter().zip(canvases).enumerate() {
        let Some((image, figures)) = output.sides.get(*side) else { continue };
        let halves = canvas.rect.split_left_right_at_fraction(viewing.wipe);
        let (image, part, text) = match (comparison, place) {
            (Comparison::Wipe, _) => {
                (image, if place == 0 { halves.0 } else { halves.1 }, labelled(name, figures.as_ref()))
            }
            (Comparison::Flip, _) if (*side == 1) != viewing.on_b => continue,
            (Comparison::Difference, 1) => continue,
            (Comparison::Difference, _) => {
                (output.difference.as_ref().unwrap_or(image), canvas.rect, comparison.option().help.into())
            }
            _ => (image, canvas.rect, labelled(name, figures.as_ref())),
        };
        let painter = ui.painter_at(part);
        app.textures.paint(&painter, ("scene", place), image, canvas.rect);
        if request.frozen.is_some() {
            Projector::new(request.shot.clip_from_world(&loaded.bounds), canvas.rect)
                .outlines(&painter, &output.outlines);
        }
        if let Some(pixel) = viewing.pinned {
            let centre = canvas.place_of(pixel.as_vec2() + 0.5, request.shot.size);
            painter.circle_stroke(centre, 7.0, Stroke::new(3.0, Color32::BLACK));
            painter.circle_stroke(centre, 7.0, Stroke::new(1.5, Color32::WHITE));
        }
        if comparison != Comparison::Off {
            caption(&painter, part.min + vec2(6.0, 6.0), Align2::LEFT_TOP, text);
        }
    }
    if comparison == Comparison::Wipe {
        wipe_handle(ui, room, &mut viewing.wipe);
    }
    legend(&ui.painter_at(room), room, output);
}

fn wipe_handle(ui: &Ui, room: Rect, share: &mut f32) {
    let middle = room.lerp_inside([*share, 0.5]);
    let grip = Rect::from_center_size(middle, vec2(14.0, room.height()));
    let response =
        ui.interact(grip, egui::Id::unique("wipe"), Sense::drag()).on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Splitter, true, "Wipe"));
    *share = (*share + response.drag_delta().x / room.width()).clamp(0.02, 0.98);
    ui.painter().vline(middle.x, room.y_range(), Stroke::new(1.5, Color32::WHITE));
    ui.painter().circle(middle, 7.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
}

fn legend(painter: &egui::Painter, room: Rect, output: &Output) {
    let entries: Vec<_> = match output.request.show {
        Show::Error => {
            let total = |cause| output.figures.score.map_or(String::new(), |score| percent(score.of(cause)));
            Cause::ALL.map(|cause| (cause.colour(), format!("{} {}", cause.label(), total(cause)))).into()
        }
        Show::Density => DENSITY_COLOURS
            .into_iter()
            .zip(["1/8 texel a pixel", "1/4", "1/2", "1", "2", "4", "8 texels a pixel"].map(String::from))
            .collect(),
        _ => Vec::new(),
    };
    let mut corner = room.right_bottom() - vec2(24.0, 6.0);
    for (fill, text) in entries.into_iter().rev() {
        let plate = caption(painter, corner, Align2::RIGHT_BOTTOM, text);
        painter.rect_filled(
            Rect::from_center_size(plate.right_center() + vec2(10.0, 0.0), vec2(14.0, 14.0)),
            2.0,
            colour(fill),
        );
        corner.y = plate.top() - 1.0;
    }
}
