//! The two passes, for every light: its map is drawn, and then looked up.

use crate::gpu::Commands;
use crate::history::History;
use crate::maps::projection::PlanContext;
use crate::maps::{Contact, MapBuilder, ShadowMap};
use crate::settings::Settings;
use crate::stage::Stage;
use crate::surface::{Mask, Surface};
use crate::{Error, Result};

/// The most memory that the maps of all lights may take.
pub const MAP_MEMORY_LIMIT: u64 = 6 << 30;

/// The map of each light.
pub struct Shadows {
    pub maps: Vec<ShadowMap>,
    pub(crate) contact: Contact,
}

impl Shadows {
    /// For the camera of a surface.
    pub fn draw(commands: &mut Commands, stage: &Stage, surface: &Surface, settings: &Settings) -> Result<Self> {
        Self::draw_after(commands, stage, surface, settings, &mut History::default())
    }

    /// The same, as the next of a run of frames.
    pub fn draw_after(
        commands: &mut Commands,
        stage: &Stage,
        surface: &Surface,
        settings: &Settings,
        history: &mut History,
    ) -> Result<Self> {
        let recipe = settings.checked_recipe()?;
        let context = PlanContext::new(stage, surface, recipe.reach);
        let mut builders = Vec::new();
        for (index, light) in surface.shot.lights.iter().enumerate() {
            let technique = settings.technique(&recipe, &light.emitter, context);
            builders.push(MapBuilder::new(commands.gpu, index, technique, context)?);
        }
        let bytes = builders.iter().map(MapBuilder::memory_bytes).sum();
        Error::check_bytes("the memory of the shadow maps", bytes, MAP_MEMORY_LIMIT)?;

        let mut maps = Vec::new();
        for (builder, past) in builders.iter().zip(history.lights(&surface.shot, settings, stage.bounds())) {
            maps.push(builder.build(commands, stage, surface, past)?);
        }
        Ok(Self { maps, contact: settings.contact_in_use() })
    }

    /// Reads the maps for each pixel of a surface, which need not be the one that they were planned for.
    pub fn look_up(&self, commands: &mut Commands, surface: &Surface) -> Mask {
        let mask = Mask::new(commands.gpu, surface);
        self.look_up_into(commands, surface, &mask, 0);
        mask
    }

    /// The same, into the layers of a mask from `first_layer` on.
    pub fn look_up_into(&self, commands: &mut Commands, surface: &Surface, mask: &Mask, first_layer: u32) {
        for (layer, map) in (first_layer..).zip(&self.maps) {
            map.look_up(commands, surface, self.contact, mask, layer);
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        let shared = self.maps.iter().map(|map| map.lattice_bytes).max().unwrap_or(0);
        self.maps.iter().map(|map| map.memory_bytes).sum::<u64>() + shared
    }
}
