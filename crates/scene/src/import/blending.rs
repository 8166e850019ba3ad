//! Tells glass from foliage. Exporters mark both as blended, but a leaf's alpha is all or nothing apart from its rim,
//! and it is cheaper and sharper as a cut-out.

use glam::IVec2;
use image::RgbaImage;
use rayon::prelude::*;

use crate::{Glass, Material, Scene};

/// Alphas up to this are holes, and those within it of 255 are solid.
const NEGLIGIBLE: u8 = 12;
/// A texture is of glass if more than this share of what it shows is partly clear, and no rim.
const MOST_VEILED: f64 = 0.01;

/// Leaves blending only to the materials that a cut-out could not stand for.
pub fn keep_where_needed(scene: &mut Scene) {
    let mut fades_by_vertex = vec![false; scene.materials.len()];
    for mesh in &scene.meshes {
        let any_but = |alpha| mesh.colours.iter().any(|colour| colour[3] != alpha);
        fades_by_vertex[mesh.material] |= any_but(0) && any_but(u8::MAX);
    }
    let only_blends = |material: &Material| material.glass == Some(Glass::BLENDED);
    let mut is_in_question = vec![false; scene.textures.len()];
    for texture in scene.materials.iter().filter(|material| only_blends(material)).filter_map(|it| it.texture) {
        is_in_question[texture] = true;
    }
    let textures = scene.textures.par_iter().zip(is_in_question);
    let veils: Vec<_> = textures.map(|(texture, is_in_question)| is_in_question && is_veil(&texture.image)).collect();

    for (material, fades_by_vertex) in scene.materials.iter_mut().zip(fades_by_vertex) {
        let alpha = material.base_colour.w;
        let fades = alpha < Glass::SOLID_ALPHA || fades_by_vertex || material.texture.is_some_and(|at| veils[at]);
        if only_blends(material) && (alpha == 0.0 || !fades) {
            material.glass = None;
        }
    }
}

/// Whether an image is partly clear anywhere but on the rims of its holes.
fn is_veil(image: &RgbaImage) -> bool {
    let size = IVec2::new(image.width() as i32, image.height() as i32);
    let alpha_at = |at: IVec2| {
        let at = at.clamp(IVec2::ZERO, size - 1);
        image[(at.x as u32, at.y as u32)][3]
    };
    // A tiny image is a swatch or a ramp, and has no rims.
    let widest_rim = if size.min_element() < 16 { 0 } else { (size.max_element() / 64).max(3) };
    let is_on_rim = |at: IVec2| {
        let reaches = std::iter::successors(Some(widest_rim), |reach| Some(reach / 2)).take_while(|&reach| reach > 0);
        let ways = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
        let mut near = reaches.flat_map(|reach| ways.map(|way| at + reach * way)).map(alpha_at);
        near.clone().any(|alpha| alpha <= NEGLIGIBLE) && near.any(|alpha| alpha > u8::MAX / 2)
    };
    let (mut shown, mut veiled) = (0.0, 0.0);
    for (x, y, texel) in image.enumerate_pixels().filter(|(.., texel)| texel[3] > NEGLIGIBLE) {
        shown += 1.0;
        veiled += f64::from(texel[3] < u8::MAX - NEGLIGIBLE && !is_on_rim(IVec2::new(x as i32, y as i32)));
    }
    veiled > MOST_VEILED * shown
}
