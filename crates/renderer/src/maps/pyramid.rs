//! What a penumbra of any width is read from: a pyramid of ever coarser blocks over each layer, a coarse map of the high
//! casters round it, and for each tile of a layer the highest caster that can reach it.

use std::iter::once;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use shadowlab_scene::Emitter;
use wgpu::{BufferUsages, TextureFormat};

use super::keeping::{SIZE_BYTES, clear_unless_kept, sizes_unless_kept};
use super::projection::{Layout, Plan};
use super::{ShadowMap, Technique};
use crate::Result;
use crate::gpu::{Binding, Buffer, Commands, Gpu, Program, Targets, Texture, TextureSpec, Workgroups};
use crate::stage::cells::Cells;
use crate::stage::{Casters, MapView, Stage};

/// The texels along a side of the finest block, in all but the largest maps.
const FINEST_BLOCK: u32 = 4;
const MOST_BLOCKS: u32 = 512;
/// The finest blocks along a side of a tile that has one peak. These are as in `lib/clusters.wgsl`.
const TILE_BLOCKS: u32 = 4;
/// A surround has this fraction of its layer's side, and so many are kept in a row.
const SURROUNDS_ACROSS: u32 = 4;
/// From 8 × 8 blocks to one.
const LEVELS_IN_A_GROUP: u32 = 4;
const BLOCK_BYTES: u64 = 16;

/// The dimensions of a map's pyramids. Shaders read the sizes from a uniform, so that a new resolution compiles nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PyramidShape {
    layers: u32,
    /// The blocks along a side of the finest level, and the texels along a side of each.
    pub side: u32,
    pub block: u32,
    pub has_surround: bool,
}

impl PyramidShape {
    /// What a filter reads where there is nothing to build.
    pub const NONE: Self = Self { layers: 0, side: 32, block: FINEST_BLOCK, has_surround: false };

    pub fn new(technique: &Technique, emitter: &Emitter) -> Self {
        let Plan { size, enlargement, layout, paged, atlas, .. } = technique.plan;
        // A virtual map has only the pages that are near a receiver, and an atlas only such tiles.
        if !technique.recipe.reads_pyramid || emitter.size() == 0.0 || paged || atlas.is_some() {
            return Self::NONE;
        }
        let texels = size.next_power_of_two();
        // Finer blocks would hand narrower penumbras to the bands, which take longer than the taps.
        let unenlarged = ((f64::from(size) / enlargement).round() as u32).next_power_of_two();
        let side = (unenlarged / FINEST_BLOCK).clamp(Self::NONE.side, MOST_BLOCKS);
        Self {
            layers: technique.plan.layer_count(),
            side,
            block: (texels / side).max(FINEST_BLOCK),
            has_surround: layout != Layout::Cube,
        }
    }

    pub fn exists(&self) -> bool {
        self.layers > 0
    }

    /// The last has 4 × 4 blocks.
    fn levels(&self) -> u32 {
        self.side.ilog2() - 1
    }

    fn surround_size(&self) -> u32 {
        if self.has_surround { self.side * self.block / SURROUNDS_ACROSS } else { 1 }
    }

    fn pyramid_count(&self) -> u32 {
        self.layers + u32::from(self.has_surround)
    }

    fn blocks_bytes(&self) -> u64 {
        BLOCK_BYTES * u64::from(self.pyramid_count() * (self.side.pow(2) * 4 / 3))
    }

    fn peaks_spec(&self) -> TextureSpec {
        let tiles = UVec2::splat(self.side / TILE_BLOCKS);
        TextureSpec::image("peaks", tiles, TextureFormat::R32Float).with_layers(self.layers.max(1))
    }

    fn surround_spec(&self, depth: TextureSpec) -> TextureSpec {
        let places = UVec2::new(self.layers.min(SURROUNDS_ACROSS), self.layers.div_ceil(SURROUNDS_ACROSS));
        TextureSpec::target("surround", places.max(UVec2::ONE) * self.surround_size(), depth.format).with_layers(1)
    }

    pub fn memory_bytes(&self, depth: TextureSpec) -> u64 {
        if self.exists() {
            self.blocks_bytes() + self.peaks_spec().bytes() + self.surround_spec(depth).bytes()
        } else {
            0
        }
    }

    /// How far past a filter's `reach` the pyramids may be read: in texels, and as a share of a layer's depth range.
    pub fn halo(&self, emitter: &Emitter, reach: f64) -> Vec2 {
        match emitter {
            // A search reads whole blocks that are larger than the penumbra, and a peak those round its tile.
            Emitter::Sun(sun) if self.exists() => {
                Vec2::new((3 * TILE_BLOCKS * self.block) as f32 - reach as f32, 4.0 * sun.spread() as f32)
            }
            _ => Vec2::ZERO,
        }
    }
}

/// `LevelRange` in `passes/build_pyramid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LevelRange {
    start: u32,
    end: u32,
    padding: [u32; 2],
}

/// One of those that sum a map up.
struct Dispatch<'a> {
    pass: (Program, &'a [Binding]),
    entry: &'static str,
    own: Vec<Binding>,
    size: Workgroups,
}

#[derive(Clone)]
pub(crate) struct Pyramid {
    shape: PyramidShape,
    blocks: Buffer,
    peaks: Texture,
    surround_views: Buffer,
    surround: Texture,
}

impl Pyramid {
    /// Everything but its contents.
    pub fn new(gpu: &Gpu, shape: PyramidShape, depth: TextureSpec) -> Self {
        Self {
            shape,
            blocks: gpu.buffer("pyramid", shape.blocks_bytes(), BufferUsages::STORAGE),
            peaks: gpu.texture(shape.peaks_spec()),
            surround_views: MapView::upload(gpu, &[]),
            surround: gpu.texture(shape.surround_spec(depth)),
        }
    }

    /// The two that `lib/pyramid.wgsl` adds to a map's group, and the one that `lib/census.wgsl` does.
    pub fn bindings(&self) -> [Binding; 3] {
        [self.blocks.read(), self.surround_views.uniform(), self.peaks.read()]
    }

    /// For a map whose layers are drawn. With `may_be_kept`, those that the GPU has marked as kept are left as they are.
    pub fn build(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        map: &ShadowMap,
        light: usize,
        technique: &Technique,
        may_be_kept: bool,
    ) -> Result<()> {
        if self.shape.has_surround {
            let draw =
                |commands: &mut Commands| self.draw_surround(commands, stage, map, light, technique, may_be_kept);
            commands.timed_together("surround", draw)?;
        }
        if self.shape.exists() {
            commands.timed_together("pyramid", |commands| self.sum_up(commands, map, may_be_kept));
        }
        Ok(())
    }

    fn sum_up(&self, commands: &mut Commands, map: &ShadowMap, may_be_kept: bool) {
        let (gpu, shape) = (commands.gpu, self.shape);
        let covering = |side: u32, layers| Workgroups::covering(UVec2::splat(side)).for_each(layers);
        // The small levels share a dispatch, which would take longer to start than any of them takes to make.
        let first_small = shape.levels().saturating_sub(LEVELS_IN_A_GROUP).max(1);
        let levels = (0..first_small).map(|level| level..level + 1).chain(once(first_small..shape.levels()));
        let making = |Range { start, end }| {
            let range = gpu.uniform(&LevelRange { start, end, padding: [0; 2] });
            Dispatch {
                pass: map.without_filter("passes/build_pyramid.wgsl"),
                entry: if start == 0 { "pyramid_base" } else { "pyramid_levels" },
                own: vec![self.blocks.write(), self.surround_views.uniform(), self.surround.read(), range],
                size: covering(shape.side >> start, shape.pyramid_count()),
            }
        };
        let peaks = Dispatch {
            pass: map.for_peaks("passes/find_peaks.wgsl"),
            entry: "find_peaks",
            own: vec![self.peaks.write()],
            size: covering(shape.side / TILE_BLOCKS, shape.layers),
        };
        let dispatches: Vec<_> = levels.map(making).chain([peaks]).collect();

        let sizes: Vec<_> = dispatches.iter().map(|dispatch| dispatch.size).collect();
        let sizes = may_be_kept.then(|| sizes_unless_kept(commands, &map.views, &sizes));
        for (index, Dispatch { pass: (program, map_group), entry, own, size }) in (0..).zip(dispatches) {
            let groups = [&[], map_group, &own];
            match &sizes {
                Some(sizes) => commands.compute_indirect(&program, entry, &groups, sizes, index * SIZE_BYTES),
                None => commands.compute(&program, entry, &groups, size),
            }
        }
    }

    fn draw_surround(
        &self,
        commands: &mut Commands,
        stage: &Stage,
        map: &ShadowMap,
        light: usize,
        technique: &Technique,
        may_be_kept: bool,
    ) -> Result<()> {
        let (program, map_group) = map.without_filter("passes/fit_surround.wgsl");
        let each_layer = Workgroups::ONE.for_each(self.shape.layers);
        commands.compute(&program, "fit_surround", &[&[], map_group, &[self.surround_views.write()]], each_layer);

        let cells = Cells::unmarked(commands.gpu);
        let options = technique.cull_options(&self.surround_views, &cells);
        let casters = stage.cull_casters(commands, light, Casters::All, options)?;
        let targets = Targets { colours: &[], depth: &self.surround, layer: 0, keeps_depth: may_be_kept };
        commands.render("surround", &targets, |pass| {
            for layer in 0..self.shape.layers {
                let side = self.shape.surround_size() as f32;
                let corner = UVec2::new(layer % SURROUNDS_ACROSS, layer / SURROUNDS_ACROSS).as_vec2() * side;
                pass.raw.set_viewport(corner.x, corner.y, side, side, 0.0, 1.0);
                let view = self.surround_views.uniform_element::<MapView>(layer);
                if may_be_kept {
                    clear_unless_kept(pass, &view);
                }
                stage.draw_casters(pass, &casters, layer, &[view], technique.casting, technique.destination());
            }
        });
        Ok(())
    }
}
