//! The formats that the window opens.

use std::path::Path;

/// In the order in which one is picked from several dropped files, which may include a scene's buffers and textures.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Preset,
    Glb,
    Gltf,
    Obj,
    Filter,
    /// A camera's.
    Path,
}

impl Format {
    /// By its extension.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ron" => Some(Self::Preset),
            "glb" => Some(Self::Glb),
            "gltf" => Some(Self::Gltf),
            "obj" => Some(Self::Obj),
            "wgsl" => Some(Self::Filter),
            "csv" | "tsv" => Some(Self::Path),
            _ => None,
        }
    }
}

/// Whether it is of a kind that only a scene's file names: a buffer, materials or an image.
pub fn is_part_of_a_scene(path: &Path) -> bool {
    let kinds = ["bin", "mtl", "png", "jpg", "jpeg", "webp", "ktx2", "tga", "bmp"];
    path.extension().is_some_and(|extension| kinds.iter().any(|kind| extension.eq_ignore_ascii_case(kind)))
}
