//! The lists that a stage is drawn from. Instances are batched by their winding, so these last until one is mirrored.

use shadowlab_scene::Pose;

use super::draw_list::{Cast, Destination, DrawList};
use super::geometry::MeshChunks;
use super::textures::Textures;
use crate::Result;
use crate::gpu::Gpu;

pub struct DrawLists {
    pub surfaces: DrawList,
    casters: DrawList,
    /// The same in smaller pieces, if there are any.
    pieces: Option<DrawList>,
}

impl DrawLists {
    pub fn new(gpu: &Gpu, cast: Cast, chunks: &MeshChunks, textures: &Textures) -> Result<Self> {
        let scene = cast.scene;
        let (surface_paint, caster_paint) =
            (|mesh| textures.surface_paint(scene, mesh), |mesh| textures.caster_paint(scene, mesh));
        let casters = |chunks: &[_]| DrawList::new(gpu, cast, chunks, &scene.non_casting, caster_paint);
        Ok(Self {
            surfaces: DrawList::new(gpu, cast, &chunks.surfaces, &scene.shadows_only, surface_paint)?,
            casters: casters(&chunks.casters)?,
            pieces: chunks.pieces().map(|pieces| casters(&pieces)).transpose()?,
        })
    }

    pub fn casters(&self, destination: Destination) -> &DrawList {
        self.pieces.as_ref().filter(|_| destination == Destination::Tiles).unwrap_or(&self.casters)
    }

    pub fn follow(&self, gpu: &Gpu, pose: &Pose) {
        [&self.surfaces, &self.casters].into_iter().chain(&self.pieces).for_each(|list| list.follow(gpu, pose));
    }
}
