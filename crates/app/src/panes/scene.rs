//! The scene pane: one picture, two compared, or a grid.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::UVec2;
use shadowlab_lab::live::{Figures, Output};
use shadowlab_lab::units::{milliseconds, percent};
use shadowlab_lab::{Experiment, Show, Side};
use shadowlab_renderer::DENSITY_COLOURS;
use shadowlab_settings::Choice;

use super::canvas::fit;
use super::outlines::Projector;
use super::{Canvas, caption, frame, gizmos, header, magnify, navigate};
use crate::app::App;
use crate::viewing::{Comparison, Pane, Tab, Viewing};
use crate::widgets::colour;

/// The room for each of some pictures, all of one size.
fn cells(ui: &Ui, room: Rect, count: usize, columns: usize) -> Vec<Canvas> {
    const GAP: egui::Vec2 = vec2(2.0, 2.0);
    let pitch = (room.size() + GAP) / vec2(columns as f32, count.div_ceil(columns) as f32);
    let corner = |at: usize| room.min + pitch * vec2((at % columns) as f32, (at / columns) as f32);
    (0..count).map(|at| Canvas::new(ui, Rect::from_min_size(corner(at), pitch - GAP))).collect()
}

/// The pixels of a picture that follows the pane.
fn followed(ui: &Ui, room: Rect, comparison: Comparison) -> Option<UVec2> {
    match comparison {
        // In a pane that is not wide, two slits would crop away most of the view.
        Comparison::SideBySide => cells(ui, room, 2, 1 + usize::from(room.aspect_ratio() > 1.7))[0].pixels,
        _ => Canvas::new(ui, room).pixels,
    }
}

/// The room for each side, in the columns that show the frame largest. Sides that are laid over each other share theirs.
fn arranged(ui: &Ui, room: Rect, comparison: Comparison, count: usize, frame: UVec2) -> Vec<Canvas> {
    let scale = |cells: &[Canvas]| cells[0].pixels.map_or(0.0, |cell| (cell.as_vec2() / frame.as_vec2()).min_element());
    let is_tiled = matches!(comparison, Comparison::SideBySide | Comparison::Grid);
    let tilings = (1..=count).filter(|_| is_tiled).map(|columns| cells(ui, room, count, columns));
    // Of those that are about as large, the last has the most columns.
    tilings.max_by_key(|cells| (50.0 * scale(cells)) as u32).unwrap_or_else(|| vec![Canvas::new(ui, room); count])
}

fn controls(ui: &mut Ui, viewing: &mut Viewing, experiment: &mut Experiment) {
    /// The title has to fit too.
    const LEAST_ROOM_FOR_HINT: f32 = 270.0;
    ui.spacing_mut().button_padding.y = 0.0;
    magnify::dropdown(ui, viewing);
    frame::dropdown(ui, viewing, experiment);
    if ui.available_width() > LEAST_ROOM_FOR_HINT {
        ui.weak(match (viewing.framing.magnifier, viewing.frozen) {
            (Some(_), _) => "Drag to pan, click to inspect",
            (_, Some(_)) => "The maps are frozen: fly round them",
            _ => "Drag to orbit, click to inspect",
        });
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let (viewing, experiment) = (&mut app.viewing, &mut app.document.experiment);
    let room = header(ui, viewing, Pane::Scene, ("Scene", ""), |ui, viewing| controls(ui, viewing, experiment));
    let mut sides: Vec<_> = viewing.sides(experiment).into_iter().map(|(name, _)| name).enumerate().collect();
    if viewing.b_first && viewing.comparison.has_b() {
        sides.reverse();
    }
    viewing.framing.room = followed(ui, room, viewing.framing.fitted_for).or(viewing.framing.room);
    let Some(frame) = viewing.refit(experiment) else { return };
    let cells = arranged(ui, room, viewing.comparison, sides.len(), frame);
    viewing.framing.fit = cells[0].pixels.map_or(1.0, |cell| fit(frame, cell));
    let response = ui.interact(room, egui::Id::unique("scene"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The scene"));
    let under_pointer = cells.iter().find(|cell| response.hover_pos().is_some_and(|place| cell.rect.contains(place)));
    magnify::steer(viewing, ui, &response, *under_pointer.unwrap_or(&cells[0]));
    let canvases: Vec<_> = cells.iter().map(|cell| cell.framing(frame, viewing.framing.magnifier)).collect();

    let pointed = response.hover_pos().filter(|_| !response.dragged());
    app.viewing.hovered = pointed.and_then(|place| canvases.iter().find_map(|canvas| canvas.pixel_at(place)));
    if response.clicked() {
        (app.viewing.pinned, app.viewing.tab) = (app.viewing.hovered, app.viewing.tab.map(|_| Tab::Inspector));
        // The side that is clicked is the one that is examined.
        let is_second = pointed.and_then(|place| match app.viewing.comparison {
            Comparison::Wipe => Some(place.x > canvases[0].visible.lerp_inside([app.viewing.wipe, 0.0]).x),
            Comparison::SideBySide => Some(cells[1].rect.contains(place)),
            _ => None,
        });
        if let (Some(is_second), Some(Side::Settings(_))) = (is_second, &app.document.experiment.versus) {
            app.viewing.on_b = is_second != app.viewing.b_first;
        }
    }
    navigate::steer(app, ui, &response, canvases[0].rect.height());
    pictures(app, ui, room, &sides, &canvases);
    gizmos::show(app, ui, &canvases[0], room);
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
        // The name is that of the present settings, so it cannot stand beside the figures of others.
        let figures = figures.as_ref().filter(|_| !app.pace.is_stale);
        let halves = canvas.visible.split_left_right_at_fraction(viewing.wipe);
        let (image, part, text) = match (comparison, place) {
            (Comparison::Wipe, _) => (image, if place == 0 { halves.0 } else { halves.1 }, labelled(name, figures)),
            (Comparison::Flip, _) if (*side == 1) != viewing.on_b => continue,
            (Comparison::Difference, 1) => continue,
            (Comparison::Difference, _) => {
                (output.difference.as_ref().unwrap_or(image), canvas.visible, comparison.option().help.into())
            }
            _ => (image, canvas.visible, labelled(name, figures)),
        };
        let painter = ui.painter_at(part);
        app.textures.paint(&painter, ("scene", place), image, canvas);
        if request.frozen.is_some() {
            Projector::new(request.shot.clip_from_world(&loaded.bounds), canvas.rect)
                .outlines(&painter, &output.outlines);
        }
        if let Some(pixel) = viewing.pinned {
            mark_pixel(&painter, canvas, pixel);
        }
        if comparison != Comparison::Off {
            caption(&painter, part.min + vec2(6.0, 6.0), Align2::LEFT_TOP, text);
        }
    }
    if comparison == Comparison::Wipe {
        wipe_handle(ui, canvases[0].visible, &mut viewing.wipe);
    }
    let painter = ui.painter_at(room);
    if let Some(pixel) = viewing.hovered.filter(|_| viewing.framing.magnifier.is_some()) {
        caption(
            &painter,
            room.center_bottom() - vec2(0.0, 6.0),
            Align2::CENTER_BOTTOM,
            format!("{}, {}", pixel.x, pixel.y),
        );
    }
    legend(&painter, room, output, app.pace.is_stale);
}

/// A ring round it or, once it is large enough to see, its own outline.
fn mark_pixel(painter: &egui::Painter, canvas: &Canvas, pixel: UVec2) {
    let Some(frame) = canvas.pixels else { return };
    let [min, max] = [pixel, pixel + 1].map(|corner| canvas.place_of(corner.as_vec2(), frame));
    let square = Rect::from_min_max(min, max);
    for stroke in [Stroke::new(3.0, Color32::BLACK), Stroke::new(1.5, Color32::WHITE)] {
        if square.width() < 6.0 {
            painter.circle_stroke(square.center(), 7.0, stroke);
        } else {
            painter.rect_stroke(square, 0.0, stroke, StrokeKind::Outside);
        }
    }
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

fn legend(painter: &egui::Painter, room: Rect, output: &Output, is_stale: bool) {
    let entries: Vec<_> = match output.request.show {
        Show::Error => {
            let causes = output.figures.score.and_then(|score| score.causes).unwrap_or_default();
            let total = |cause| if is_stale { String::new() } else { percent(causes.of(cause)) };
            causes
                .ranked()
                .into_iter()
                .map(|cause| (cause.colour(), format!("{} {}", cause.label(), total(cause))))
                .collect()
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
