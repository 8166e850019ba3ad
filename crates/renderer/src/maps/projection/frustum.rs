//! Slices of the camera's view.

use glam::{DVec2, DVec3};
use shadowlab_scene::Bounds;

use crate::stage::Shot;

/// The part of the view between two depths.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub shot: &'a Shot,
    pub near: f64,
    pub far: f64,
}

impl Slice<'_> {
    fn half_size_at(&self, depth: f64) -> DVec2 {
        DVec2::new(self.shot.aspect(), 1.0) * self.shot.camera.half_height_at(depth)
    }

    /// In the order of [`Bounds::corners`].
    pub fn corners(&self) -> [DVec3; 8] {
        let camera = &self.shot.camera;
        let unit = Bounds { min: DVec3::new(-1.0, -1.0, self.near), max: DVec3::new(1.0, 1.0, self.far) };
        unit.corners()
            .map(|at| camera.eye + camera.world_from_view() * (at.truncate() * self.half_size_at(at.z)).extend(-at.z))
    }

    /// The centre and radius of the smallest sphere round it. The radius does not change as the camera moves or turns.
    pub fn sphere(&self) -> (DVec3, f64) {
        let [near_square, far_square] = [self.near, self.far].map(|depth| self.half_size_at(depth).length_squared());
        // The point on the axis that is equally far from the near corners and the far ones, unless that is past the end.
        let even = (self.near + self.far + (far_square - near_square) / (self.far - self.near)) / 2.0;
        let depth = even.min(self.far);
        let radius = ((self.far - depth).powi(2) + far_square).sqrt();
        (self.shot.camera.eye + self.shot.camera.forward() * depth, radius)
    }

    /// The corners of the part of it that is inside a box, or its own if there is no such part.
    pub fn corners_within(&self, bounds: &Bounds) -> Vec<DVec3> {
        // A flat scene gets a little thickness, so that its box has six sides.
        let padding = 1e-6 * bounds.size().max_element();
        let (slice, scene) =
            (self.corners(), Bounds { min: bounds.min - padding, max: bounds.max + padding }.corners());
        let inside: Vec<_> = edges_within(&slice, &scene).chain(edges_within(&scene, &slice)).collect();
        if inside.is_empty() || bounds.is_empty() { slice.to_vec() } else { inside }
    }
}

/// The ends of one six-sided solid's edges, clipped to another. Both ways round, these are the corners of their overlap.
fn edges_within(solid: &[DVec3; 8], within: &[DVec3; 8]) -> impl Iterator<Item = DVec3> {
    let centre = within.iter().sum::<DVec3>() / 8.0;
    let planes: Vec<_> = [(1, 2, 4), (2, 4, 1), (4, 1, 2)]
        .into_iter()
        .flat_map(|(across, u, v)| {
            [0, across].map(|side| [side, side + u, side + v, side + u + v].map(|at| within[at]))
        })
        .map(|[a, b, c, d]| {
            let normal = (d - a).cross(c - b);
            (a, normal * normal.dot(centre - a).signum())
        })
        .collect();
    let edges = (0..8).flat_map(|from| {
        [1, 2, 4].into_iter().filter(move |axis| from & axis == 0).map(move |axis| (from, from + axis))
    });
    edges
        .filter_map(move |(from, to)| {
            planes.iter().try_fold([solid[from], solid[to]], |[a, b], (point, inward)| {
                let (height_a, height_b) = (inward.dot(a - *point), inward.dot(b - *point));
                let crossing = a.lerp(b, height_a / (height_a - height_b));
                match (height_a >= 0.0, height_b >= 0.0) {
                    (true, true) => Some([a, b]),
                    (true, false) => Some([a, crossing]),
                    (false, true) => Some([crossing, b]),
                    (false, false) => None,
                }
            })
        })
        .flatten()
}
