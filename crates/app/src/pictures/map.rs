//! The map pane: every layer and channel of the light's map, down to single texels.

use eframe::egui::{self, Align2, Color32, Painter, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::{DVec2, Vec2};
use shadowlab_lab::live::{MapImage, Output};
use shadowlab_lab::session::{Action, MapPane, Pane, State};
use shadowlab_lab::units::length;
use shadowlab_lab::{Inspection, Standing};
use shadowlab_renderer::{LAYER_COLOURS, MapTile};

use super::canvas::Canvas;
use super::captions::{BLOCKED_TAP, LIT_TAP, caption, layer_name};
use super::header::{backdrop, header};
use super::textures::Textures;
use super::{atlas, rays};
use crate::actions::Actions;
use crate::layout;
use crate::widgets::colour;

/// The most pixels that zooming gives to a texel.
const LARGEST_TEXEL: f64 = 96.0;

pub fn show(ui: &mut Ui, state: &State, textures: &mut Textures, actions: &mut Actions) {
    let mut pane = state.viewing.map;
    let shown = state.output().and_then(|output| Some((output, output.map.as_ref()?)));
    if let Some((_, gaps)) = shown.filter(|(output, _)| output.layers.is_only_traced()) {
        return rays::show_gaps(ui, state, gaps, textures, actions);
    }
    let title = ("Depth map", state.viewing.examined(state.experiment()));
    let room = header(ui, &state.viewing, Pane::Map, title, actions, |ui, _| {
        if ui.add_enabled(pane.zoom != 1.0, egui::Button::new("Fit").small()).clicked() {
            pane.fit();
        }
        let pinned = shown
            .and_then(|(output, map)| Some((map, output.pinned.as_ref()?)))
            .filter(|(_, pixel)| pixel.standing == Standing::InMap);
        let button = ui.add_enabled(pinned.is_some(), egui::Button::new("Zoom to taps").small());
        if let Some((map, pixel)) =
            pinned.filter(|_| button.on_disabled_hover_text("Click a pixel of the scene first.").clicked())
        {
            zoom_to(&mut pane, map, pixel);
        }
    });
    layout::dim_if(ui, state.shows_sketch());
    let canvas = Canvas::new(ui, room);
    pane.size = canvas.pixels;
    let response = ui.interact(room, egui::Id::unique("map"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The depth map"));
    pane.pointed = response.hover_pos().and_then(|place| canvas.pixel_at(place));
    if let Some((output, map)) = shown {
        // The same place on a sheet of other tiles would be nothing in particular.
        let subject = map.atlas.is_none().then_some((output.request.light, output.layers.layout, map.tiles.len()));
        if std::mem::replace(&mut pane.subject, subject) != subject {
            pane.fit();
        }
        if let Some(tile) = atlas::tile_at(map, pane.pointed).filter(|_| response.clicked()) {
            actions.push(Action::ExamineLight(tile.light));
        }
        steer(&mut pane, ui, &response, &canvas, output, map);
        paint(&ui.painter_at(canvas.rect), canvas, output, map, textures);
    } else {
        backdrop(ui, room);
    }
    actions.if_changed(&state.viewing.map, pane, Action::SetMapPane);
}

fn paint(painter: &Painter, canvas: Canvas, output: &Output, map: &MapImage, textures: &mut Textures) {
    textures.paint(painter, ("map", 0), &map.image, &canvas);
    match &map.atlas {
        Some(sheet) => atlas::paint(painter, output, sheet, |tile| tile_rect(&canvas, map, tile)),
        None => map.tiles.iter().for_each(|tile| frame_tile(painter, &canvas, output, map, tile)),
    }
    for pixel in output.pinned.iter().chain(&output.hovered).filter(|pixel| pixel.standing == Standing::InMap) {
        for tile in map.tiles.iter().filter(|tile| tile.layer == pixel.layer) {
            mark_taps(&painter.with_clip_rect(tile_rect(&canvas, map, tile)), &canvas, map, tile, pixel);
        }
    }
    if let Some(text) = reading(output, map).or_else(|| atlas::reading(output, map)) {
        caption(painter, canvas.rect.left_bottom() + vec2(4.0, -4.0), Align2::LEFT_BOTTOM, text);
    }
}

/// The pixels that a tile spans when the whole sheet is shown.
fn fitted_side(map: &MapImage) -> f64 {
    f64::from(map.unit()) / map.window.zoom
}

fn zoom_to(pane: &mut MapPane, map: &MapImage, pixel: &Inspection) {
    let Some(tile) = map.tiles.iter().find(|tile| tile.layer == pixel.layer) else { return };
    let from_middle = (tile.pixel_of(pixel.texel / pixel.layer_size) - map.window.size.as_vec2() / 2.0) / map.unit();
    let texel_pixels = f64::from(map.window.size.min_element()) / f64::from(2.0 * pixel.reach() + 12.0);
    pane.centre = map.window.centre + from_middle.as_dvec2();
    pane.zoom = (texel_pixels * f64::from(pixel.layer_size / tile.layer_side()) * map.window.zoom).max(1.0);
}

fn steer(pane: &mut MapPane, ui: &Ui, response: &egui::Response, canvas: &Canvas, output: &Output, map: &MapImage) {
    let in_tiles = |points: egui::Vec2, zoom: f64| {
        DVec2::new(points.x.into(), points.y.into()) * f64::from(ui.pixels_per_point()) / (fitted_side(map) * zoom)
    };
    pane.centre -= in_tiles(response.drag_delta(), pane.zoom);
    let factor =
        ui.input(|input| (f64::from(input.smooth_scroll_delta.y) * 0.008).exp() * f64::from(input.zoom_delta()));
    if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
        let texels = output.layers.views.iter().map(|view| view.size).fold(1.0, f32::max);
        let texels = map.atlas.as_ref().map_or(texels, |atlas| atlas.side as f32);
        let zoom = (pane.zoom * factor).min(LARGEST_TEXEL * f64::from(texels) / fitted_side(map)).max(1.0);
        // The texel under the pointer stays there.
        let from_middle = pointer - canvas.rect.center();
        pane.centre += in_tiles(from_middle, pane.zoom) - in_tiles(from_middle, zoom);
        pane.zoom = zoom;
    }
    if response.double_clicked() || pane.zoom == 1.0 {
        pane.fit();
    }
}

fn tile_rect(canvas: &Canvas, map: &MapImage, tile: &MapTile) -> Rect {
    Rect::from_min_max(
        canvas.place_of(tile.corner, map.window.size),
        canvas.place_of(tile.corner + tile.extent, map.window.size),
    )
}

fn frame_tile(painter: &Painter, canvas: &Canvas, output: &Output, map: &MapImage, tile: &MapTile) {
    let rect = tile_rect(canvas, map, tile);
    painter.rect_stroke(
        rect.intersect(canvas.rect.expand(4.0)),
        0.0,
        Stroke::new(1.0, colour(LAYER_COLOURS[tile.layer as usize % 8])),
        StrokeKind::Outside,
    );
    let (visible, view) = (rect.intersect(canvas.rect), output.layers.views.get(tile.layer as usize));
    let text = match (tile.channel, view.and_then(|view| view.texel_world_size())) {
        _ if view.is_some_and(|view| view.size == 0.0) => "Not needed".into(),
        (0, Some(texel)) if visible.width() > 150.0 => {
            format!("{} · {} texels", layer_name(output, tile.layer), length(texel.into()))
        }
        (0, _) => layer_name(output, tile.layer),
        (channel, _) => format!("Moment {channel}"),
    };
    if visible.width() > 68.0 && visible.height() > 30.0 {
        caption(painter, visible.min + vec2(2.0, 2.0), Align2::LEFT_TOP, text);
    }
}

/// The pixel's place in a tile and, once they are large enough to see, each texel that its filter read.
fn mark_taps(painter: &Painter, canvas: &Canvas, map: &MapImage, tile: &MapTile, pixel: &Inspection) {
    let texel = tile.layer_side() / pixel.layer_size / painter.pixels_per_point();
    let place = |at: Vec2| canvas.place_of(tile.pixel_of(at / pixel.layer_size), map.window.size);
    let heaviest = pixel.taps.iter().map(|tap| tap.weight).fold(1e-9, f32::max);
    for tap in pixel.taps.iter().filter(|_| texel >= 3.0) {
        let radius = (0.4 * texel * (tap.weight / heaviest).sqrt()).max(1.2);
        painter.circle(
            place(tap.centre),
            radius,
            if tap.lit > 0.5 { LIT_TAP } else { BLOCKED_TAP },
            Stroke::new(0.7, Color32::BLACK),
        );
    }

    let (centre, ink) = (place(pixel.texel), Color32::from_rgb(255, 70, 70));
    painter.rect_stroke(
        Rect::from_center_size(centre, egui::Vec2::splat(((2.0 * pixel.reach() + 1.0) * texel).max(9.0))),
        0.0,
        Stroke::new(1.5, ink),
        StrokeKind::Outside,
    );
    painter.circle_filled(centre, 2.0, ink);
}

/// The texel under the pointer, and its value.
fn reading(output: &Output, map: &MapImage) -> Option<String> {
    let (pixel, value) = map.reading?;
    let (tile, share) = map.tiles.iter().find_map(|tile| Some((tile, tile.share_at(pixel.as_vec2() + 0.5)?)))?;
    let view = output.layers.views.get(tile.layer as usize)?;
    let texel = (share * view.size).as_uvec2();
    let value = match tile.channel {
        0 if value >= 1.0 => "empty".into(),
        0 => format!("depth {value:.5} = {}", length((value * view.range).into())),
        channel if (1e-3..1e3).contains(&value.abs()) => format!("moment {channel} = {value:.6}"),
        channel => format!("moment {channel} = {value:.4e}"),
    };
    Some(format!("{} ({}, {}): {value}", layer_name(output, tile.layer), texel.x, texel.y))
}
