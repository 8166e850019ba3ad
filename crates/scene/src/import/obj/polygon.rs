//! Splits a face into triangles.

use std::collections::BTreeSet;

use earcut::Earcut;
use glam::DVec3;

/// Gives `emit` places among the corners, three to a triangle, wound as the face is. A face of n corners always makes
/// n − 2 triangles that use each of its edges once, however bent or tangled it is, so a closed mesh stays closed.
pub fn triangulate(count: usize, corner: impl Fn(usize) -> DVec3, emit: impl FnMut(usize)) {
    let area = |[a, b, c]: [usize; 3]| (corner(b) - corner(a)).cross(corner(c) - corner(a));
    let fan = (2..count).map(|last| [0, last - 1, last]);
    if count == 3 {
        return fan.flatten().for_each(emit);
    }
    let normal = fan.clone().map(area).sum::<DVec3>().normalize_or_zero();
    // A fan is right wherever none of its triangles is turned over.
    if !fan.clone().any(|triangle| area(triangle).dot(normal) < 0.0) {
        return fan.flatten().for_each(emit);
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = (0..count).map(|place| [across, up].map(|axis| axis.dot(corner(place) - corner(0))));
    let mut ears = Vec::<usize>::new();
    Earcut::new().earcut(flat, &[], &mut ears);
    let sides = ears.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    along_chords(count, &sides.map(|(a, b)| (a.min(b), a.max(b))).collect()).into_iter().flatten().for_each(emit);
}

/// Cuts along the chords, and then cuts up whatever they leave. Ear clipping gives up on corners that are repeated or
/// in line, and on edges that cross when seen along the normal.
fn along_chords(count: usize, chords: &BTreeSet<(usize, usize)>) -> Vec<[usize; 3]> {
    let (mut triangles, mut spans) = (Vec::with_capacity(count - 2), vec![(0, count - 1)]);
    while let Some((first, last)) = spans.pop() {
        if last - first >= 2 {
            let longest = chords.range((first, first + 1)..(first, last)).next_back();
            let apex = longest.map_or(first + 1, |&(_, end)| end);
            triangles.push([first, apex, last]);
            spans.extend([(apex, last), (first, apex)]);
        }
    }
    triangles
}
