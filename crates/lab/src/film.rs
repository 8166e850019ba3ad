//! The frames of a run as one animated picture. Each is written as it comes, so a long one takes no more memory.

use std::io::Write;
use std::path::Path;

use color_quant::NeuQuant;
use glam::UVec2;
use image::{DynamicImage, RgbaImage};

use crate::path::Run;
use crate::{Error, Progress, Result, Show, Workbench};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FilmFormat {
    /// Of 256 colours to a frame, and shown everywhere.
    Gif,
    /// Animated PNG, which loses nothing.
    Apng,
}

impl FilmFormat {
    /// Browsers slow a GIF's frame that is shorter than two hundredths of a second to ten.
    const MOST_GIF_FRAMES_EACH_SECOND: f64 = 50.0;

    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Apng => "apng",
        }
    }

    pub fn of(file: &Path) -> Option<Self> {
        let given = file.extension()?;
        [Self::Gif, Self::Apng].into_iter().find(|format| given.eq_ignore_ascii_case(format.extension()))
    }

    /// How quickly it can play frames that were drawn at some rate. None is dropped, since that would hide flicker.
    pub fn frames_each_second(self, drawn: f64) -> f64 {
        if self == Self::Gif { drawn.min(Self::MOST_GIF_FRAMES_EACH_SECOND) } else { drawn }
    }
}

impl Workbench {
    /// Hands over the picture of each frame in turn, with its number.
    pub async fn render_run(
        &mut self,
        mut run: Run,
        show: Show,
        light: usize,
        progress: Progress<'_>,
        mut take: impl FnMut(u32, DynamicImage) -> Result<()>,
    ) -> Result<()> {
        let look = run.experiment().staging.look;
        while let Some(mut frame) = run.draw_next(self).await? {
            let progress = progress.step(frame.index as usize, run.frame_count() as usize);
            let picture =
                self.finished_picture(&mut frame.view, &mut frame.drawn, show, &look, light, progress).await?;
            take(frame.index, picture)?;
            progress.report(1.0)?;
        }
        Ok(())
    }

    /// Writes them all as one picture.
    pub async fn film(
        &mut self,
        run: Run,
        show: Show,
        light: usize,
        format: FilmFormat,
        to: impl Write,
        progress: Progress<'_>,
    ) -> Result<()> {
        let mut film = Film::new(to, format, run.experiment().size(), run.frame_count(), run.frames_each_second())?;
        self.render_run(run, show, light, progress, |_, picture| film.add(&picture)).await?;
        film.finish()
    }
}

/// It loops for ever.
struct Film<W: Write> {
    encoder: Encoder<W>,
    frames_each_second: f64,
    frames_added: u32,
}

enum Encoder<W: Write> {
    Gif(gif::Encoder<W>, Option<Palette>),
    Apng(png::Writer<W>),
}

fn unwritten(cause: impl std::fmt::Display) -> Error {
    Error::Request(format!("the animated picture cannot be written: {cause}"))
}

impl<W: Write> Film<W> {
    fn new(to: W, format: FilmFormat, size: UVec2, frame_count: u32, frames_each_second: f64) -> Result<Self> {
        let encoder = match format {
            FilmFormat::Gif => {
                let [width, height] = size.to_array().map(u16::try_from);
                let mut encoder = gif::Encoder::new(to, width.map_err(unwritten)?, height.map_err(unwritten)?, &[])
                    .map_err(unwritten)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(unwritten)?;
                Encoder::Gif(encoder, None)
            }
            FilmFormat::Apng => {
                let mut encoder = png::Encoder::new(to, size.x, size.y);
                encoder.set_color(png::ColorType::Rgb);
                encoder.set_animated(frame_count, 0).map_err(unwritten)?;
                Encoder::Apng(encoder.write_header().map_err(unwritten)?)
            }
        };
        Ok(Self { encoder, frames_each_second: format.frames_each_second(frames_each_second), frames_added: 0 })
    }

    fn add(&mut self, picture: &DynamicImage) -> Result<()> {
        // From the start, so that rounding does not add up.
        let (index, rate) = (f64::from(self.frames_added), self.frames_each_second);
        let ticks = |each_second: u16| {
            let reached = |frames: f64| (frames * f64::from(each_second) / rate).round();
            (reached(index + 1.0) - reached(index)) as u16
        };
        self.frames_added += 1;
        match &mut self.encoder {
            Encoder::Gif(encoder, palette) => {
                let (colours, indices) = match picture.as_luma8() {
                    Some(grey) => ((0..=u8::MAX).flat_map(|level| [level; 3]).collect(), grey.to_vec()),
                    None => Palette::indexed(palette, &picture.to_rgba8()),
                };
                let (width, height) = (picture.width() as u16, picture.height() as u16);
                let frame = gif::Frame::from_palette_pixels(width, height, indices, colours, None);
                encoder.write_frame(&gif::Frame { delay: ticks(100), ..frame }).map_err(unwritten)
            }
            Encoder::Apng(writer) => {
                let each_second = if rate < 0.1 { 1 } else { 1000 };
                writer.set_frame_delay(ticks(each_second), each_second).map_err(unwritten)?;
                writer.write_image_data(&picture.to_rgb8()).map_err(unwritten)
            }
        }
    }

    fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Gif(encoder, _) => encoder.into_inner().map(drop).map_err(unwritten),
            Encoder::Apng(writer) => writer.finish().map_err(unwritten),
        }
    }
}

/// A palette for each frame would make every surface flicker, so one is kept for as long as it suits.
struct Palette {
    colours: NeuQuant,
    /// Of the picture that it was made for.
    first_miss: f64,
}

impl Palette {
    /// How many times its first miss a palette may come to.
    const WORN_OUT: f64 = 2.0;
    /// About how many pixels it learns from.
    const LEARNT_PIXELS: u32 = 100_000;

    /// The colours, and each pixel's place among them.
    fn indexed(kept: &mut Option<Self>, picture: &RgbaImage) -> (Vec<u8>, Vec<u8>) {
        if let Some(Self { colours, first_miss }) = kept {
            let (indices, miss) = nearest(colours, picture);
            if miss <= Self::WORN_OUT * first_miss.max(1.0) {
                return (colours.color_map_rgb(), indices);
            }
        }
        let stride = (picture.width() * picture.height() / Self::LEARNT_PIXELS).clamp(1, 30);
        let colours = NeuQuant::new(stride as i32, 256, picture);
        let (indices, first_miss) = nearest(&colours, picture);
        (kept.insert(Self { colours, first_miss }).colours.color_map_rgb(), indices)
    }
}

/// With the root of the mean squared miss of a channel.
fn nearest(colours: &NeuQuant, picture: &RgbaImage) -> (Vec<u8>, f64) {
    let (map, mut squares) = (colours.color_map_rgb(), 0);
    let index_of = |pixel: &image::Rgba<u8>| {
        let index = colours.index_of(&pixel.0);
        squares += map[3 * index..][..3].iter().zip(pixel.0).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum::<u64>();
        index as u8
    };
    let indices: Vec<_> = picture.pixels().map(index_of).collect();
    let miss = (squares as f64 / (3 * indices.len()) as f64).sqrt();
    (indices, miss)
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, Rgb, RgbImage};

    use super::*;

    const SIZE: UVec2 = UVec2::new(64, 48);

    fn ramp(colour: impl Fn(u8) -> [u8; 3]) -> RgbImage {
        RgbImage::from_fn(SIZE.x, SIZE.y, |x, y| Rgb(colour((3 * x + y) as u8)))
    }

    fn written(format: FilmFormat, frames: &[DynamicImage], frames_each_second: f64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut film = Film::new(&mut bytes, format, SIZE, frames.len() as u32, frames_each_second).unwrap();
        frames.iter().for_each(|frame| film.add(frame).unwrap());
        film.finish().unwrap();
        bytes
    }

    /// Each frame's delay, and its pixels as RGBA.
    fn gif_frames(frames: &[DynamicImage], frames_each_second: f64) -> (Vec<u16>, Vec<Vec<u8>>) {
        let (bytes, mut options) = (written(FilmFormat::Gif, frames, frames_each_second), gif::DecodeOptions::new());
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames = options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap);
        frames.map(|frame| (frame.delay, frame.buffer.into_owned())).unzip()
    }

    #[test]
    fn a_gif_keeps_time_and_every_grey() {
        let grey = DynamicImage::from(GrayImage::from_fn(SIZE.x, SIZE.y, |x, y| [(3 * x + y) as u8].into()));
        let frames = vec![grey.clone(); 3];
        let (delays, pixels) = gif_frames(&frames, 30.0);
        assert!(delays == [3, 4, 3] && pixels[2] == grey.to_rgba8().into_raw());
        assert_eq!(gif_frames(&frames, 60.0).0, [2; 3]);
    }

    #[test]
    fn a_gifs_colours_hold_still_until_the_picture_has_others() {
        let (day, dusk) = (ramp(|level| [level / 2, level, 255]), ramp(|level| [255, level / 2, level / 4]));
        let mut moved = day.clone();
        moved.pixels_mut().take(200).for_each(|pixel| *pixel = day[(9, 30)]);
        let (_, pixels) = gif_frames(&[day.into(), moved.into(), dusk.clone().into()], 10.0);
        assert!(pixels[0][800..] == pixels[1][800..]);
        let misses = pixels[2].iter().zip(DynamicImage::from(dusk).to_rgba8().into_raw()).map(|(a, b)| a.abs_diff(b));
        assert!(misses.max() < Some(24));
    }

    #[test]
    fn an_animated_png_loses_nothing() {
        use image::AnimationDecoder;
        let frames = [ramp(|level| [level, 7, 255 - level]), ramp(|level| [1, level, 3])].map(DynamicImage::from);
        let bytes = std::io::Cursor::new(written(FilmFormat::Apng, &frames, 25.0));
        let decoder = image::codecs::png::PngDecoder::new(bytes).unwrap().apng().unwrap();
        let read = decoder.into_frames().collect_frames().unwrap();
        assert!(read.len() == 2 && *read[1].buffer() == frames[1].to_rgba8());
        assert_eq!(std::time::Duration::from(read[1].delay()).as_millis(), 40);
    }
}
