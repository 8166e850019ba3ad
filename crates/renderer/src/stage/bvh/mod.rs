//! The stage as `rays/traverse.wgsl` reads it: a tree for each mesh, and one over the instances. It is built when a ray is
//! first wanted.

mod coatings;
mod meshes;
mod refit;
mod table;
mod top;
mod tree;
mod wide;

use glam::DVec3;

use self::meshes::Meshes;
use self::table::Table;
use self::tree::Tree;
use super::Stage;
use crate::Result;
use crate::gpu::{Binding, Buffer, Commands, Gpu, Program};

/// The trees come after all of a map's bindings, so that a filter can have both in one group.
const FIRST_BINDING: u32 = 16;

pub(super) struct Bvh {
    meshes: Meshes,
    coatings: [Buffer; 2],
    top: Option<Tree>,
    /// What it was last fitted for. A still scene has no time.
    pose: Option<(Option<f64>, DVec3)>,
}

/// What a ray is traced through. They follow the stage, so they hold for a pose until they are asked for in another.
#[derive(Clone)]
pub struct Trees {
    /// Group 1 of a shader that includes `rays/traverse.wgsl`.
    pub bindings: Vec<Binding>,
    pub memory_bytes: u64,
    has_cut_outs: bool,
    has_glass: bool,
}

impl Trees {
    /// The constants of `rays/traverse.wgsl`.
    pub fn declare(&self, program: Program) -> Program {
        program.flag("HAS_CUT_OUTS", self.has_cut_outs).flag("HAS_GLASS", self.has_glass)
    }
}

impl Bvh {
    fn new(gpu: &Gpu, stage: &Stage) -> Result<Self> {
        let (coatings, meshes) =
            (coatings::upload(gpu, &stage.scene)?, Meshes::new(gpu, &stage.scene, &stage.figures)?);
        Ok(Self { meshes, coatings, top: None, pose: None })
    }
}

impl Stage {
    /// For the stage as it is posed.
    pub fn trees(&self, commands: &mut Commands) -> Result<Trees> {
        self.fitted_trees(commands, false)
    }

    /// `pays_for_refit` refits the figures even if that has been done for this pose, as a frame that is timed must.
    pub(crate) fn fitted_trees(&self, commands: &mut Commands, pays_for_refit: bool) -> Result<Trees> {
        let (gpu, mut slot) = (commands.gpu, self.bvh.lock());
        let Bvh { meshes, coatings, top, pose } = match &mut *slot {
            Some(bvh) => bvh,
            none => none.insert(Bvh::new(gpu, self)?),
        };
        let now = (self.time.filter(|_| self.moves()), self.origin());
        let has_moved = pose.replace(now) != Some(now);
        if has_moved {
            meshes.records.write(gpu, top::records(self, &meshes.roots, top).as_flattened());
        }
        if let Some(refit) = meshes.refit.as_ref().filter(|_| has_moved || pays_for_refit) {
            refit.run(commands, &self.deformer.positions, meshes);
        }
        let tables = [&meshes.records, &meshes.corners, &meshes.vertices, &meshes.uvs];
        let bindings = tables.map(Table::read).into_iter().chain(coatings.iter().map(Buffer::read));
        let buffers = coatings.iter().chain(meshes.refit.iter().flat_map(|refit| &refit.buffers));
        Ok(Trees {
            bindings: (FIRST_BINDING..).zip(bindings).map(|(number, binding)| binding.at(number)).collect(),
            memory_bytes: tables.map(Table::bytes).into_iter().chain(buffers.map(|buffer| buffer.size())).sum(),
            has_cut_outs: self.scene.has_cut_outs(),
            has_glass: self.scene.has_glass(),
        })
    }
}
