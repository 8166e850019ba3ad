//! What a ray needs of the materials that may let it through.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};
use image::RgbaImage;
use shadowlab_scene::{Material, Scene, Wrap};

use crate::Result;
use crate::gpu::{Buffer, Gpu};

/// `Coating` in `rays/traverse.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Coating {
    size: UVec2,
    wrap: UVec2,
    colour: Vec3,
    alpha: f32,
    cutoff: f32,
    first_texel: u32,
    nearest: u32,
    glass: u32,
    transmission: f32,
    first_colour: u32,
    padding: [u32; 2],
}

impl Coating {
    fn new(scene: &Scene, material: &Material, first_texels: &[[u32; 2]]) -> Self {
        let texture = material.texture.map(|index| &scene.textures[index]);
        let wrap = |wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Mirror => 1,
            Wrap::Clamp => 2,
        };
        let [first_texel, first_colour] = first_texels[material.texture.unwrap_or(scene.textures.len())];
        Self {
            size: texture.map_or(UVec2::ONE, |texture| texture.image.dimensions().into()),
            wrap: texture.map_or(UVec2::ZERO, |texture| texture.wrap.map(wrap).into()),
            colour: material.base_colour.truncate(),
            alpha: material.base_colour.w,
            cutoff: material.alpha_cutoff.unwrap_or(0.0),
            first_texel,
            nearest: texture.is_some_and(|texture| texture.nearest).into(),
            glass: material.glass.map_or(0, |glass| 1 + glass.alpha as u32),
            transmission: material.glass.map_or(0.0, |glass| glass.transmission),
            first_colour,
            padding: [0; 2],
        }
    }
}

pub fn lets_rays_through(material: &Material) -> bool {
    material.alpha_cutoff.is_some() || material.glass.is_some()
}

/// What rays need of the textures and, for each, where its alphas start and the word at which its colours do. A last white texel stands in for a material with none.
fn texels(scene: &Scene) -> (Vec<u8>, Vec<[u32; 2]>) {
    let white = RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into());
    let mut needs = vec![[false; 2]; scene.textures.len() + 1];
    for material in &scene.materials {
        let [alphas, colours] = &mut needs[material.texture.unwrap_or(scene.textures.len())];
        *alphas |= lets_rays_through(material);
        *colours |= material.glass.is_some_and(|glass| glass.transmission > 0.0);
    }
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    let images = scene.textures.iter().map(|texture| &texture.image).chain([&white]);
    for (image, [needs_alphas, needs_colours]) in images.zip(needs) {
        let first_alpha = bytes.len() as u32;
        if needs_alphas {
            bytes.extend(image.pixels().map(|texel| texel[3]));
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        starts.push([first_alpha, (bytes.len() / 4) as u32]);
        if needs_colours {
            bytes.extend(image.as_raw());
        }
    }
    (bytes, starts)
}

/// A coating for each material, and their texels.
pub fn upload(gpu: &Gpu, scene: &Scene) -> Result<[Buffer; 2]> {
    let (alphas, first_texels) = texels(scene);
    let coatings: Vec<_> =
        scene.materials.iter().map(|material| Coating::new(scene, material, &first_texels)).collect();
    Ok([gpu.storage("the ray tracer's materials", &coatings)?, gpu.storage("the ray tracer's cut-outs", &alphas)?])
}
