//! Decodes a scene's images.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Mutex;

use image::{ImageFormat, ImageReader, Limits, RgbaImage};
use rayon::prelude::*;

use super::budget::Budget;
use super::{Cause, Progress, ktx2};
use crate::limits;

/// An image file's bytes, or why they could not be had.
pub type Encoded<'a> = Result<Cow<'a, [u8]>, Cause>;

/// Each texture is held three times while it is sent to a GPU that shares the system's memory.
pub fn texture_memory() -> Budget {
    Budget::new("bytes of textures", limits::TEXTURE_BYTES).in_memory(3)
}

pub fn decode_all(images: Vec<Encoded>, progress: Progress) -> Vec<Result<RgbaImage, Cause>> {
    // Headers are read in order first, so that which image passes the limit does not depend on timing.
    let memory = texture_memory();
    let admitted: Vec<_> = images.into_iter().map(|image| admit(image, &memory)).collect();
    let (done, total) = (Mutex::new(0.0), admitted.len() as f32);
    let decode = |bytes: Encoded| {
        let image = bytes.and_then(|bytes| pixels(&bytes));
        if let Ok(mut done) = done.lock() {
            *done += 1.0;
            progress(*done / total);
        }
        image
    };
    admitted.into_par_iter().map(decode).collect()
}

fn admit<'a>(image: Encoded<'a>, memory: &Budget) -> Encoded<'a> {
    let bytes = image?;
    let (width, height) = if ktx2::is_ktx2(&bytes) { ktx2::dimensions(&bytes)? } else { dimensions(&bytes)? };
    Budget::new("pixels on a side", limits::TEXTURE_SIDE.into()).spend(width.max(height).into())?;
    memory.spend(u64::from(width) * u64::from(height) * 4)?;
    Ok(bytes)
}

fn dimensions(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    let reader = reader(bytes)?;
    let is_guess = reader.format().is_none_or(|format| format == ImageFormat::Tga || !format.reading_enabled());
    let size = reader.into_dimensions().map_err(|cause| if is_guess { Cause::UnknownImage } else { cause.into() })?;
    if size.0 == 0 || size.1 == 0 { Err(Cause::Malformed("it has no pixels".into())) } else { Ok(size) }
}

fn pixels(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    if ktx2::is_ktx2(bytes) { ktx2::decode(bytes) } else { Ok(reader(bytes)?.decode()?.into_rgba8()) }
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, Cause> {
    // TGA alone has no signature.
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga).with_guessed_format()?;
    let mut allowed = Limits::default();
    // The largest texture, at 16 bits a channel.
    allowed.max_alloc = Some(u64::from(limits::TEXTURE_SIDE).pow(2) * 8);
    reader.limits(allowed);
    Ok(reader)
}
