//! Whether a file seems to have been made with +Z up. Neither OBJ nor a careless glTF says so, and a guess may be wrong,
//! so it leads only to an offer.

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::{Bounds, Scene};

/// About how many triangles are looked at.
const SAMPLES: usize = 1 << 16;
/// Along each axis, the scene is cut into this many slices.
const SLICES: usize = 32;
/// The cosine of the most that a level face may lean.
const LEVEL: f64 = 0.95;

#[derive(Clone, Copy, PartialEq)]
pub enum UpAxis {
    /// glTF says that +Y is up, so only plain signs count against that.
    Defined,
    Unstated,
}

/// How faces that look along an axis are spread along it. Areas are shares of the scene's outline as seen along it.
struct Profile {
    /// The area of the level faces in each slice, from the lowest.
    level: [f64; SLICES],
    /// What faces up the axis, less what faces down it. A closed shape has none.
    net: f64,
}

impl Profile {
    fn along(axis: usize, faces: &[(DVec3, DVec3)], bounds: &Bounds) -> Self {
        let outline = bounds.size().element_product() / bounds.size()[axis];
        let mut profile = Self { level: [0.0; SLICES], net: 0.0 };
        for (centre, area) in faces {
            let height = (centre[axis] - bounds.min[axis]) / bounds.size()[axis];
            profile.net += area[axis] / outline;
            if area[axis].abs() > LEVEL * area.length() {
                profile.level[((height * SLICES as f64) as usize).min(SLICES - 1)] += area[axis].abs() / outline;
            }
        }
        profile
    }

    /// The most that one of some slices covers.
    fn widest(&self, slices: std::ops::Range<usize>) -> f64 {
        self.level[slices].iter().copied().fold(0.0, f64::max).min(1.0)
    }
}

pub fn seems_z_up(scene: &Scene, stated: UpAxis) -> bool {
    // Whoever placed a camera has seen which way up it is, and so has whoever placed so many things.
    if !scene.cameras.is_empty() || scene.instances.len() > SAMPLES {
        return false;
    }
    let bounds = scene.loose_bounds();
    let (size, plan) = (bounds.size(), bounds.size().xy().min_element());
    // A sheet that faces +Z is as likely to be a picture as a floor.
    if plan <= 0.0 || size.z < 1e-3 * plan {
        return false;
    }
    let faces: Vec<_> = scene.sampled_faces(SAMPLES).collect();
    let [y, z] = [1, 2].map(|axis| Profile::along(axis, &faces, &bounds));
    let (y_floor, z_floor, z_roof) = (y.widest(0..SLICES), z.widest(0..SLICES / 4), z.widest(SLICES / 2..SLICES));
    let [rests_on_y, rests_on_z] = [1, 2].map(|axis| bounds.min[axis].abs() < 0.02 * size[axis]);

    let has_z_ground = z_floor > 0.6 && y_floor.max(z_roof) < 0.6 * z_floor && (rests_on_z || !rests_on_y);
    if stated == UpAxis::Defined {
        // A board of samples in front of a backdrop is shallower.
        return has_z_ground && rests_on_z && size.z > 0.15 * plan;
    }
    let stands_on_origin = rests_on_z && bounds.centre().y.abs() < 0.3 * size.y && y.net < 0.5;
    let is_terrain = z.net > 0.8 && size.z < 0.4 * plan && plan > 20.0 && y_floor < 0.3;
    has_z_ground || stands_on_origin || is_terrain
}
