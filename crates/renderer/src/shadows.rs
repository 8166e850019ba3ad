//! The two passes, for every light: its map is drawn, and then looked up.

use crate::gpu::{Commands, Gpu};
use crate::history::History;
use crate::maps::projection::PlanContext;
use crate::maps::{Contact, FrameInRun, Keeping, KeptCascades, MapBuilder, ShadowMap, draw_maps, look_up_lamps};
use crate::rays::Tallies;
use crate::settings::Settings;
use crate::stage::{Stage, Trees};
use crate::surface::{Mask, MaskDepth, Surface};
use crate::temporal::{Blend, EarlierMask, blend};
use crate::{Error, MAP_MEMORY_LIMIT, Result};

/// The map of each light.
pub struct Shadows {
    pub maps: Vec<ShadowMap>,
    contact: Contact,
    averaged: Option<Blend>,
    /// Of the mask, and of what history and rays need besides.
    mask_bytes: u64,
    has_tinted_glass: bool,
    /// If any light has rays.
    trees: Option<Trees>,
}

/// A mask, with what the rays of the last light that has any found.
pub type TalliedMask = (Mask, Option<Tallies>);

fn trees_for(
    commands: &mut Commands,
    stage: &Stage,
    maps: &mut [ShadowMap],
    pays_for_refit: bool,
) -> Result<Option<Trees>> {
    if !maps.iter().any(ShadowMap::needs_trees) {
        return Ok(None);
    }
    let trees = stage.fitted_trees(commands, pays_for_refit)?;
    maps.iter_mut().for_each(|map| map.bind_trees(&trees));
    Ok(Some(trees))
}

fn has_hues(map: &ShadowMap) -> bool {
    map.has_glass_layer || map.is_traced()
}

fn slots(maps: &[ShadowMap]) -> impl Iterator<Item = (usize, MaskDepth)> {
    maps.iter().map(ShadowMap::mask_depth).enumerate()
}

impl Shadows {
    pub(crate) fn alone(commands: &mut Commands, stage: &Stage, map: ShadowMap, contact: Contact) -> Result<Self> {
        let mut maps = vec![map];
        let trees = trees_for(commands, stage, &mut maps, false)?;
        Ok(Self { maps, contact, averaged: None, mask_bytes: 0, has_tinted_glass: false, trees })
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
        let mut maps = draw_maps(commands, stage, surface, builders, &mut history.maps, may_keep_atlas)?;
        let trees = trees_for(commands, stage, &mut maps, step.lights.is_empty() || !step.movers.is_empty())?;
        let one_mask = Mask::bytes(surface, slots(&maps));
        Error::check_bytes("the memory of the mask", one_mask, MAP_MEMORY_LIMIT)?;
        // The last frame's mask and depth, and the fresh mask.
        let history_bytes =
            if leads.is_empty() { 0 } else { 2 * one_mask + 4 * u64::from(shot.size.element_product()) };
        let has_tinted_glass = stage.scene().has_tinted_glass();
        let hues =
            if has_tinted_glass { Mask::hue_bytes(surface, slots(&maps), |slot| has_hues(&maps[slot])) } else { 0 };
        let tallies =
            maps.iter().filter_map(|map| Some(map.traced?.tracing.memory_bytes(shot.size))).max().unwrap_or(0);
        let mask_bytes =
            history_bytes + tallies + hues + if maps.iter().any(|map| map.needs_mask) { one_mask } else { 0 };
        let averaged = filter.map(|filter| Blend { filter, leads, movers: step.movers, frame_index: step.index });
        Ok(Self { maps, contact: settings.contact_in_use(), averaged, mask_bytes, has_tinted_glass, trees })
    }

    fn unwritten_mask(&self, gpu: &Gpu, surface: &Surface) -> Mask {
        Mask::of(gpu, surface, slots(&self.maps))
            .with_hues(gpu, |slot| self.has_tinted_glass && has_hues(&self.maps[slot]))
    }

    /// Reads the maps for each pixel of a surface, which need not be the one that they were planned for.
    pub fn look_up(&self, commands: &mut Commands, surface: &Surface) -> Mask {
        let mask = self.unwritten_mask(commands.gpu, surface);
        self.look_up_into(commands, surface, &mask, 0);
        mask
    }

    /// The same as the next of a run of frames, averaged with those before it if the settings say so.
    pub fn look_up_after(&self, commands: &mut Commands, surface: &Surface, history: &mut History) -> Mask {
        self.look_up_and_tally(commands, surface, history).0
    }

    /// [`Self::look_up_after`], for a caller who will picture the rays.
    pub fn look_up_and_tally(&self, commands: &mut Commands, surface: &Surface, history: &mut History) -> TalliedMask {
        let fresh = self.unwritten_mask(commands.gpu, surface);
        if self.averaged.is_some() && self.maps.iter().any(|map| map.arrangement.in_atlas) {
            fresh.clear(commands);
        }
        let tallies = self.fill(commands, surface, &fresh, (0..).zip(&self.maps));
        let Some(job) = &self.averaged else { return (fresh, tallies) };
        let mask = match history.mask.take().filter(|earlier| earlier.size == surface.size()) {
            Some(earlier) if job.leads.len() == self.maps.len() => blend(commands, surface, job, &earlier, &fresh),
            _ => fresh,
        };
        history.mask = Some(EarlierMask::of(&mask, surface));
        (mask, tallies)
    }

    /// Traces one light's rays again, if it has any.
    pub fn tally(&self, commands: &mut Commands, surface: &Surface, light: usize) -> Option<Tallies> {
        let map = self.maps.get(light).filter(|map| map.is_traced())?;
        self.fill(commands, surface, &self.unwritten_mask(commands.gpu, surface), [(light, map)].into_iter())
    }

    /// Rays go through the stage's own trees. This must come before a look-up, if those may have followed another pose since
    /// the shadows were drawn.
    pub fn follow(&self, commands: &mut Commands, stage: &Stage) -> Result<()> {
        self.trees.iter().try_for_each(|_| stage.trees(commands).map(drop))
    }

    /// [`Self::look_up`], into the slots of a mask from `first_slot` on.
    pub fn look_up_into(&self, commands: &mut Commands, surface: &Surface, mask: &Mask, first_slot: usize) {
        self.fill(commands, surface, mask, (first_slot..).zip(&self.maps));
    }

    /// Each map comes with its slot. It returns the tallies of the last that is traced.
    fn fill<'a>(
        &self,
        commands: &mut Commands,
        surface: &Surface,
        mask: &Mask,
        maps: impl Iterator<Item = (usize, &'a ShadowMap)> + Clone,
    ) -> Option<Tallies> {
        let (in_atlas, alone): (Vec<_>, Vec<_>) = maps.clone().partition(|(_, map)| map.arrangement.in_atlas);
        look_up_lamps(commands, surface, self.contact, mask, in_atlas.into_iter());
        for (slot, map) in alone {
            map.look_up(commands, surface, self.contact, mask, slot);
        }
        let (trees, mut tallies) = (self.trees.as_ref()?, None);
        for (slot, traced) in maps.filter_map(|(slot, map)| Some((slot, map.traced?))) {
            // The last light's textures go back to the pool first, to serve this one.
            drop(tallies.take());
            tallies = Some(traced.trace(commands, surface, trees, mask, slot));
        }
        tallies
    }

    pub fn memory_bytes(&self) -> u64 {
        let shared = self.maps.iter().map(|map| map.lattice_bytes).max().unwrap_or(0);
        let shared = shared + self.maps.iter().map(ShadowMap::atlas_bytes).max().unwrap_or(0);
        let trees = self.trees.as_ref().map_or(0, |trees| trees.memory_bytes);
        self.maps.iter().map(|map| map.memory_bytes).sum::<u64>() + shared + trees + self.mask_bytes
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
