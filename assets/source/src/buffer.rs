//! The binary part of a glTF file, with the views and accessors that describe it.

use glam::{Quat, Vec2, Vec3};
use gltf::json::accessor::{FLOAT, UNSIGNED_BYTE, UNSIGNED_SHORT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};

use crate::Result;

/// Each accessor has a view of its own. The methods give the index of what they add.
#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<T: bytemuck::Pod>(&mut self, values: &[T], shape: &str, component: u32, target: Option<u32>) -> usize {
        let view = self.view(bytemuck::cast_slice(values));
        if let Some(target) = target {
            self.views[view]["target"] = target.into();
        }
        let count = values.len();
        self.accessors.push(json!({ "bufferView": view, "type": shape, "componentType": component, "count": count }));
        self.accessors.len() - 1
    }

    fn with(&mut self, accessor: usize, field: &str, value: Value) -> usize {
        self.accessors[accessor][field] = value;
        accessor
    }

    pub fn positions(&mut self, positions: &[Vec3]) -> usize {
        let accessor = self.accessor(positions, "VEC3", FLOAT, Some(ARRAY_BUFFER));
        self.with(accessor, "min", json!(positions.iter().copied().reduce(Vec3::min)));
        self.with(accessor, "max", json!(positions.iter().copied().reduce(Vec3::max)))
    }

    pub fn normals(&mut self, normals: &[Vec3]) -> usize {
        self.accessor(normals, "VEC3", FLOAT, Some(ARRAY_BUFFER))
    }

    pub fn uvs(&mut self, uvs: &[Vec2]) -> usize {
        self.accessor(uvs, "VEC2", FLOAT, Some(ARRAY_BUFFER))
    }

    pub fn colours(&mut self, colours: &[[u8; 4]]) -> usize {
        let accessor = self.accessor(colours, "VEC4", UNSIGNED_BYTE, Some(ARRAY_BUFFER));
        self.with(accessor, "normalized", true.into())
    }

    pub fn indices(&mut self, indices: &[u32]) -> Result<usize> {
        let short = indices.iter().map(|&index| Ok(u16::try_from(index)?)).collect::<Result<Vec<_>>>()?;
        Ok(self.accessor(&short, "SCALAR", UNSIGNED_SHORT, Some(ELEMENT_ARRAY_BUFFER)))
    }

    pub fn key_times(&mut self, times: &[f32]) -> usize {
        let accessor = self.accessor(times, "SCALAR", FLOAT, None);
        self.with(accessor, "min", json!([times.first()]));
        self.with(accessor, "max", json!([times.last()]))
    }

    pub fn key_positions(&mut self, positions: &[Vec3]) -> usize {
        self.accessor(positions, "VEC3", FLOAT, None)
    }

    pub fn key_rotations(&mut self, rotations: &[Quat]) -> usize {
        self.accessor(rotations, "VEC4", FLOAT, None)
    }
}
