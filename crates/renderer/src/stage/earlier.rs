//! Where things were at an earlier moment, from which the camera's pass finds how far each point has moved.

use glam::{DAffine3, DMat4, Vec4};
use shadowlab_scene::Instance;
use wgpu::BufferUsages;

use super::deform::Deformer;
use super::placements::write_runs;
use crate::gpu::{Buffer, Commands, Gpu};

/// The rows of a `world_from_mesh`, now minus then.
type Change = [Vec4; 3];

pub struct EarlierPose {
    /// The earlier moment and the later one.
    pub times: [f64; 2],
    /// One for each instance. They are subtracted in `f64`, so a small move far from the origin is not lost.
    pub changes: Buffer,
    /// Of the meshes that deform.
    pub positions: Buffer,
}

impl EarlierPose {
    pub fn new(gpu: &Gpu, instance_count: usize, deformer: &Deformer, times: [f64; 2]) -> Self {
        // A new buffer holds zeros, which is the change of an instance that stands still.
        let buffer = |label, bytes, usage| gpu.unpooled_buffer(label, bytes, usage | BufferUsages::COPY_DST);
        Self {
            times,
            changes: buffer("changes of place", (instance_count * size_of::<Change>()) as u64, BufferUsages::STORAGE),
            positions: buffer("earlier positions", deformer.positions.size(), BufferUsages::STORAGE),
        }
    }

    /// Keeps the vertices as they are deformed at this point of the commands.
    pub fn keep_positions(&self, commands: &mut Commands, deformer: &Deformer) {
        commands.encoder.copy_buffer_to_buffer(&deformer.positions, 0, &self.positions, 0, None);
    }

    pub fn set_changes(&self, gpu: &Gpu, then: &[(usize, DAffine3)], now: &[Instance]) {
        write_runs(gpu, &self.changes, then, |instance, then| -> Change {
            let change = DMat4::from(now[instance].world_from_mesh) - DMat4::from(*then);
            [0, 1, 2].map(|row| change.row(row).as_vec4())
        });
    }
}
