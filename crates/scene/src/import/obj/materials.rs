//! Gives each mesh its material, and joins colour and opacity maps into textures.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use glam::{DVec3, Vec2, Vec3, Vec4};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use indexmap::IndexSet;

use super::library::{Definition, Library};
use super::texture_map::{Mask, Placing, TextureMap};
use crate::import::files::Files;
use crate::import::images::{decode_all, texture_memory};
use crate::import::text::legible;
use crate::import::{Cause, Progress};
use crate::{Glass, Material, Scene, Texture, Wrap};

/// What a texture is made from. Images are places in a list of paths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Recipe {
    colour: Option<usize>,
    opacity: Option<(usize, Mask)>,
    wrap: Wrap,
}

/// Each mesh's material comes in as an index among `names`.
pub fn load(names: &IndexSet<String>, library: &Library, files: &Files, scene: &mut Scene, progress: Progress) {
    let (mut paths, mut recipes) = (IndexSet::new(), Vec::new());
    for mesh in &mut scene.meshes {
        let name = &names[mesh.material];
        let found = library.find(name);
        if found.is_none() && !name.is_empty() && !library.incomplete {
            scene.warnings.push(format!("material {:?} is in no material library", legible(name)));
        }
        mesh.material = scene.materials.len();
        scene.materials.push(untextured(found.unwrap_or(&Definition::default())));
        if let Some(&Definition { transparency: Some(transparency), opacity: None, opacity_map: None, .. }) = found {
            apply_transparency(transparency, name, &mut scene.materials[mesh.material], &mut scene.warnings);
            scene.solid_without_glass.push(mesh.material);
        }
        let Some((source, placing)) =
            found.and_then(|source| Some((source, placing(source, name, &mut scene.warnings)?)))
        else {
            mesh.uvs = Vec::new();
            continue;
        };
        mesh.uvs.resize(mesh.positions.len(), Vec2::ZERO);
        mesh.uvs.iter_mut().for_each(|uv| *uv = placing.place(*uv));
        let mut listed = |map: &TextureMap| {
            let path = files.find(&source.folder, &map.name);
            let path = path.map_err(|cause| scene.warnings.push(left_out(&legible(&map.name), &cause))).ok()?;
            Some(paths.insert_full(path).0)
        };
        let colour = source.colour_map.as_ref().and_then(&mut listed);
        let opacity = source.opacity_map.as_ref().and_then(|map| Some((listed(map)?, map.mask)));
        recipes.push((mesh.material, Recipe { colour, opacity, wrap: placing.wrap }));
    }
    let decoded = decode_all(paths.iter().map(|path| files.read(path).map(Cow::Owned)).collect(), progress);
    let keep = |(image, path): (Result<_, _>, &PathBuf)| {
        image.map_err(|cause| scene.warnings.push(left_out(&files.name_of(path), &cause))).ok()
    };
    let images: Vec<_> = decoded.into_iter().zip(&paths).map(keep).collect();
    attach(recipes, &images, scene);
}

fn untextured(source: &Definition) -> Material {
    // Beside an opacity map, exporters write a `d` of 0 as often as of 1.
    let alpha = source.opacity.filter(|_| source.opacity_map.is_none()).unwrap_or(1.0);
    let base_colour = source.colour.unwrap_or(DVec3::ONE).extend(alpha).as_vec4();
    let base_colour = Vec4::select(base_colour.is_nan_mask(), Vec4::ONE, base_colour).clamp(Vec4::ZERO, Vec4::ONE);
    let mut material = Material { base_colour, double_sided: true, ..Material::default() };
    if base_colour.w < 1.0 {
        blend(&mut material);
    }
    material
}

fn blend(material: &mut Material) {
    (material.alpha_cutoff, material.glass) = (Some(0.5), Some(Glass::BLENDED));
}

fn apply_transparency(transparency: f64, name: &str, material: &mut Material, warnings: &mut Vec<String>) {
    if transparency >= 1.0 {
        // Some exporters write the opacity there.
        warnings.push(format!("material {:?}: `Tr {transparency}` would hide it, so it is solid", legible(name)));
    } else if transparency > 0.0 {
        material.base_colour.w = 1.0 - transparency as f32;
        blend(material);
    }
}

/// The two maps become one texture, which can lie only one way. Holes matter more to a shadow than colours do.
fn placing(source: &Definition, name: &str, warnings: &mut Vec<String>) -> Option<Placing> {
    let [colour, opacity] = [&source.colour_map, &source.opacity_map].map(|map| Some(map.as_ref()?.placing));
    match (colour, opacity) {
        (Some(colour), Some(opacity)) if opacity != Placing::PLAIN && opacity != colour => {
            warnings.push(format!("material {:?}: `map_Kd` is placed by the options of `map_d`", legible(name)));
            Some(opacity)
        }
        _ => colour.or(opacity),
    }
}

fn left_out(name: &str, cause: &Cause) -> String {
    format!("image {name:?} is left out: {cause}")
}

fn attach(recipes: Vec<(usize, Recipe)>, images: &[Option<RgbaImage>], scene: &mut Scene) {
    let memory = texture_memory();
    let mut made = HashMap::new();
    for (index, recipe) in recipes {
        let colour = recipe.colour.and_then(|place| images[place].as_ref());
        let opacity = recipe.opacity.and_then(|(place, mask)| Some((images[place].as_ref()?, mask)));
        let made = *made.entry(recipe).or_insert_with(|| {
            let largest = colour.into_iter().chain(opacity.map(|(image, _)| image)).max_by_key(|image| image.len())?;
            let paid = memory.spend(largest.len() as u64);
            paid.map_err(|cause| scene.warnings.push(format!("a texture is left out: {cause}"))).ok()?;
            scene.textures.push(Texture::new(join(colour, opacity, largest.dimensions()), recipe.wrap));
            let has_alpha = opacity.is_some() || largest.pixels().any(|texel| texel[3] < u8::MAX);
            Some((scene.textures.len() - 1, has_alpha))
        });
        let (texture, material) = (made.map(|(texture, _)| texture), &mut scene.materials[index]);
        material.texture = texture;
        // Beside a colour map, `Kd` is a viewport colour, and often black.
        if texture.and(colour).is_some() {
            material.base_colour = Vec3::ONE.extend(material.base_colour.w);
        }
        if made.is_some_and(|(_, has_alpha)| has_alpha) {
            scene.solid_without_glass.extend((opacity.is_none() && material.alpha_cutoff.is_none()).then_some(index));
            blend(material);
        }
    }
}

fn join(colour: Option<&RgbaImage>, opacity: Option<(&RgbaImage, Mask)>, (width, height): (u32, u32)) -> RgbaImage {
    let fitted = |image| match RgbaImage::dimensions(image) == (width, height) {
        true => Cow::Borrowed(image),
        false => Cow::Owned(resize(image, width, height, FilterType::Triangle)),
    };
    let white = || RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4]));
    let mut joined = colour.map(fitted).map_or_else(white, Cow::into_owned);
    if let Some((image, mask)) = opacity {
        for (pixel, alpha) in joined.pixels_mut().zip(mask.values(&fitted(image))) {
            pixel[3] = alpha;
        }
    }
    joined
}
