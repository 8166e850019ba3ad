//! The two passes, for every light: its map is drawn, and then looked up.

use shadowlab_scene::Bounds;

use crate::Result;
use crate::gpu::{Commands, Gpu};
use crate::history::History;
use crate::maps::projection::PlanContext;
use crate::maps::{Contact, FrameInRun, Keeping, KeptCascades, MapBuilder, ShadowMap, draw_maps};
use crate::settings::Settings;
use crate::stage::Stage;
use crate::surface::{Mask, Surface};
use crate::temporal::{Blend, EarlierMask, Lead, TemporalFilter, blend};

/// The map of each light.
pub struct Shadows {
    pub maps: Vec<ShadowMap>,
    contact: Contact,
    averaged: Option<Averaged>,
}

/// How a frame's mask is to be averaged with the last.
struct Averaged {
    filter: TemporalFilter,
    /// For each light. A first frame has none.
    leads: Vec<Lead>,
    movers: Vec<Bounds>,
    memory_bytes: u64,
}

impl Shadows {
    pub(crate) fn alone(map: ShadowMap, contact: Contact) -> Self {
        Self { maps: vec![map], contact, averaged: None }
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
        // The last frame's masks and depth, and one light's fresh mask.
        let layers = if leads.is_empty() { 0 } else { leads.len() as u64 + 2 };
        let memory_bytes = layers * Mask::bytes_for_each_light(shot.size);
        let averaged = filter.map(|filter| Averaged { filter, leads, movers: step.movers, memory_bytes });
        Ok(Self { maps, contact: settings.contact_in_use(), averaged })
    }

    /// Reads the maps for each pixel of a surface, which need not be the one that they were planned for.
    pub fn look_up(&self, commands: &mut Commands, surface: &Surface) -> Mask {
        let mask = Mask::new(commands.gpu, surface);
        self.look_up_into(commands, surface, &mask, 0);
        mask
    }

    /// The same as the next of a run of frames, averaged with those before it if the settings say so.
    pub fn look_up_after(&self, commands: &mut Commands, surface: &Surface, history: &mut History) -> Mask {
        let Some(Averaged { filter, leads, movers, .. }) = &self.averaged else {
            return self.look_up(commands, surface);
        };
        let mask = match history.mask.take().filter(|earlier| earlier.mask.0.spec.size == surface.size()) {
            Some(earlier) if leads.len() == self.maps.len() => {
                let (mask, fresh) = (Mask::new(commands.gpu, surface), Mask::with_layers(commands.gpu, surface, 1));
                for (layer, (map, &lead)) in (0..).zip(self.maps.iter().zip(leads)) {
                    map.look_up(commands, surface, self.contact, &fresh, 0);
                    blend(commands, surface, Blend { filter: *filter, layer, lead, movers }, &earlier, &fresh, &mask);
                }
                mask
            }
            _ => self.look_up(commands, surface),
        };
        history.mask = Some(EarlierMask::of(&mask, surface));
        mask
    }

    /// [`Self::look_up`], into the layers of a mask from `first_layer` on.
    pub fn look_up_into(&self, commands: &mut Commands, surface: &Surface, mask: &Mask, first_layer: u32) {
        for (layer, map) in (first_layer..).zip(&self.maps) {
            map.look_up(commands, surface, self.contact, mask, layer);
        }
    }

    pub fn memory_bytes(&self) -> u64 {
        let shared = self.maps.iter().map(|map| map.lattice_bytes).max().unwrap_or(0);
        let shared = shared + self.maps.iter().map(ShadowMap::atlas_bytes).max().unwrap_or(0);
        let history = self.averaged.as_ref().map_or(0, |averaged| averaged.memory_bytes);
        self.maps.iter().map(|map| map.memory_bytes).sum::<u64>() + shared + history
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
