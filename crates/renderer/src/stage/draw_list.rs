//! Culling on the GPU, and drawing what is left: one instanced, indirect draw for each chunk.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use rayon::prelude::*;
use shadowlab_scene::{Bounds, Deformation, Hull, Pose, Scene};
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use super::cells::{Cells, Marked};
use super::chunks::Chunk;
use super::figures::Figures;
use super::sectors::Sectors;
use super::textures::{Body, Paint};
use crate::Result;
use crate::gpu::{Binding, Buffer, Commands, Gpu, Program, RenderPass, Workgroups};

/// The threads in a workgroup of `passes/cull.wgsl`.
const BLOCK: u32 = 64;
/// Room for some hundreds of millions of triangles in the pages of a virtual map.
const PAGE_ENTRIES: u64 = 1 << 20;
/// Room for some thousands of millions of triangles in an atlas, within the least limit on a buffer.
const MOST_TILE_ENTRIES: u64 = 1 << 24;
const DRAW_BYTES: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

pub struct DrawList {
    /// Those that are drawn, and then those of each figure as it is posed.
    chunks: Buffer,
    /// Of those that are drawn.
    chunk_count: u32,
    /// Every chunk of every instance.
    pairs: Buffer,
    /// With those that are left out, which keep their slots in a view's list.
    pair_count: u32,
    sector_pairs: Vec<Range<u32>>,
    batches: BTreeMap<Batch, Range<u32>>,
    figures: Vec<FigureChunks>,
}

/// The chunks of one instance that deforms. They have bounds of their own, and are drawn with those of its copies.
struct FigureChunks {
    /// Its place in a pose.
    number: usize,
    at_rest: Vec<(PackedChunk, Arc<Hull>)>,
}

impl FigureChunks {
    fn posed(
        &self,
        Deformation { joints, morph_weights, bounds, .. }: &Deformation,
    ) -> impl Iterator<Item = PackedChunk> {
        // A joint that is scaled up takes the errors of the coarser versions with it.
        let scale_of = |joint: &Mat4| (0..3).map(|axis| joint.col(axis).length()).fold(0.0, f32::max);
        let scale = joints.iter().map(scale_of).fold(1.0, f32::max);
        self.at_rest.iter().map(move |(chunk, hull)| PackedChunk {
            error: chunk.error * scale,
            coarser_error: (chunk.coarser_error * scale).min(f32::MAX),
            ..chunk.around(&hull.posed(joints, morph_weights), bounds)
        })
    }
}

/// What is the same for the camera's list and the lights'.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub scene: &'a Scene,
    pub figures: &'a Figures,
    pub sectors: &'a Sectors,
    /// For each instance.
    pub mirrored: &'a [bool],
}

/// What a run of draws has in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    pub paint: Paint,
    mirrored: bool,
    pub deforms: bool,
}

impl Batch {
    pub fn primitive(&self, cull_mode: Option<wgpu::Face>) -> wgpu::PrimitiveState {
        let front_face = if self.mirrored && cull_mode.is_some() { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
        wgpu::PrimitiveState { front_face, cull_mode, ..Default::default() }
    }
}

/// What the views are.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// Each is drawn by itself.
    Layers,
    /// The levels of a virtual map, whose pool has this side.
    Pages(u32),
    /// Those of the lamps' atlas.
    Tiles,
}

impl Destination {
    /// All the views, as the shaders declare them.
    pub fn bind(self, views: &Buffer) -> Binding {
        if self == Self::Tiles { views.read() } else { views.uniform() }
    }
}

/// A sector to cull and, in the atlas, the slots of the lamp that it is culled for.
pub type SectorInUse = (usize, Range<u32>);

#[derive(Clone, Copy)]
pub struct CullOptions<'a> {
    pub views: &'a Buffer,
    pub destination: Destination,
    pub view_count: u32,
    pub by_view: bool,
    /// Casters in front of the near plane are kept when they will be flattened on to it.
    pub keep_near: bool,
    /// In texels.
    pub coarseness: f32,
    pub figure_coarseness: f32,
    pub cells: &'a Cells,
}

/// For each view, the draws and the instances that they list.
pub struct Culled {
    draws: Buffer,
    entries: Buffer,
}

/// `Culling` in `lib/cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Culling {
    draw_count: u32,
    chunk_count: u32,
    pair_count: u32,
    block_count: u32,
    by_view: u32,
    by_receivers: u32,
    keep_near: u32,
    coarseness: f32,
    halo: Vec2,
    figure_coarseness: f32,
    padding: u32,
}

/// `Chunk` in `lib/cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedChunk {
    centre: Vec3,
    first_index: u32,
    half_size: Vec3,
    index_count: u32,
    first_slot: u32,
    error: f32,
    coarser_error: f32,
    draw: u32,
    mesh_centre: Vec3,
    padding: u32,
    mesh_half_size: Vec3,
    end_padding: u32,
}

impl PackedChunk {
    fn around(self, bounds: &Bounds, mesh: &Bounds) -> Self {
        Self {
            centre: bounds.centre().as_vec3(),
            half_size: (bounds.size() / 2.0).as_vec3(),
            mesh_centre: mesh.centre().as_vec3(),
            mesh_half_size: (mesh.size() / 2.0).as_vec3(),
            ..self
        }
    }
}

impl DrawList {
    pub fn new(
        gpu: &Gpu,
        Cast { scene, figures, sectors, mirrored }: Cast,
        mesh_chunks: &[Vec<Chunk>],
        left_out: &HashSet<usize>,
        paint: impl Fn(usize) -> Paint,
    ) -> Result<Self> {
        let group_of = |instance: usize| {
            let mesh = figures.originals[scene.instances[instance].mesh];
            (Batch { paint: paint(mesh), mirrored: mirrored[instance], deforms: figures.of_mesh[mesh].is_some() }, mesh)
        };
        let mut instance_counts = BTreeMap::<_, u32>::new();
        for instance in 0..scene.instances.len() {
            *instance_counts.entry(group_of(instance)).or_default() += 1;
        }

        let (mut chunks, mut first_slot) = (Vec::new(), 0);
        let (mut group_chunks, mut batches) = (BTreeMap::new(), BTreeMap::new());
        for ((batch, mesh), instance_count) in instance_counts {
            let first = chunks.len() as u32;
            let whole = mesh_chunks[mesh].iter().map(|chunk| chunk.bounds).fold(Bounds::EMPTY, Bounds::union);
            for &Chunk { ref indices, ref bounds, error, coarser_error, .. } in &mesh_chunks[mesh] {
                let chunk = PackedChunk {
                    first_index: indices.start,
                    index_count: indices.len() as u32,
                    first_slot,
                    error,
                    coarser_error,
                    draw: chunks.len() as u32,
                    ..Zeroable::zeroed()
                };
                chunks.push(chunk.around(bounds, &whole));
                first_slot += instance_count;
            }
            group_chunks.insert((batch, mesh), first..chunks.len() as u32);
            batches.entry(batch).or_insert(first..first).end = chunks.len() as u32;
        }

        let chunk_count = chunks.len() as u32;
        let (mut pairs, mut sector_pairs, mut figure_chunks) = (Vec::new(), Vec::new(), Vec::new());
        for members in &sectors.members {
            let first = pairs.len() as u32;
            for &instance in members.iter().filter(|&&instance| !left_out.contains(&(instance as usize))) {
                let group @ (_, original) = group_of(instance as usize);
                let mut own = group_chunks[&group].clone();
                if let Some(figure) = &figures.of_mesh[scene.instances[instance as usize].mesh] {
                    let drawn = own.start as usize..own.end as usize;
                    let hulls = mesh_chunks[original].iter().filter_map(|chunk| chunk.hull.clone());
                    let at_rest = chunks[drawn.clone()].iter().copied().zip(hulls).collect();
                    figure_chunks.push(FigureChunks { number: figure.number, at_rest });
                    own = chunks.len() as u32..(chunks.len() + drawn.len()) as u32;
                    chunks.extend_from_within(drawn);
                }
                pairs.extend(own.map(|chunk| [instance, chunk]));
            }
            sector_pairs.push(first..pairs.len() as u32);
        }
        Ok(Self {
            chunks: gpu.storage("chunks", &chunks)?,
            chunk_count,
            pairs: gpu.storage("instanced chunks", &pairs)?,
            pair_count: first_slot,
            sector_pairs,
            batches,
            figures: figure_chunks,
        })
    }

    /// Bounds the chunks of the figures as they are posed.
    pub fn follow(&self, gpu: &Gpu, pose: &Pose) {
        // Fewer are quicker to do than to share out.
        const FEWEST_TO_A_THREAD: usize = 64;
        let figures = self.figures.par_iter().with_min_len(FEWEST_TO_A_THREAD);
        let posed: Vec<_> = figures.flat_map_iter(|figure| figure.posed(&pose.deformed[figure.number])).collect();
        if !posed.is_empty() {
            let offset = u64::from(self.chunk_count) * size_of::<PackedChunk>() as u64;
            gpu.queue.write_buffer(&self.chunks, offset, bytemuck::cast_slice(&posed));
        }
    }

    pub fn cull(
        &self,
        commands: &mut Commands,
        placements: &Buffer,
        sectors_in_use: impl Iterator<Item = SectorInUse>,
        options: CullOptions,
    ) -> Result<Culled> {
        let (gpu, view_count) = (commands.gpu, options.view_count);
        let runs = |(sector, slots): SectorInUse| {
            let Range { start, end } = self.sector_pairs[sector];
            (start..end)
                .step_by(BLOCK as usize)
                .map(move |first| [first, end.min(first + BLOCK), slots.start, slots.end])
        };
        let blocks: Vec<_> = sectors_in_use.flat_map(runs).collect();

        // Pages and tiles are all in one draw, which lists a chunk once for each that it touches.
        let (draw_count, entry_count) = match options.destination {
            Destination::Layers => (self.chunk_count * view_count, u64::from(self.pair_count) * u64::from(view_count)),
            Destination::Pages(_) => (self.chunk_count + 1, PAGE_ENTRIES + 4 * u64::from(self.pair_count)),
            Destination::Tiles => {
                let tests = |[first, end, first_slot, end_slot]: &[u32; 4]| (end - first) * (end_slot - first_slot);
                // Few of them pass. The size is rounded, so that the pool has one to hand in the next frame.
                let tests = blocks.iter().map(tests).map(u64::from).sum::<u64>();
                (self.chunk_count + 1, tests.next_power_of_two().min(MOST_TILE_ENTRIES))
            }
        };
        let scratch = |label, bytes, usage| {
            gpu.check_storage(label, bytes).map(|()| gpu.buffer(label, bytes, BufferUsages::STORAGE | usage))
        };
        let draws = scratch("draws", DRAW_BYTES * u64::from(draw_count), BufferUsages::INDIRECT)?;
        let entries = scratch("visible instances", 8 * entry_count, BufferUsages::VERTEX)?;
        let culling = Culling {
            draw_count,
            chunk_count: self.chunk_count,
            pair_count: self.pair_count,
            block_count: blocks.len() as u32,
            by_view: options.by_view.into(),
            by_receivers: (options.cells.marked != Marked::Nothing).into(),
            keep_near: options.keep_near.into(),
            coarseness: options.coarseness,
            halo: options.cells.halo,
            figure_coarseness: options.figure_coarseness,
            padding: 0,
        };
        let group = [
            gpu.uniform(&culling),
            options.destination.bind(options.views),
            placements.read(),
            self.chunks.read(),
            self.pairs.read(),
            gpu.storage("sectors", &blocks)?.read(),
            draws.write(),
            entries.write(),
            options.cells.buffer.read(),
        ];
        let (each_draw, each_pair) = (
            Workgroups::numbered(draw_count.div_ceil(BLOCK)),
            Workgroups::numbered(blocks.len() as u32).for_each(view_count),
        );
        let (file, steps) = match options.destination {
            Destination::Pages(_) => (
                "passes/cull_pages.wgsl",
                &[("count_pages", each_pair), ("place_draws", each_draw), ("list_pages", each_pair)][..],
            ),
            Destination::Tiles => (
                "passes/cull_tiles.wgsl",
                &[("count_tiles", each_pair), ("place_draws", each_draw), ("list_tiles", each_pair)][..],
            ),
            Destination::Layers => ("passes/cull.wgsl", &[("cull", each_pair)][..]),
        };
        commands.compute_in_turn(
            "cull",
            &Program::new(file),
            &[&group],
            &[&[("reset_draws", each_draw)], steps].concat(),
        );
        Ok(Culled { draws, entries })
    }

    /// Whether any instance is of glass, listed or not.
    pub fn has_glass(&self) -> bool {
        self.batches.keys().any(|batch| batch.paint.body != Body::Opaque)
    }

    /// Draws one view. `prepare` sets the pipeline of each batch, or returns false to leave it out.
    pub fn draw(
        &self,
        pass: &mut RenderPass,
        culled: &Culled,
        view: u32,
        prepare: impl Fn(&mut RenderPass, &Batch) -> bool,
    ) {
        pass.raw.set_vertex_buffer(0, culled.entries.slice(..));
        for (batch, chunks) in &self.batches {
            if !prepare(pass, batch) {
                continue;
            }
            let offset = u64::from(view * self.chunk_count + chunks.start) * DRAW_BYTES;
            pass.raw.multi_draw_indexed_indirect(&culled.draws, offset, chunks.len() as u32);
        }
    }
}
