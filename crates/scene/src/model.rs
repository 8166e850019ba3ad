//! What a scene holds.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, Vec2, Vec3, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use crate::{Animation, Bounds, Camera, Light, LightName, Object};

#[derive(Debug, Clone, Default)]
pub struct Scene {
    pub name: String,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub instances: Vec<Instance>,
    /// In the order of their instances.
    pub objects: Vec<Object>,
    /// The instances that are seen, and take shadows, but cast none.
    pub non_casting: HashSet<usize>,
    /// Those that cast shadows, and that the camera does not see.
    pub shadows_only: HashSet<usize>,
    /// Those on which no shadow falls.
    pub non_receiving: HashSet<usize>,
    /// The materials that are solid under [`crate::Edits::no_glass`], where others become cut-outs.
    pub solid_without_glass: Vec<usize>,
    /// The first is the view that the scene opens with.
    pub cameras: Vec<Camera>,
    /// For each camera of a file, the name of its node, or else its own, or else nothing.
    pub camera_names: Vec<String>,
    /// At rest; see [`Self::carried_lights`]. With none, a sun is supplied.
    pub lights: Vec<Light>,
    /// For each light of a file, the name of its node as it is written, or else its own, by which an engine would find it.
    pub light_nodes: HashMap<LightName, String>,
    pub animation: Animation,
    pub counts: FileCounts,
    /// Whether it looks as if its file has +Z up, and so lies on its side. [`crate::Edits::up`] turns it.
    pub seems_z_up: bool,
    /// The scene's own file, and then its buffers, material libraries and images. No output may replace one.
    pub files: Vec<PathBuf>,
    /// What was wrong with the file, but did not stop it from opening.
    pub warnings: Vec<String>,
}

/// How many of each thing the file has, used or not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FileCounts {
    pub lights: usize,
    pub cameras: usize,
    pub animations: usize,
}

/// Triangles of one material, anticlockwise from the front.
///
/// Each attribute is empty or as long as `positions`.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// Where there are none, or one is zero, the triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// The coordinates of the material's texture, with its transform applied.
    pub uvs: Vec<Vec2>,
    /// Linear factors on the base colour and its alpha.
    pub colours: Vec<[u8; 4]>,
    pub indices: Vec<u32>,
    pub material: usize,
    pub skin: Vec<Influence>,
    pub morphs: Vec<Morph>,
}

/// The joints that pull a vertex. All four are in range, and the weights add up to 1.
/// The renderer reads it as `Influence` in `passes/deform.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Influence {
    pub joints: [u32; 4],
    pub weights: [f32; 4],
}

/// What is added to each vertex at a weight of 1.
#[derive(Debug, Clone, Default)]
pub struct Morph {
    pub positions: Vec<Vec3>,
    /// May be empty.
    pub normals: Vec<Vec3>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Linear; multiplies the texture.
    pub base_colour: Vec4,
    pub texture: Option<usize>,
    /// The surface has a hole wherever its alpha is under this.
    pub alpha_cutoff: Option<f32>,
    /// Whether that cutoff stands in for blending, for which each engine has a rule of its own.
    pub is_blended: bool,
    /// If it lets some of the light through. A map that knows no glass still goes by `alpha_cutoff`.
    pub glass: Option<Glass>,
    /// Whether the camera sees its back. Both sides always cast shadows.
    pub double_sided: bool,
}

/// Each surface that light crosses lets through 1 − alpha, plus alpha × transmission × its base colour. It is not bent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glass {
    pub alpha: GlassAlpha,
    /// From 0 to 1.
    pub transmission: f32,
}

/// What the alpha of its material means. `lib/glass.wgsl` numbers these in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GlassAlpha {
    /// It makes holes, by the material's cutoff, and elsewhere counts as 1.
    Holes,
    /// It counts as it is.
    Coverage,
    /// It is the share of the transmission that is taken away, and otherwise counts as 1.
    Frosting,
}

impl Glass {
    /// From this alpha up, a surface that transmits nothing is solid, as the frame in a picture of a window is.
    pub const SOLID_ALPHA: f32 = 0.99;

    pub const BLENDED: Self = Self { alpha: GlassAlpha::Coverage, transmission: 0.0 };

    pub const fn transmitting(transmission: f32) -> Self {
        Self { alpha: GlassAlpha::Holes, transmission }
    }

    /// Whether it is solid where its alpha is [`Self::SOLID_ALPHA`].
    pub fn can_be_solid(&self) -> bool {
        self.transmission == 0.0 || self.alpha == GlassAlpha::Frosting
    }
}

#[derive(Debug, Clone)]
pub struct Texture {
    /// sRGB colour with straight alpha.
    pub image: RgbaImage,
    pub wrap: [Wrap; 2],
    /// Whether its texels are squares, as in pixel art, and are not blended.
    pub nearest: bool,
    /// Whether it is read from smaller copies at a distance.
    pub mipmapped: bool,
}

impl Texture {
    pub fn new(image: RgbaImage, wrap: Wrap) -> Self {
        Self { image, wrap: [wrap; 2], nearest: false, mipmapped: true }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instance {
    pub mesh: usize,
    /// At rest. [`Animation::pose`] gives it at other times.
    pub world_from_mesh: DAffine3,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            base_colour: Vec4::ONE,
            texture: None,
            alpha_cutoff: None,
            is_blended: false,
            glass: None,
            double_sided: false,
        }
    }
}

impl Influence {
    /// The joints that have any weight.
    pub fn pulls(&self) -> impl Iterator<Item = (usize, f32)> {
        self.joints.map(|joint| joint as usize).into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }
}

impl Mesh {
    /// Whether it has a skin or morphs. A mesh that does belongs to exactly one instance.
    pub fn deforms(&self) -> bool {
        !(self.skin.is_empty() && self.morphs.is_empty())
    }

    /// The corners of its triangles. Positions that no triangle uses are left out.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.indices.iter().map(|&index| self.positions[index as usize])
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners().map(Vec3::as_dvec3))
    }
}

impl Scene {
    pub fn has_cut_outs(&self) -> bool {
        self.materials.iter().any(|material| material.alpha_cutoff.is_some())
    }

    /// Whether any instance is of glass.
    pub fn has_glass(&self) -> bool {
        self.instances.iter().any(|instance| self.materials[self.meshes[instance.mesh].material].glass.is_some())
    }

    /// Whether any material may change the colour of the light that it lets through.
    pub fn has_tinted_glass(&self) -> bool {
        self.materials.iter().any(|material| material.glass.is_some_and(|glass| glass.transmission > 0.0))
    }

    /// Every instance is counted.
    pub fn triangle_count(&self) -> u64 {
        self.instances.iter().map(|instance| self.meshes[instance.mesh].indices.len() as u64 / 3).sum()
    }

    /// Holds [`Self::bounds`], and visits each mesh only once, however many instances it has.
    pub fn loose_bounds(&self) -> Bounds {
        self.instance_bounds().fold(Bounds::EMPTY, Bounds::union)
    }

    pub(crate) fn instance_bounds(&self) -> impl Iterator<Item = Bounds> {
        let boxes = self.mesh_bounds();
        self.instances.iter().map(move |instance| boxes[instance.mesh].transformed(&instance.world_from_mesh))
    }

    pub(crate) fn mesh_bounds(&self) -> Vec<Bounds> {
        self.meshes.par_iter().map(Mesh::bounds).collect()
    }

    /// The exact box round the triangles in world space, at rest.
    pub fn bounds(&self) -> Bounds {
        let boxes = self.mesh_bounds();
        let grow = |so_far: Bounds, Instance { mesh, world_from_mesh }: &Instance| {
            // Most instances of a large scene lie inside what is already known, and their corners need no visit.
            if so_far.union(boxes[*mesh].transformed(world_from_mesh)) == so_far {
                return so_far;
            }
            let corners = self.meshes[*mesh].corners().map(|at| world_from_mesh.transform_point3(at.as_dvec3()));
            so_far.union(Bounds::around(corners))
        };
        self.instances.par_iter().fold(|| Bounds::EMPTY, grow).reduce(|| Bounds::EMPTY, Bounds::union)
    }
}
