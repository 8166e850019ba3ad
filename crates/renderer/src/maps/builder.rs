//! The first of the two passes: one light's map is fitted, culled, drawn and prefiltered.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec2, Vec3, Vec4};
use shadowlab_scene::Light;
use wgpu::{BufferUsages, Features, TextureFormat, TextureUsages};

use super::arrangement::Arrangement;
use super::marking::mark_cells;
use super::precision::Precision;
use super::prefilter::Prefilter;
use super::projection::{Plan, PlanContext, Views};
use super::pyramid::{Pyramid, PyramidShape};
use super::{ShadowMap, Technique, lattice};
use crate::gpu::{Buffer, Commands, Gpu, Targets, Texture, TextureSpec};
use crate::stage::cells::{Cells, PAGE_TABLE_BYTES};
use crate::stage::{Casters, MapView, PackedLight, Pancaking, Stage};
use crate::surface::{Mask, Surface};
use crate::{Error, Result};

/// What one light's map may take over from the frame before.
#[derive(Clone, Default)]
pub(crate) struct LightHistory {
    /// The last views, and the origin that they are relative to.
    pub fit: Option<(Buffer, DVec3)>,
    pub keeps_casters: bool,
    /// The depth of the casters that do not move.
    pub still_depth: Option<Texture>,
}

/// A technique that the adapter can carry out, with the sizes of its textures. Nothing is allocated until it is built.
pub(crate) struct MapBuilder<'a> {
    light_index: usize,
    technique: Technique,
    context: PlanContext<'a>,
    depth: TextureSpec,
    prefilter: Option<Prefilter>,
    pyramid: PyramidShape,
}

/// The start of `Shadow` in `lib/shadow_map.wgsl`. Its bias follows.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Shadow {
    light: PackedLight,
    eye: Vec4,
    forward: Vec3,
    margin: f32,
    radius: f32,
    texture_size: u32,
    texel_share: f32,
    pyramid_side: u32,
    pyramid_block: u32,
    padding: u32,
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
        Ok(Self { light_index, technique, context, depth, prefilter, pyramid })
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
        let views = self.fit(commands, surface, past);
        let keeps_still_casters = past.keeps_casters && self.can_keep_still_casters(stage);
        // A kept map is read by receivers that have not arrived yet.
        let receivers_are_known = !(keeps_still_casters && stage.moves());
        let cells = self.cells_to_draw(commands, surface, &views, receivers_are_known);
        let draw = |commands: &mut Commands, depth, casters| self.draw(commands, stage, depth, &views, &cells, casters);
        if !keeps_still_casters {
            return draw(commands, gpu.texture(self.depth), Casters::All);
        }

        let still_depth = match past.still_depth.take() {
            Some(kept) => kept,
            None => draw(commands, gpu.texture(self.depth), Casters::Still)?.depth,
        };
        past.still_depth = Some(still_depth.clone());
        if !stage.moves() {
            // With nothing to draw over it, it need not be copied. The passes after the casters still run.
            return draw(commands, still_depth, Casters::Moving);
        }
        let copy = copied(commands, &still_depth);
        let map = draw(commands, copy, Casters::Moving)?;
        Ok(ShadowMap { memory_bytes: map.memory_bytes + self.depth.bytes(), ..map })
    }

    /// The views of the layers, on the GPU.
    fn fit(&self, commands: &mut Commands, surface: &Surface, past: &mut LightHistory) -> Buffer {
        match &self.technique.plan.views {
            Views::Planned(views) => MapView::upload(commands.gpu, views),
            Views::FromSamples(fitting) => {
                let views = fitting.fit(commands, surface, past.fit.as_ref());
                past.fit = Some((views.clone(), surface.origin));
                views
            }
        }
    }

    /// A map that follows the visible samples changes whenever anything moves, and a multisampled one is not stored.
    fn can_keep_still_casters(&self, stage: &Stage) -> bool {
        let Technique { plan, recipe, .. } = &self.technique;
        let follows_samples = plan.paged || matches!(plan.views, Views::FromSamples(_));
        let changes = follows_samples && stage.moves();
        let is_multisampled = recipe.moments.is_some_and(|moments| moments.storage.msaa);
        !changes && !is_multisampled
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

    /// Moving casters are drawn over what `depth` holds. Still ones alone get no moments and no pyramid.
    fn draw(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        depth: Texture,
        views: &Buffer,
        cells: &Cells,
        which: Casters,
    ) -> Result<ShadowMap> {
        let (gpu, Technique { plan, recipe, casting, .. }) = (commands.gpu, &self.technique);
        let pyramid = recipe.reads_pyramid.then(|| Pyramid::new(gpu, self.pyramid, self.depth));
        let map = self.allocate(gpu, depth, views, cells, pyramid.as_ref());
        let casters =
            stage.cull_casters(commands, self.light_index, which, self.technique.cull_options(views, cells))?;
        let samples = self.prefilter.as_ref().and_then(|prefilter| prefilter.samples).map(|spec| gpu.texture(spec));
        let (keeps_depth, is_complete) = (which == Casters::Moving, which != Casters::Still);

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
                stage.draw_casters(pass, &casters, layer, &view, *casting, plan.paged.then_some(plan.size));
            });
            if is_complete && let Some(prefilter) = &self.prefilter {
                prefilter.run(commands, &map, layer, samples.as_ref());
            }
        }
        if is_complete && let Some(pyramid) = pyramid {
            pyramid.build(commands, stage, &map, self.light_index, &self.technique)?;
        }
        Ok(map)
    }

    /// Everything but the contents of its textures.
    fn allocate(
        &self,
        gpu: &Gpu,
        depth: Texture,
        views: &Buffer,
        cells: &Cells,
        pyramid: Option<&Pyramid>,
    ) -> ShadowMap {
        let recipe = &self.technique.recipe;
        let mut bindings = vec![
            gpu.upload("shadow", &self.uniform(), BufferUsages::UNIFORM).uniform(),
            views.uniform(),
            depth.read(),
            gpu.nearest_sampler(),
            cells.buffer.read(),
            gpu.upload("filter settings", &recipe.uniform(), BufferUsages::UNIFORM).uniform(),
        ];
        let (mut filter, mut moments) = (recipe.shader(), None);
        if let Some(prefilter) = &self.prefilter {
            filter = prefilter.declare(filter);
            bindings.extend(prefilter.bindings(gpu, moments.insert(gpu.texture(prefilter.moments))));
        }
        bindings.extend(pyramid.into_iter().flat_map(Pyramid::bindings));
        ShadowMap {
            arrangement: self.arrangement(),
            memory_bytes: self.memory_bytes(),
            lattice_bytes: if self.pyramid.exists() { lattice::memory_bytes(self.context.shot.size) } else { 0 },
            origin: self.context.origin,
            recipe: recipe.clone(),
            depth,
            moments,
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
            eye: (camera.eye - context.origin).as_vec3().extend(0.0),
            forward: camera.forward().as_vec3(),
            margin: context.margin(plan.size) as f32,
            radius: recipe.radius as f32,
            texture_size: plan.size,
            texel_share: 1.0 / plan.size as f32,
            pyramid_side: self.pyramid.side,
            pyramid_block: self.pyramid.block,
            padding: 0,
            depth_step: Vec2::new(if plan.precision == Precision::Bits16 { 1.0 / 65535.0 } else { 0.0 }, 1e-6),
        };
        [bytemuck::bytes_of(&shadow), &bias.uniform].concat()
    }
}

/// A copy of a depth texture, to draw over.
fn copied(commands: &mut Commands, depth: &Texture) -> Texture {
    let copy = commands.gpu.texture(depth.spec);
    commands.mark("copy_depth");
    commands.encoder.copy_texture_to_texture(depth.raw.as_image_copy(), copy.raw.as_image_copy(), depth.raw.size());
    commands.mark("copy_depth");
    copy
}
