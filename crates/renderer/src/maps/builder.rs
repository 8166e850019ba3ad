//! The first of the two passes: one light's map is fitted, culled, drawn and prefiltered.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use shadowlab_scene::Light;
use wgpu::{BufferUsages, Features, TextureFormat, TextureUsages};

use super::arrangement::Arrangement;
use super::keeping::{Contents, LightHistory, clear_unless_kept};
use super::marking::mark_cells;
use super::precision::Precision;
use super::prefilter::Prefilter;
use super::projection::{Plan, PlanContext, Views};
use super::pyramid::{Pyramid, PyramidShape};
use super::{ShadowMap, Technique, lattice};
use crate::gpu::{Buffer, Commands, Gpu, Targets, TextureSpec};
use crate::stage::cells::{Cells, Marked, PAGE_TABLE_BYTES};
use crate::stage::{Casters, MapView, PackedLight, Pancaking, Stage};
use crate::surface::{Mask, Surface};
use crate::{Error, Result};

/// Where a frame stands in its run.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameInRun {
    pub index: u32,
    /// How many times the noise has been made new.
    pub noise_turns: u32,
}

/// How much of a map is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Drawing {
    Everything,
    /// With no moments and no pyramid.
    StillCasters,
    /// Over the depth that is there.
    MovingCasters,
    /// Those that the GPU has not marked as kept.
    ChangedLayers,
}

/// A technique that the adapter can carry out, with the sizes of its textures. Nothing is allocated until it is built.
pub(crate) struct MapBuilder<'a> {
    light_index: usize,
    technique: Technique,
    context: PlanContext<'a>,
    depth: TextureSpec,
    prefilter: Option<Prefilter>,
    pyramid: PyramidShape,
    frame: FrameInRun,
}

/// The start of `Shadow` in `lib/shadow_map.wgsl`. Its bias follows.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Shadow {
    light: PackedLight,
    eye: Vec3,
    noise_turn: f32,
    forward: Vec3,
    margin: f32,
    radius: f32,
    texture_size: u32,
    texel_share: f32,
    pyramid_side: u32,
    pyramid_block: u32,
    frame_index: u32,
    depth_step: Vec2,
}

impl<'a> MapBuilder<'a> {
    pub fn new(gpu: &Gpu, light_index: usize, technique: Technique, context: PlanContext<'a>) -> Result<Self> {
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
        let context = PlanContext { reach: recipe.reach, ..context };
        let pyramid = PyramidShape::new(&technique, &context.shot.lights[light_index].emitter);
        Ok(Self { light_index, technique, context, depth, prefilter, pyramid, frame: FrameInRun::default() })
    }

    pub fn in_run(self, frame: FrameInRun) -> Self {
        Self { frame, ..self }
    }

    fn light(&self) -> &Light {
        &self.context.shot.lights[self.light_index]
    }

    pub fn memory_bytes(&self) -> u64 {
        let page_table = if self.technique.plan.paged { PAGE_TABLE_BYTES } else { 0 };
        let mask = if self.technique.needs_mask { Mask::bytes_for_each_light(self.context.shot.size) } else { 0 };
        let prefilter = self.prefilter.as_ref().map_or(0, Prefilter::memory_bytes);
        self.depth.bytes() + mask + page_table + prefilter + self.pyramid.memory_bytes(self.depth)
    }

    pub fn build(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        surface: &Surface,
        past: &mut LightHistory,
    ) -> Result<ShadowMap> {
        let gpu = commands.gpu;
        let kept = past.kept.take().filter(|kept| kept.depth.spec == self.depth);
        let has_same_views = self.has_same_views(past);
        let casters_moved = past.change.is_none_or(|change| change.casters);
        let camera_moved = past.change.is_none_or(|change| change.camera);
        // A map that was culled by its receivers serves no others.
        let kept = kept.filter(|kept| !casters_moved && (kept.cells.marked == Marked::Nothing || !camera_moved));
        if !has_same_views {
            past.still_depth = None;
        }

        if let Some(kept) = kept.as_ref().filter(|_| has_same_views) {
            let views = self.planned_views(gpu).unwrap_or_else(|| kept.views.clone());
            return Ok(ShadowMap {
                is_kept: true,
                ..self.assemble(gpu, past.kept.insert(Contents { views, ..kept.clone() }))
            });
        }
        let kept = kept.filter(|kept| past.has_room && kept.cells.marked == Marked::Nothing);
        let views = self.fit(commands, surface, past, kept.is_some());
        // A map that may be kept will be read by receivers that have not arrived yet.
        let cells = self.cells_to_draw(commands, surface, &views, !(has_same_views || past.has_room));
        let (contents, drawing) = match kept {
            Some(kept) => (Contents { views, cells, ..kept }, Drawing::ChangedLayers),
            None if has_same_views && casters_moved && !self.is_multisampled() => {
                (self.over_still_casters(commands, stage, views, cells, past)?, Drawing::MovingCasters)
            }
            None => (self.allocate(gpu, views, cells), Drawing::Everything),
        };
        let map = self.draw(commands, stage, &contents, drawing)?;
        past.kept = past.keeps.then_some(contents);
        let still_bytes = past.still_depth.as_ref().map_or(0, |depth| depth.spec.bytes());
        Ok(ShadowMap { memory_bytes: map.memory_bytes + still_bytes, ..map })
    }

    /// Whether its layers are sure to be where they were in the last frame. It notes them for the next.
    fn has_same_views(&self, past: &mut LightHistory) -> bool {
        let plan = &self.technique.plan;
        let Some(change) = past.change.filter(|change| !change.light && !change.stage) else {
            past.planned = plan.views.planned().unwrap_or_default().to_vec();
            return false;
        };
        match plan.views.planned().filter(|_| !plan.paged) {
            Some(views) => {
                let earlier = std::mem::replace(&mut past.planned, views.to_vec());
                earlier.len() == views.len() && earlier.iter().zip(views).all(|(earlier, now)| earlier.draws_like(now))
            }
            // These follow the visible samples.
            None => !change.camera && !change.casters,
        }
    }

    fn planned_views(&self, gpu: &Gpu) -> Option<Buffer> {
        let plan = &self.technique.plan;
        // The GPU amends the views of a virtual map as it gives out the pages.
        plan.views.planned().filter(|_| !plan.paged).map(|views| MapView::upload(gpu, views))
    }

    /// The views of the layers, on the GPU.
    fn fit(&self, commands: &mut Commands, surface: &Surface, past: &mut LightHistory, may_keep: bool) -> Buffer {
        match &self.technique.plan.views {
            Views::Planned(views) => MapView::upload(commands.gpu, views),
            Views::FromSamples(fitting) => {
                let fit = fitting.fit(commands, surface, past.fit.as_ref(), may_keep);
                past.fit.insert(fit).views.clone()
            }
        }
    }

    /// The samples of such a map are not stored.
    fn is_multisampled(&self) -> bool {
        self.technique.recipe.moments.is_some_and(|moments| moments.storage.msaa)
    }

    /// Contents whose depth is a copy of that of the casters that do not move.
    fn over_still_casters(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        views: Buffer,
        cells: Cells,
        past: &mut LightHistory,
    ) -> Result<Contents> {
        let contents = self.allocate(commands.gpu, views, cells);
        let still_depth = match &past.still_depth {
            Some(kept) => kept,
            None => {
                let still = Contents { depth: commands.gpu.texture(self.depth), ..contents.clone() };
                self.draw(commands, stage, &still, Drawing::StillCasters)?;
                past.still_depth.insert(still.depth)
            }
        };
        commands.mark("copy_depth");
        let (from, to) = (still_depth.raw.as_image_copy(), contents.depth.raw.as_image_copy());
        commands.encoder.copy_texture_to_texture(from, to, still_depth.raw.size());
        commands.mark("copy_depth");
        Ok(contents)
    }

    fn cells_to_draw(
        &self,
        commands: &mut Commands,
        surface: &Surface,
        views: &Buffer,
        receivers_are_known: bool,
    ) -> Cells {
        let Technique { plan, recipe, savings, .. } = &self.technique;
        // A mipmap is read far beyond the filter's reach.
        let has_mipmaps = recipe.moments.is_some_and(|moments| moments.storage.mipmaps);
        let culls_by_receivers = plan.parallel && savings.by_receivers && receivers_are_known && !has_mipmaps;
        if plan.paged || culls_by_receivers {
            let halo = self.pyramid.halo(&self.light().emitter, recipe.reach);
            Cells { halo, ..mark_cells(commands, surface, &self.technique, views) }
        } else {
            Cells::unmarked(commands.gpu)
        }
    }

    fn draw(&self, commands: &mut Commands, stage: &Stage, contents: &Contents, drawing: Drawing) -> Result<ShadowMap> {
        let (gpu, Technique { plan, casting, .. }) = (commands.gpu, &self.technique);
        let Contents { views, cells, pyramid, .. } = contents;
        let map = self.assemble(gpu, contents);
        let which = match drawing {
            Drawing::Everything | Drawing::ChangedLayers => Casters::All,
            Drawing::StillCasters => Casters::Still,
            Drawing::MovingCasters => Casters::Moving,
        };
        let casters =
            stage.cull_casters(commands, self.light_index, which, self.technique.cull_options(views, cells))?;
        let samples = self.prefilter.as_ref().and_then(|prefilter| prefilter.samples).map(|spec| gpu.texture(spec));
        let (may_be_kept, is_complete) = (drawing == Drawing::ChangedLayers, drawing != Drawing::StillCasters);
        let keeps_depth = may_be_kept || drawing == Drawing::MovingCasters;

        for layer in 0..self.depth.layers.unwrap_or(1) {
            let targets = match &samples {
                Some(samples) => Targets { colours: &[], depth: samples, layer: 0, keeps_depth },
                None => Targets { colours: &[], depth: &map.depth, layer, keeps_depth },
            };
            commands.render("maps", &targets, |pass| {
                if let Views::Planned(views) = &plan.views {
                    let size = views[layer as usize].size.min(plan.size as f32);
                    pass.raw.set_viewport(0.0, 0.0, size, size, 0.0, 1.0);
                }
                let view = if plan.paged { views.uniform() } else { views.uniform_element::<MapView>(layer) };
                if may_be_kept {
                    clear_unless_kept(pass, &view);
                }
                stage.draw_casters(pass, &casters, layer, &view, *casting, plan.paged.then_some(plan.size));
            });
            if is_complete && let Some(prefilter) = &self.prefilter {
                prefilter.run(commands, &map, layer, samples.as_ref());
            }
        }
        if is_complete && let Some(pyramid) = pyramid {
            pyramid.build(commands, stage, &map, self.light_index, &self.technique, may_be_kept)?;
        }
        Ok(map)
    }

    /// Textures that are yet to be drawn.
    fn allocate(&self, gpu: &Gpu, views: Buffer, cells: Cells) -> Contents {
        Contents {
            views,
            cells,
            depth: gpu.texture(self.depth),
            moments: self.prefilter.as_ref().map(|prefilter| gpu.texture(prefilter.moments)),
            pyramid: self.technique.recipe.reads_pyramid.then(|| Pyramid::new(gpu, self.pyramid, self.depth)),
        }
    }

    fn assemble(&self, gpu: &Gpu, Contents { views, cells, depth, moments, pyramid }: &Contents) -> ShadowMap {
        let recipe = &self.technique.recipe;
        let mut bindings = vec![
            gpu.upload("shadow", &self.uniform(), BufferUsages::UNIFORM).uniform(),
            views.uniform(),
            depth.read(),
            gpu.nearest_sampler(),
            cells.buffer.read(),
            gpu.upload("filter settings", &recipe.uniform(), BufferUsages::UNIFORM).uniform(),
        ];
        let mut filter = recipe.shader();
        if let Some((prefilter, moments)) = self.prefilter.as_ref().zip(moments.as_ref()) {
            filter = prefilter.declare(filter);
            bindings.extend(prefilter.bindings(gpu, moments));
        }
        bindings.extend(pyramid.iter().flat_map(Pyramid::bindings));
        ShadowMap {
            arrangement: self.arrangement(),
            memory_bytes: self.memory_bytes(),
            lattice_bytes: if self.pyramid.exists() { lattice::memory_bytes(self.context.shot.size) } else { 0 },
            origin: self.context.origin,
            recipe: recipe.clone(),
            is_kept: false,
            depth: depth.clone(),
            moments: moments.clone(),
            views: views.clone(),
            cells: cells.clone(),
            filter,
            bindings,
        }
    }

    fn arrangement(&self) -> Arrangement {
        let plan @ &Plan { layout, paged, parallel, border, eases, blends_to_lit, seamless_cube, .. } =
            &self.technique.plan;
        Arrangement {
            layout,
            layer_count: plan.layer_count(),
            paged,
            parallel,
            border,
            eases,
            blends_to_lit,
            seamless_cube,
            bias_file: self.technique.bias.file,
            has_pyramid: self.pyramid.exists(),
            has_surround: self.pyramid.has_surround,
        }
    }

    fn uniform(&self) -> Vec<u8> {
        let (Technique { plan, recipe, bias, .. }, context) = (&self.technique, self.context);
        let camera = &context.shot.camera;
        let shadow = Shadow {
            light: PackedLight::new(self.light(), context.origin),
            eye: (camera.eye - context.origin).as_vec3(),
            // Steps of √2 spread evenly, and unlike the golden angle, do not turn Vogel's spiral on to itself.
            noise_turn: (f64::from(self.frame.noise_turns) * std::f64::consts::SQRT_2).fract() as f32,
            forward: camera.forward().as_vec3(),
            margin: context.margin(plan.size) as f32,
            radius: recipe.radius as f32,
            texture_size: plan.size,
            texel_share: 1.0 / plan.size as f32,
            pyramid_side: self.pyramid.side,
            pyramid_block: self.pyramid.block,
            frame_index: self.frame.index,
            depth_step: Vec2::new(if plan.precision == Precision::Bits16 { 1.0 / 65535.0 } else { 0.0 }, 1e-6),
        };
        [bytemuck::bytes_of(&shadow), &bias.uniform].concat()
    }
}
