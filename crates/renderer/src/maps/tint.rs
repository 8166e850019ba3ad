//! Pictures of what a map is doing at each pixel.

use glam::{U8Vec3, Vec4};

use super::ShadowMap;
use crate::gpu::{Commands, Texture, Workgroups};
use crate::surface::Surface;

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
