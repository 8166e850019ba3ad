//! Culling on the GPU, and drawing what is left: one instanced, indirect draw for each chunk.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use shadowlab_scene::{Bounds, Deformation, Instance, Scene};
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use super::chunks::Chunk;
use super::sectors::Sectors;
use super::textures::Paint;
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Program, RenderPass, Workgroups};

/// The threads in a workgroup of `passes/cull.wgsl`.
const BLOCK: u32 = 64;
const DRAW_BYTES: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

pub struct DrawList {
    chunks: Buffer,
    chunk_count: u32,
    /// Every chunk of every instance.
    pairs: Buffer,
    pair_count: u32,
    sector_pairs: Vec<Range<u32>>,
    batches: BTreeMap<Batch, Range<u32>>,
    /// The one chunk of each mesh that deforms.
    deforming: HashMap<usize, (u32, PackedChunk)>,
}

/// What a run of draws has in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    pub paint: Paint,
    mirrored: bool,
}

impl Batch {
    pub fn primitive(&self, cull_mode: Option<wgpu::Face>) -> wgpu::PrimitiveState {
        let front_face = if self.mirrored && cull_mode.is_some() { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
        wgpu::PrimitiveState { front_face, cull_mode, ..Default::default() }
    }
}

#[derive(Clone, Copy)]
pub struct CullOptions {
    pub view_count: u32,
    pub enabled: bool,
    pub keep_near: bool,
}

/// For each view, the draws and the instances that they list.
pub struct Culled {
    draws: Buffer,
    instances: Buffer,
}

/// `Chunk` in `passes/cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedChunk {
    centre: Vec3,
    first_index: u32,
    half_size: Vec3,
    index_count: u32,
    first_slot: u32,
    padding: [u32; 3],
}

impl PackedChunk {
    fn around(self, bounds: &Bounds) -> Self {
        Self { centre: bounds.centre().as_vec3(), half_size: (bounds.size() / 2.0).as_vec3(), ..self }
    }
}

impl DrawList {
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        sectors: &Sectors,
        mesh_chunks: &[Vec<Chunk>],
        paint: impl Fn(usize) -> Paint,
    ) -> Result<Self> {
        let group_of = |Instance { mesh, world_from_mesh }: &Instance| {
            (Batch { paint: paint(*mesh), mirrored: world_from_mesh.matrix3.determinant() < 0.0 }, *mesh)
        };
        let mut instance_counts = BTreeMap::<_, u32>::new();
        for instance in &scene.instances {
            *instance_counts.entry(group_of(instance)).or_default() += 1;
        }

        let (mut chunks, mut first_slot) = (Vec::new(), 0);
        let (mut group_chunks, mut batches, mut deforming) = (BTreeMap::new(), BTreeMap::new(), HashMap::new());
        for ((batch, mesh), instance_count) in instance_counts {
            let first = chunks.len() as u32;
            for Chunk { indices, bounds } in &mesh_chunks[mesh] {
                let chunk = PackedChunk {
                    first_index: indices.start,
                    index_count: indices.len() as u32,
                    first_slot,
                    ..Zeroable::zeroed()
                };
                deforming.extend(scene.meshes[mesh].deforms().then_some((mesh, (first, chunk))));
                chunks.push(chunk.around(bounds));
                first_slot += instance_count;
            }
            group_chunks.insert((batch, mesh), first..chunks.len() as u32);
            batches.entry(batch).or_insert(first..first).end = chunks.len() as u32;
        }

        let (mut pairs, mut sector_pairs) = (Vec::new(), Vec::new());
        for members in &sectors.members {
            let first = pairs.len() as u32;
            for &instance in members {
                pairs.extend(
                    group_chunks[&group_of(&scene.instances[instance as usize])].clone().map(|chunk| [instance, chunk]),
                );
            }
            sector_pairs.push(first..pairs.len() as u32);
        }
        Ok(Self {
            chunks: gpu.storage("chunks", &chunks)?,
            chunk_count: chunks.len() as u32,
            pairs: gpu.storage("instanced chunks", &pairs)?,
            pair_count: pairs.len() as u32,
            sector_pairs,
            batches,
            deforming,
        })
    }

    pub fn set_bounds(&self, gpu: &Gpu, deformation: &Deformation) {
        if let Some((at, chunk)) = self.deforming.get(&deformation.mesh) {
            let offset = u64::from(*at) * size_of::<PackedChunk>() as u64;
            gpu.queue.write_buffer(&self.chunks, offset, bytemuck::bytes_of(&chunk.around(&deformation.bounds)));
        }
    }

    pub fn cull(
        &self,
        commands: &mut Commands,
        placements: &Buffer,
        views: &Buffer,
        sectors_in_use: impl Iterator<Item = bool>,
        options: CullOptions,
    ) -> Result<Culled> {
        let (gpu, view_count) = (commands.gpu, options.view_count);
        let in_use =
            self.sector_pairs.iter().zip(sectors_in_use).filter(|(pairs, in_use)| *in_use && !pairs.is_empty());
        let mut blocks: Vec<u32> =
            in_use.flat_map(|(pairs, _)| pairs.start / BLOCK..pairs.end.div_ceil(BLOCK)).collect();
        blocks.dedup();

        let scratch = |label, bytes_each: u64, usage| {
            let bytes = bytes_each * u64::from(view_count);
            gpu.check_storage(label, bytes).map(|()| gpu.buffer(label, bytes, BufferUsages::STORAGE | usage))
        };
        let draws = scratch("draws", DRAW_BYTES * u64::from(self.chunk_count), BufferUsages::INDIRECT)?;
        let instances = scratch("visible instances", 4 * u64::from(self.pair_count), BufferUsages::VERTEX)?;
        let (enabled, keep_near) = (options.enabled.into(), options.keep_near.into());
        let group = [
            gpu.uniform(&[
                view_count,
                self.chunk_count,
                self.pair_count,
                blocks.len() as u32,
                enabled,
                keep_near,
                0,
                0,
            ]),
            views.read(),
            placements.read(),
            self.chunks.read(),
            self.pairs.read(),
            gpu.storage("sectors", &blocks)?.read(),
            draws.write(),
            instances.write(),
        ];
        let program = Program::new("passes/cull.wgsl");
        commands.compute(
            &program,
            "reset_draws",
            &[&group],
            Workgroups::numbered((self.chunk_count * view_count).div_ceil(BLOCK)),
        );
        commands.compute(&program, "cull", &[&group], Workgroups::numbered(blocks.len() as u32));
        Ok(Culled { draws, instances })
    }

    /// Draws one view. `prepare` sets the pipeline of each batch.
    pub fn draw(&self, pass: &mut RenderPass, culled: &Culled, view: u32, prepare: impl Fn(&mut RenderPass, &Batch)) {
        pass.raw.set_vertex_buffer(0, culled.instances.slice(..));
        for (batch, chunks) in &self.batches {
            prepare(pass, batch);
            let offset = u64::from(view * self.chunk_count + chunks.start) * DRAW_BYTES;
            pass.raw.multi_draw_indexed_indirect(&culled.draws, offset, chunks.len() as u32);
        }
    }
}
