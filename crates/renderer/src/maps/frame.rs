//! The maps of all the lights of a frame: the lamps' atlas, and then each light that has a map of its own.

use super::atlas::{Atlas, AtlasLayout};
use super::{LightHistory, MapBuilder, ShadowMap};
use crate::gpu::Commands;
use crate::stage::Stage;
use crate::surface::Surface;
use crate::{Error, Result};

/// The most memory that the maps of all lights may take.
pub const MAP_MEMORY_LIMIT: u64 = 6 << 30;

/// What the maps of a run's last frame have left.
#[derive(Default)]
pub(crate) struct MapHistory {
    pub lights: Vec<LightHistory>,
    atlas: Option<Atlas>,
}

impl MapHistory {
    pub fn of_lights(count: usize) -> Self {
        Self { lights: (0..count).map(|_| LightHistory::default()).collect(), atlas: None }
    }
}

/// `may_keep_atlas` says that neither the camera, a light nor anything in the scene has moved.
pub(crate) fn draw_maps(
    commands: &mut Commands,
    stage: &Stage,
    surface: &Surface,
    mut builders: Vec<MapBuilder>,
    past: &mut MapHistory,
    may_keep_atlas: bool,
) -> Result<Vec<ShadowMap>> {
    let (gpu, own_bytes) = (commands.gpu, builders.iter().map(MapBuilder::memory_bytes).sum::<u64>());
    Error::check_bytes("the memory of the shadow maps", own_bytes, MAP_MEMORY_LIMIT)?;
    let lamps = Atlas::gather(gpu, &mut builders, surface)?;
    let mut in_atlas = Vec::new().into_iter();
    if let Some(depth) = lamps.first().map(|lamp| lamp.depth) {
        let earlier = past.atlas.take();
        let (atlas, is_kept) = match earlier {
            Some(kept) if may_keep_atlas => (kept, true),
            _ => {
                let layout =
                    AtlasLayout::new(commands, surface, &lamps, depth.size.x, earlier.map(|atlas| atlas.layout));
                (Atlas::draw(commands, stage, surface, layout, &lamps, depth)?, false)
            }
        };
        let mut maps = past.atlas.insert(atlas).maps(gpu, &lamps);
        maps.iter_mut().for_each(|map| map.is_kept = is_kept);
        in_atlas = maps.into_iter();
    }
    let each = builders.iter().zip(&mut past.lights).filter_map(|(builder, past)| match builder.is_in_atlas() {
        true => in_atlas.next().map(Ok),
        false => Some(builder.build(commands, stage, surface, past)),
    });
    each.collect()
}

/// The map that one of the lights would have among the rest, which are not drawn.
pub(crate) fn draw_one_map(
    commands: &mut Commands,
    stage: &Stage,
    surface: &Surface,
    mut builders: Vec<MapBuilder>,
    light: usize,
) -> Result<ShadowMap> {
    if !builders[light].is_in_atlas() {
        return builders[light].build(commands, stage, surface, &mut LightHistory::default());
    }
    let lamps = Atlas::gather(commands.gpu, &mut builders, surface)?;
    let layout = AtlasLayout::new(commands, surface, &lamps, lamps[0].depth.size.x, None);
    let lamp = &builders[light];
    let atlas = Atlas::draw(commands, stage, surface, layout, &[lamp], lamp.depth)?;
    Ok(atlas.maps(commands.gpu, &[lamp]).remove(0))
}
