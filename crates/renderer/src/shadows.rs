//! The two passes, for every light: its map is drawn, and then looked up.

use crate::gpu::{Commands, Gpu};
use crate::history::History;
use crate::maps::projection::PlanContext;
use crate::maps::{Contact, FrameInRun, Keeping, KeptCascades, MapBuilder, ShadowMap, draw_maps, look_up_lamps};
use crate::settings::Settings;
use crate::stage::Stage;
use crate::surface::{Mask, MaskDepth, Surface};
use crate::temporal::{Blend, EarlierMask, blend};
use crate::{Error, MAP_MEMORY_LIMIT, Result};

/// The map of each light.
pub struct Shadows {
    pub maps: Vec<ShadowMap>,
    contact: Contact,
    averaged: Option<Blend>,
    /// Of the mask, and of what history needs besides.
    mask_bytes: u64,
    has_tinted_glass: bool,
}

fn slots(maps: &[ShadowMap]) -> impl Iterator<Item = (usize, MaskDepth)> {
    maps.iter().map(ShadowMap::mask_depth).enumerate()
}

impl Shadows {
    pub(crate) fn alone(map: ShadowMap, contact: Contact) -> Self {
        Self { maps: vec![map], contact, averaged: None, mask_bytes: 0, has_tinted_glass: false }
    }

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
        let each_light = settings.each_light(&surface.shot)?;
        let step = history.step(stage, &surface.shot, settings);
        let filter = settings.temporal_filter().filter(|_| !history.only_caches);
        let (mut shot, mut leads) = (surface.shot.clone(), Vec::new());
        for (light, (before, _)) in shot.lights.iter_mut().zip(&step.lights) {
            if let Some(lead) = filter.map(|filter| filter.lead(step.index, before, light)) {
                *light = lead.ahead;
                leads.push(lead);
            }
        }

        let context = PlanContext { shot: &shot, ..PlanContext::new(stage, surface, 0.0) };
        let keeping = match history.only_caches {
            true => Keeping::On(KeptCascades { enlargement: 1.0, room: 0.0 }),
            false => settings.keeping_in_use(),
        };
        let mut builders = Vec::new();
        for (index, past) in history.maps.lights.iter_mut().enumerate() {
            let mut technique = each_light.technique(index, context);
            let change = step.lights.get(index).map(|(_, change)| *change);
            past.begin(keeping, change, &mut technique);
            past.noise_turns +=
                u32::from(filter.zip(change).is_some_and(|(filter, change)| filter.turns_noise(change.casters)));
            let frame = FrameInRun { index: step.index, noise_turns: past.noise_turns };
            builders.push(MapBuilder::new(commands.gpu, index, technique, context)?.in_run(frame));
        }
        let may_keep_atlas = keeping != Keeping::Off && step.is_still();
        let maps = draw_maps(commands, stage, surface, builders, &mut history.maps, may_keep_atlas)?;
        let one_mask = Mask::bytes(surface, slots(&maps));
        Error::check_bytes("the memory of the mask", one_mask, MAP_MEMORY_LIMIT)?;
        // The last frame's mask and depth, and the fresh mask.
        let history_bytes =
            if leads.is_empty() { 0 } else { 2 * one_mask + 4 * u64::from(shot.size.element_product()) };
        let has_tinted_glass = stage.scene().has_tinted_glass();
        let hues = if has_tinted_glass {
            Mask::hue_bytes(surface, slots(&maps), |slot| maps[slot].has_glass_layer)
        } else {
            0
        };
        let mask_bytes = history_bytes + hues + if maps.iter().any(|map| map.needs_mask) { one_mask } else { 0 };
        let averaged = filter.map(|filter| Blend { filter, leads, movers: step.movers, frame_index: step.index });
        Ok(Self { maps, contact: settings.contact_in_use(), averaged, mask_bytes, has_tinted_glass })
    }

    fn unwritten_mask(&self, gpu: &Gpu, surface: &Surface) -> Mask {
        let has_hues = |slot: usize| self.has_tinted_glass && self.maps[slot].has_glass_layer;
        Mask::of(gpu, surface, slots(&self.maps)).with_hues(gpu, has_hues)
    }

    /// Reads the maps for each pixel of a surface, which need not be the one that they were planned for.
    pub fn look_up(&self, commands: &mut Commands, surface: &Surface) -> Mask {
        let mask = self.unwritten_mask(commands.gpu, surface);
        self.look_up_into(commands, surface, &mask, 0);
        mask
    }

    /// The same as the next of a run of frames, averaged with those before it if the settings say so.
    pub fn look_up_after(&self, commands: &mut Commands, surface: &Surface, history: &mut History) -> Mask {
        let Some(job) = &self.averaged else { return self.look_up(commands, surface) };
        let fresh = self.unwritten_mask(commands.gpu, surface);
        if self.maps.iter().any(|map| map.mask_depth() == MaskDepth::Byte) {
            fresh.clear(commands);
        }
        self.look_up_into(commands, surface, &fresh, 0);
        let mask = match history.mask.take().filter(|earlier| earlier.size == surface.size()) {
            Some(earlier) if job.leads.len() == self.maps.len() => blend(commands, surface, job, &earlier, &fresh),
            _ => fresh,
        };
        history.mask = Some(EarlierMask::of(&mask, surface));
        mask
    }

    /// [`Self::look_up`], into the slots of a mask from `first_slot` on.
    pub fn look_up_into(&self, commands: &mut Commands, surface: &Surface, mask: &Mask, first_slot: usize) {
        let (in_atlas, alone): (Vec<_>, Vec<_>) =
            (first_slot..).zip(&self.maps).partition(|(_, map)| map.arrangement.in_atlas);
        look_up_lamps(commands, surface, self.contact, mask, in_atlas.into_iter());
        for (slot, map) in alone {
            map.look_up(commands, surface, self.contact, mask, slot);
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        let shared = self.maps.iter().map(|map| map.lattice_bytes).max().unwrap_or(0);
        let shared = shared + self.maps.iter().map(ShadowMap::atlas_bytes).max().unwrap_or(0);
        self.maps.iter().map(|map| map.memory_bytes).sum::<u64>() + shared + self.mask_bytes
    }

    /// What each light's map takes. Only the GPU knows how much of the atlas that is.
    pub async fn read_map_bytes(&self, gpu: &Gpu) -> Result<Vec<u64>> {
        let tiles = match self.maps.iter().find(|map| map.arrangement.in_atlas) {
            Some(lamp) => lamp.read_all_tiles(gpu).await?,
            None => Vec::new(),
        };
        Ok(self.maps.iter().map(|map| map.memory_bytes_with(&tiles)).collect())
    }

    /// The share of the maps' layers that were kept from the last frame, and not drawn in this one.
    pub async fn read_kept_share(&self, gpu: &Gpu) -> Result<f64> {
        let mut sum = 0.0;
        for map in &self.maps {
            sum += map.read_kept_share(gpu).await?;
        }
        Ok(sum / self.maps.len() as f64)
    }
}
