//! The cells of a sun's map that visible receivers will read, marked by `passes/mark_cells.wgsl`. Casters are culled
//! against them, and a virtual map keeps only them.

use wgpu::BufferUsages;

use crate::Surface;
use crate::bias::Terms;
use crate::gpu::{Buffer, Commands, Gpu, Program, Workgroups};
use crate::projection::{Layout, MAX_LAYERS, Plan};

/// Along each side of a layer. These are as in `lib/cells.wgsl`.
pub(crate) const CELLS: u32 = 64;
const PAGE: u32 = 128;
const COARSENINGS: u32 = 4;
/// The texels along each side of a level of a virtual map.
pub(crate) const VIRTUAL_SIZE: u32 = CELLS * (PAGE - 1);

const CELL_COUNT: u64 = (MAX_LAYERS as u32 * CELLS * CELLS) as u64;
const MARK_BYTES: u64 = COARSENINGS as u64 * CELL_COUNT / 8;
pub(crate) const PAGE_TABLE_BYTES: u64 = 4 * CELL_COUNT;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marked {
    Nothing,
    Receivers,
    Pages,
}

pub(crate) struct Cells {
    pub marked: Marked,
    pub buffer: Buffer,
}

impl Cells {
    pub fn unmarked(gpu: &Gpu) -> Self {
        Self { marked: Marked::Nothing, buffer: gpu.buffer("no cells", 0, BufferUsages::STORAGE) }
    }

    /// `reach` is the filter's, in texels.
    pub fn mark(
        commands: &mut Commands,
        surface: &Surface,
        plan: &Plan,
        views: &Buffer,
        reach: f64,
        bias: &Terms,
    ) -> Self {
        let gpu = commands.gpu;
        let (marked, coarsenings, table) =
            if plan.paged { (Marked::Pages, COARSENINGS, PAGE_TABLE_BYTES) } else { (Marked::Receivers, 1, 16) };
        let buffer = gpu.buffer("cells", MARK_BYTES + table, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        commands.encoder.clear_buffer(&buffer, 0, None);

        let (offset_texels, offset_metres) = bias.largest_offset();
        let counts =
            [plan.layer_count(), (plan.layout == Layout::ByDepth).into(), coarsenings, (plan.size / PAGE).pow(2)];
        let reaches =
            [plan.border.width() as f32, reach as f32 + 1.5 + offset_texels, offset_metres, 0.0].map(f32::to_bits);
        let (program, marking) = (Program::new("passes/mark_cells.wgsl"), gpu.uniform(&[counts, reaches]));
        let mut pass = |entry, views, size| {
            commands.compute(&program, entry, &[surface.bindings(), &[marking.clone(), buffer.write(), views]], size)
        };
        pass("mark_cells", views.uniform(), surface.blocks());
        if plan.paged {
            pass("allocate_pages", views.write(), Workgroups::ONE);
        }
        Self { marked, buffer }
    }
}
