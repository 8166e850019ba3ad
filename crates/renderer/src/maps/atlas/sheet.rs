//! Who has each tile of the atlas, for a picture of it.

use glam::UVec2;

use super::{AtlasLayout, FACES};
use crate::Result;
use crate::gpu::Gpu;
use crate::maps::MapTile;
use crate::stage::MapView;

#[derive(Debug, Clone, PartialEq)]
pub struct AtlasSheet {
    /// In texels.
    pub side: u32,
    /// Where all of it is in the picture.
    pub place: MapTile,
    pub tiles: Vec<AtlasTile>,
    /// What the sides of its tiles were multiplied by so that they would fit; 1 if there was room.
    pub shrinking: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AtlasTile {
    pub light: usize,
    pub texels: UVec2,
    /// Where it is in the picture. Its layer is its face.
    pub place: MapTile,
}

impl AtlasSheet {
    pub(crate) async fn read(gpu: &Gpu, layout: &AtlasLayout, side: u32, place: MapTile) -> Result<Self> {
        let views = layout.read_tiles(gpu).await?;
        let pixels_per_texel = place.side / side as f32;
        let tile = |(slot, view): (u32, &MapView)| AtlasTile {
            light: (slot / FACES) as usize,
            texels: view.extent.as_uvec2(),
            place: MapTile::new(
                place.corner + view.corner * pixels_per_texel,
                view.extent * pixels_per_texel,
                slot % FACES,
            ),
        };
        let tiles = (0..).zip(&views).filter(|(_, view)| view.size > 0.0).map(tile).collect();
        Ok(Self { side, place, tiles, shrinking: gpu.read_value(&layout.packed).await? })
    }

    /// The share of its texels that are in a tile.
    pub fn used_share(&self) -> f64 {
        self.tiles.iter().map(|tile| f64::from(tile.texels.element_product())).sum::<f64>()
            / f64::from(self.side).powi(2)
    }
}
