//! The parts of glTF's JSON that are read.
//!
//! The gltf crate's own types hold transforms as f32, which loses centimetres at 1,000 km, and refuse a file for faults
//! in parts that make no difference to a shadow.

use std::collections::BTreeMap;

use glam::{DMat4, DQuat, DVec3, Vec2};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::animation::Interpolation;

/// Declares JSON objects whose fields are in camel case and may all be left out.
macro_rules! objects {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $kind),* }
    )*};
}

/// Accessors by the name of what they hold.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    struct Root {
        extensions_required: Vec<String>,
        extensions_used: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        cameras: Vec<Camera>,
        skins: Vec<Skin>,
        animations: Vec<Clip>,
        extensions: RootExtensions,
    }
    struct RootExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: Lights }
    struct Header { asset: Asset }
    struct Asset { version: String }
    struct Scene { nodes: Vec<usize> }

    struct Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<Box<DMat4>>,
        translation: DVec3,
        rotation: DQuat,
        scale: Option<DVec3>,
        mesh: Option<usize>,
        camera: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f64>>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] punctual: NodeLight,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")] visibility: NodeVisibility,
    }
    struct NodeVisibility { visible: Option<bool> }
    struct NodeLight { light: Option<usize> }
    struct Instancing { attributes: Attributes }

    struct Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f64> }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    struct PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<DracoPrimitive> }
    struct DracoPrimitive { buffer_view: usize, attributes: BTreeMap<String, u32> }

    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    struct Sparse { count: usize, indices: SparsePart, values: SparsePart }
    struct SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    struct View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: ViewExtensions }
    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Box<MeshoptView>>,
    }
    struct MeshoptView {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: MeshoptMode,
        filter: MeshoptFilter,
    }
    struct Buffer { uri: Option<String>, extensions: BufferExtensions }
    struct BufferExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: MeshoptBuffer,
    }
    struct MeshoptBuffer { fallback: bool }

    struct Material {
        pbr_metallic_roughness: Colour,
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<Colour>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
        #[serde(flatten)] others: BTreeMap<String, IgnoredAny>,
    }
    struct Transmission { transmission_factor: f32, transmission_texture: Option<TextureUse> }
    struct Colour {
        #[serde(alias = "diffuseFactor")] base_color_factor: Option<Vec<f32>>,
        #[serde(alias = "diffuseTexture")] base_color_texture: Option<TextureUse>,
    }
    struct TextureUse { index: usize, tex_coord: u32, extensions: TextureUseExtensions }
    struct TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: UvTransform }
    struct UvTransform { offset: Vec2, rotation: f32, scale: Option<Vec2>, tex_coord: Option<u32> }
    struct Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")] webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")] basis: TextureSource,
    }
    struct TextureSource { source: Option<usize> }
    struct Image { name: Option<String>, uri: Option<String>, buffer_view: Option<usize> }
    struct Sampler { wrap_s: u32, wrap_t: u32, mag_filter: Option<u32>, min_filter: Option<u32> }

    struct Camera { name: Option<String>, perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    struct Perspective { yfov: f64, znear: Option<f64>, zfar: Option<f64> }
    struct Orthographic { ymag: f64, znear: Option<f64>, zfar: Option<f64> }
    struct Lights { lights: Vec<Light> }
    struct Light {
        name: Option<String>,
        #[serde(rename = "type")] kind: LightKind,
        color: Option<DVec3>,
        intensity: Option<f64>,
        range: Option<f64>,
        spot: Cone,
    }
    struct Cone { outer_cone_angle: Option<f64> }

    struct Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    struct Clip { channels: Vec<Channel>, samplers: Vec<ClipSampler> }
    struct Channel { sampler: usize, target: Target }
    struct Target { node: Option<usize>, path: Property, extensions: TargetExtensions }
    struct TargetExtensions { #[serde(rename = "KHR_animation_pointer")] pointer: Pointer }
    struct Pointer { pointer: Option<String> }
    struct ClipSampler { input: usize, output: usize, interpolation: Interpolation }
}

#[derive(Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    Mask,
    Blend,
    #[default]
    #[serde(other)]
    Opaque,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LightKind {
    Directional,
    Spot,
    #[default]
    #[serde(other)]
    Point,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptMode {
    #[default]
    Attributes,
    Triangles,
    Indices,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptFilter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}
