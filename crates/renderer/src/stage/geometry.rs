//! The vertices and indices of every mesh, in shared buffers. Positions are a stream of their own, so that the depth
//! pass reads nothing else.

use bytemuck::{Pod, Zeroable};
use glam::{I16Vec4, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use shadowlab_scene::{Mesh, Scene};
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::bends::{Bend, bends};
use super::chunks::{Chunk, Chunked};
use super::figures::{Figure, Figures};
use super::optimise;
use super::textures::has_holes;
use crate::gpu::{Buffer, Gpu, RenderPass};
use crate::{Error, Result};

/// At rest. A copy of a figure has no part in it.
pub struct Geometry {
    positions: Buffer,
    normals: Buffer,
    paint: Buffer,
    indices: Buffer,
    /// For each mesh.
    first_vertices: Vec<usize>,
}

/// The chunks of each mesh that is not a copy, with their places in the shared index buffer.
pub struct MeshChunks {
    pub surfaces: Vec<Vec<Chunk>>,
    pub casters: Vec<Vec<Chunk>>,
}

impl MeshChunks {
    /// The casters in their smallest pieces, if any has more than one.
    pub fn pieces(&self) -> Option<Vec<Vec<Chunk>>> {
        let are_any = self.casters.iter().flatten().any(|chunk| chunk.pieces.len() > 1);
        are_any.then(|| self.casters.iter().map(|mesh| mesh.iter().flat_map(Chunk::in_pieces).collect()).collect())
    }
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
}

impl Streams {
    pub fn layouts(self) -> &'static [Option<VertexBufferLayout<'static>>] {
        const fn stream<T>(
            step_mode: VertexStepMode,
            attributes: &[wgpu::VertexAttribute],
        ) -> Option<VertexBufferLayout<'_>> {
            Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
        }
        static LAYOUTS: [Option<VertexBufferLayout>; 4] = [
            stream::<[u32; 2]>(VertexStepMode::Instance, &vertex_attr_array![0 => Uint32x2]),
            stream::<Vec3>(VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
            stream::<Paint>(VertexStepMode::Vertex, &vertex_attr_array![2 => Float32x2, 3 => Unorm8x4]),
            stream::<I16Vec4>(VertexStepMode::Vertex, &vertex_attr_array![4 => Snorm16x4]),
        ];
        &LAYOUTS[..self as usize]
    }
}

/// Chunks are small enough to cull well, and large enough that a scene has at most about this many instances of them.
const CHUNK_BUDGET: u64 = 1 << 20;
const CASTER_CHUNK: u64 = 1024;
const SURFACE_CHUNK: u64 = 4096;
/// A lamp's face takes in little of a mesh that is spread over a level, so for the atlas the chunks of a mesh with only a
/// few copies are cut into pieces. Each is a draw, so a scene has at most a few thousand.
const PIECE: usize = 96;
const MOST_PIECES: usize = 2048;
const MOST_COPIES_IN_PIECES: usize = 4;

/// Ordering and simplifying take about a second for each million triangles, so only this many get them: those of the
/// meshes that are drawn most.
const REFINED_TRIANGLES: usize = 600_000;

/// How many instances each mesh is drawn for.
fn copies(scene: &Scene, figures: &Figures) -> Vec<usize> {
    let mut drawn = vec![0; scene.meshes.len()];
    scene.instances.iter().for_each(|instance| drawn[figures.originals[instance.mesh]] += 1);
    drawn
}

fn worth_refining(scene: &Scene, figures: &Figures, drawn: &[usize]) -> Vec<bool> {
    let mut order: Vec<_> = figures.distinct(scene).map(|(index, _)| index).collect();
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
fn chunked(
    scene: &Scene,
    mesh: &Mesh,
    bends: &[Bend],
    least_chunk: u64,
    is_refined: bool,
) -> (Chunked, Option<Chunked>) {
    let size = |usual: u64| usual.max(least_chunk) as usize;
    if !is_refined {
        return (Chunked::new(&mesh.positions, &mesh.indices, size(SURFACE_CHUNK)), None);
    }
    let ordered = || optimise::for_vertex_cache(mesh, &mesh.indices);
    if has_holes(scene, mesh) {
        return (Chunked::new(&mesh.positions, &ordered(), size(CASTER_CHUNK)), None);
    }
    rayon::join(
        || Chunked::new(&mesh.positions, &ordered(), size(SURFACE_CHUNK)),
        || Some(Chunked::for_depth(mesh, bends, size(CASTER_CHUNK))),
    )
}

impl Geometry {
    pub fn new(gpu: &Gpu, scene: &Scene, figures: &Figures) -> Result<(Self, MeshChunks)> {
        let (originals, meshes): (Vec<_>, Vec<_>) = figures.distinct(scene).unzip();
        let total = |count: fn(&Mesh) -> usize| meshes.iter().copied().map(count).sum::<usize>() as u64;
        let (vertex_count, index_count) =
            (total(|mesh| mesh.positions.len()), total(|mesh| mesh.indices.len()) + 9 * REFINED_TRIANGLES as u64);
        let limit = gpu.device.limits().max_buffer_size.min(u32::MAX.into());
        Error::check_bytes("the scene's geometry", (vertex_count * 12).max(index_count * 4), limit)?;

        let copies = copies(scene, figures);
        let (least_chunk, refined) =
            (4 * scene.triangle_count() / CHUNK_BUDGET, worth_refining(scene, figures, &copies));
        let piece = PIECE.max(total(|mesh| mesh.indices.len() / 3) as usize / MOST_PIECES);
        let bends = bends(scene, figures, |index| refined[index] && !has_holes(scene, &scene.meshes[index]));
        let cut = |&index: &usize| {
            let (mesh, bends) = (&scene.meshes[index], bends.get(&index).map_or(&[][..], Vec::as_slice));
            let (mut surfaces, mut casters) = chunked(scene, mesh, bends, least_chunk, refined[index]);
            if figures.of_mesh[index].is_some() {
                casters.iter_mut().chain([&mut surfaces]).for_each(|chunked| chunked.add_hulls(mesh));
            } else if copies[index] <= MOST_COPIES_IN_PIECES && piece < CASTER_CHUNK as usize {
                casters.as_mut().unwrap_or(&mut surfaces).cut_pieces(&mesh.positions, piece);
            }
            (index, surfaces, casters)
        };
        let none = vec![Vec::new(); scene.meshes.len()];
        let mut chunks = MeshChunks { surfaces: none.clone(), casters: none };
        let (mut first_vertices, mut first_vertex, mut indices) = (vec![0; scene.meshes.len()], 0, Vec::new());
        for (index, surfaces, casters) in originals.par_iter().map(cut).collect::<Vec<_>>() {
            let mut append = |chunked: Chunked| -> Vec<Chunk> {
                let first = indices.len() as u32;
                indices.extend(chunked.indices.iter().map(|index| index + first_vertex as u32));
                let moved =
                    |chunk: Chunk| Chunk { indices: chunk.indices.start + first..chunk.indices.end + first, ..chunk };
                chunked.chunks.into_iter().map(moved).collect()
            };
            let surfaces = append(surfaces);
            chunks.casters[index] = casters.map_or_else(|| surfaces.clone(), append);
            chunks.surfaces[index] = surfaces;
            first_vertices[index] = first_vertex;
            first_vertex += scene.meshes[index].positions.len();
        }
        let indices = flushed(gpu, "indices", indices, BufferUsages::INDEX);

        let geometry = Self {
            positions: stream(gpu, "positions", &meshes, |mesh| mesh.positions.iter().copied()),
            normals: stream(gpu, "normals", &meshes, |mesh| {
                normals(scene, mesh).into_iter().map(|normal| (normal * 32767.0).round().as_i16vec4())
            }),
            paint: stream(gpu, "paint", &meshes, |mesh| {
                (0..mesh.positions.len()).map(|at| Paint {
                    uv: mesh.uvs.get(at).copied().unwrap_or_default(),
                    colour: mesh.colours.get(at).copied().unwrap_or([255; 4]),
                })
            }),
            indices,
            first_vertices,
        };
        Ok((geometry, chunks))
    }

    /// For each mesh, what takes one of the indices that it is drawn by to its own deformed vertex.
    pub fn vertex_shifts(&self, figures: &Figures) -> Vec<u32> {
        let shift = |(figure, &original): (&Option<Figure>, &usize)| {
            figure.as_ref().map_or(0, |figure| figure.vertices.start.wrapping_sub(self.first_vertices[original]) as u32)
        };
        figures.of_mesh.iter().zip(&figures.originals).map(shift).collect()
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
    meshes: &[&'a Mesh],
    of: impl Fn(&'a Mesh) -> Vertices,
) -> Buffer {
    let mut all = Vec::with_capacity(meshes.iter().map(|mesh| mesh.positions.len()).sum());
    all.extend(meshes.iter().copied().flat_map(of));
    flushed(gpu, label, all, BufferUsages::VERTEX)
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
