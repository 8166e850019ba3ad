//! The first of the two passes: one light's map is fitted, culled, drawn and prefiltered.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use shadowlab_scene::Light;
use wgpu::{BufferUsages, Features, TextureUsages};

use super::arrangement::Arrangement;
use super::glass::GlassLayer;
use super::keeping::{Contents, LightHistory, Reuse, clear_unless_kept};
use super::marking::mark_cells;
use super::precision::Precision;
use super::prefilter::Prefilter;
use super::projection::{Plan, PlanContext, Views};
use super::pyramid::{Pyramid, PyramidShape};
use super::{ShadowMap, Technique, lattice};
use crate::gpu::{Binding, Buffer, Commands, Gpu, Program, RenderPass, Targets, TextureSpec};
use crate::rays::Traced;
use crate::stage::cells::{Cells, PAGE_TABLE_BYTES};
use crate::stage::{Casters, MapView, PackedLight, Pancaking, Stage};
use crate::surface::Surface;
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
    pub(super) light_index: usize,
    pub(super) technique: Technique,
    pub(super) context: PlanContext<'a>,
    pub(super) depth: TextureSpec,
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
        let format = plan.precision.depth_format();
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

    pub(super) fn light(&self) -> &Light {
        &self.context.shot.lights[self.light_index]
    }

    pub fn memory_bytes(&self) -> u64 {
        if !self.technique.casts() {
            return 0;
        }
        let page_table = if self.technique.plan.paged { PAGE_TABLE_BYTES } else { 0 };
        let prefilter = self.prefilter.as_ref().map_or(0, Prefilter::memory_bytes);
        let glass = if self.technique.has_glass_layer() { GlassLayer::spec(self.depth).bytes() } else { 0 };
        let depth = if self.is_in_atlas() { 0 } else { self.depth.bytes() + glass };
        depth + page_table + prefilter + self.pyramid.memory_bytes(self.depth)
    }

    pub fn build(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        surface: &Surface,
        past: &mut LightHistory,
    ) -> Result<ShadowMap> {
        let (gpu, plan) = (commands.gpu, &self.technique.plan);
        if !self.technique.casts() {
            let views = self.fit(commands, surface, past, false);
            return Ok(ShadowMap {
                is_kept: self.technique.tracing.is_none(),
                ..self.assemble(gpu, &self.allocate(gpu, views, Cells::unmarked(gpu)))
            });
        }
        let (contents, drawing) = match past.reuse(&self.technique, self.depth) {
            Reuse::Whole(kept) => {
                // The same texels may now serve other depths of the camera's.
                let views = plan.fixed_views().map_or(kept.views.clone(), |views| MapView::upload(gpu, views));
                let map = self.assemble(gpu, past.kept.insert(Contents { views, ..kept }));
                return Ok(ShadowMap { is_kept: true, ..map });
            }
            Reuse::Layers(kept) => {
                (Contents { views: self.fit(commands, surface, past, true), ..kept }, Drawing::ChangedLayers)
            }
            Reuse::StillCasters => {
                let views = self.fit(commands, surface, past, false);
                (self.over_still_casters(commands, stage, views, past)?, Drawing::MovingCasters)
            }
            Reuse::Nothing { is_for_keeping } => {
                let views = self.fit(commands, surface, past, false);
                // A map that is kept will be read by receivers that have not arrived yet.
                let cells = self.cells_to_draw(commands, surface, &views, !is_for_keeping);
                (self.allocate(gpu, views, cells), Drawing::Everything)
            }
        };
        let map = self.draw(commands, stage, &contents, drawing)?;
        past.keep(contents);
        let still_bytes = past.still_depth.as_ref().map_or(0, |depth| depth.spec.bytes());
        Ok(ShadowMap { memory_bytes: map.memory_bytes + still_bytes, ..map })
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

    /// Contents whose depth is a copy of that of the casters that do not move.
    fn over_still_casters(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        views: Buffer,
        past: &mut LightHistory,
    ) -> Result<Contents> {
        let contents = self.allocate(commands.gpu, views, Cells::unmarked(commands.gpu));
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
        let (gpu, Technique { casting, .. }) = (commands.gpu, &self.technique);
        let Contents { views, cells, pyramid, .. } = contents;
        let map = self.assemble(gpu, contents);
        let which = match drawing {
            Drawing::Everything | Drawing::ChangedLayers => Casters::All,
            Drawing::StillCasters => Casters::Still,
            Drawing::MovingCasters => Casters::Moving,
        };
        let cull = |commands: &mut Commands, which| {
            stage.cull_casters(commands, self.light_index, which, self.technique.cull_options(views, cells))
        };
        let casters = cull(commands, which)?;
        let (layers, destination) = (0..self.depth.layers.unwrap_or(1), self.technique.destination());
        let samples = self.prefilter.as_ref().and_then(|prefilter| prefilter.samples).map(|spec| gpu.texture(spec));
        let (may_be_kept, is_complete) = (drawing == Drawing::ChangedLayers, drawing != Drawing::StillCasters);
        let keeps_depth = may_be_kept || drawing == Drawing::MovingCasters;

        for layer in layers.clone() {
            let targets = match &samples {
                Some(samples) => Targets { colours: &[], depth: samples, layer: 0, keeps_depth },
                None => Targets { colours: &[], depth: &map.depth, layer, keeps_depth },
            };
            commands.render("maps", &targets, |pass| {
                let view = self.begin_layer(pass, views, layer, 1.0, may_be_kept);
                stage.draw_casters(pass, &casters, layer, &[view], *casting, destination);
            });
            if is_complete && let Some(prefilter) = &self.prefilter {
                prefilter.run(commands, &map, layer, samples.as_ref());
            }
        }
        if is_complete && let Some((glass, casting)) = contents.glass.as_ref().zip(casting.of_glass_layer()) {
            // What has moved may hide glass that has not, or bare it.
            let casters = if which == Casters::All { casters } else { cull(commands, Casters::All)? };
            for layer in layers {
                glass.draw(commands, &map.depth, layer, may_be_kept, |pass, [depth, which_layer]| {
                    let view = self.begin_layer(pass, views, layer, 0.5, may_be_kept);
                    stage.draw_casters(pass, &casters, layer, &[view, depth, which_layer], casting, destination);
                });
            }
        }
        if is_complete && let Some(pyramid) = pyramid {
            pyramid.build(commands, stage, &map, self.light_index, &self.technique, may_be_kept)?;
        }
        Ok(map)
    }

    /// Readies a pass whose target is `scale` times as wide as the map, and returns the view that casters bind.
    fn begin_layer(&self, pass: &mut RenderPass, views: &Buffer, layer: u32, scale: f32, may_be_kept: bool) -> Binding {
        let plan = &self.technique.plan;
        let size = match &plan.views {
            Views::Planned(views) => views[layer as usize].size.min(plan.size as f32),
            Views::FromSamples(_) => plan.size as f32,
        };
        pass.raw.set_viewport(0.0, 0.0, scale * size, scale * size, 0.0, 1.0);
        let view = if plan.paged { views.uniform() } else { views.uniform_element::<MapView>(layer) };
        if may_be_kept {
            clear_unless_kept(pass, &view);
        }
        view
    }

    /// Textures that are yet to be drawn.
    fn allocate(&self, gpu: &Gpu, views: Buffer, cells: Cells) -> Contents {
        Contents {
            views,
            cells,
            depth: gpu.texture(self.depth),
            moments: self.prefilter.as_ref().map(|prefilter| gpu.texture(prefilter.moments)),
            pyramid: self.technique.recipe.reads_pyramid.then(|| Pyramid::new(gpu, self.pyramid, self.depth)),
            glass: self.technique.has_glass_layer().then(|| GlassLayer::new(gpu, self.depth)),
        }
    }

    fn assemble(&self, gpu: &Gpu, contents: &Contents) -> ShadowMap {
        let Contents { views, cells, depth, moments, pyramid, .. } = contents;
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
        self.map_of(contents, filter, bindings)
    }

    pub(super) fn map_of(&self, contents: &Contents, filter: Program, mut bindings: Vec<Binding>) -> ShadowMap {
        let Contents { views, cells, depth, moments, glass, .. } = contents;
        let glass = glass.as_ref().filter(|_| self.technique.has_glass_layer());
        let filter = match glass {
            Some(glass) => glass.add_to(filter, &mut bindings, &self.technique),
            None => filter.with(GlassLayer::ABSENT),
        };
        ShadowMap {
            arrangement: self.arrangement(),
            memory_bytes: self.memory_bytes(),
            lattice_bytes: if self.pyramid.exists() { lattice::memory_bytes(self.context.shot.size) } else { 0 },
            needs_mask: self.technique.needs_mask,
            origin: self.context.origin,
            recipe: self.technique.recipe.clone(),
            casts: self.technique.casts(),
            traced: self.technique.tracing.map(|tracing| Traced {
                tracing,
                light: PackedLight::new(self.light(), self.context.origin),
                noise_turns: self.frame.noise_turns,
            }),
            is_kept: false,
            has_glass_layer: glass.is_some(),
            depth: depth.clone(),
            moments: moments.clone(),
            views: views.clone(),
            first_view: 0,
            atlas: None,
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
            in_atlas: plan.atlas.is_some(),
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

    pub(super) fn uniform(&self) -> Vec<u8> {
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
