//! The lamps' atlas: one texture with a tile for each face that visible pixels read. However many lamps there are, it is
//! laid out, culled and drawn in the same few passes. Each lamp still has a [`ShadowMap`], whose layers are its tiles.

mod layout;
mod look_up;
mod sheet;

use std::ops::Range;

use glam::{UVec2, Vec2};
use shadowlab_scene::Bulb;
use wgpu::BufferUsages;

pub(crate) use self::layout::{AtlasLayout, FACES};
use self::layout::{BLOCK, block_bytes, most_texels};
pub(crate) use self::look_up::look_up_lamps;
pub use self::sheet::{AtlasSheet, AtlasTile};
use super::builder::MapBuilder;
use super::glass::GlassLayer;
use super::keeping::Contents;
use super::precision::Precision;
use super::pyramid::{Pyramid, PyramidShape};
use super::{ShadowMap, Technique};
use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Program, Targets, Texture, TextureSpec, Workgroups};
use crate::stage::cells::{Cells, Marked};
use crate::stage::{Destination, MapView, Stage};
use crate::surface::Surface;

/// An atlas that is drawn.
#[derive(Clone)]
pub(crate) struct Atlas {
    pub layout: AtlasLayout,
    pub depth: Texture,
    /// From `passes/atlas_peaks.wgsl`, if any filter wants them.
    peaks: Buffer,
    glass: Option<GlassLayer>,
}

impl MapBuilder<'_> {
    pub(crate) fn is_in_atlas(&self) -> bool {
        self.technique.plan.atlas.is_some()
    }

    fn bulb(&self) -> Bulb {
        self.light().emitter.bulb().copied().unwrap_or_default()
    }

    fn whole_faces(&self) -> &[MapView] {
        self.technique.plan.fixed_views().unwrap_or_default()
    }

    fn slots(&self) -> Range<u32> {
        let first = FACES * self.light_index as u32;
        first..first + self.whole_faces().len() as u32
    }
}

impl Technique {
    /// The texels from a receiver that it reads, but for penumbras.
    fn usual_reach(&self) -> f32 {
        let Self { recipe, bias, .. } = self;
        bias.reach_texels + if recipe.measures_gaps { recipe.radius } else { recipe.reach } as f32
    }

    fn is_drawn_like(&self, other: &Self) -> bool {
        (self.casting, self.savings) == (other.casting, other.savings)
    }
}

impl Atlas {
    /// Sides go up in these steps, so that a moving camera seldom needs a new texture.
    const SIDE_STEP: u32 = 512;

    /// Settles the texture that the lamps among some lights will share, and returns them. It is no larger than those that
    /// are on the screen could fill.
    pub fn gather<'b, 'a>(
        gpu: &Gpu,
        lights: &'b mut [MapBuilder<'a>],
        surface: &Surface,
    ) -> Result<Vec<&'b MapBuilder<'a>>> {
        let mut lamps: Vec<_> = lights.iter_mut().filter(|light| light.is_in_atlas()).collect();
        let allowed = lamps.iter().filter_map(|lamp| Some(lamp.technique.plan.atlas?.side)).max().unwrap_or(0);
        let wanted = lamps.iter().map(|lamp| most_texels(lamp, surface)).sum::<f64>().sqrt() as u32;
        let side = wanted.clamp(1, allowed.max(1)).next_multiple_of(Self::SIDE_STEP);
        gpu.check_side("the lamps' atlas", side)?;
        let is_coarse = lamps.iter().all(|lamp| lamp.technique.plan.precision == Precision::Bits16);
        let precision = if is_coarse { Precision::Bits16 } else { Precision::Bits32 };
        for lamp in &mut lamps {
            (lamp.technique.plan.size, lamp.technique.plan.precision) = (side, precision);
            lamp.depth = TextureSpec::target("atlas", UVec2::splat(side), precision.depth_format()).with_layers(1);
        }
        Ok(lamps.into_iter().map(|lamp| &*lamp).collect())
    }

    pub fn memory_bytes(depth: TextureSpec, has_glass: bool) -> u64 {
        let glass = if has_glass { GlassLayer::spec(depth).bytes() } else { 0 };
        // The owners, and the peaks before and after they are spread.
        depth.bytes() + glass + 3 * block_bytes(depth.size.x)
    }

    /// Draws the tiles of some of the lamps that a layout was made for.
    pub fn draw(
        commands: &mut Commands,
        stage: &Stage,
        surface: &Surface,
        layout: AtlasLayout,
        lamps: &[&MapBuilder],
        depth: TextureSpec,
    ) -> Result<Self> {
        let gpu = commands.gpu;
        let mut waiting: Vec<_> = lamps.iter().filter(|lamp| !surface.regions[lamp.light_index].is_empty()).collect();
        let mut culled = Vec::new();
        while let Some(technique) = waiting.first().map(|lamp| &lamp.technique) {
            let alike: Vec<_> = waiting.extract_if(.., |lamp| lamp.technique.is_drawn_like(technique)).collect();
            // The census has been taken anyway, so culling by it costs nothing more.
            let cells = Cells {
                marked: if technique.savings.by_layer { Marked::Receivers } else { Marked::Nothing },
                buffer: layout.census.clone(),
                halo: Vec2::X * alike.iter().map(|lamp| lamp.technique.usual_reach()).fold(0.0, f32::max),
            };
            let (bulbs, options) =
                (alike.iter().map(|lamp| (lamp.bulb(), lamp.slots())), technique.cull_options(&layout.tiles, &cells));
            culled.push((stage.cull_tile_casters(commands, bulbs, options)?, technique.casting));
        }

        let depth = gpu.texture(depth);
        let targets = Targets { colours: &[], depth: &depth, layer: 0, keeps_depth: false };
        commands.render("atlas", &targets, |pass| {
            for (casters, casting) in &culled {
                stage.draw_casters(pass, casters, 0, &[layout.tiles.read()], *casting, Destination::Tiles);
            }
        });
        let glass = lamps.iter().any(|lamp| lamp.technique.has_glass_layer()).then(|| GlassLayer::new(gpu, depth.spec));
        if let Some(glass) = &glass {
            glass.draw(commands, &depth, 0, false, |pass, [depth, layer]| {
                let view = [layout.tiles.read(), depth, layer];
                for (casters, casting) in &culled {
                    if let Some(casting) = casting.of_glass_layer() {
                        stage.draw_casters(pass, casters, 0, &view, casting, Destination::Tiles);
                    }
                }
            });
        }
        let atlas = Self {
            peaks: gpu.buffer("peaks", block_bytes(depth.spec.size.x), BufferUsages::STORAGE),
            layout,
            depth,
            glass,
        };
        if lamps.iter().any(|lamp| lamp.technique.recipe.measures_gaps) {
            commands.timed_together("peaks", |commands| atlas.find_peaks(commands));
        }
        Ok(atlas)
    }

    fn find_peaks(&self, commands: &mut Commands) {
        let (gpu, program) = (commands.gpu, Program::new("passes/atlas_peaks.wgsl"));
        let (peaks, halfway) = (&self.peaks, &gpu.buffer("peaks", self.peaks.size(), BufferUsages::STORAGE));
        let common = [self.layout.tiles.read(), self.layout.owners.read(), self.depth.read(), gpu.nearest_sampler()];
        for (entry, from, to) in
            [("highest_in_blocks", halfway, peaks), ("spread_across", peaks, halfway), ("spread_down", halfway, peaks)]
        {
            let group = [&common[..], &[from.read(), to.write()]].concat();
            commands.compute(&program, entry, &[&group], Workgroups::covering(self.depth.spec.size / BLOCK));
        }
    }

    /// The map of each lamp. They share all that they can, since hundreds may be made in each frame.
    pub fn maps(&self, gpu: &Gpu, lamps: &[&MapBuilder]) -> Vec<ShadowMap> {
        let contents = Contents {
            views: self.layout.tiles.clone(),
            cells: Cells { marked: Marked::Nothing, buffer: self.peaks.clone(), halo: Vec2::ZERO },
            depth: self.depth.clone(),
            moments: None,
            pyramid: None,
            glass: self.glass.clone(),
        };
        let shared = [self.depth.read(), gpu.nearest_sampler(), self.peaks.read()];
        let no_pyramid = Pyramid::new(gpu, PyramidShape::NONE, self.depth.spec).bindings();
        let shadows = gpu.uniforms(lamps.iter().map(|lamp| lamp.uniform()));
        let settings =
            gpu.uniforms(lamps.iter().map(|lamp| bytemuck::cast_slice(&lamp.technique.recipe.uniform()).to_vec()));
        let map = |((lamp, shadow), settings): ((&&MapBuilder, _), _)| {
            let (recipe, first_view) = (&lamp.technique.recipe, lamp.slots().start);
            let mut bindings = vec![shadow, MapView::bind_from(&self.layout.tiles, first_view)];
            bindings.extend(shared.iter().cloned().chain([settings]));
            bindings.extend(no_pyramid.iter().filter(|_| recipe.reads_pyramid).cloned());
            ShadowMap {
                first_view,
                atlas: Some(self.layout.clone()),
                ..lamp.map_of(&contents, recipe.shader(), bindings)
            }
        };
        lamps.iter().zip(shadows).zip(settings).map(map).collect()
    }
}
