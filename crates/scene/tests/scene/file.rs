//! Writes small glTF files.

use std::io::Cursor;

use base64::Engine;
use bytemuck::Pod;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};
use shadowlab_scene::{Error, Scene};

pub const I16: u32 = 5122;
pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

#[derive(Debug, Clone)]
pub struct File {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl File {
    /// One node that shows one mesh.
    pub fn of(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{}]}],
            "buffers": [{}],
        });
        let mut file = Self { json, bin: Vec::new() };
        file.attribute("POSITION", positions);
        file
    }

    /// The triangle of the origin, +X and +Y.
    pub fn triangle() -> Self {
        Self::of(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
    }

    /// With a field at the top of its JSON set.
    pub fn with(mut self, field: &str, value: Value) -> Self {
        self.json[field] = value;
        self
    }

    /// With these nodes, and no scene to choose among them.
    pub fn with_nodes(self, nodes: Value) -> Self {
        self.with("nodes", nodes).with("scenes", json!([]))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view<T: Pod>(&mut self, data: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": size_of_val(data)});
        self.bin.extend(bytemuck::cast_slice(data));
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, data: &[[T; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(data.as_flattened());
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": data.len(), "type": shape}),
        )
    }

    pub fn floats<const N: usize>(&mut self, data: &[[f32; N]]) -> usize {
        self.accessor(F32, data)
    }

    pub fn attribute<const N: usize>(&mut self, name: &str, data: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.floats(data).into();
    }

    pub fn indexed(mut self, indices: &[u16]) -> Self {
        self.primitive()["indices"] = self.accessor::<u16, 1>(U16, bytemuck::cast_slice(indices)).into();
        self
    }

    /// Adds a clip that drives one property of one node.
    pub fn clip<const N: usize>(&mut self, node: usize, path: &str, kind: &str, times: &[f32], values: &[[f32; N]]) {
        let (input, output) = (self.floats::<1>(bytemuck::cast_slice(times)), self.floats(values));
        let clip = json!({
            "samplers": [{"input": input, "output": output, "interpolation": kind}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        });
        self.push("animations", clip);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.bin.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bin.len()), b"BIN\0", &self.bin].concat()
    }

    pub fn try_open(&self) -> Result<Scene, Error> {
        open_among(&[("test.glb", &self.glb())])
    }

    pub fn open(&self) -> Scene {
        let scene = self.try_open().unwrap();
        crate::checks::assert_valid(&scene);
        scene
    }
}

/// Writes files to one folder, and opens the first.
pub fn open_among(files: &[(&str, &[u8])]) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    shadowlab_scene::open(&folder.path().join(files[0].0), &|_| {})
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// An opaque orange image, two pixels high.
pub fn picture(format: ImageFormat, width: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::DynamicImage::from(RgbaImage::from_pixel(width, 2, Rgba([200, 100, 50, 255])));
    image.to_rgb8().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
