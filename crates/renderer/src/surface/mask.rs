//! The seam of the design: for each light and pixel, a visibility from 0 to 1.

use glam::UVec2;
use image::GrayImage;

use super::Surface;
use crate::Result;
use crate::gpu::{Commands, Gpu, Program, Texture, TextureSpec, Workgroups};

/// One layer for each light. Sky holds 1, and surfaces that the light cannot reach hold 0.
#[derive(Clone)]
pub struct Mask(pub Texture);

impl Mask {
    pub fn new(gpu: &Gpu, surface: &Surface) -> Self {
        Self::with_layers(gpu, surface, surface.shot.lights.len())
    }

    pub fn with_layers(gpu: &Gpu, surface: &Surface, layers: usize) -> Self {
        Self(gpu.texture(Self::spec(surface.size()).with_layers(layers as u32)))
    }

    fn spec(size: UVec2) -> TextureSpec {
        TextureSpec::image("visibility", size, wgpu::TextureFormat::R32Float)
    }

    pub(crate) fn bytes_for_each_light(size: UVec2) -> u64 {
        Self::spec(size).bytes()
    }

    /// A picture of one light's visibility, in linear grey.
    pub fn in_grey(&self, commands: &mut Commands, light: usize) -> Texture {
        let picture = commands.gpu.picture(self.0.spec.size);
        let own = [commands.gpu.uniform(&[light as u32; 4]), self.0.read(), picture.write()];
        commands.compute(&Program::new("passes/grey.wgsl"), "grey", &[&own], Workgroups::covering(picture.spec.size));
        picture
    }

    /// One light's visibility as linear grey, 255 for lit.
    pub async fn read_image(&self, gpu: &Gpu, light: usize) -> Result<GrayImage> {
        let (values, size) = (gpu.read_texture::<f32>(&self.0, light as u32).await?, self.0.spec.size);
        Ok(GrayImage::from_fn(size.x, size.y, |x, y| {
            [(values[(y * size.x + x) as usize] * 255.0).round() as u8].into()
        }))
    }
}
