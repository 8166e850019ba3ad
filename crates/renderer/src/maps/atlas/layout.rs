//! Sharing the atlas out. The GPU takes a census of each face's receivers, cuts the face down to them, and packs the tiles.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::BufferUsages;

use crate::Result;
use crate::gpu::{Buffer, Commands, Gpu, Program, Workgroups};
use crate::maps::builder::MapBuilder;
use crate::maps::projection::MAX_LAYERS;
use crate::stage::MapView;
use crate::surface::{Surface, TILE};

/// The slots of each light, and the texels along a side of a block. These are as in `lib/atlas.wgsl` and `lib/cells.wgsl`.
pub(crate) const FACES: u32 = 6;
pub(super) const BLOCK: u32 = 16;
const CENSUS_BYTES: u64 = 4 * (16 * 16 + 4);
/// `Need` in `passes/pack_atlas.wgsl`.
const NEED_BYTES: u64 = 48;
/// In texels. It is as far as `passes/atlas_peaks.wgsl` spreads a peak.
const WIDEST_PENUMBRA: u32 = 8 * BLOCK;

/// `Wish` in `lib/atlas.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Wish {
    position: Vec3,
    faces: u32,
    resolution: f32,
    margin: f32,
    widest: f32,
    reach_metres: f32,
    radius: f32,
    fits_penumbras: u32,
    padding: [u32; 2],
}

impl Wish {
    fn of(lamp: &MapBuilder) -> Self {
        let (technique, bulb) = (&lamp.technique, lamp.bulb());
        let (recipe, faces) = (&technique.recipe, lamp.whole_faces());
        let widest = if recipe.reads_pyramid { WIDEST_PENUMBRA as f32 } else { recipe.reach as f32 };
        Self {
            position: (bulb.position - lamp.context.origin).as_vec3(),
            faces: faces.len() as u32,
            resolution: faces.first().map_or(0.0, |face| face.size),
            margin: technique.usual_reach() + 2.0,
            widest: if recipe.measures_gaps { widest } else { 0.0 },
            reach_metres: technique.bias.reach_metres,
            radius: if recipe.measures_gaps { bulb.radius as f32 } else { 0.0 },
            fits_penumbras: (recipe.measures_gaps && recipe.reads_pyramid).into(),
            padding: [0; 2],
        }
    }
}

/// `Packing` in `passes/pack_atlas.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Packing {
    slots: u32,
    side: u32,
    picture_pixels: f32,
    padding: u32,
}

/// Who has which part of the atlas.
#[derive(Clone)]
pub(crate) struct AtlasLayout {
    /// A `MapView` for each slot.
    pub tiles: Buffer,
    pub census: Buffer,
    /// For each block, its slot plus one.
    pub owners: Buffer,
    /// `Packed` in `passes/pack_atlas.wgsl`.
    pub packed: Buffer,
    pub slots: u32,
}

pub(super) fn block_bytes(side: u32) -> u64 {
    4 * u64::from(side / BLOCK).pow(2)
}

/// About the most texels that a lamp's tiles can ask for, by the rule in `passes/pack_atlas.wgsl`.
pub(super) fn most_texels(lamp: &MapBuilder, surface: &Surface) -> f64 {
    let share = surface.regions[lamp.light_index].pixels() as f64 / surface.size().as_dvec2().element_product();
    let faces = lamp.whole_faces();
    let of_face = |face: &MapView| {
        let zoom = f64::from(face.clip_from_world.row(0).truncate().length());
        f64::from(face.size).powi(2) * (2.0 * share / faces.len() as f64 / zoom).powf(2.0 / 3.0)
    };
    faces.iter().map(of_face).sum()
}

impl AtlasLayout {
    pub async fn read_tiles(&self, gpu: &Gpu) -> Result<Vec<MapView>> {
        gpu.read_buffer(&self.tiles, 0..self.slots as usize).await
    }

    /// Tiles keep the texels that they had in `earlier`, where those will do. It is written over.
    pub fn new(
        commands: &mut Commands,
        surface: &Surface,
        lamps: &[&MapBuilder],
        side: u32,
        earlier: Option<Self>,
    ) -> Self {
        let (gpu, lights) = (commands.gpu, surface.shot.lights.len());
        let slots = FACES * lights as u32;
        let (mut wishes, mut faces) = (vec![Wish::zeroed(); lights], vec![MapView::zeroed(); slots as usize]);
        for lamp in lamps {
            wishes[lamp.light_index] = Wish::of(lamp);
            faces[lamp.slots().start as usize..lamp.slots().end as usize].copy_from_slice(lamp.whole_faces());
        }
        let wishes = gpu.upload("wishes", &wishes, BufferUsages::STORAGE).read();
        let faces = gpu.upload("whole faces", &faces, BufferUsages::STORAGE).read();

        let mut zeroed = |label, bytes, usage| {
            let buffer = gpu.buffer(label, bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST | usage);
            commands.encoder.clear_buffer(&buffer, 0, None);
            buffer
        };
        // Each light's views are bound as an array of the usual length, which runs past the last light's.
        let tile_bytes = (u64::from(slots) + MAX_LAYERS as u64) * size_of::<MapView>() as u64;
        let layout = Self {
            tiles: match earlier {
                Some(earlier) => earlier.tiles,
                None => zeroed("tiles", tile_bytes, BufferUsages::UNIFORM | BufferUsages::COPY_SRC),
            },
            census: zeroed("census", CENSUS_BYTES * u64::from(slots), BufferUsages::empty()),
            owners: zeroed("owners", block_bytes(side), BufferUsages::empty()),
            packed: zeroed("corners", 8 * (1 + u64::from(slots)), BufferUsages::COPY_SRC),
            slots,
        };

        let own = [wishes.clone(), faces.clone(), layout.census.write()];
        let each_tile = Workgroups::covering((surface.size() + TILE - 1) / TILE);
        commands.compute(&Program::new("passes/mark_faces.wgsl"), "mark_faces", &[surface.bindings(), &own], each_tile);

        let packing = Packing { slots, side, picture_pixels: surface.size().as_vec2().element_product(), padding: 0 };
        let group = [
            gpu.uniform(&packing),
            wishes,
            faces,
            layout.census.read(),
            gpu.buffer("needs", 2 * NEED_BYTES * u64::from(slots), BufferUsages::STORAGE).write(),
            layout.packed.write(),
            layout.tiles.write(),
            layout.owners.write(),
        ];
        let each_slot = Workgroups::numbered(slots.div_ceil(64));
        let steps = [
            ("size_faces", each_slot),
            ("sort_faces", each_slot),
            ("pack_faces", Workgroups::ONE),
            ("place_tiles", Workgroups::numbered(slots)),
        ];
        commands.compute_in_turn("pack_atlas", &Program::new("passes/pack_atlas.wgsl"), &[&group], &steps);
        layout
    }
}
