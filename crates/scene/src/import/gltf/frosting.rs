//! A material has one texture, so its `transmissionTexture` goes into the alpha, which an opaque material has no use for.

use std::collections::HashMap;

use image::RgbaImage;
use image::imageops::{FilterType, resize};

use crate::import::images::texture_memory;
use crate::{GlassAlpha, Scene, Texture};

/// Each material comes with its texture of transmission, among the scene's.
pub fn bake(patterns: impl Iterator<Item = (usize, usize)>, scene: &mut Scene) {
    let (memory, mut made) = (texture_memory(), HashMap::new());
    for (index, pattern) in patterns {
        let colour = scene.materials[index].texture;
        let baked = *made.entry((colour, pattern)).or_insert_with(|| {
            let (colour, pattern) = (colour.map(|at| &scene.textures[at]), &scene.textures[pattern]);
            let model = colour.unwrap_or(pattern);
            let paid = memory.spend(model.image.len() as u64);
            paid.map_err(|cause| scene.warnings.push(format!("a `transmissionTexture` is left out: {cause}"))).ok()?;
            let texture = Texture { image: frosted(colour.map(|it| &it.image), &pattern.image), ..*model };
            scene.textures.push(texture);
            Some(scene.textures.len() - 1)
        });
        let material = &mut scene.materials[index];
        if let Some((baked, glass)) = baked.zip(material.glass.as_mut()) {
            (material.texture, material.base_colour.w, glass.alpha) = (Some(baked), 1.0, GlassAlpha::Frosting);
        }
    }
}

/// The transmission is in the pattern's red.
fn frosted(colour: Option<&RgbaImage>, pattern: &RgbaImage) -> RgbaImage {
    let white = || RgbaImage::from_pixel(pattern.width(), pattern.height(), [u8::MAX; 4].into());
    let mut image = colour.map_or_else(white, Clone::clone);
    let fitted = resize(pattern, image.width(), image.height(), FilterType::Triangle);
    for (texel, transmission) in image.pixels_mut().zip(fitted.pixels()) {
        texel[3] = u8::MAX - transmission[0];
    }
    image
}
