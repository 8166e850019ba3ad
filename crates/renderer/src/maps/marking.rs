//! Marking the cells of a sun's map that visible receivers will read.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wgpu::BufferUsages;

use super::projection::Layout;
use super::technique::Technique;
use crate::gpu::{Buffer, Commands, Program, Workgroups};
use crate::stage::cells::{COARSENINGS, Cells, MARK_BYTES, Marked, PAGE, PAGE_TABLE_BYTES};
use crate::surface::Surface;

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

/// For a virtual map, it also gives each marked cell a page.
pub(super) fn mark_cells(commands: &mut Commands, surface: &Surface, technique: &Technique, views: &Buffer) -> Cells {
    let (gpu, plan) = (commands.gpu, &technique.plan);
    let (marked, coarsenings, table_bytes) =
        if plan.paged { (Marked::Pages, COARSENINGS, PAGE_TABLE_BYTES) } else { (Marked::Receivers, 1, 16) };
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    let buffer = gpu.buffer("cells", MARK_BYTES + table_bytes, usage);
    commands.encoder.clear_buffer(&buffer, 0, None);

    let marking = gpu.uniform(&Marking {
        layer_count: plan.layer_count(),
        by_depth: (plan.layout == Layout::ByDepth).into(),
        coarsenings,
        pool_pages: (plan.size / PAGE).pow(2),
        border: plan.border.width() as f32,
        reach_texels: technique.recipe.reach as f32 + 1.5 + technique.bias.reach_texels,
        reach_metres: technique.bias.reach_metres,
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
    Cells { marked, buffer, halo: Vec2::ZERO }
}
