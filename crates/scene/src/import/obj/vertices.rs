//! Gathers triangles by material. Corners that are alike in every way share a vertex.

use std::collections::HashMap;
use std::num::NonZeroU32;

/// Places among the file's positions, UVs and normals. The last two count from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<NonZeroU32>,
    pub normal: Option<NonZeroU32>,
    /// Only a corner with no normal of its own has one.
    pub smoothing: Option<NonZeroU32>,
}

/// The triangles of one material.
#[derive(Default)]
pub struct Part {
    pub vertices: Vec<Corner>,
    pub indices: Vec<u32>,
}

#[derive(Default)]
pub struct Parts {
    by_material: Vec<Part>,
    /// The material and vertex that first used each position. Most corners are found here, with no hashing.
    first_uses: Vec<Option<[u32; 2]>>,
    later_uses: HashMap<(u32, Corner), u32>,
}

impl Parts {
    pub fn add(&mut self, material: u32, corner: Corner) {
        let part = grown_to(&mut self.by_material, material);
        let new = part.vertices.len() as u32;
        let [first_material, first] = *grown_to(&mut self.first_uses, corner.position).get_or_insert([material, new]);
        let is_first = first_material == material && (first == new || part.vertices[first as usize] == corner);
        let vertex = if is_first { first } else { *self.later_uses.entry((material, corner)).or_insert(new) };
        if vertex == new {
            part.vertices.push(corner);
        }
        part.indices.push(vertex);
    }

    /// By the index of their material. Some may be empty.
    pub fn finish(self) -> Vec<Part> {
        self.by_material
    }
}

fn grown_to<T: Default>(list: &mut Vec<T>, index: u32) -> &mut T {
    if list.len() <= index as usize {
        list.resize_with(index as usize + 1, T::default);
    }
    &mut list[index as usize]
}
