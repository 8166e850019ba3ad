//! Refuses a file that requires an extension which is not understood, and names those that are passed over.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::schema::Root;
use crate::import::Cause;

const READ: [&str; 9] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_node_visibility",
    "KHR_animation_pointer",
    "KHR_materials_transmission",
];

/// Parts of the names of those that may change a shadow, though the scene makes sense without them.
const MISSED: [&str; 4] = ["_lights_", "_interactivity", "_transmission", "_displacement"];

/// Parts of the names of those that are about looks or metadata, which change no shadow.
const HARMLESS: [&str; 11] = [
    "_material",
    "_texture",
    "_technique",
    "_packing_",
    "_xmp",
    "_metadata",
    "_features",
    "_outline",
    "_audio",
    "_selectability",
    "_hoverability",
];

/// It gives a warning for each extension that is not read and may change a shadow.
pub fn check(root: &Root) -> Result<Vec<String>, Cause> {
    let on_materials: HashSet<_> =
        root.materials.iter().flat_map(|material| material.extensions.others.keys()).collect();
    let required: HashSet<_> = root.extensions_required.iter().collect();
    let mut warnings = Vec::new();
    for name in root.extensions_required.iter().chain(&root.extensions_used).collect::<IndexSet<_>>() {
        let is_among = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let is_harmless = !is_among(&MISSED) && (is_among(&HARMLESS) || on_materials.contains(name));
        if READ.contains(&name.as_str()) || is_harmless {
            continue;
        }
        if required.contains(name) && !is_among(&MISSED) {
            return Err(Cause::Unsupported(format!("the extension {name:?}")));
        }
        warnings.push(format!("the extension {name:?} is not read, so the scene is shown without it"));
    }
    Ok(warnings)
}
