//! From a surface and its mask to a picture.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, U8Vec3, UVec2, Vec3, Vec4};
use shadowlab_scene::Emitter;
use shadowlab_settings::settings;

use crate::gpu::{Commands, Gpu, Program, Texture, TextureSpec, Workgroups};
use crate::{Mask, ShadowMap, Surface};

/// How the picture looks. None of it changes a shadow.
#[settings]
#[derive(Copy)]
pub struct Look {
    /// Brightens or darkens the picture.
    #[setting(range = -4.0..=4.0, unit = Stops)]
    pub exposure: f64,
    /// The light that reaches into shadow.
    #[setting(default = 1.0, range = 0.0..=4.0, unit = Times)]
    pub ambient: f64,
    /// Shows the scene's colours. Without them, faults are easier to see.
    #[setting(default = true)]
    pub colours: bool,
    /// Smooths the edges of objects. The edges of shadows are never touched.
    #[setting(default = true)]
    pub antialias: bool,
    /// Paints shadows, so that they can be spotted at a distance.
    #[setting(range = 0.0..=1.0, label = "Shadow tint")]
    pub tint: f64,
    /// The linear red, green and blue that they are painted.
    #[setting(default = DVec3::new(0.8, 0.02, 0.02), range = 0.0..=1.0, when = self.tint > 0.0)]
    pub tint_colour: DVec3,
}

/// `Look` in `passes/shade.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedLook {
    shadow_tint: Vec4,
    to_sun: Vec3,
    daylight: f32,
    exposure: f32,
    ambient: f32,
    textured: u32,
    shadowed: u32,
}

impl Gpu {
    /// A texture for a compute pass to write sRGB values into.
    pub fn picture(&self, size: UVec2) -> Texture {
        self.texture(TextureSpec::image("picture", size, wgpu::TextureFormat::Rgba8Unorm))
    }
}

/// Lights a surface. With no mask, nothing is in shadow.
pub fn shade(commands: &mut Commands, surface: &Surface, mask: Option<&Mask>, look: &Look) -> Texture {
    let (gpu, size) = (commands.gpu, surface.size());
    let to_sun = surface.shot.lights.iter().find_map(|light| match light.emitter {
        Emitter::Sun(sun) => Some(sun.to_light().as_vec3()),
        _ => None,
    });
    let packed = PackedLook {
        shadow_tint: look.tint_colour.extend(look.tint).as_vec4(),
        to_sun: to_sun.unwrap_or(Vec3::Y),
        daylight: to_sun.map_or(0.0, |to_sun| (1.0 + 5.0 * to_sun.y).clamp(0.0, 1.0)),
        exposure: look.exposure.exp2() as f32,
        ambient: look.ambient as f32,
        textured: look.colours.into(),
        shadowed: mask.is_some().into(),
    };
    let mask = mask.cloned().unwrap_or_else(|| Mask::new(gpu, surface));
    let lit = gpu.picture(size);
    let own = [gpu.uniform(&packed), surface.colours.read(), mask.0.read(), lit.write()];
    commands.compute(
        &Program::new("passes/shade.wgsl"),
        "shade",
        &[surface.bindings(), &own],
        Workgroups::covering(size),
    );
    if !look.antialias {
        return lit;
    }
    let smooth = gpu.picture(size);
    let groups = [surface.bindings(), &[lit.read(), smooth.write()]];
    commands.compute(&Program::new("passes/antialias.wgsl"), "antialias", &groups, Workgroups::covering(size));
    smooth
}

/// Okabe and Ito's colours ("Color Universal Design", 2008), which colour-blind people can tell apart, and a violet.
pub const LAYER_COLOURS: [[u8; 3]; 8] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [204, 121, 167],
    [240, 228, 66],
    [0, 114, 178],
    [213, 94, 0],
    [160, 140, 255],
];

/// For 1/8, 1/4, 1/2, 1, 2, 4 and 8 texels to a pixel.
pub const DENSITY_COLOURS: [[u8; 3]; 7] =
    [[190, 40, 20], [240, 120, 40], [250, 205, 130], [240, 240, 240], [160, 205, 235], [70, 145, 215], [30, 75, 175]];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tint {
    /// By cascade or cube face, in [`LAYER_COLOURS`].
    Layer,
    /// By texels to a pixel, in [`DENSITY_COLOURS`].
    Density,
}

/// Colours a picture of a surface by what a map is doing at each pixel.
pub fn tint(commands: &mut Commands, surface: &Surface, map: &ShadowMap, plain: &Texture, tint: Tint) -> Texture {
    let (entry, colours) = match tint {
        Tint::Layer => ("tint_by_layer", &LAYER_COLOURS[..]),
        Tint::Density => ("tint_by_density", &DENSITY_COLOURS[..]),
    };
    let palette: [Vec4; 8] =
        std::array::from_fn(|at| (U8Vec3::from(colours[at.min(colours.len() - 1)]).as_vec3() / 255.0).extend(1.0));
    let picture = commands.gpu.picture(surface.size());
    let own = [commands.gpu.uniform(&palette), plain.read(), picture.write()];
    let (program, map_group) = map.without_filter("passes/tint.wgsl");
    commands.compute(&program, entry, &[surface.bindings(), map_group, &own], Workgroups::covering(surface.size()));
    picture
}
