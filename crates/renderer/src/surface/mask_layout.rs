//! Where each light is kept in a mask. The mask is a texture of words, as wide as the picture. A light's region is cut
//! into tiles of 8 × 8 pixels, which follow one another along its rows, so that regions of any shape leave no gaps.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use super::{Region, TILE};

/// WebGPU allows every texture this many rows of tiles.
const ROWS_EACH_LAYER: u32 = 8192 / TILE;

/// How finely a light's visibility is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MaskDepth {
    /// A float.
    Exact,
    /// In 255 steps. Four lights share each word.
    Byte,
}

/// `MaskPlace` in `lib/mask.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
pub struct MaskPlace {
    corner: UVec2,
    size: UVec2,
    light: u32,
    layer: u32,
    first_tile: u32,
    shift: u32,
    columns: u32,
    per_column: f32,
    is_bytes: u32,
    hue_layer: u32,
}

impl MaskPlace {
    pub fn region(&self) -> Region {
        Region { corner: self.corner, size: self.size }
    }

    pub fn is_empty(&self) -> bool {
        self.region().is_empty()
    }

    /// A hue is two numbers. They fill a word, or where words are shared, a byte of two.
    pub(super) fn hue_layers(&self) -> u32 {
        1 + self.is_bytes
    }

    /// With its hues in the layers from `first` on, of which `each` go with a layer of visibilities.
    pub(super) fn with_hues(self, first: u32, each: u32) -> Self {
        Self { hue_layer: first + each * self.layer, ..self }
    }

    /// What it takes of the mask.
    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.tile_count()) * u64::from(TILE * TILE) * if self.has_bytes() { 1 } else { 4 }
    }

    pub(super) fn has_hues(&self) -> bool {
        self.hue_layer != 0
    }

    pub(crate) fn has_bytes(&self) -> bool {
        self.is_bytes != 0
    }

    /// Whether it lies in the texture as a plain picture of floats.
    pub(crate) fn is_whole_picture(&self, picture: UVec2) -> bool {
        !self.has_bytes() && self.size.cmpge(picture).all()
    }

    fn tile_count(&self) -> u32 {
        tiles_over(self.size).element_product()
    }
}

fn tiles_over(size: UVec2) -> UVec2 {
    (size + TILE - 1) / TILE
}

pub(super) struct MaskLayout {
    pub places: Vec<MaskPlace>,
    /// Of each layer, in words.
    pub size: UVec2,
    pub layers: u32,
}

impl MaskLayout {
    pub fn new(picture: UVec2, slots: impl IntoIterator<Item = (usize, Region, MaskDepth)>) -> Self {
        let tiles = tiles_over(picture);
        let unplaced = |(light, Region { corner, size }, depth)| MaskPlace {
            corner,
            size,
            light: light as u32,
            columns: tiles.x,
            per_column: 1.0 / tiles.x as f32,
            is_bytes: (depth == MaskDepth::Byte).into(),
            ..MaskPlace::default()
        };
        let mut places: Vec<_> = slots.into_iter().map(unplaced).collect();
        let most_rows = ROWS_EACH_LAYER.max(tiles.y);
        let layer_bytes = u64::from(most_rows * tiles.x) * u64::from(4 * TILE * TILE);
        let mut layers = places.iter().map(MaskPlace::memory_bytes).sum::<u64>().div_ceil(layer_bytes).max(1) as u32;
        let mut rows = loop {
            match pack(&mut places, picture, layers).div_ceil(tiles.x) {
                rows if rows <= most_rows => break rows.max(1),
                _ => layers += 1,
            }
        };
        if rows % tiles.y != 0 {
            // Regions change with every move of the camera, and the pool could not serve a size that did too.
            rows = rows.next_multiple_of((rows.next_power_of_two() / 32).max(1)).min(most_rows);
        }
        Self { places, size: UVec2::new(tiles.x, rows) * TILE, layers }
    }
}

/// Returns the tiles that the fullest layer takes. Each region, from the largest down, goes where there is most room
/// (Graham, "Bounds on Multiprocessing Timing Anomalies", 1969). Floats go first, since they need all four bytes, and
/// whole pictures first of all, so that they start rows.
fn pack(places: &mut [MaskPlace], picture: UVec2, layers: u32) -> u32 {
    let mut in_order: Vec<_> = places.iter_mut().collect();
    in_order.sort_by_key(|place| (!place.is_whole_picture(picture), place.has_bytes(), Reverse(place.tile_count())));
    // For each byte of each layer's words.
    let mut filled = vec![0; 4 * layers as usize];
    for place in in_order {
        let emptiest = (0..filled.len()).min_by_key(|&at| filled[at]).unwrap_or(0);
        (place.layer, place.shift, place.first_tile) = (emptiest as u32 / 4, emptiest as u32 % 4 * 8, filled[emptiest]);
        let bytes = if place.has_bytes() { 1 } else { 4 };
        filled[emptiest..emptiest + bytes].fill(place.first_tile + place.tile_count());
    }
    filled.into_iter().max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const PICTURE: UVec2 = UVec2::new(1920, 1080);

    /// From nothing to the whole picture, and most of them small.
    fn region(light: usize) -> Region {
        let share = |step: f32| (light as f32 * step).fract();
        let size = (PICTURE.as_vec2() * glam::vec2(share(0.618), share(0.414)) / 8.0).as_uvec2() * 8;
        Region { corner: UVec2::ZERO, size: if light % 29 == 1 { PICTURE } else { size } }
    }

    fn bytes_of(layout: &MaskLayout) -> u64 {
        4 * layout.size.as_u64vec2().element_product() * u64::from(layout.layers)
    }

    #[test]
    fn no_two_lights_share_a_byte_and_little_is_wasted() {
        for (lights, exact_every) in [(64, 1000), (64, 7), (64, 1)] {
            let depth = |light| if light % exact_every == 0 { MaskDepth::Exact } else { MaskDepth::Byte };
            let layout = MaskLayout::new(PICTURE, (0..lights).map(|light| (light, region(light), depth(light))));
            let mut taken = HashSet::new();
            for place in &layout.places {
                let end = place.first_tile + place.tile_count();
                assert!(end <= tiles_over(layout.size).element_product() && place.layer < layout.layers);
                assert!(!place.is_whole_picture(PICTURE) || place.first_tile % place.columns == 0);
                let bytes = if place.has_bytes() { place.shift / 8..place.shift / 8 + 1 } else { 0..4 };
                for byte in bytes {
                    assert!((place.first_tile..end).all(|tile| taken.insert((place.layer, tile, byte))));
                }
            }
            let needed: u64 = layout.places.iter().map(MaskPlace::memory_bytes).sum();
            assert!(layout.size.y <= 8192 && bytes_of(&layout) < needed + needed / 12, "{lights} {exact_every}");
        }
    }

    #[test]
    fn a_sun_takes_one_picture_of_floats() {
        let layout = MaskLayout::new(PICTURE, [(0, Region::whole(PICTURE), MaskDepth::Exact)]);
        assert_eq!((layout.size, layout.layers), (PICTURE, 1));
    }
}
