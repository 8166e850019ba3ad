//! Where each instance is. The GPU gets it relative to an origin near the camera, worked out in `f64`.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec3, Vec4};
use rayon::prelude::*;
use shadowlab_scene::{Bounds, Deformation, GlassAlpha, Instance, Mesh, Pose, Scene};

use crate::Result;
use crate::gpu::{Buffer, Gpu};

pub struct Placements {
    pub buffer: Buffer,
    pub instances: Vec<Instance>,
    pub mesh_bounds: Vec<Bounds>,
    /// Whether each instance's triangles are wound the other way, as it is posed.
    pub mirrored: Vec<bool>,
    /// The instances of glass that cast, and a box round each.
    glass: Vec<usize>,
    pub glass_bounds: Vec<Bounds>,
    /// The one instance of each mesh that has a skin.
    skinned: HashMap<usize, usize>,
    /// For each mesh.
    vertex_shifts: Vec<u32>,
    origin: DVec3,
}

/// `Placement` in `lib/placement.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placement {
    rows: [Vec4; 3],
    colour: Vec4,
    alpha_cutoff: f32,
    flags: u32,
    vertex_shift: u32,
    transmission: f32,
}

impl Placement {
    fn new(scene: &Scene, index: usize, instance: &Instance, vertex_shifts: &[u32], origin: DVec3) -> Self {
        let relative = DMat4::from_translation(-origin) * instance.world_from_mesh;
        let material = &scene.materials[scene.meshes[instance.mesh].material];
        let alpha = material.glass.map(|glass| glass.alpha);
        let is_blended = alpha.map_or(material.is_blended, |alpha| alpha == GlassAlpha::Coverage);
        let flags =
            [is_blended, alpha.is_some(), !scene.non_receiving.contains(&index), alpha == Some(GlassAlpha::Frosting)];
        Self {
            rows: [0, 1, 2].map(|row| relative.row(row).as_vec4()),
            colour: material.base_colour,
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            flags: (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum(),
            vertex_shift: vertex_shifts[instance.mesh],
            transmission: material.glass.map_or(0.0, |glass| glass.transmission),
        }
    }

    fn all(scene: &Scene, instances: &[Instance], vertex_shifts: &[u32], origin: DVec3) -> Vec<Self> {
        (0..).zip(instances).map(|(index, instance)| Self::new(scene, index, instance, vertex_shifts, origin)).collect()
    }
}

/// Rewrites the elements of some instances in a buffer that has one for each, with one write for each run of them.
pub fn write_runs<T: Pod>(
    gpu: &Gpu,
    buffer: &Buffer,
    moved: &[(usize, DAffine3)],
    element: impl Fn(usize, &DAffine3) -> T,
) {
    for run in moved.chunk_by(|(before, _), (after, _)| before + 1 == *after) {
        let elements: Vec<_> = run.iter().map(|(instance, place)| element(*instance, place)).collect();
        gpu.queue.write_buffer(buffer, (run[0].0 * size_of::<T>()) as u64, bytemuck::cast_slice(&elements));
    }
}

fn is_mirrored(instance: &Instance) -> bool {
    instance.world_from_mesh.matrix3.determinant() < 0.0
}

impl Placements {
    pub fn new(gpu: &Gpu, scene: &Scene, vertex_shifts: Vec<u32>) -> Result<Self> {
        let meshes = scene.instances.iter().map(|instance| instance.mesh);
        let casts_as_glass = |&at: &usize| {
            scene.materials[scene.meshes[scene.instances[at].mesh].material].glass.is_some()
                && !scene.non_casting.contains(&at)
        };
        let mut placements = Self {
            glass: (0..scene.instances.len()).filter(casts_as_glass).collect(),
            glass_bounds: Vec::new(),
            mirrored: scene.instances.iter().map(is_mirrored).collect(),
            skinned: meshes.zip(0..).filter(|&(mesh, _)| !scene.meshes[mesh].skin.is_empty()).collect(),
            buffer: gpu.storage("instances", &Placement::all(scene, &scene.instances, &vertex_shifts, DVec3::ZERO))?,
            vertex_shifts,
            instances: scene.instances.clone(),
            mesh_bounds: scene.meshes.par_iter().map(Mesh::bounds).collect(),
            origin: DVec3::ZERO,
        };
        placements.bound_glass();
        Ok(placements)
    }

    fn bound_glass(&mut self) {
        self.glass_bounds = self.glass.iter().map(|&instance| self.bounds(instance)).collect();
    }

    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    pub fn bounds(&self, instance: usize) -> Bounds {
        let Instance { mesh, world_from_mesh } = &self.instances[instance];
        let bounds = self.mesh_bounds[*mesh];
        if bounds.is_empty() { bounds } else { bounds.transformed(world_from_mesh) }
    }

    pub fn move_origin(&mut self, gpu: &Gpu, scene: &Scene, origin: DVec3) {
        if std::mem::replace(&mut self.origin, origin) != origin {
            gpu.queue.write_buffer(
                &self.buffer,
                0,
                bytemuck::cast_slice(&Placement::all(scene, &self.instances, &self.vertex_shifts, origin)),
            );
        }
    }

    pub fn apply(&mut self, gpu: &Gpu, scene: &Scene, pose: &Pose) {
        for &(instance, world_from_mesh) in &pose.moved {
            self.instances[instance].world_from_mesh = world_from_mesh;
        }
        write_runs(gpu, &self.buffer, &pose.moved, |at, _| {
            Placement::new(scene, at, &self.instances[at], &self.vertex_shifts, self.origin)
        });
        for deformation in &pose.deformed {
            self.mesh_bounds[deformation.mesh] = deformation.bounds;
        }
        self.bound_glass();
    }

    /// Follows a pose that has been applied, and says whether any instance has turned inside out.
    pub fn follow_mirrors(&mut self, pose: &Pose) -> bool {
        let mut by_skin: HashMap<_, _> = pose.moved.iter().map(|&(instance, _)| (instance, false)).collect();
        for Deformation { mesh, joints, .. } in &pose.deformed {
            // A character that is mirrored to face the other way takes its joints with it.
            let mirrored_joints = joints.iter().filter(|joint| joint.determinant() < 0.0).count();
            by_skin.extend(self.skinned.get(mesh).map(|&instance| (instance, 2 * mirrored_joints > joints.len())));
        }
        let mut has_changed = false;
        for (instance, by_skin) in by_skin {
            let mirrored = is_mirrored(&self.instances[instance]) != by_skin;
            has_changed |= std::mem::replace(&mut self.mirrored[instance], mirrored) != mirrored;
        }
        has_changed
    }
}
