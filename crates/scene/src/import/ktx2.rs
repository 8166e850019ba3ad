//! Transcodes Basis Universal textures in KTX2 files.

use std::ops::Range;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use bytemuck::pod_read_unaligned;
use image::RgbaImage;

use super::Cause;

/// The header, and the entry of the largest level.
const HEADER: usize = 104;
const METADATA_LENGTH: Range<usize> = 60..64;

pub fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xABKTX 20\xBB")
}

/// Also checks the header's ranges and sizes, which the transcoder adds up and allocates on trust.
pub fn dimensions(bytes: &[u8]) -> Result<(u32, u32), Cause> {
    let has = bytes.len() as u64;
    let cut_short = |needs| Cause::CutShort { what: "the KTX2 file".into(), needs, has };
    let header = bytes.get(..HEADER).ok_or_else(|| cut_short(HEADER as u64))?;
    let [format, width, height, layers] =
        [12, 20, 24, 32].map(|at| u32::from_le(pod_read_unaligned(&header[at..][..4])));
    let [tables, tables_length, level, level_length, inflated] =
        [64, 72, 80, 88, 96].map(|at| u64::from_le(pod_read_unaligned(&header[at..][..8])));
    let needs = tables.saturating_add(tables_length).max(level.saturating_add(level_length));
    if needs > has {
        return Err(cut_short(needs));
    }
    // Basis data has no Vulkan format.
    if format != 0 {
        return Err(broken());
    }
    // A block of 4 by 4 pixels takes at most 16 bytes.
    if layers > 1 || inflated / 16 > u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4)) {
        return Err(Cause::Malformed(format!("its KTX2 data is more than one image of {width} by {height} pixels")));
    }
    Ok((width, height))
}

/// The largest level of a file that has passed [`dimensions`].
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    // The metadata is not needed, and the transcoder runs off the end of any that lacks its padding.
    let mut bytes = bytes.to_vec();
    bytes.get_mut(METADATA_LENGTH).ok_or_else(broken)?.fill(0);
    let texture = Transcoder::new(&bytes).map_err(|_| broken())?;
    if !matches!(texture.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
        return Err(broken());
    }
    let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| broken())?;
    let (width, height) = texture.base_dimensions();
    RgbaImage::from_raw(width, height, pixels).ok_or_else(broken)
}

fn broken() -> Cause {
    Cause::Malformed("its KTX2 data is broken, or is neither ETC1S nor UASTC".into())
}
