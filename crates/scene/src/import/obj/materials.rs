//! Gives each mesh its material, and joins colour and opacity maps into textures.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec2, Vec3, Vec4};
use image::imageops::{FilterType, resize};
use image::{Pixel, Rgba, RgbaImage};
use indexmap::IndexSet;

use super::library::Library;
use super::texture_map::TextureMap;
use crate::import::files::Files;
use crate::import::images::{decode_all, texture_memory};
use crate::import::locate::locate;
use crate::import::{Cause, Progress};
use crate::{Material, Scene, Texture, Wrap};

/// The colour map and the opacity map of a material.
type Maps<T> = [Option<T>; 2];

/// Each mesh's material comes in as an index among `names`.
pub fn load(names: &IndexSet<String>, library: &Library, files: &Files, scene: &mut Scene, progress: Progress) {
    let mut paths = IndexSet::new();
    let mut wanted = Vec::new();
    for mesh in &mut scene.meshes {
        let name = &names[mesh.material];
        let found = library.materials.get(name);
        if found.is_none() && !name.is_empty() && !library.incomplete {
            scene.warnings.push(format!("material {name:?} is in no material library"));
        }
        mesh.material = scene.materials.len();
        scene.materials.push(untextured(found.map(|(source, _)| source)));
        let Some((source, folder)) = found else {
            mesh.uvs = Vec::new();
            continue;
        };
        let maps = [&source.diffuse_texture, &source.dissolve_texture].map(|map| map.as_deref().map(TextureMap::parse));
        let Some(leading) = maps.iter().flatten().next() else {
            mesh.uvs = Vec::new();
            continue;
        };
        mesh.uvs.resize(mesh.positions.len(), Vec2::ZERO);
        mesh.uvs.iter_mut().for_each(|uv| *uv = leading.place(*uv));
        let images = maps.each_ref().map(|map| list_image(map.as_ref()?, folder, &mut paths, &mut scene.warnings));
        wanted.push((mesh.material, images, leading.wrap));
    }
    let decoded = decode_all(paths.iter().map(|path| files.read(path).map(Cow::Owned)).collect(), progress);
    let keep = |(image, path): (Result<_, _>, &PathBuf)| {
        let name = path.strip_prefix(files.folder).unwrap_or(path).to_string_lossy();
        image.map_err(|cause| scene.warnings.push(left_out(&name, &cause))).ok()
    };
    let images: Vec<_> = decoded.into_iter().zip(&paths).map(keep).collect();
    attach(wanted, &images, scene);
}

fn untextured(source: Option<&tobj::Material>) -> Material {
    let colour = source.and_then(|source| source.diffuse).map_or(Vec3::ONE, |colour| DVec3::from(colour).as_vec3());
    // Beside an opacity map, exporters write a `d` of 0 as often as of 1.
    let alpha = source.filter(|source| source.dissolve_texture.is_none()).and_then(|source| source.dissolve);
    let base_colour = colour.extend(alpha.unwrap_or(1.0) as f32);
    let base_colour = Vec4::select(base_colour.is_nan_mask(), Vec4::ONE, base_colour).clamp(Vec4::ZERO, Vec4::ONE);
    Material { base_colour, texture: None, alpha_cutoff: (base_colour.w < 1.0).then_some(0.5), double_sided: true }
}

fn list_image(
    map: &TextureMap,
    folder: &Path,
    paths: &mut IndexSet<PathBuf>,
    warnings: &mut Vec<String>,
) -> Option<usize> {
    let path = locate(folder, map.name).map_err(|cause| warnings.push(left_out(map.name, &cause))).ok()?;
    Some(paths.insert_full(path).0)
}

fn left_out(name: &str, cause: &Cause) -> String {
    format!("image {name:?} is left out: {cause}")
}

fn attach(wanted: Vec<(usize, Maps<usize>, Wrap)>, images: &[Option<RgbaImage>], scene: &mut Scene) {
    let memory = texture_memory();
    let mut made = HashMap::new();
    for (material, places, wrap) in wanted {
        let maps @ [colour, opacity] = places.map(|place| images[place?].as_ref());
        let texture = *made.entry((places, wrap)).or_insert_with(|| {
            let largest = maps.into_iter().flatten().max_by_key(|image| image.len())?;
            let paid = memory.spend(largest.len() as u64);
            paid.map_err(|cause| scene.warnings.push(format!("a texture is left out: {cause}"))).ok()?;
            scene.textures.push(Texture { image: join(maps, largest.dimensions()), wrap: [wrap; 2] });
            Some(scene.textures.len() - 1)
        });
        let material = &mut scene.materials[material];
        material.texture = texture;
        // Beside a colour map, `Kd` is a viewport colour, and often black.
        if texture.and(colour).is_some() {
            material.base_colour = Vec3::ONE.extend(material.base_colour.w);
        }
        if texture.and(opacity).is_some() {
            material.alpha_cutoff = Some(0.5);
        }
    }
}

fn join(maps: Maps<&RgbaImage>, (width, height): (u32, u32)) -> RgbaImage {
    let fitted = |image| match RgbaImage::dimensions(image) == (width, height) {
        true => Cow::Borrowed(image),
        false => Cow::Owned(resize(image, width, height, FilterType::Triangle)),
    };
    let [colour, opacity] = maps.map(|map| map.map(fitted));
    let mut joined = colour.map_or_else(|| RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4])), Cow::into_owned);
    if let Some(opacity) = opacity {
        // An opacity map is either a picture with alpha or a grey mask.
        let has_alpha = opacity.pixels().any(|pixel| pixel[3] < u8::MAX);
        for (pixel, mask) in joined.pixels_mut().zip(opacity.pixels()) {
            pixel[3] = if has_alpha { mask[3] } else { mask.to_luma()[0] };
        }
    }
    joined
}
