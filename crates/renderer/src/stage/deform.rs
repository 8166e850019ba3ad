//! Skins and morphs on the GPU. The result replaces the mesh's vertices, so every later pass sees a plain mesh.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use shadowlab_scene::{Deformation, Mesh, Scene};
use wgpu::BufferUsages;

use super::geometry::{Geometry, normals};
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Program, Workgroups};

/// The shapes and the skin of each mesh that deforms.
pub struct Deformer(HashMap<usize, [Buffer; 2]>);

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

impl Deformer {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let deforming = scene.meshes.iter().enumerate().filter(|(_, mesh)| mesh.deforms());
        let upload = |(at, mesh): (usize, &Mesh)| {
            Ok((at, [gpu.storage("morphs", &shapes(scene, mesh))?, gpu.storage("skin", &mesh.skin)?]))
        };
        deforming.map(upload).collect::<Result<_>>().map(Self)
    }

    pub fn run(&self, commands: &mut Commands, geometry: &Geometry, deformation: &Deformation) {
        let Some([shapes, skin]) = self.0.get(&deformation.mesh) else { return };
        let (gpu, vertices) = (commands.gpu, &geometry.vertices[deformation.mesh]);
        // The shared buffers can be too large to bind, so the work is done beside them and copied in.
        let outputs = [(&geometry.positions, 12), (&geometry.normals, 8)].map(|(shared, stride)| {
            let own =
                gpu.buffer("deformed", stride * vertices.len() as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            (own, shared, stride)
        });
        let counts =
            [vertices.len(), deformation.morph_weights.len(), deformation.joints.len(), 0].map(|count| count as u32);
        let group = [
            gpu.uniform(&counts),
            shapes.read(),
            skin.read(),
            gpu.upload("morph weights", &deformation.morph_weights, BufferUsages::STORAGE).read(),
            gpu.upload("joints", &deformation.joints, BufferUsages::STORAGE).read(),
            outputs[0].0.write(),
            outputs[1].0.write(),
        ];
        commands.compute(
            &Program::new("passes/deform.wgsl"),
            "deform",
            &[&group],
            Workgroups::numbered(counts[0].div_ceil(64)),
        );
        for (own, shared, stride) in &outputs {
            commands.encoder.copy_buffer_to_buffer(
                own,
                0,
                shared,
                stride * vertices.start as u64,
                stride * vertices.len() as u64,
            );
        }
    }
}
