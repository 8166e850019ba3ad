//! The cells of a sun's map that visible receivers will read, marked by `passes/mark_cells.wgsl`. Casters are culled
//! against them, and a virtual map keeps only them.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::BufferUsages;

use crate::bias::Terms;
use crate::gpu::{Buffer, Commands, Gpu, Program, Workgroups};
use crate::projection::{Layout, MAX_LAYERS, Plan};
use crate::{Result, Surface};

/// Along each side of a layer. These are as in `lib/cells.wgsl`.
pub(crate) const CELLS: u32 = 64;
const PAGE: u32 = 128;
const COARSENINGS: u32 = 4;
/// The texels along each side of a level of a virtual map.
pub(crate) const VIRTUAL_SIZE: u32 = CELLS * (PAGE - 1);

const CELL_COUNT: u64 = (MAX_LAYERS as u32 * CELLS * CELLS) as u64;
const MARK_BYTES: u64 = COARSENINGS as u64 * CELL_COUNT / 8;
pub(crate) const PAGE_TABLE_BYTES: u64 = 4 * CELL_COUNT;

/// `Marking` in `passes/mark_cells.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Marking {
    layer_count: u32,
    by_depth: u32,
    coarsenings: u32,
    pool_pages: u32,
    border: f32,
    reach_texels: f32,
    reach_metres: f32,
    padding: u32,
}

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
    pub fn read_extents(&self, gpu: &Gpu, layers: u32) -> Result<Vec<Option<(Vec2, f32)>>> {
        let (first, each) = (MARK_BYTES as usize / 4, (CELLS * CELLS) as usize);
        let pages = gpu.read_buffer::<u32>(&self.buffer, first..first + each * layers as usize)?;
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
        let buffer = gpu.buffer(
            "cells",
            MARK_BYTES + table,
            BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC,
        );
        commands.encoder.clear_buffer(&buffer, 0, None);

        let (offset_texels, offset_metres) = bias.largest_offset();
        let marking = gpu.uniform(&Marking {
            layer_count: plan.layer_count(),
            by_depth: (plan.layout == Layout::ByDepth).into(),
            coarsenings,
            pool_pages: (plan.size / PAGE).pow(2),
            border: plan.border.width() as f32,
            reach_texels: reach as f32 + 1.5 + offset_texels,
            reach_metres: offset_metres,
            padding: 0,
        });
        let program = Program::new("passes/mark_cells.wgsl");
        let mut pass = |entry, views, size| {
            commands.compute(&program, entry, &[surface.bindings(), &[marking.clone(), buffer.write(), views]], size)
        };
        pass("mark_cells", views.uniform(), surface.blocks());
        if plan.paged {
            pass("allocate_pages", views.write(), Workgroups::ONE);
        }
        Self { marked, buffer, halo: Vec2::ZERO }
    }
}
