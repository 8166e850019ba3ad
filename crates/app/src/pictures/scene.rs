//! The scene pane: one picture, two compared, or a grid.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::UVec2;
use shadowlab_lab::live::{Figures, Output};
use shadowlab_lab::session::{Action, Framing, Pane, State, Tab, Viewing};
use shadowlab_lab::units::{milliseconds, percent};
use shadowlab_lab::{Comparison, Experiment, FLICKER_COLOURS, Show, Side};
use shadowlab_renderer::DENSITY_COLOURS;
use shadowlab_settings::Choice;

use super::canvas::{Canvas, fit};
use super::captions::{caption, past};
use super::header::{backdrop, header};
use super::outlines::Projector;
use super::textures::Textures;
use super::{frame, gizmos, magnify, navigate};
use crate::actions::Actions;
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

fn controls(ui: &mut Ui, viewing: &Viewing, experiment: &Experiment, actions: &mut Actions) {
    /// The title has to fit too.
    const LEAST_ROOM_FOR_HINT: f32 = 270.0;
    ui.spacing_mut().button_padding.y = 0.0;
    magnify::dropdown(ui, viewing, actions);
    frame::dropdown(ui, &viewing.framing, experiment, actions);
    if ui.available_width() > LEAST_ROOM_FOR_HINT {
        ui.weak(match (viewing.framing.magnifier, viewing.frozen) {
            (Some(_), _) => "Drag to pan, click to inspect",
            (_, Some(_)) => "The maps are frozen: fly round them",
            _ if experiment.follows.is_some() => "Drag to leave the path",
            _ => "Drag to orbit, click to inspect",
        });
    }
}

pub fn show(ui: &mut Ui, state: &State, textures: &mut Textures, actions: &mut Actions) {
    let (viewing, experiment) = (&state.viewing, state.experiment());
    let room = header(ui, viewing, Pane::Scene, ("Scene", ""), actions, |ui, actions| {
        controls(ui, viewing, experiment, actions)
    });
    let mut sides: Vec<_> = state.sides().into_iter().map(|(name, _)| name).enumerate().collect();
    if viewing.b_first && viewing.comparison.has_b() {
        sides.reverse();
    }
    let pixels = followed(ui, room, viewing.framing.fitted_for).or(viewing.framing.room);
    let Some(frame) = Framing { room: pixels, ..viewing.framing }.size_for(experiment) else { return };
    let cells = arranged(ui, room, viewing.comparison, sides.len(), frame);
    let fit = cells[0].pixels.map_or(1.0, |cell| fit(frame, cell));
    if (pixels, fit) != (viewing.framing.room, viewing.framing.fit) {
        actions.push(Action::SetScenePane { room: pixels, fit });
    }

    let response = ui.interact(room, egui::Id::unique("scene"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The scene"));
    let under_pointer = cells.iter().find(|cell| response.hover_pos().is_some_and(|place| cell.rect.contains(place)));
    let magnifier = magnify::steered(viewing, ui, &response, *under_pointer.unwrap_or(&cells[0]));
    actions.if_changed(&viewing.framing.magnifier, magnifier, Action::Magnify);
    let canvases: Vec<_> = cells.iter().map(|cell| cell.framing(frame, magnifier)).collect();

    if state.output().is_none() || !canvases[0].visible.contains_rect(room.shrink(1.0)) {
        backdrop(ui, room);
    }
    point(&response, &cells, &canvases, state, actions);
    navigate::steer(ui, &response, canvases[0].rect.height(), state, actions);
    pictures(ui, room, &sides, &canvases, state, textures, actions);
    gizmos::show(ui, &canvases[0], room, state, actions);
}

/// Marks the pixel under the pointer, and inspects one that is clicked.
fn point(response: &egui::Response, cells: &[Canvas], canvases: &[Canvas], state: &State, actions: &mut Actions) {
    let viewing = &state.viewing;
    let pointed = response.hover_pos().filter(|_| !response.dragged());
    let pixel = pointed.and_then(|place| canvases.iter().find_map(|canvas| canvas.pixel_at(place)));
    actions.if_changed(&viewing.hovered, pixel, Action::Hover);
    if !response.clicked() {
        return;
    }
    actions.push(Action::Pin(pixel));
    actions.push(Action::OpenTab(viewing.tab.map(|_| Tab::Inspector)));
    // The side that is clicked is the one that is examined.
    let is_second = pointed.and_then(|place| match viewing.comparison {
        Comparison::Wipe => Some(place.x > canvases[0].visible.lerp_inside([viewing.wipe, 0.0]).x),
        Comparison::SideBySide => Some(cells[1].rect.contains(place)),
        _ => None,
    });
    if let (Some(is_second), Some(Side::Settings(_))) = (is_second, &state.experiment().versus) {
        actions.push(Action::ExamineB(is_second != viewing.b_first));
    }
}

fn labelled(name: &str, figures: Option<&Figures>) -> String {
    let error = figures.and_then(|figures| figures.overall).map(|score| percent(score.error));
    let time = figures.map(|figures| milliseconds(figures.timings.total_ms));
    [Some(name.into()), error, time].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn pictures(
    ui: &Ui,
    room: Rect,
    sides: &[(usize, String)],
    canvases: &[Canvas],
    state: &State,
    textures: &mut Textures,
    actions: &mut Actions,
) {
    let (viewing, Some(output), Some(loaded)) = (&state.viewing, state.output(), &state.loaded) else { return };
    let (comparison, request) = (viewing.comparison, &output.request);
    for (place, ((side, name), canvas)) in sides.iter().zip(canvases).enumerate() {
        let Some((image, figures)) = output.sides.get(*side) else { continue };
        // The name is that of the present settings, so it cannot stand beside the figures of others.
        let figures = figures.as_ref().filter(|_| !state.figures_are_stale());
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
        textures.paint(&painter, ("scene", place), image, canvas);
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
        actions.if_changed(&viewing.wipe, wipe_handle(ui, canvases[0].visible, viewing.wipe), Action::SetWipe);
    }
    let painter = ui.painter_at(room);
    let magnified = viewing.hovered.filter(|_| viewing.framing.magnifier.is_some());
    let remarks = [
        magnified.map(|pixel| format!("{}, {}", pixel.x, pixel.y)),
        request.is_sketch.then(|| "A sketch, until the view rests".into()),
        past(output),
    ];
    // They make way for a legend, on the right.
    let has_legend = legend(&painter, room, output, state.figures_are_stale());
    let anchor = if has_legend { Align2::LEFT_BOTTOM } else { Align2::CENTER_BOTTOM };
    let mut foot = anchor.pos_in_rect(&room.shrink(6.0));
    for remark in remarks.into_iter().flatten() {
        foot.y = caption(&painter, foot, anchor, remark).top() - 1.0;
    }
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

/// It returns the share of the width that it has been dragged to.
fn wipe_handle(ui: &Ui, room: Rect, share: f32) -> f32 {
    let middle = room.lerp_inside([share, 0.5]);
    let grip = Rect::from_center_size(middle, vec2(14.0, room.height()));
    let response =
        ui.interact(grip, egui::Id::unique("wipe"), Sense::drag()).on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Splitter, true, "Wipe"));
    ui.painter().vline(middle.x, room.y_range(), Stroke::new(1.5, Color32::WHITE));
    ui.painter().circle(middle, 7.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    (share + response.drag_delta().x / room.width()).clamp(0.02, 0.98)
}

/// It returns whether the picture has one.
fn legend(painter: &egui::Painter, room: Rect, output: &Output, is_stale: bool) -> bool {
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
        Show::Flicker => FLICKER_COLOURS.map(|(colour, percent)| (colour, format!("Flicker {percent} %"))).into(),
        _ => Vec::new(),
    };
    let mut corner = room.right_bottom() - vec2(24.0, 6.0);
    for (fill, text) in entries.iter().rev() {
        let plate = caption(painter, corner, Align2::RIGHT_BOTTOM, text);
        painter.rect_filled(
            Rect::from_center_size(plate.right_center() + vec2(10.0, 0.0), vec2(14.0, 14.0)),
            2.0,
            colour(*fill),
        );
        corner.y = plate.top() - 1.0;
    }
    !entries.is_empty()
}
