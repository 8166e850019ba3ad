//! Splits a face into triangles.

use earcut::Earcut;
use glam::DVec3;

/// Places among the corners, three to a triangle, wound as the face is.
pub fn triangulate(corners: &[DVec3]) -> Vec<usize> {
    let count = corners.len();
    let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let fan = (2..count).map(|last| [0, last - 1, last]);
    let normal = fan.clone().map(area).sum::<DVec3>().normalize_or_zero();
    let faces_back = |triangle| area(triangle).dot(normal) < 0.0;
    // A fan is right wherever none of its triangles is turned over.
    if !fan.clone().any(faces_back) {
        return fan.flatten().collect();
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = corners.iter().map(|&corner| [across, up].map(|axis| axis.dot(corner - corners[0])));
    let mut places = Vec::new();
    Earcut::new().earcut(flat, &[], &mut places);
    for triangle in places.as_chunks_mut::<3>().0 {
        if faces_back(*triangle) {
            triangle.reverse();
        }
    }
    places
}
