//! How a figure bends. A straight limb at rest needs few triangles, so a coarser version is judged in motion too.

use std::collections::HashMap;

use glam::{Mat4, Vec3};
use rayon::prelude::*;
use shadowlab_scene::{Deformation, Mesh, Scene};

use super::figures::Figures;

/// The simplifier takes 32 numbers for each vertex.
pub const POSES: usize = 10;
const MOMENTS: usize = 32;
/// Of a large crowd, a different few are looked at in each moment.
const COPIES_EACH_MOMENT: usize = 16;
/// Poses are told apart by about this many vertices.
const LANDMARKS: usize = 256;

/// How far a vertex is from its place at rest, in each of some poses.
pub type Bend = [Vec3; POSES];

/// For each vertex of each original that is wanted.
pub fn bends(scene: &Scene, figures: &Figures, is_wanted: impl Fn(usize) -> bool) -> HashMap<usize, Vec<Bend>> {
    let mut wanted = figures.by_original();
    wanted.retain(|(original, _)| is_wanted(*original));
    let mut candidates = vec![Vec::new(); wanted.len()];
    for moment in (0..MOMENTS).filter(|_| !wanted.is_empty()) {
        // By the golden ratio, since even steps could meet a short clip at the same phase each time.
        let pose = scene.animation.pose(scene.animation.duration() * (moment as f64 * 0.618_034).fract());
        for ((_, copies), candidates) in wanted.iter().zip(&mut candidates) {
            let step = copies.len().div_ceil(COPIES_EACH_MOMENT);
            let chosen = copies.iter().skip(moment % step).step_by(step);
            candidates.extend(chosen.map(|figure| pose.deformed[figure.number].clone()));
        }
    }
    let of_original = |((original, _), candidates): (&(usize, _), Vec<Deformation>)| {
        let mesh = &scene.meshes[*original];
        let poses = most_different(mesh, held_in_place(mesh, candidates));
        (*original, (0..mesh.positions.len()).map(|at| poses.each_ref().map(|pose| offset(mesh, pose, at))).collect())
    };
    wanted.par_iter().zip(candidates).map(of_original).collect()
}

fn offset(mesh: &Mesh, pose: &Deformation, vertex: usize) -> Vec3 {
    pose.position(mesh, vertex) - mesh.positions[vertex]
}

/// Takes out the motion of the joint that pulls the most, since to move as a whole is not to bend.
fn held_in_place(mesh: &Mesh, mut poses: Vec<Deformation>) -> Vec<Deformation> {
    let mut pulls = vec![0.0; poses[0].joints.len()];
    mesh.skin.iter().flat_map(|influence| influence.pulls()).for_each(|(joint, weight)| pulls[joint] += weight);
    let Some(main) = (0..pulls.len()).max_by(|&a, &b| pulls[a].total_cmp(&pulls[b])) else { return poses };
    for pose in &mut poses {
        let undone = Some(pose.joints[main].inverse()).filter(Mat4::is_finite).unwrap_or(Mat4::IDENTITY);
        pose.joints.iter_mut().for_each(|joint| *joint = undone * *joint);
    }
    poses
}

/// Each is the farthest from rest and from those before it.
fn most_different(mesh: &Mesh, poses: Vec<Deformation>) -> [Deformation; POSES] {
    let landmarks = (0..mesh.positions.len()).step_by(mesh.positions.len().div_ceil(LANDMARKS).max(1));
    let offsets: Vec<Vec<_>> =
        poses.iter().map(|pose| landmarks.clone().map(|vertex| offset(mesh, pose, vertex)).collect()).collect();
    let apart = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum::<f32>();
    let mut gaps: Vec<_> = offsets.iter().map(|own| apart(own, &[Vec3::ZERO; LANDMARKS])).collect();
    std::array::from_fn(|_| {
        let next = (0..gaps.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0);
        gaps.iter_mut().zip(&offsets).for_each(|(gap, own)| *gap = gap.min(apart(own, &offsets[next])));
        poses[next].clone()
    })
}
