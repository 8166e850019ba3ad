//! Skins and morphs on the GPU. Every figure is deformed once for each pose, and later passes read the result.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use shadowlab_scene::{Influence, Mesh, Pose, Scene};
use wgpu::BufferUsages;

use super::figures::Figures;
use super::geometry::normals;
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Program, Workgroups};

/// The threads in a workgroup of `passes/deform.wgsl`.
const BLOCK: usize = 64;

pub struct Deformer {
    /// Of all figures, as they were last deformed.
    pub positions: Buffer,
    pub normals: Buffer,
    /// One, unless the shapes of all figures are too large to bind together.
    dispatches: Vec<Dispatch>,
}

struct Dispatch {
    /// Those of [`Sources`], in order.
    buffers: [Buffer; 4],
    block_count: u32,
}

#[derive(Default)]
struct Sources {
    shapes: Vec<[Vec4; 2]>,
    skins: Vec<Influence>,
    figures: Vec<PackedFigure>,
    /// For each workgroup, a figure and the first of its vertices to deform.
    blocks: Vec<[u32; 2]>,
}

/// `Figure` in `passes/deform.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedFigure {
    first_shape: u32,
    first_influence: u32,
    first_vertex: u32,
    vertex_count: u32,
    first_weight: u32,
    morph_count: u32,
    first_joint: u32,
    joint_count: u32,
}

/// The vertices at rest, and then the changes of each morph.
fn shapes(scene: &Scene, mesh: &Mesh) -> Vec<[Vec4; 2]> {
    let rest = mesh.positions.iter().zip(normals(scene, mesh)).map(|(position, normal)| [position.extend(0.0), normal]);
    let part = |values: &[Vec3], at: usize| values.get(at).copied().unwrap_or_default().extend(0.0);
    let changes = mesh
        .morphs
        .iter()
        .flat_map(|morph| (0..mesh.positions.len()).map(|at| [part(&morph.positions, at), part(&morph.normals, at)]));
    rest.chain(changes).collect()
}

/// Where each figure's morph weights and joints are among those of a whole pose. It is the same at every time.
fn places_in(pose: &Pose) -> Vec<PackedFigure> {
    let (mut places, mut first_weight, mut first_joint) = (Vec::new(), 0, 0);
    for deformation in &pose.deformed {
        let (morph_count, joint_count) = (deformation.morph_weights.len() as u32, deformation.joints.len() as u32);
        places.push(PackedFigure { first_weight, morph_count, first_joint, joint_count, ..Zeroable::zeroed() });
        (first_weight, first_joint) = (first_weight + morph_count, first_joint + joint_count);
    }
    places
}

impl Sources {
    fn upload(self, gpu: &Gpu) -> Result<Dispatch> {
        let buffers = [
            gpu.storage("morphs", &self.shapes)?,
            gpu.storage("skins", &self.skins)?,
            gpu.storage("deforming meshes", &self.figures)?,
            gpu.storage("deforming meshes", &self.blocks)?,
        ];
        Ok(Dispatch { buffers, block_count: self.blocks.len() as u32 })
    }
}

impl Deformer {
    pub fn new(gpu: &Gpu, scene: &Scene, figures: &Figures) -> Result<Self> {
        let output = |label, stride: usize| {
            let (bytes, usage) =
                ((stride * figures.vertex_count) as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            gpu.check_storage(label, bytes).map(|()| gpu.unpooled_buffer(label, bytes, usage))
        };
        let (positions, normals) = (output("deformed positions", size_of::<Vec3>())?, output("deformed normals", 8)?);
        let pose = scene.animation.pose(0.0);
        let joint_count: usize = pose.deformed.iter().map(|deformation| deformation.joints.len()).sum();
        gpu.check_storage("joints", (joint_count * size_of::<[Vec4; 3]>()) as u64)?;

        let (places, mut dispatches, mut sources) = (places_in(&pose), Vec::new(), Sources::default());
        for (original, copies) in figures.by_original() {
            let mesh = &scene.meshes[original];
            let shapes = shapes(scene, mesh);
            let bytes = size_of_val(&sources.shapes[..]) + size_of_val(&shapes[..]);
            if gpu.check_storage("morphs", bytes as u64).is_err() {
                dispatches.push(std::mem::take(&mut sources).upload(gpu)?);
            }
            for figure in copies {
                let (number, firsts) = (sources.figures.len() as u32, (0..mesh.positions.len() as u32).step_by(BLOCK));
                sources.blocks.extend(firsts.map(|first| [number, first]));
                sources.figures.push(PackedFigure {
                    first_shape: sources.shapes.len() as u32,
                    first_influence: sources.skins.len() as u32,
                    first_vertex: figure.vertices.start as u32,
                    vertex_count: figure.vertices.len() as u32,
                    ..places[figure.number]
                });
            }
            sources.shapes.extend(shapes);
            sources.skins.extend(&mesh.skin);
        }
        if !sources.blocks.is_empty() {
            dispatches.push(sources.upload(gpu)?);
        }
        Ok(Self { positions, normals, dispatches })
    }

    pub fn run(&self, commands: &mut Commands, pose: &Pose) {
        if self.dispatches.is_empty() {
            return;
        }
        let gpu = commands.gpu;
        let rows = |joint: &Mat4| [0, 1, 2].map(|row| joint.row(row));
        let joints: Vec<_> = pose.deformed.iter().flat_map(|figure| &figure.joints).map(rows).collect();
        let weights: Vec<_> = pose.deformed.iter().flat_map(|figure| &figure.morph_weights).copied().collect();
        let posed = [
            gpu.upload("morph weights", &weights, BufferUsages::STORAGE).read(),
            gpu.upload("joints", &joints, BufferUsages::STORAGE).read(),
            self.positions.write(),
            self.normals.write(),
        ];
        for Dispatch { buffers, block_count } in &self.dispatches {
            let (sources, size) = (buffers.each_ref().map(Buffer::read), Workgroups::numbered(*block_count));
            commands.compute(&Program::new("passes/deform.wgsl"), "deform", &[&sources, &posed], size);
        }
    }
}
