//! Axis-aligned boxes.

use glam::{BVec3, DAffine3, DVec3};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// To its nearest point, and zero from inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// Bits 0, 1 and 2 of a corner's index choose the high side in x, y and z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|at| DVec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), self.max, self.min))
    }

    /// The box round this one after a transform (Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990).
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let (centre, half) = (transform.transform_point3(self.centre()), transform.matrix3.abs() * self.size() / 2.0);
        Self { min: centre - half, max: centre + half }
    }
}
