//! One light's map, as the passes that read it see it.

use glam::{DVec3, Vec2};

use super::arrangement::Arrangement;
use super::atlas::{Atlas, AtlasLayout};
use super::filters::Recipe;
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, Program, Texture};
use crate::rays::Traced;
use crate::stage::cells::Cells;
use crate::stage::{MapView, Trees};
use crate::surface::MaskDepth;

pub struct ShadowMap {
    pub arrangement: Arrangement,
    /// Everything that it takes to draw, keep and read it, but for its shares of an atlas and of the mask.
    pub memory_bytes: u64,
    /// What its look-up takes besides, which all lights share.
    pub(crate) lattice_bytes: u64,
    /// Whether the mask counts towards the memory of the shadows.
    pub needs_mask: bool,
    /// What its views are relative to.
    pub origin: DVec3,
    pub recipe: Recipe,
    /// If not, it is one texel that no point reads.
    pub casts: bool,
    pub(crate) traced: Option<Traced>,
    /// Whether all of it is known to be the last frame's.
    pub(crate) is_kept: bool,
    /// It is then the last of the bindings.
    pub(crate) has_glass_layer: bool,
    pub(crate) depth: Texture,
    pub(crate) moments: Option<Texture>,
    pub(crate) views: Buffer,
    /// Where its own start among them.
    pub(super) first_view: u32,
    pub(super) atlas: Option<AtlasLayout>,
    pub(super) cells: Cells,
    pub(super) filter: Program,
    pub(super) bindings: Vec<Binding>,
}

/// How many bindings of group 1 come before the filter's settings, and before its moments.
const MAP_BINDINGS: usize = 5;
const COMPARING_BINDINGS: usize = 6;

impl ShadowMap {
    /// Whether its light's shadow comes from rays, with the map or without.
    pub fn is_traced(&self) -> bool {
        self.traced.is_some()
    }

    /// Whether its light has rays, and no map to speak of.
    pub fn is_only_traced(&self) -> bool {
        self.is_traced() && !self.casts
    }

    pub(crate) fn needs_trees(&self) -> bool {
        self.is_traced() || self.recipe.casts_rays
    }

    /// For a filter that casts rays.
    pub(crate) fn bind_trees(&mut self, trees: &Trees) {
        self.bindings.extend(trees.bindings.iter().filter(|_| self.recipe.casts_rays).cloned());
    }

    pub(crate) fn mask_depth(&self) -> MaskDepth {
        let is_traced_lamp = self.is_only_traced() && !self.arrangement.parallel;
        if self.arrangement.in_atlas || is_traced_lamp { MaskDepth::Byte } else { MaskDepth::Exact }
    }

    /// A pass that runs this map's filter, and its group 1.
    pub fn with_filter(&self, file: &'static str) -> (Program, &[Binding]) {
        (self.arrangement.declare(self.recipe.exact(self.filter.clone())).with(file), &self.bindings)
    }

    pub(super) fn is_read_like(&self, other: &Self) -> bool {
        (self.arrangement, &self.filter) == (other.arrangement, &other.filter)
    }

    /// The same pass, with wide penumbras taken from a lattice in group 3.
    pub(crate) fn interpolating(&self, file: &'static str) -> Program {
        self.arrangement.declare(self.filter.clone()).with("lib/wide_interpolated.wgsl").with(file)
    }

    /// The same for a pass that writes the moments. It does not depend on how the layers are arranged.
    pub(crate) fn for_prefilter(&self, file: &'static str) -> (Program, &[Binding]) {
        let plain = Arrangement { bias_file: self.arrangement.bias_file, ..Arrangement::PLAIN };
        (plain.declare(self.filter.clone()).with(file), &self.bindings[..COMPARING_BINDINGS])
    }

    /// The same for the pass that writes the peaks, which are the last binding but for any glass.
    pub(crate) fn for_peaks(&self, file: &'static str) -> (Program, &[Binding]) {
        let before_peaks = self.bindings.len() - 1 - usize::from(self.has_glass_layer);
        (self.arrangement.declare(Program::default()).with(file), &self.bindings[..before_peaks])
    }

    /// A pass that reads this map's depth whatever the filter is, and its group 1.
    pub fn without_filter(&self, file: &'static str) -> (Program, &[Binding]) {
        (self.arrangement.declare(Program::default()).with(file), &self.bindings[..MAP_BINDINGS])
    }

    /// Its layers as they were drawn. They are read back, since the GPU may have fitted them.
    pub async fn read_views(&self, gpu: &Gpu) -> Result<Vec<MapView>> {
        let (first, count) = (self.first_view as usize, self.arrangement.layer_count as usize);
        let mut views: Vec<MapView> = gpu.read_buffer(&self.views, first..first + count).await?;
        for (view, _) in views.iter_mut().zip(self.read_extents(gpu).await?).filter(|(_, extent)| extent.is_none()) {
            view.size = 0.0;
        }
        Ok(views)
    }

    /// Those of the atlas that it is in, which all its lamps share.
    pub(crate) fn atlas_bytes(&self) -> u64 {
        if self.arrangement.in_atlas { Atlas::memory_bytes(self.depth.spec, self.has_glass_layer) } else { 0 }
    }

    /// Those of every light, if it is in the atlas.
    pub(crate) async fn read_all_tiles(&self, gpu: &Gpu) -> Result<Vec<MapView>> {
        match &self.atlas {
            Some(layout) => layout.read_tiles(gpu).await,
            None => Ok(Vec::new()),
        }
    }

    /// [`Self::memory_bytes`], with its own among those tiles.
    pub(crate) fn memory_bytes_with(&self, all_tiles: &[MapView]) -> u64 {
        if !self.arrangement.in_atlas {
            return self.memory_bytes;
        }
        let own = all_tiles.iter().skip(self.first_view as usize).take(self.arrangement.layer_count as usize);
        let texels: f32 = own.map(|tile| tile.extent.element_product()).sum();
        let texel_bytes = self.depth.spec.bytes() / u64::from(self.depth.spec.size.element_product());
        self.memory_bytes + texels as u64 * texel_bytes
    }

    /// The share of its layers in use that were not drawn in this frame.
    pub async fn read_kept_share(&self, gpu: &Gpu) -> Result<f64> {
        if self.is_kept {
            return Ok(1.0);
        }
        if self.arrangement.in_atlas || self.is_only_traced() {
            return Ok(0.0);
        }
        let in_use: Vec<_> = self.read_views(gpu).await?.into_iter().filter(|view| view.size > 0.0).collect();
        Ok(in_use.iter().filter(|view| view.is_kept()).count() as f64 / in_use.len().max(1) as f64)
    }

    /// The corner and side of the part of each layer that is kept, as shares of it.
    pub(crate) async fn read_extents(&self, gpu: &Gpu) -> Result<Vec<Option<(Vec2, f32)>>> {
        let Arrangement { layer_count, paged, .. } = self.arrangement;
        if paged {
            self.cells.read_extents(gpu, layer_count).await
        } else {
            Ok(vec![Some((Vec2::ZERO, 1.0)); layer_count as usize])
        }
    }
}
