//! Showing a scene that was not made for this: where to look, and whether shadows have anything to fall on.

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{Bounds, Camera, Instance, Scene};

/// A sheet is this many times as wide as it is thick, or more.
const FLATNESS: f64 = 50.0;
/// A field of at least this many things is looked at from close by, over a patch this many times their height.
const CROWD: usize = 64;
const PATCH_HEIGHTS: f64 = 6.0;
/// About how many triangles are looked at in search of a floor.
const FLOOR_SAMPLES: usize = 1 << 20;

impl Scene {
    /// The scene's own first camera, or else one that shows it well.
    pub fn first_camera(&self) -> Camera {
        self.cameras.first().copied().unwrap_or_else(|| Camera::framing(&self.subject()))
    }

    /// What is worth looking at: the things on a floor and not the floor, and only a patch of a wide field of them.
    pub fn subject(&self) -> Bounds {
        let mut things: Vec<_> = self.instance_bounds().filter(|bounds| !bounds.is_empty()).collect();
        let around = |things: &[Bounds]| things.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let whole = around(&things);
        things.retain(|thing| {
            let size = thing.size();
            size.y * FLATNESS > size.xz().min_element() || size.xz().cmplt(0.7 * whole.size().xz()).any()
        });
        let all = around(&things);
        let from_centre = |place: &DVec3| place.xz().distance(all.centre().xz());
        let middle = things.iter().map(Bounds::centre).min_by(|a, b| from_centre(a).total_cmp(&from_centre(b)));
        let largest = things.iter().map(|thing| thing.size().max_element()).fold(0.0, f64::max);
        match middle {
            None => whole,
            Some(_) if things.len() < CROWD => all,
            Some(middle) => {
                let reach = DVec3::splat((PATCH_HEIGHTS / 2.0 * all.size().y).max(largest));
                Bounds { min: all.min.max(middle - reach), max: all.max.min(middle + reach) }
            }
        }
    }

    /// Whether surfaces that face up, in the lower half of the scene, cover much of its plan.
    pub fn has_floor(&self) -> bool {
        let whole = self.loose_bounds();
        let highest = whole.centre().y + whole.size().length() / FLATNESS;
        let is_floor = |(centre, area): &(DVec3, DVec3)| centre.y <= highest && area.y > 0.7 * area.length();
        let floor: f64 = self.sampled_faces(FLOOR_SAMPLES).filter(is_floor).map(|(_, area)| area.y).sum();
        floor > 0.4 * whole.size().xz().element_product()
    }

    /// The centres of about `count` triangles, each with its normal times the area that it stands for.
    pub(crate) fn sampled_faces(&self, count: usize) -> impl ParallelIterator<Item = (DVec3, DVec3)> {
        let samples_each = (count / self.instances.len().max(1)).max(4);
        self.instances.par_iter().flat_map_iter(move |Instance { mesh, world_from_mesh }| {
            let (mesh, handedness) = (&self.meshes[*mesh], world_from_mesh.matrix3.determinant().signum());
            let stride = mesh.triangles().len().div_ceil(samples_each).max(1);
            mesh.triangles().iter().step_by(stride).map(move |corners| {
                let [a, b, c] = corners.map(|at| world_from_mesh.transform_point3(mesh.positions[at as usize].into()));
                ((a + b + c) / 3.0, handedness * stride as f64 * (b - a).cross(c - a) / 2.0)
            })
        })
    }
}
