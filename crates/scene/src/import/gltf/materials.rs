//! Gathers the materials that are used, and loads their textures.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec4};
use gltf::json::texture::{CLAMP_TO_EDGE, LINEAR, MIRRORED_REPEAT, NEAREST};

use super::document::Document;
use super::frosting;
use super::schema::{self, AlphaMode, TextureUse};
use crate::import::error::item;
use crate::import::files::{Files, describe};
use crate::import::images::{Encoded, decode_all};
use crate::import::{Cause, Progress};
use crate::{Glass, GlassAlpha, Material, Scene, Texture, Wrap};

/// What a primitive needs to know of its material.
#[derive(Clone, Copy)]
pub struct Surface {
    pub material: usize,
    pub mapping: Option<UvMapping>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct UvMapping {
    pub set: u32,
    pub transform: Affine2,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sampled {
    image: usize,
    wrap: [Wrap; 2],
    nearest: bool,
    mipmapped: bool,
}

#[derive(Default)]
pub struct Materials {
    surfaces: HashMap<Option<usize>, Surface>,
    /// Each with the indices in the file of its textures of colour and of transmission.
    used: Vec<(Material, [Option<usize>; 2])>,
    warnings: Vec<String>,
}

impl Materials {
    pub fn surface(&mut self, root: &schema::Root, index: Option<usize>) -> Result<Surface, Cause> {
        let plain = schema::Material::default();
        let source = index.map_or(Ok(&plain), |index| item("material", &root.materials, index))?;
        Ok(*self.surfaces.entry(index).or_insert_with(|| {
            let colour = source.extensions.glossy.as_ref().unwrap_or(&source.pbr_metallic_roughness);
            let texture = colour.base_color_texture.as_ref();
            // Some exporters leave out the alpha.
            let channel = |at| colour.base_color_factor.iter().flatten().nth(at).copied().unwrap_or(1.0);
            let is_blended = matches!(source.alpha_mode, AlphaMode::Blend);
            let schema::Transmission { transmission_factor, transmission_texture } = &source.extensions.transmission;
            let glass = Glass {
                alpha: if is_blended { GlassAlpha::Coverage } else { GlassAlpha::Holes },
                transmission: transmission_factor.clamp(0.0, 1.0),
            };
            let mut pattern = transmission_texture.as_ref().filter(|_| glass.transmission > 0.0);
            let can_share = |pattern| {
                matches!(source.alpha_mode, AlphaMode::Opaque)
                    && texture.is_none_or(|it| mapping(it) == mapping(pattern))
            };
            if pattern.take_if(|pattern| !can_share(pattern)).is_some() {
                self.warnings.push(format!(
                    "material {}: its `transmissionTexture` is not read, since it has alpha or a colour that is placed \
                     otherwise, so all of it is glass",
                    index.unwrap_or_default()
                ));
            }
            let material = Material {
                base_colour: Vec4::from_array(std::array::from_fn(channel)).clamp(Vec4::ZERO, Vec4::ONE),
                texture: None,
                alpha_cutoff: match source.alpha_mode {
                    AlphaMode::Opaque => None,
                    AlphaMode::Mask => Some(source.alpha_cutoff.unwrap_or(0.5)),
                    AlphaMode::Blend => Some(0.5),
                },
                is_blended,
                glass: (is_blended || glass.transmission > 0.0).then_some(glass),
                double_sided: source.double_sided,
            };
            self.used.push((material, [texture, pattern].map(|it| it.map(|it| it.index))));
            Surface { material: self.used.len() - 1, mapping: texture.or(pattern).map(mapping) }
        }))
    }

    /// Puts the materials and their textures in the scene. A texture that cannot be had is left out, with a warning.
    pub fn load(self, document: &Document, files: &Files, scene: &mut Scene, progress: Progress) {
        let (mut wanted, mut places) = (Vec::new(), HashMap::new());
        let mut patterns = Vec::new();
        scene.warnings.extend(self.warnings);
        for (material, textures) in self.used {
            let [texture, pattern] = textures.map(|index| {
                let sampled = sampled(&document.root, index?, &material);
                let sampled =
                    sampled.map_err(|cause| scene.warnings.push(format!("a texture is left out: {cause}"))).ok()?;
                Some(*places.entry(sampled).or_insert_with(|| {
                    wanted.push(sampled);
                    wanted.len() - 1
                }))
            });
            patterns.extend(pattern.map(|place| (scene.materials.len(), place)));
            scene.materials.push(Material { texture, ..material });
        }
        for uri in document.root.images.iter().filter_map(|image| image.uri.as_ref()) {
            if !uri.starts_with("data:") {
                files.list(files.path_of(uri));
            }
        }
        let images =
            decode_all(wanted.iter().map(|sampled| encoded(document, files, sampled.image)).collect(), progress);
        let mut loaded = Vec::new();
        for (Sampled { image: index, wrap, nearest, mipmapped }, image) in wanted.into_iter().zip(images) {
            loaded.push(image.is_ok().then_some(scene.textures.len()));
            match image {
                Ok(image) => scene.textures.push(Texture { image, wrap, nearest, mipmapped }),
                Err(cause) => {
                    let source = &document.root.images[index];
                    let name = describe("image", index, source.uri.as_deref().or(source.name.as_deref()));
                    scene.warnings.push(format!("{name} is left out: {cause}"));
                }
            }
        }
        for material in &mut scene.materials {
            material.texture = material.texture.and_then(|place| loaded[place]);
        }
        frosting::bake(patterns.into_iter().filter_map(|(material, place)| Some((material, loaded[place]?))), scene);
    }
}

fn mapping(texture: &TextureUse) -> UvMapping {
    let schema::UvTransform { offset, rotation, scale, tex_coord } = texture.extensions.transform;
    // The angle is anticlockwise in a space whose v points down.
    let transform = Affine2::from_scale_angle_translation(scale.unwrap_or(Vec2::ONE), -rotation, offset);
    UvMapping { set: tex_coord.unwrap_or(texture.tex_coord), transform }
}

fn sampled(root: &schema::Root, index: usize, material: &Material) -> Result<Sampled, Cause> {
    let texture = item("texture", &root.textures, index)?;
    let image = texture.extensions.webp.source.or(texture.source).or(texture.extensions.basis.source);
    let image =
        image.ok_or_else(|| Cause::Malformed(format!("texture {index} has no PNG, JPEG, WebP or KTX2 image")))?;
    item("image", &root.images, image)?;
    let usual = schema::Sampler::default();
    let sampler = texture.sampler.map_or(Ok(&usual), |index| item("sampler", &root.samplers, index))?;
    let wrap = |code| match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Ok(Sampled {
        image,
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        nearest: sampler.mag_filter == Some(NEAREST),
        // Without them an engine's cut-outs do not thin. Colours alone would only sparkle.
        mipmapped: material.alpha_cutoff.is_none() || !matches!(sampler.min_filter, Some(NEAREST | LINEAR)),
    })
}

fn encoded<'a>(document: &'a Document, files: &Files, index: usize) -> Encoded<'a> {
    match &document.root.images[index] {
        schema::Image { buffer_view: Some(view), .. } => {
            let (bytes, _) = document.view(*view)?;
            document.memory.spend(bytes.len() as u64)?;
            Ok(bytes.into())
        }
        schema::Image { uri: Some(uri), .. } => files.read_uri(uri).map(Cow::Owned),
        _ => Err(Cause::Malformed("it has no data".into())),
    }
}
