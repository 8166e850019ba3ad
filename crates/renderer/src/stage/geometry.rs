//! The vertices and indices of every mesh, in shared buffers. Positions are a stream of their own, so that the depth
//! pass reads nothing else.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{I16Vec4, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use shadowlab_scene::{Mesh, Scene};
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::chunks::{Chunk, Chunked};
use super::optimise;
use super::textures::has_holes;
use crate::gpu::{Buffer, Gpu, RenderPass};
use crate::{Error, Result};

pub struct Geometry {
    pub positions: Buffer,
    pub normals: Buffer,
    paint: Buffer,
    indices: Buffer,
    /// Each mesh's part of the vertex buffers.
    pub vertices: Vec<Range<usize>>,
    /// Those of the meshes that deform come first, so that a copy of them alone has the same indices.
    deforming_vertices: usize,
}

/// The chunks of each mesh, with their places in the shared index buffer.
#[derive(Default)]
pub struct MeshChunks {
    pub surfaces: Vec<Vec<Chunk>>,
    pub casters: Vec<Vec<Chunk>>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Paint {
    uv: Vec2,
    colour: [u8; 4],
}

/// How many of the vertex streams a pipeline reads.
#[derive(Clone, Copy)]
pub enum Streams {
    Positions = 2,
    Painted = 3,
    All = 4,
    /// With the positions of an earlier pose.
    Moving = 5,
}

impl Streams {
    pub fn layouts(self) -> &'static [Option<VertexBufferLayout<'static>>] {
        const fn stream<T>(
            step_mode: VertexStepMode,
            attributes: &[wgpu::VertexAttribute],
        ) -> Option<VertexBufferLayout<'_>> {
            Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
        }
        static LAYOUTS: [Option<VertexBufferLayout>; 5] = [
            stream::<[u32; 2]>(VertexStepMode::Instance, &vertex_attr_array![0 => Uint32x2]),
            stream::<Vec3>(VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
            stream::<Paint>(VertexStepMode::Vertex, &vertex_attr_array![2 => Float32x2, 3 => Unorm8x4]),
            stream::<I16Vec4>(VertexStepMode::Vertex, &vertex_attr_array![4 => Snorm16x4]),
            stream::<Vec3>(VertexStepMode::Vertex, &vertex_attr_array![5 => Float32x3]),
        ];
        &LAYOUTS[..self as usize]
    }
}

/// Chunks are small enough to cull well, and large enough that a scene has at most about this many instances of them.
const CHUNK_BUDGET: u64 = 1 << 20;
const CASTER_CHUNK: u64 = 1024;
const SURFACE_CHUNK: u64 = 4096;

/// Ordering and simplifying take about a second for each million triangles, so only this many get them: those of the
/// meshes that are drawn most.
const REFINED_TRIANGLES: usize = 600_000;

fn worth_refining(scene: &Scene) -> Vec<bool> {
    let mut drawn = vec![0; scene.meshes.len()];
    scene.instances.iter().for_each(|instance| drawn[instance.mesh] += 1);
    let mut order: Vec<_> = (0..drawn.len()).collect();
    order.sort_by_key(|&mesh| std::cmp::Reverse(drawn[mesh]));
    let (mut refined, mut left) = (vec![false; drawn.len()], REFINED_TRIANGLES);
    for mesh in order {
        if let Some(rest) = left.checked_sub(scene.meshes[mesh].indices.len() / 3) {
            (refined[mesh], left) = (true, rest);
        }
    }
    refined
}

/// A mesh's chunks for the camera and, if they are different, for the lights.
fn chunked(scene: &Scene, mesh: &Mesh, least_chunk: u64, is_refined: bool) -> (Chunked, Option<Chunked>) {
    // A mesh that deforms has no fixed parts to cull, and vertices at one place may not stay together.
    let size = |usual: u64| if mesh.deforms() { usize::MAX } else { usual.max(least_chunk) as usize };
    if !is_refined {
        return (Chunked::new(&mesh.positions, &mesh.indices, size(SURFACE_CHUNK)), None);
    }
    let ordered = || optimise::for_vertex_cache(mesh, &mesh.indices);
    if mesh.deforms() || has_holes(scene, mesh) {
        return (Chunked::new(&mesh.positions, &ordered(), size(CASTER_CHUNK)), None);
    }
    rayon::join(
        || Chunked::new(&mesh.positions, &ordered(), size(SURFACE_CHUNK)),
        || Some(Chunked::for_depth(mesh, size(CASTER_CHUNK))),
    )
}

/// The meshes in the order of their vertices.
fn deforming_first(scene: &Scene) -> impl Iterator<Item = (usize, &Mesh)> {
    let those = |deforms| scene.meshes.iter().enumerate().filter(move |(_, mesh)| mesh.deforms() == deforms);
    those(true).chain(those(false))
}

fn vertex_ranges(scene: &Scene) -> Vec<Range<usize>> {
    let (mut ranges, mut first) = (vec![0..0; scene.meshes.len()], 0);
    for (index, mesh) in deforming_first(scene) {
        ranges[index] = first..first + mesh.positions.len();
        first += mesh.positions.len();
    }
    ranges
}

impl Geometry {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<(Self, MeshChunks)> {
        let total = |count: fn(&Mesh) -> usize| scene.meshes.iter().map(count).sum::<usize>() as u64;
        let (vertex_count, index_count) =
            (total(|mesh| mesh.positions.len()), total(|mesh| mesh.indices.len()) + 9 * REFINED_TRIANGLES as u64);
        let limit = gpu.device.limits().max_buffer_size.min(u32::MAX.into());
        Error::check_bytes("the scene's geometry", (vertex_count * 12).max(index_count * 4), limit)?;

        let least_chunk = 4 * scene.triangle_count() / CHUNK_BUDGET;
        let meshes = scene.meshes.par_iter().zip(worth_refining(scene));
        let all: Vec<_> = meshes.map(|(mesh, is_refined)| chunked(scene, mesh, least_chunk, is_refined)).collect();
        let (mut chunks, mut indices, vertices) = (MeshChunks::default(), Vec::new(), vertex_ranges(scene));
        for (own_vertices, (surfaces, casters)) in vertices.iter().zip(all) {
            let first_vertex = own_vertices.start;
            let mut append = |chunked: Chunked| -> Vec<Chunk> {
                let first = indices.len() as u32;
                indices.extend(chunked.indices.iter().map(|index| index + first_vertex as u32));
                let moved =
                    |chunk: Chunk| Chunk { indices: chunk.indices.start + first..chunk.indices.end + first, ..chunk };
                chunked.chunks.into_iter().map(moved).collect()
            };
            let surfaces = append(surfaces);
            chunks.casters.push(casters.map_or_else(|| surfaces.clone(), append));
            chunks.surfaces.push(surfaces);
        }
        let indices = flushed(gpu, "indices", indices, BufferUsages::INDEX);

        let geometry = Self {
            positions: stream(gpu, "positions", scene, |mesh| mesh.positions.iter().copied()),
            normals: stream(gpu, "normals", scene, |mesh| {
                normals(scene, mesh).into_iter().map(|normal| (normal * 32767.0).round().as_i16vec4())
            }),
            paint: stream(gpu, "paint", scene, |mesh| {
                (0..mesh.positions.len()).map(|at| Paint {
                    uv: mesh.uvs.get(at).copied().unwrap_or_default(),
                    colour: mesh.colours.get(at).copied().unwrap_or([255; 4]),
                })
            }),
            indices,
            vertices,
            deforming_vertices: total(|mesh| if mesh.deforms() { mesh.positions.len() } else { 0 }) as usize,
        };
        Ok((geometry, chunks))
    }

    pub fn deforming_position_bytes(&self) -> u64 {
        (self.deforming_vertices * size_of::<Vec3>()) as u64
    }

    /// Binds every stream but the first, which is the list of instances.
    pub fn bind(&self, pass: &mut RenderPass) {
        pass.raw.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (slot, stream) in (1..).zip([&self.positions, &self.paint, &self.normals]) {
            pass.raw.set_vertex_buffer(slot, stream.slice(..));
        }
    }
}

/// Sends a buffer a piece at a time, so that a large scene is never in memory once more as staging.
fn flushed<T: Pod>(gpu: &Gpu, label: &'static str, values: Vec<T>, usage: BufferUsages) -> Buffer {
    const PIECE: usize = 16 << 20;
    let buffer = gpu.unpooled_buffer(label, size_of_val(&values[..]) as u64, usage | BufferUsages::COPY_DST);
    for (offset, piece) in (0..).step_by(PIECE).zip(bytemuck::cast_slice::<T, u8>(&values).chunks(PIECE)) {
        gpu.queue.write_buffer(&buffer, offset, piece);
        gpu.flush();
    }
    buffer
}

fn stream<'a, T: Pod, Vertices: Iterator<Item = T>>(
    gpu: &Gpu,
    label: &'static str,
    scene: &'a Scene,
    of: impl Fn(&'a Mesh) -> Vertices,
) -> Buffer {
    let mut all = Vec::with_capacity(scene.meshes.iter().map(|mesh| mesh.positions.len()).sum());
    all.extend(deforming_first(scene).flat_map(|(_, mesh)| of(mesh)));
    flushed(gpu, label, all, BufferUsages::VERTEX | BufferUsages::COPY_SRC)
}

/// Each unit normal, or zero, with its faceting: the sine of the most by which it differs from its triangles' own.
pub fn normals(scene: &Scene, mesh: &Mesh) -> Vec<Vec4> {
    // Past this, and on foliage, normals were bent for a look, and do not stand for a curve.
    const MOST_FACETING: f32 = 0.35;
    let mut normals: Vec<_> = mesh.normals.iter().map(|normal| normal.normalize_or_zero().extend(0.0)).collect();
    let is_smooth = !normals.is_empty() && scene.materials[mesh.material].alpha_cutoff.is_none();
    for corners in mesh.indices.as_chunks::<3>().0.iter().filter(|_| is_smooth) {
        let [a, b, c] = corners.map(|index| mesh.positions[index as usize]);
        let face = (b - a).cross(c - a).normalize_or_zero();
        for &index in corners {
            let normal = &mut normals[index as usize];
            normal.w = normal.w.max(normal.truncate().cross(face).length().min(MOST_FACETING));
        }
    }
    normals.resize(mesh.positions.len(), Vec4::ZERO);
    normals
}
