//! Shapes that several parts use.

use glam::{Vec2, Vec3};
use shadowlab_scene::Mesh;
use shadowlab_scene::procedural::spaced;

/// A square bar between two points. Its ends are open, for bars that end in something else.
pub fn bar(from: impl Into<Vec3>, to: impl Into<Vec3>, thickness: f32) -> Mesh {
    let (from, to) = (from.into(), to.into());
    let (half, length) = (thickness / 2.0, from.distance(to));
    let side = [[-half, 0.0], [half, 0.0], [half, length], [-half, length]].map(|[x, y]| Vec3::new(x, y, half));
    Mesh::joined([0.0, 90.0, 180.0, 270.0].map(|degrees| Mesh::polygon(&side).turned(Vec3::Y, degrees))).aimed(from, to)
}

/// A round wire through some points.
pub fn wire(points: impl IntoIterator<Item = Vec3>, radius: f32) -> Mesh {
    let points: Vec<_> = points.into_iter().collect();
    let length =
        |ends: &[Vec3]| Mesh::lathe(&[[radius, 0.0], [radius, ends[0].distance(ends[1])]], 4).aimed(ends[0], ends[1]);
    Mesh::joined(points.windows(2).map(length))
}

/// A sloping slab above a line in x and y, from left to right, drawn out between two values of z.
pub fn slope(left: Vec2, right: Vec2, thickness: f32, [back, front]: [f32; 2]) -> Mesh {
    let up = Vec2::Y * thickness;
    Mesh::prism(&[left, right, right + up, left + up].map(Vec2::into), back, front)
}

/// A flat pane at z = 0, from its outline.
pub fn pane(outline: &[Vec2]) -> Mesh {
    Mesh::polygon(&outline.iter().map(|corner| corner.extend(0.0)).collect::<Vec<_>>())
}

/// The points of half a circle round the origin, from right to left.
pub fn arch(radius: f32, segments: u32) -> Vec<Vec2> {
    spaced(0.0, 180.0, segments + 1).map(|degrees| Vec2::from_angle(degrees.to_radians()) * radius).collect()
}

/// The masonry between an arch and a level top, drawn out between two values of z.
pub fn spandrels(arch: &[Vec2], top: f32, [back, front]: [f32; 2]) -> Mesh {
    let slice =
        |ends: &[Vec2]| Mesh::prism(&[ends[1].into(), ends[0].into(), [ends[0].x, top], [ends[1].x, top]], back, front);
    Mesh::joined(arch.windows(2).map(slice))
}

/// A flat ring round the Z axis.
pub fn ring(inner: f32, outer: f32, depth: f32, sides: u32) -> Mesh {
    let half = depth / 2.0;
    Mesh::lathe(&[[inner, -half], [outer, -half], [outer, half], [inner, half], [inner, -half]], sides)
        .turned(Vec3::X, 90.0)
}

/// A lamp's shade on a rod, above a bulb at the origin. It leaves the bulb bare to the sides and below.
pub fn pendant(drop: f32) -> Mesh {
    let shade = Mesh::lathe(&[[0.0, 0.17], [0.24, 0.1], [0.07, 0.24], [0.0, 0.3]], 12);
    Mesh::joined([shade, wire([Vec3::Y * 0.25, Vec3::Y * drop], 0.012)])
}
