//! The cells of a sun's map that visible receivers will read, marked by `passes/mark_cells.wgsl`. Casters are culled
//! against them, and a virtual map keeps only them.

use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use super::view::MAX_LAYERS;
use crate::Result;
use crate::gpu::{Buffer, Gpu};

/// Along each side of a layer. These are as in `lib/cells.wgsl`.
pub(crate) const CELLS: u32 = 64;
pub(crate) const PAGE: u32 = 128;
pub(crate) const COARSENINGS: u32 = 4;
/// The texels along each side of a level of a virtual map.
pub(crate) const VIRTUAL_SIZE: u32 = CELLS * (PAGE - 1);

const CELL_COUNT: u64 = (MAX_LAYERS as u32 * CELLS * CELLS) as u64;
pub(crate) const MARK_BYTES: u64 = COARSENINGS as u64 * CELL_COUNT / 8;
pub(crate) const PAGE_TABLE_BYTES: u64 = 4 * CELL_COUNT;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marked {
    Nothing,
    Receivers,
    Pages,
}

#[derive(Clone)]
pub(crate) struct Cells {
    pub marked: Marked,
    pub buffer: Buffer,
    /// How far past the marks the map is read: in texels, and as a share of a layer's depth range.
    pub halo: Vec2,
}

impl Cells {
    pub fn unmarked(gpu: &Gpu) -> Self {
        Self { marked: Marked::Nothing, buffer: gpu.buffer("no cells", 0, BufferUsages::STORAGE), halo: Vec2::ZERO }
    }

    /// For each level of a virtual map that has pages, the corner and side of a square round them, as shares of the level.
    pub async fn read_extents(&self, gpu: &Gpu, layers: u32) -> Result<Vec<Option<(Vec2, f32)>>> {
        let (first, each) = (MARK_BYTES as usize / 4, (CELLS * CELLS) as usize);
        let pages = gpu.read_buffer::<u32>(&self.buffer, first..first + each * layers as usize).await?;
        let extent = |pages: &[u32]| {
            let cells =
                (0..).zip(pages).filter(|(_, page)| **page > 0).map(|(at, _)| UVec2::new(at % CELLS, at / CELLS));
            let (low, high) = cells.map(|cell| (cell, cell + 1)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            let side = (high - low).max_element();
            let corner = ((low + high).saturating_sub(UVec2::splat(side)) / 2).min(UVec2::splat(CELLS - side));
            Some((corner.as_vec2() / CELLS as f32, side as f32 / CELLS as f32))
        };
        Ok(pages.chunks(each).map(extent).collect())
    }
}
