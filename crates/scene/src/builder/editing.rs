//! Moves, colours and joins shapes.

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::Mesh;
use crate::procedural::linear;

const WHITE: [u8; 4] = [255; 4];

impl Mesh {
    /// With this material.
    pub fn of(self, material: usize) -> Self {
        Self { material, ..self }
    }

    pub fn transformed(mut self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or_zero());
        if transform.matrix3.determinant() < 0.0 {
            self.indices.reverse();
        }
        self
    }

    pub fn moved(self, by: impl Into<Vec3>) -> Self {
        self.transformed(Affine3A::from_translation(by.into()))
    }

    pub fn scaled(self, by: impl Into<Vec3>) -> Self {
        self.transformed(Affine3A::from_scale(by.into()))
    }

    /// Turned about a unit axis through the origin.
    pub fn turned(self, axis: Vec3, degrees: f32) -> Self {
        self.transformed(Affine3A::from_quat(Quat::from_axis_angle(axis, degrees.to_radians())))
    }

    /// With each vertex's colour multiplied by a linear colour, given its position.
    pub fn tinted(mut self, tint: impl Fn(Vec3) -> Vec3) -> Self {
        self.colours.resize(self.positions.len(), WHITE);
        for (colour, &position) in self.colours.iter_mut().zip(&self.positions) {
            for (channel, factor) in colour.iter_mut().zip(tint(position).to_array()) {
                *channel = (f32::from(*channel) * factor).round() as u8;
            }
        }
        self
    }

    /// Tinted all over with an sRGB colour, written `0xRRGGBB`.
    pub fn coloured(self, colour: u32) -> Self {
        let colour = linear(colour);
        self.tinted(|_| colour)
    }

    /// With its texture projected along the axis nearest to each normal, repeating every `period`.
    pub fn box_mapped(mut self, period: f32) -> Self {
        let project = |(at, normal): (&Vec3, &Vec3)| match normal.abs().max_position() {
            0 => Vec2::new(at.z, -at.y),
            1 => Vec2::new(at.x, at.z),
            _ => Vec2::new(at.x, -at.y),
        };
        self.uvs = self.positions.iter().zip(&self.normals).map(|vertex| project(vertex) / period).collect();
        self
    }

    /// One mesh of several, with the material of the first. All or none have a skin, and only a lone one has morphs.
    pub fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        let join = |mut whole: Self, part: Self| {
            let (first, total) = (whole.positions.len(), whole.positions.len() + part.positions.len());
            append(&mut whole.normals, part.normals, first..total, Vec3::ZERO);
            append(&mut whole.uvs, part.uvs, first..total, Vec2::ZERO);
            append(&mut whole.colours, part.colours, first..total, WHITE);
            whole.skin.extend(part.skin);
            whole.positions.extend(part.positions);
            whole.indices.extend(part.indices.iter().map(|index| index + first as u32));
            whole
        };
        parts.into_iter().reduce(join).unwrap_or_default()
    }
}

/// Where only one side has the attribute, the other's vertices get the neutral value.
fn append<T: Clone>(whole: &mut Vec<T>, part: Vec<T>, places: std::ops::Range<usize>, neutral: T) {
    if !(whole.is_empty() && part.is_empty()) {
        whole.resize(places.start, neutral.clone());
        whole.extend(part);
        whole.resize(places.end, neutral);
    }
}
