//! The lamps' atlas in the map pane: who has each tile.

use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::UVec2;
use shadowlab_lab::live::{MapImage, Output};
use shadowlab_renderer::{AtlasSheet, AtlasTile, LAYER_COLOURS, MapTile};

use super::captions::{caption, caption_width};
use crate::widgets::colour;

pub fn tile_at(map: &MapImage, pixel: Option<UVec2>) -> Option<&AtlasTile> {
    let middle = pixel?.as_vec2() + 0.5;
    map.atlas.as_ref()?.tiles.iter().find(|tile| tile.place.share_at(middle).is_some())
}

fn owner(output: &Output, tile: &AtlasTile) -> String {
    output.request.shot.lights.get(tile.light).map_or_else(String::new, |light| light.name.to_string())
}

/// As much of a name as fits a width. Names mostly differ at the end.
fn ending(painter: &Painter, name: &str, points: f32) -> String {
    let fits = |text: &String| caption_width(painter, text) <= points - 4.0;
    // The shortest first, so that a long name is not laid out at every length.
    let endings =
        name.char_indices().rev().map(|(at, _)| if at == 0 { name.into() } else { format!("…{}", &name[at..]) });
    endings.take_while(fits).last().unwrap_or_default()
}

/// The chosen lamp's tiles have the colours of its faces.
pub fn paint(painter: &Painter, output: &Output, sheet: &AtlasSheet, rect_of: impl Fn(&MapTile) -> Rect) {
    let faint = Stroke::new(1.0, Color32::from_gray(70));
    painter.rect_stroke(rect_of(&sheet.place), 0.0, faint, StrokeKind::Outside);
    for tile in &sheet.tiles {
        let rect = rect_of(&tile.place);
        let stroke = match tile.light == output.request.light {
            true => Stroke::new(2.0, colour(LAYER_COLOURS[tile.place.layer as usize % 8])),
            false => faint,
        };
        painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        let visible = rect.intersect(painter.clip_rect());
        if visible.width() > 44.0 && visible.height() > 30.0 {
            let within = painter.with_clip_rect(visible.shrink(2.0));
            caption(
                &within,
                visible.min + vec2(2.0, 2.0),
                Align2::LEFT_TOP,
                ending(painter, &owner(output, tile), visible.width()),
            );
        }
    }
}

/// Whose the tile under the pointer is, or else how full the atlas is.
pub fn reading(output: &Output, map: &MapImage) -> Option<String> {
    let sheet = map.atlas.as_ref()?;
    if let Some(tile) = tile_at(map, map.reading.map(|(pixel, _)| pixel)) {
        return Some(format!(
            "{}: {} × {} texels. Click to choose it.",
            owner(output, tile),
            tile.texels.x,
            tile.texels.y
        ));
    }
    if map.tiles.is_empty() {
        return Some("This lamp lights nothing in view, so it has no tile.".into());
    }
    let fullness = match sheet.shrinking < 1.0 {
        true => format!("shrunk to {:.0} % to fit", 100.0 * sheet.shrinking),
        false => format!("{:.0} % full", 100.0 * sheet.used_share()),
    };
    Some(format!("Atlas of {}²: {} tiles, {fullness}", sheet.side, sheet.tiles.len()))
}
