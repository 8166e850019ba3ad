//! The first of the two passes: each light's map is planned, culled, drawn and prefiltered.

use glam::UVec2;
use shadowlab_scene::Light;
use wgpu::{Features, TextureFormat, TextureUsages};

use crate::casting::Pancaking;
use crate::cells::{Cells, PAGE_TABLE_BYTES};
use crate::filters::Precision;
use crate::gpu::{Buffer, Commands, Gpu, Targets, TextureSpec};
use crate::history::{LightHistory, copied};
use crate::prefilter::Prefilter;
use crate::projection::{MapView, Situation, Views};
use crate::pyramid::PyramidShape;
use crate::stage::Casters;
use crate::technique::Technique;
use crate::{Contact, Error, History, Mask, Result, Settings, ShadowMap, Stage, Surface};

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
        let situation = Situation::new(stage, surface, recipe.reach);
        let lights = surface.shot.lights.iter().enumerate();
        let jobs = lights.map(|(index, light)| {
            Job::new(
                commands.gpu,
                index,
                light,
                Technique::new(settings, &recipe, &light.emitter, situation),
                situation,
            )
        });
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        Error::check_bytes(
            "the memory of the shadow maps",
            jobs.iter().map(Job::memory_bytes).sum(),
            MAP_MEMORY_LIMIT,
        )?;

        let pasts = history.lights(&surface.shot, settings, stage.bounds());
        let maps =
            jobs.iter().zip(pasts).map(|(job, past)| job.run(commands, stage, surface, past)).collect::<Result<_>>()?;
        Ok(Self { maps, contact: settings.contact_in_use() })
    }

    pub fn memory_bytes(&self) -> u64 {
        let shared = self.maps.iter().map(|map| map.lattice_bytes).max().unwrap_or(0);
        self.maps.iter().map(|map| map.memory_bytes).sum::<u64>() + shared
    }
}

/// One light's plan, with the textures that it will need.
pub(crate) struct Job<'a> {
    index: usize,
    pub light: &'a Light,
    pub technique: Technique,
    pub situation: Situation<'a>,
    pub prefilter: Option<Prefilter>,
    pub pyramid: PyramidShape,
    depth: TextureSpec,
}

impl<'a> Job<'a> {
    pub fn new(
        gpu: &Gpu,
        index: usize,
        light: &'a Light,
        technique: Technique,
        situation: Situation<'a>,
    ) -> Result<Self> {
        let Technique { plan, recipe, casting, .. } = &technique;
        gpu.check_side("a shadow map", plan.size)?;
        if casting.pancaking == Pancaking::Fragments && !gpu.has(Features::DEPTH_CLIP_CONTROL) {
            return Err(Error::Conflict(
                "this adapter cannot flatten casters; choose another `map.depth_range` or engine",
            ));
        }
        if plan.paged && !gpu.has(Features::CLIP_DISTANCES) {
            return Err(Error::Conflict("this adapter has no clip distances, which the pages of a virtual map need"));
        }
        let format = match plan.precision {
            Precision::Bits16 => TextureFormat::Depth16Unorm,
            Precision::Bits32 => TextureFormat::Depth32Float,
        };
        let layers = if plan.paged { 1 } else { plan.layer_count() };
        let mut depth = TextureSpec::target("shadow map", UVec2::splat(plan.size), format).with_layers(layers);
        let prefilter = recipe.moments.map(|moments| Prefilter::new(gpu, moments, depth)).transpose()?;
        depth.usage |= TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let situation = Situation { reach: recipe.reach, ..situation };
        let pyramid = PyramidShape::new(&technique, &light.emitter);
        Ok(Self { index, light, technique, situation, prefilter, pyramid, depth })
    }

    pub fn memory_bytes(&self) -> u64 {
        let page_table = if self.technique.plan.paged { PAGE_TABLE_BYTES } else { 0 };
        // An engine reads its maps as it shades, and has no mask.
        let mask = if self.technique.imitates { 0 } else { Mask::bytes_for_each_light(self.situation.shot.size) };
        let prefilter = self.prefilter.as_ref().map_or(0, Prefilter::memory_bytes);
        self.depth.bytes() + mask + page_table + prefilter + self.pyramid.memory_bytes(self.depth)
    }

    pub fn run(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        surface: &Surface,
        past: &mut LightHistory,
    ) -> Result<ShadowMap> {
        let Technique { plan, recipe, bias, savings, .. } = &self.technique;
        let (gpu, storage) = (commands.gpu, recipe.moments.map(|moments| moments.storage));
        let views = match &plan.views {
            Views::Planned(views) => MapView::upload(gpu, views),
            Views::FromSamples(fitting) => {
                let views = fitting.fit(commands, surface, past.fit.as_ref());
                past.fit.insert((views, surface.origin)).0.clone()
            }
        };
        // A map that follows the visible samples changes whenever anything moves, and samples are not kept.
        let follows_samples = plan.paged || matches!(plan.views, Views::FromSamples(_));
        let kept = Some(&mut past.still_depth).filter(|_| {
            past.keeps_casters && !(follows_samples && stage.moves()) && !storage.is_some_and(|storage| storage.msaa)
        });

        // A mipmap is read far beyond the filter's reach, and a kept map by receivers that have not arrived yet.
        let is_read_anywhere = storage.is_some_and(|storage| storage.mipmaps) || (kept.is_some() && stage.moves());
        let cells = match plan.paged || (plan.parallel && savings.by_receivers && !is_read_anywhere) {
            true => Cells {
                halo: self.pyramid.halo(&self.light.emitter, recipe.reach),
                ..Cells::mark(commands, surface, plan, &views, recipe.reach, bias)
            },
            false => Cells::unmarked(gpu),
        };

        let map = |depth| ShadowMap::new(gpu, self, depth, &views, &cells);
        let draw =
            |commands: &mut Commands, map: &ShadowMap, which| self.draw(commands, stage, map, &views, &cells, which);
        let Some(kept) = kept else {
            let map = map(gpu.texture(self.depth));
            return draw(commands, &map, Casters::All).map(|()| map);
        };
        let still = match kept {
            Some(still) => still,
            none => {
                let still = map(gpu.texture(self.depth));
                draw(commands, &still, Casters::Still)?;
                none.insert(still.depth)
            }
        };
        // With nothing to draw over it, it need not be copied.
        let mut map = map(if stage.moves() { copied(commands, still) } else { still.clone() });
        map.memory_bytes += if stage.moves() { self.depth.bytes() } else { 0 };
        draw(commands, &map, Casters::Moving).map(|()| map)
    }

    fn draw(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        map: &ShadowMap,
        views: &Buffer,
        cells: &Cells,
        which: Casters,
    ) -> Result<()> {
        let Technique { plan, casting, .. } = &self.technique;
        let casters = stage.cull_casters(commands, self.index, which, self.technique.cull_options(views, cells))?;
        let samples =
            self.prefilter.as_ref().and_then(|prefilter| prefilter.samples).map(|spec| commands.gpu.texture(spec));
        for layer in 0..self.depth.layers.unwrap_or(1) {
            let (depth, target_layer) = samples.as_ref().map_or((&map.depth, layer), |samples| (samples, 0));
            let targets = Targets { colours: &[], depth, layer: target_layer, keeps_depth: which == Casters::Moving };
            commands.render("maps", &targets, |pass| {
                if let Views::Planned(views) = &plan.views {
                    let size = views[layer as usize].size.min(plan.size as f32);
                    pass.raw.set_viewport(0.0, 0.0, size, size, 0.0, 1.0);
                }
                let view = if plan.paged { views.uniform() } else { views.uniform_element::<MapView>(layer) };
                stage.draw_casters(pass, &casters, layer, &view, *casting, plan.paged.then_some(plan.size));
            });
            if let Some(prefilter) = self.prefilter.as_ref().filter(|_| which != Casters::Still) {
                prefilter.run(commands, map, layer, samples.as_ref());
            }
        }
        match map.pyramid.as_ref().filter(|_| which != Casters::Still) {
            Some(pyramid) => pyramid.build(commands, stage, map, self.index, &self.technique),
            None => Ok(()),
        }
    }
}
