//! Base colour textures, and what a mesh's material asks of a pipeline.

use glam::{U8Vec4, UVec2, UVec4};
use image::RgbaImage;
use rayon::prelude::*;
use shadowlab_scene::{Glass, Mesh, Scene, Wrap};
use wgpu::{AddressMode, FilterMode, TextureUsages};

use crate::gpu::{Binding, Gpu, Texture, TextureSpec};

pub struct Textures {
    /// The scene's, and then a white one for the meshes that have none.
    all: Vec<[Binding; 2]>,
    /// For each mesh.
    holes: Vec<bool>,
    bodies: Vec<Body>,
}

/// Meshes with the same paint are drawn together. Solid ones sort first, to hide as many cut-outs as they can.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint {
    pub body: Body,
    pub cut_out: bool,
    pub one_sided: bool,
    pub texture: Option<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Body {
    #[default]
    Opaque,
    /// Glass that has solid parts, which are drawn as a cut-out is.
    Framed,
    Glass,
}

impl Body {
    fn of(scene: &Scene, mesh: &Mesh) -> Self {
        let material = &scene.materials[mesh.material];
        let Some(glass) = material.glass else { return Self::Opaque };
        let most_colour = mesh.colours.iter().map(|colour| colour[3]).max().unwrap_or(255);
        let most = material.base_colour.w * f32::from(most_colour) / 255.0;
        let is_solid = |texel: &image::Rgba<u8>| most * f32::from(texel[3]) / 255.0 >= Glass::SOLID_ALPHA;
        let is_framed = glass.can_be_solid()
            && most >= Glass::SOLID_ALPHA
            && material.texture.is_none_or(|texture| scene.textures[texture].image.pixels().any(is_solid));
        if is_framed { Self::Framed } else { Self::Glass }
    }
}

/// Whether a mesh needs an alpha test, as glass does. Exporters often ask for one that nothing could fail.
pub fn has_holes(scene: &Scene, mesh: &Mesh) -> bool {
    let material = &scene.materials[mesh.material];
    material.glass.is_some()
        || material.alpha_cutoff.is_some_and(|cutoff| {
            let least_colour = mesh.colours.iter().map(|colour| colour[3]).min().unwrap_or(255);
            let least = material.base_colour.w * f32::from(least_colour) / 255.0;
            let fails = |texel: &image::Rgba<u8>| least * f32::from(texel[3]) / 255.0 < cutoff;
            least < cutoff || material.texture.is_some_and(|texture| scene.textures[texture].image.pixels().any(fails))
        })
}

/// The next mipmap. Colours are weighted by alpha, so that what is in the holes does not stain a cut-out's edges.
fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let weighted = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            let texel =
                U8Vec4::from(image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))].0).as_uvec4();
            texel.with_w(1) * (texel.w + 1)
        });
        let sum: UVec4 = weighted.iter().sum();
        ((sum + sum.w / 2) / sum.w).with_w(sum.w / 4 - 1).as_u8vec4().to_array().into()
    })
}

fn upload(gpu: &Gpu, source: &shadowlab_scene::Texture) -> [Binding; 2] {
    let image = &source.image;
    let smaller = |image: &RgbaImage| (image.width().max(image.height()) > 1).then(|| halved(image));
    let mipmaps: Vec<_> = std::iter::successors(smaller(image), smaller).collect();
    let fits = |level: &&RgbaImage| gpu.check_side("", level.width().max(level.height())).is_ok();
    let most_levels = if source.mipmapped { usize::MAX } else { 1 };
    let levels: Vec<_> = std::iter::once(image).chain(&mipmaps).filter(fits).take(most_levels).collect();
    let spec = TextureSpec {
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        mips: levels.len() as u32,
        ..TextureSpec::target("base colour", UVec2::from(levels[0].dimensions()), wgpu::TextureFormat::Rgba8UnormSrgb)
    };
    let texture = Texture { spec, raw: gpu.create_texture(spec).into() };
    for (mip_level, level) in (0..).zip(levels) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.raw.as_image_copy() },
            level,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.width()), ..Default::default() },
            wgpu::Extent3d { width: level.width(), height: level.height(), depth_or_array_layers: 1 },
        );
    }
    gpu.flush();
    let wrap = source.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let filter = if source.nearest { FilterMode::Nearest } else { FilterMode::Linear };
    [texture.filtered(), gpu.filtering_sampler(filter, wrap, 8)]
}

impl Textures {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let mut all: Vec<_> = scene.textures.iter().map(|texture| upload(gpu, texture)).collect();
        all.push(upload(
            gpu,
            &shadowlab_scene::Texture::new(RgbaImage::from_pixel(1, 1, [255; 4].into()), Wrap::Repeat),
        ));
        let (holes, bodies) =
            scene.meshes.par_iter().map(|mesh| (has_holes(scene, mesh), Body::of(scene, mesh))).unzip();
        Self { all, holes, bodies }
    }

    pub fn bindings(&self, texture: Option<usize>) -> [Binding; 2] {
        self.all[texture.unwrap_or(self.all.len() - 1)].clone()
    }

    pub fn surface_paint(&self, scene: &Scene, mesh: usize) -> Paint {
        let material = &scene.materials[scene.meshes[mesh].material];
        Paint {
            body: self.bodies[mesh],
            cut_out: self.holes[mesh],
            one_sided: !material.double_sided,
            texture: material.texture,
        }
    }

    pub fn caster_paint(&self, scene: &Scene, mesh: usize) -> Paint {
        let paint = self.surface_paint(scene, mesh);
        Paint { texture: paint.texture.filter(|_| paint.cut_out), ..paint }
    }
}
