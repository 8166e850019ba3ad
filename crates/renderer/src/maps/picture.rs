//! A picture of a light's map: every layer and every channel, as tiles that can be zoomed to single texels.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2};
use wgpu::BufferUsages;

use super::ShadowMap;
use super::atlas::{AtlasSheet, FACES};
use super::projection::Layout;
use crate::Result;
use crate::gpu::{Commands, Gpu, Texture, TextureSpec, Workgroups};

/// Which part of the sheet of tiles a picture shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MapWindow {
    /// In pixels.
    pub size: UVec2,
    /// 1 fits the whole sheet.
    pub zoom: f64,
    /// The point in the middle of the picture, measured from the middle of the sheet, in tiles.
    pub centre: DVec2,
}

impl MapWindow {
    pub fn whole(size: UVec2) -> Self {
        Self { size, zoom: 1.0, centre: DVec2::ZERO }
    }
}

/// `Tile` in `passes/map_picture.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct MapTile {
    /// In the picture's pixels.
    pub corner: Vec2,
    pub side: f32,
    pub layer: u32,
    /// 0 is depth; 1 to 4 are moments.
    pub channel: u32,
    /// The part of the layer that it shows, as shares of the layer. Only a virtual map's are less than the whole.
    shown_side: f32,
    shown_corner: Vec2,
    /// In pixels. It is less than `side` one way, for a tile of the atlas that is not square.
    pub extent: Vec2,
    padding: [u32; 2],
}

impl MapTile {
    pub(super) fn new(corner: Vec2, extent: Vec2, layer: u32) -> Self {
        Self { corner, extent, side: extent.max_element(), layer, shown_side: 1.0, ..Self::zeroed() }
    }

    /// The share of the way across its layer that a pixel of the picture shows, if the pixel is in this tile.
    pub fn share_at(&self, pixel: Vec2) -> Option<Vec2> {
        let within = (pixel - self.corner) / self.side;
        (((pixel - self.corner) / self.extent).floor() == Vec2::ZERO)
            .then_some(self.shown_corner + within * self.shown_side)
    }

    /// Where a share of the way across its layer is in the picture.
    pub fn pixel_of(&self, share: Vec2) -> Vec2 {
        self.corner + (share - self.shown_corner) * self.layer_side()
    }

    /// The pixels that the whole layer would span.
    pub fn layer_side(&self) -> f32 {
        self.side / self.shown_side
    }
}

/// Eight cascades, of depth and four moments. A virtual map has more layers, but no moments.
const MAX_TILES: usize = 40;

/// `Sheet` in `passes/map_picture.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Sheet {
    tiles: [MapTile; MAX_TILES],
    count: u32,
    padding: [u32; 3],
}

pub struct MapPicture {
    pub picture: Texture,
    /// The number behind each pixel: a moment, or depth from 0 at the light's near plane to 1 at its far plane.
    pub values: Texture,
    pub tiles: Vec<MapTile>,
    /// If the light is in the atlas, the picture is of all that, and `tiles` are the light's own.
    pub atlas: Option<AtlasSheet>,
}

/// The places of `count` blocks, in the rows and columns that let them be largest in a picture.
fn packed(count: u32, block: DVec2, picture: DVec2) -> impl Iterator<Item = DVec2> {
    let scale =
        |columns: &u32| (picture / (block * UVec2::new(*columns, count.div_ceil(*columns)).as_dvec2())).min_element();
    let columns = (1..=count).rev().max_by(|a, b| scale(a).total_cmp(&scale(b))).unwrap_or(1);
    (0..count).map(move |at| UVec2::new(at % columns, at / columns).as_dvec2() * block)
}

/// Each layer of a channel stays with the others, and the faces of a cube are unfolded into a cross.
fn tiles(layout: Layout, layers: u32, channels: u32, window: MapWindow) -> Vec<MapTile> {
    const PITCH: f64 = 1.03;
    const CROSS: [[f64; 2]; 6] = [[2.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 2.0], [3.0, 1.0], [1.0, 1.0]];
    let picture = window.size.as_dvec2();
    let extent = |places: &[DVec2]| places.iter().fold(DVec2::ZERO, |extent, place| extent.max(*place + PITCH));
    let arranged = |block: Vec<DVec2>| -> Vec<DVec2> {
        packed(channels, extent(&block), picture)
            .flat_map(|corner| block.iter().map(move |place| corner + *place))
            .collect()
    };
    let fit = |places: &Vec<DVec2>| (picture / extent(places)).min_element();
    let places = match layout {
        Layout::Cube => arranged(CROSS.map(|place| DVec2::from(place) * PITCH).to_vec()),
        _ => [picture, DVec2::new(1e6, 1.0), DVec2::new(1.0, 1e6)]
            .map(|shape| arranged(packed(layers, DVec2::splat(PITCH), shape).collect()))
            .into_iter()
            .max_by(|a, b| fit(a).total_cmp(&fit(b)))
            .unwrap_or_default(),
    };
    let (side, middle) = (fit(&places) * window.zoom, (extent(&places) - (PITCH - 1.0)) / 2.0 + window.centre);
    let tile = |(at, place): (u32, &DVec2)| MapTile {
        channel: at / layers,
        ..MapTile::new(((*place - middle) * side + picture / 2.0).as_vec2(), Vec2::splat(side as f32), at % layers)
    };
    (0..).zip(&places).map(tile).collect()
}

impl ShadowMap {
    /// It asks the GPU, since only that knows which pages a virtual map has.
    pub async fn picture(&self, gpu: &Gpu, window: MapWindow) -> Result<MapPicture> {
        gpu.check_side("the depth view", window.size.max_element())?;
        if let Some(layout) = &self.atlas {
            let whole = tiles(Layout::ByDepth, 1, 1, window);
            let sheet = AtlasSheet::read(gpu, layout, self.depth.spec.size.x, whole[0]).await?;
            let drawn = gpu.submit(|commands| Result::<_>::Ok(self.draw_tiles(commands, window, whole))).await?;
            let own = sheet.tiles.iter().filter(|tile| tile.light as u32 == self.first_view / FACES);
            return Ok(MapPicture { tiles: own.map(|tile| tile.place).collect(), atlas: Some(sheet), ..drawn });
        }
        let kept: Vec<_> =
            (0..).zip(self.read_extents(gpu).await?).filter_map(|(layer, extent)| Some((layer, extent?))).collect();
        let channels = 1 + self.recipe.moments.map_or(0, |moments| moments.channels);
        let cropped = |tile: MapTile| {
            let &(layer, (shown_corner, shown_side)) = kept.get(tile.layer as usize)?;
            Some(MapTile { layer, shown_corner, shown_side, ..tile })
        };
        let tiles = tiles(self.arrangement.layout, kept.len().max(1) as u32, channels, window)
            .into_iter()
            .filter_map(cropped)
            .collect();
        gpu.submit(|commands| Ok(self.draw_tiles(commands, window, tiles))).await
    }

    fn draw_tiles(&self, commands: &mut Commands, window: MapWindow, tiles: Vec<MapTile>) -> MapPicture {
        let (gpu, moments) = (commands.gpu, self.recipe.moments);
        let mut sheet = Sheet { count: tiles.len() as u32, ..Sheet::zeroed() };
        sheet.tiles[..tiles.len()].copy_from_slice(&tiles);
        let most_tiles = self.atlas.as_ref().map_or(MAX_TILES, |layout| layout.slots as usize);
        let extremes = gpu.upload("contrast", &vec![[0u32; 2]; most_tiles], BufferUsages::STORAGE);
        let picture = gpu.picture(window.size);
        let values = gpu.texture(TextureSpec::image("map values", window.size, wgpu::TextureFormat::R32Float));

        let exponential = moments.is_some_and(|moments| moments.exponential);
        let (program, map_group) = self.without_filter("passes/map_picture.wgsl");
        let program = program.flag("EXPONENTIAL", exponential);
        let stored = self.moments.as_ref().unwrap_or(&self.depth).read();
        // Something must be bound, even if it is not read.
        let (slots, owners) =
            (self.views.read(), self.atlas.as_ref().map_or(&self.views, |layout| &layout.owners).read());
        let own = [gpu.uniform(&sheet), stored, extremes.write(), picture.write(), values.write(), slots, owners];
        let groups = [&[], map_group, &own];
        commands.compute(&program, "find_contrast", &groups, Workgroups::covering(window.size / 2 + 1));
        commands.compute(&program, "draw_map", &groups, Workgroups::covering(window.size));
        MapPicture { picture, values, tiles, atlas: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tile_is_in_the_picture_and_none_overlap() {
        for (layout, layers) in [(Layout::ByDepth, 1), (Layout::ByDepth, 3), (Layout::ByDepth, 8), (Layout::Cube, 6)] {
            for (channels, size) in [(1, UVec2::new(400, 300)), (3, UVec2::new(200, 900)), (5, UVec2::new(640, 400))] {
                let tiles = tiles(layout, layers, channels, MapWindow::whole(size));
                assert_eq!(tiles.len() as u32, layers * channels);
                for (at, tile) in tiles.iter().enumerate() {
                    assert!(tile.corner.min_element() >= 0.0 && (tile.corner + tile.side).cmple(size.as_vec2()).all());
                    assert!(
                        tiles[..at].iter().all(|other| (other.corner - tile.corner).abs().max_element() > tile.side)
                    );
                }
            }
        }
    }
}
