//! Writes a level as one glTF binary.

use glam::Vec3;
use gltf::binary::{Glb, Header};
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, REPEAT};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde_json::{Value, json};
use shadowlab_scene::procedural::{linear, spaced};
use shadowlab_scene::{Material, Mesh, Scene, Texture, Wrap};

use crate::Result;
use crate::buffer::Buffer;
use crate::level::{Clip, Content, Lamp, LampKind, Level, Node};

pub fn glb(level: Level) -> Result<Vec<u8>> {
    let Level { name, builder, material_names, props, nodes, clips } = level;
    let (scene, mut buffer) = (builder.finish(), Buffer::default());
    let (mut meshes, mut images) = (Vec::new(), Vec::new());
    for (name, model) in props {
        let primitives = scene.meshes[model.meshes].iter().map(|mesh| primitive(mesh, &scene, &mut buffer));
        meshes.push(json!({ "name": name, "primitives": primitives.collect::<Result<Value>>()? }));
    }
    for texture in &scene.textures {
        images.push(json!({ "mimeType": "image/png", "bufferView": buffer.view(&png(texture)?) }));
    }
    let materials = material_names.iter().map(|(&index, name)| material(name, &scene.materials[index]));
    let textures = (0..images.len()).map(|index| json!({ "source": index, "sampler": index }));
    let graph = Graph::of(&nodes);
    let animations: Value = clips.iter().map(|clip| animation(clip, nodes[clip.node].name, &mut buffer)).collect();
    let root = json!({
        "asset": { "version": "2.0", "generator": "shadowlab", "copyright": env!("CARGO_PKG_LICENSE") },
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_transmission"],
        "extensions": { "KHR_lights_punctual": { "lights": graph.lights } },
        "scene": 0,
        "scenes": [{ "name": name, "nodes": (0..nodes.len()).collect::<Value>() }],
        "nodes": graph.nodes,
        "cameras": graph.cameras,
        "animations": animations,
        "meshes": meshes,
        "materials": materials.collect::<Value>(),
        "textures": textures.collect::<Value>(),
        "samplers": scene.textures.iter().map(sampler).collect::<Value>(),
        "images": images,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    // The writer works out the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(Glb { header, json: serde_json::to_vec(&root)?.into(), bin: Some(buffer.bytes.into()) }.to_vec()?)
}

fn primitive(mesh: &Mesh, scene: &Scene, buffer: &mut Buffer) -> Result<Value> {
    let mut attributes =
        json!({ "POSITION": buffer.positions(&mesh.positions), "NORMAL": buffer.normals(&mesh.normals) });
    if scene.materials[mesh.material].texture.is_some() {
        attributes["TEXCOORD_0"] = buffer.uvs(&mesh.uvs).into();
    }
    if !mesh.colours.is_empty() {
        attributes["COLOR_0"] = buffer.colours(&mesh.colours).into();
    }
    Ok(json!({ "attributes": attributes, "indices": buffer.indices(&mesh.indices)?, "material": mesh.material }))
}

fn material(name: &str, material: &Material) -> Value {
    let roughness = if material.glass.is_some() { 0.1 } else { 0.9 };
    let mut surface =
        json!({ "baseColorFactor": material.base_colour, "metallicFactor": 0, "roughnessFactor": roughness });
    if let Some(index) = material.texture {
        surface["baseColorTexture"] = json!({ "index": index });
    }
    let mut written = json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided });
    if material.is_blended {
        written["alphaMode"] = "BLEND".into();
    } else if let Some(cutoff) = material.alpha_cutoff {
        written["alphaMode"] = "MASK".into();
        written["alphaCutoff"] = cutoff.into();
    }
    if let Some(glass) = material.glass.filter(|glass| glass.transmission > 0.0) {
        written["extensions"] = json!({ "KHR_materials_transmission": { "transmissionFactor": glass.transmission } });
    }
    written
}

fn png(texture: &Texture) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
    texture.image.write_with_encoder(encoder)?;
    Ok(bytes)
}

fn sampler(texture: &Texture) -> Value {
    let [across, down] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => REPEAT,
        Wrap::Mirror => MIRRORED_REPEAT,
        Wrap::Clamp => CLAMP_TO_EDGE,
    });
    json!({ "wrapS": across, "wrapT": down })
}

/// The nodes, and the cameras and lights that they hold.
#[derive(Default)]
struct Graph {
    nodes: Vec<Value>,
    cameras: Vec<Value>,
    lights: Vec<Value>,
}

impl Graph {
    fn of(nodes: &[Node]) -> Self {
        let mut graph = Self::default();
        for (index, node) in nodes.iter().enumerate() {
            let name = numbered(nodes, index);
            let mut written =
                json!({ "name": name, "translation": node.pose.position, "rotation": node.pose.rotation });
            match &node.content {
                Content::Prop { prop, scale } => {
                    written["mesh"] = prop.0.into();
                    written["scale"] = json!(Vec3::splat(*scale));
                }
                Content::Camera { fov_degrees } => {
                    written["camera"] = graph.cameras.len().into();
                    let lens = json!({ "yfov": fov_degrees.to_radians(), "znear": 0.1 });
                    graph.cameras.push(json!({ "name": name, "type": "perspective", "perspective": lens }));
                }
                Content::Lamp(lamp) => {
                    written["extensions"] = json!({ "KHR_lights_punctual": { "light": graph.lights.len() } });
                    graph.lights.push(light(&name, lamp));
                }
            }
            graph.nodes.push(written);
        }
        graph
    }
}

/// A node's name, with a number if others share it.
fn numbered(nodes: &[Node], index: usize) -> String {
    let name = nodes[index].name;
    let count = |among: &[Node]| among.iter().filter(|node| node.name == name).count();
    if count(nodes) == 1 { name.into() } else { format!("{name} {}", count(&nodes[..=index])) }
}

fn light(name: &str, lamp: &Lamp) -> Value {
    let mut written = match lamp.kind {
        LampKind::Sun => json!({ "type": "directional" }),
        LampKind::Point { range } => json!({ "type": "point", "range": range }),
        LampKind::Spot { range, half_angle_degrees } => {
            let outer = half_angle_degrees.to_radians();
            let cone = json!({ "innerConeAngle": 0.9 * outer, "outerConeAngle": outer });
            json!({ "type": "spot", "range": range, "spot": cone })
        }
    };
    written["name"] = name.into();
    written["color"] = json!(linear(lamp.colour));
    written["intensity"] = lamp.intensity.into();
    written
}

fn animation(clip: &Clip, name: &str, buffer: &mut Buffer) -> Value {
    let times = buffer.key_times(&spaced(0.0, clip.seconds, clip.poses.len() as u32).collect::<Vec<_>>());
    let (positions, rotations): (Vec<_>, Vec<_>) = clip.poses.iter().map(|pose| (pose.position, pose.rotation)).unzip();
    json!({
        "name": name,
        "samplers": [
            { "input": times, "output": buffer.key_positions(&positions) },
            { "input": times, "output": buffer.key_rotations(&rotations) },
        ],
        "channels": [
            { "sampler": 0, "target": { "node": clip.node, "path": "translation" } },
            { "sampler": 1, "target": { "node": clip.node, "path": "rotation" } },
        ],
    })
}
