//! The second of the two passes, and the seam of the design: for each light and pixel, a visibility from 0 to 1.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use image::GrayImage;
use shadowlab_settings::settings;

use crate::gpu::{Commands, Gpu, Program, Texture, TextureSpec, Workgroups};
use crate::{Result, Shadows, Surface, lattice};

#[settings]
#[derive(Copy)]
pub enum Contact {
    /// The map alone.
    Off,
    /// A short march towards the light through the camera's depth. It finds only casters that are on the screen.
    ScreenSpace(ContactMarch),
}

#[settings]
#[derive(Copy)]
pub struct ContactMarch {
    /// How far the march goes, as a share of the picture's height.
    #[setting(default = 0.015, range = 0.001..=0.25, scale = Logarithmic, unit = Times)]
    pub length: f64,
    /// The places along it that are tested.
    #[setting(default = 12, range = 1..=64)]
    pub steps: u32,
    /// How deep things are taken to be behind what the camera sees of them, as a share of the length.
    #[setting(default = 0.3, range = 0.01..=4.0, scale = Logarithmic, unit = Times)]
    pub thickness: f64,
}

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

    /// One light's visibility as linear grey, 255 for lit.
    pub fn read_image(&self, gpu: &Gpu, light: usize) -> Result<GrayImage> {
        let (values, size) = (gpu.read_texture::<f32>(&self.0, light as u32)?, self.0.spec.size);
        Ok(GrayImage::from_fn(size.x, size.y, |x, y| {
            [(values[(y * size.x + x) as usize] * 255.0).round() as u8].into()
        }))
    }
}

/// `LookUp` in `passes/visibility.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct LookUp {
    contact_steps: u32,
    contact_reach: f32,
    contact_thickness: f32,
    padding: u32,
    light: [u32; 4],
}

impl Shadows {
    /// Reads the maps for each pixel of a surface, which need not be the one that they were planned for.
    pub fn look_up(&self, commands: &mut Commands, surface: &Surface) -> Mask {
        let mask = Mask::new(commands.gpu, surface);
        self.look_up_into(commands, surface, &mask, 0);
        mask
    }

    /// The same, into the layers of a mask from `first_layer` on.
    pub fn look_up_into(&self, commands: &mut Commands, surface: &Surface, mask: &Mask, first_layer: u32) {
        let mut job = LookUp::default();
        if let Contact::ScreenSpace(march) = self.contact {
            let reach = march.length * f64::from(surface.size().y);
            (job.contact_steps, job.contact_reach) = (march.steps, reach as f32);
            job.contact_thickness = (reach * march.thickness) as f32;
        }
        for (light, map) in (first_layer..).zip(&self.maps) {
            let declare = |program: Program| program.flag("CONTACT", self.contact != Contact::Off);
            let own = [commands.gpu.uniform(&LookUp { light: [light; 4], ..job }), mask.0.write()];
            if map.arrangement.pyramid.exists() {
                lattice::look_up(commands, map, surface, declare, &own);
            } else {
                let (program, map_group) = map.with_filter("passes/visibility.wgsl");
                let groups = [surface.bindings(), map_group, &own];
                commands.compute(&declare(program), "look_up", &groups, Workgroups::covering(surface.size()));
            }
        }
    }
}
