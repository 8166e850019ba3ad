//! Several captioned pictures as one, lettered with the window's own font.

use eframe::egui::epaint::text::{Fonts, TextOptions};
use eframe::egui::{Color32, FontDefinitions, FontId};
use image::{DynamicImage, Rgba, RgbaImage, imageops};

const CAPTION: u32 = 34;
const GAP: u32 = 6;
const PAPER: u8 = 24;

pub fn contact_sheet(pictures: &[(String, DynamicImage)]) -> RgbaImage {
    let count = pictures.len() as u32;
    let columns = if count <= 5 { count.max(1) } else { (count as f32).sqrt().ceil() as u32 };
    let (width, height) =
        pictures.first().map_or((1, 1), |(_, picture)| (picture.width() + GAP, picture.height() + CAPTION));
    let mut sheet = RgbaImage::from_pixel(
        columns * width - GAP,
        count.div_ceil(columns) * height,
        Rgba([PAPER, PAPER, PAPER, 255]),
    );
    let mut fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
    for (at, (caption, picture)) in (0..).zip(pictures) {
        let (left, top) = (i64::from(at % columns * width), i64::from(at / columns * height));
        imageops::replace(&mut sheet, &picture.to_rgba8(), left, top + i64::from(CAPTION));
        imageops::replace(&mut sheet, &lettered(&mut fonts, caption, picture.width()), left, top);
    }
    sheet
}

fn lettered(fonts: &mut Fonts, text: &str, width: u32) -> RgbaImage {
    let galley =
        fonts.with_pixels_per_point(1.0).layout_no_wrap(text.into(), FontId::proportional(20.0), Color32::WHITE);
    let atlas = fonts.image();
    let mut strip = RgbaImage::from_pixel(width, CAPTION, Rgba([PAPER, PAPER, PAPER, 255]));
    for glyph in galley.rows.iter().flat_map(|row| &row.glyphs) {
        let ([left, top], [right, bottom]) = (glyph.uv_rect.min.map(u32::from), glyph.uv_rect.max.map(u32::from));
        let ink = RgbaImage::from_fn(right - left, bottom - top, |x, y| {
            Rgba([255, 255, 255, atlas[((left + x) as usize, (top + y) as usize)].a()])
        });
        let corner = glyph.pos + glyph.uv_rect.offset;
        imageops::overlay(&mut strip, &ink, 8 + corner.x.round() as i64, 5 + corner.y.round() as i64);
    }
    strip
}
