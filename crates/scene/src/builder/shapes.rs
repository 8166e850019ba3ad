//! Simple shapes, each with normals and texture coordinates.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::Mesh;

impl Mesh {
    /// A flat convex polygon, anticlockwise from its front. Four corners span the whole texture.
    pub fn polygon(corners: &[Vec3]) -> Self {
        let fan = 2..corners.len();
        let area: Vec3 = fan.clone().map(|at| (corners[at - 1] - corners[0]).cross(corners[at] - corners[0])).sum();
        Self {
            positions: corners.to_vec(),
            normals: vec![area.normalize_or_zero(); corners.len()],
            uvs: [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].into_iter().cycle().take(corners.len()).collect(),
            indices: fan.flat_map(|at| [0, at as u32 - 1, at as u32]).collect(),
            ..Self::default()
        }
    }

    /// A rectangle round the origin that faces up.
    pub fn plane(width: f32, depth: f32) -> Self {
        let corners = [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)];
        Self::polygon(&corners.map(|(x, z)| Vec3::new(x * width, 0.0, z * depth)))
    }

    /// A convex outline, anticlockwise in x and y, drawn out from one z to a greater one.
    pub fn prism(outline: &[[f32; 2]], back: f32, front: f32) -> Self {
        let at = |z| outline.iter().map(move |&[x, y]| Vec3::new(x, y, z));
        let sides = at(back).zip(at(front)).zip(at(back).zip(at(front)).cycle().skip(1));
        let sides = sides.map(|((a, d), (b, c))| Self::polygon(&[a, b, c, d]));
        let ends = [at(front).collect::<Vec<_>>(), at(back).rev().collect()].map(|end| Self::polygon(&end));
        Self::joined(sides.chain(ends))
    }

    /// A box between two opposite corners.
    pub fn cuboid(corner: impl Into<Vec3>, opposite: impl Into<Vec3>) -> Self {
        let (corner, opposite) = (corner.into(), opposite.into());
        let (min, max) = (corner.min(opposite), corner.max(opposite));
        Self::prism(&[[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]], min.z, max.z)
    }

    /// A box that stands on the origin.
    pub fn block(width: f32, height: f32, depth: f32) -> Self {
        Self::cuboid([-width / 2.0, 0.0, -depth / 2.0], [width / 2.0, height, depth / 2.0])
    }

    /// A sheet of cells, given the position and normal at each column and row. Seen from the front, columns run right
    /// and rows run up. Triangles of no area, as at a pole, are left out.
    pub fn grid(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> (Vec3, Vec3)) -> Self {
        let points = || (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        let (positions, normals): (Vec<_>, Vec<_>) = points().map(|(column, row)| vertex(column, row)).unzip();
        let uvs = points().map(|(column, row)| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32));
        let cells = points().filter(|&(column, row)| column < columns && row < rows);
        let triangles = cells.flat_map(|(column, row)| {
            let (low, high) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
            [[low, low + 1, high + 1], [low, high + 1, high]]
        });
        let has_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            a != b && b != c && c != a
        };
        let indices = triangles.filter(has_area).flatten().collect();
        Self { positions, normals, uvs: uvs.collect(), indices, ..Self::default() }
    }

    /// A profile of radii and heights, from the bottom up, spun about the vertical. Gentle bends are shaded smooth.
    pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Self {
        const COS_CREASE: f32 = 0.7;
        let outward = |edge: &[[f32; 2]]| (Vec2::from(edge[0]) - Vec2::from(edge[1])).perp().normalize_or_zero();
        let edges: Vec<_> = profile.windows(2).map(outward).collect();
        let mut rings = Vec::new();
        for (at, &point) in profile.iter().enumerate() {
            match (at.checked_sub(1).map(|below| edges[below]), edges.get(at).copied()) {
                (Some(below), Some(above)) if below.dot(above) > COS_CREASE => {
                    rings.push((point, (below + above).normalize()));
                }
                (below, above) => rings.extend(below.into_iter().chain(above).map(|normal| (point, normal))),
            }
        }
        if rings.is_empty() { Self::default() } else { Self::spun(&rings, sides) }
    }

    fn spun(rings: &[([f32; 2], Vec2)], sides: u32) -> Self {
        Self::grid(sides, rings.len() as u32 - 1, |side, ring| {
            let ([radius, height], normal) = rings[ring as usize];
            let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
            (Vec3::new(radius * sin, height, radius * cos), Vec3::new(normal.x * sin, normal.y, normal.x * cos))
        })
    }

    /// Stands on the origin.
    pub fn cylinder(radius: f32, height: f32, sides: u32) -> Self {
        Self::lathe(&[[0.0, 0.0], [radius, 0.0], [radius, height], [0.0, height]], sides)
    }

    /// Stands on the origin.
    pub fn cone(radius: f32, height: f32, sides: u32) -> Self {
        Self::lathe(&[[0.0, 0.0], [radius, 0.0], [0.0, height]], sides)
    }

    /// Round the origin, and shaded smooth however few its sides.
    pub fn sphere(radius: f32, sides: u32) -> Self {
        let bands = (sides / 2).max(2);
        let ring = |band| {
            let (sin, cos) = (PI * band as f32 / bands as f32).sin_cos();
            let normal = Vec2::new(sin.max(0.0), -cos);
            ((normal * radius).to_array(), normal)
        };
        Self::spun(&(0..=bands).map(ring).collect::<Vec<_>>(), sides)
    }

    /// A ring that lies flat round the origin.
    pub fn torus(radius: f32, tube_radius: f32, sides: u32) -> Self {
        let bands = (sides / 4).max(4);
        let ring = |band| {
            let normal = Vec2::from_angle(TAU * (band % bands) as f32 / bands as f32);
            ((Vec2::X * radius + normal * tube_radius).to_array(), normal)
        };
        Self::spun(&(0..=bands).map(ring).collect::<Vec<_>>(), sides)
    }

    /// A cylinder between two points.
    pub fn rod(from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32, sides: u32) -> Self {
        let (from, to) = (from.into(), to.into());
        Self::cylinder(radius, from.distance(to), sides).aimed(from, to)
    }

    /// With its origin moved to one point, and its vertical aimed at another.
    pub fn aimed(self, from: Vec3, at: Vec3) -> Self {
        let rotation = Quat::from_rotation_arc(Vec3::Y, (at - from).normalize_or(Vec3::Y));
        self.transformed(Affine3A::from_rotation_translation(rotation, from))
    }
}
