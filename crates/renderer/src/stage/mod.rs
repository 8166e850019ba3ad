//! A scene on the GPU, posed for a moment and ready to be culled and drawn.

mod bends;
mod bvh;
mod casting;
pub(crate) mod cells;
mod chunks;
mod deform;
mod draw_list;
mod earlier;
mod figures;
mod geometry;
mod importance;
mod lists;
mod movers;
mod optimise;
mod placements;
mod sectors;
mod shot;
mod textures;
mod view;

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use parking_lot::Mutex;
use shadowlab_scene::{Bounds, Bulb, Instance, Scene};
use wgpu::Face;

use self::bvh::Bvh;
pub use self::bvh::Trees;
pub(crate) use self::casting::{Casting, Faces, GlassCasting, Holes, Pancaking};
use self::cells::Cells;
use self::deform::Deformer;
use self::draw_list::Cast;
pub(crate) use self::draw_list::{CullOptions, Culled, Destination};
use self::earlier::EarlierPose;
use self::figures::Figures;
use self::geometry::{Geometry, MeshChunks, Streams};
use self::lists::DrawLists;
pub(crate) use self::movers::{MOST_MOVERS, Standing};
use self::placements::Placements;
use self::sectors::Sectors;
pub use self::sectors::{Sector, SectorKind};
pub(crate) use self::shot::PackedLight;
pub use self::shot::{DistanceFog, Fog, Shot};
use self::textures::{Body, Textures};
pub(crate) use self::view::{Cone, clip_from_box};
pub use self::view::{MAX_LAYERS, MapView};
use crate::Result;
use crate::gpu::{Binding, Buffer, Commands, Gpu, Program, Raster, RenderPass};

pub struct Stage {
    scene: Arc<Scene>,
    figures: Figures,
    geometry: Geometry,
    chunks: MeshChunks,
    textures: Textures,
    placements: Placements,
    deformer: Deformer,
    sectors: Sectors,
    lists: DrawLists,
    bvh: Mutex<Option<Bvh>>,
    time: Option<f64>,
    /// The instances that move, as they are at that time.
    moved: Vec<(usize, DAffine3)>,
    /// The last that was asked for, and whether the last pose asked for it.
    earlier: Option<EarlierPose>,
    shows_motion: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Casters {
    All,
    Still,
    Moving,
}

impl Stage {
    /// [`Stage::upload`], blocking.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(gpu: &Gpu, scene: Arc<Scene>) -> Result<Self> {
        pollster::block_on(Self::upload(gpu, scene))
    }

    /// Puts a scene on the GPU.
    pub async fn upload(gpu: &Gpu, scene: Arc<Scene>) -> Result<Self> {
        gpu.guard(|| {
            let figures = Figures::new(&scene);
            let deformer = Deformer::new(gpu, &scene, &figures)?;
            let (geometry, chunks) = Geometry::new(gpu, &scene, &figures)?;
            let textures = Textures::new(gpu, &scene);
            let placements = Placements::new(gpu, &scene, geometry.vertex_shifts(&figures))?;
            let sectors = Sectors::new(&scene, &placements);
            let cast = Cast { scene: &scene, figures: &figures, sectors: &sectors, mirrored: &placements.mirrored };
            let lists = DrawLists::new(gpu, cast, &chunks, &textures)?;
            Ok(Self {
                lists,
                chunks,
                deformer,
                figures,
                bvh: Mutex::default(),
                time: None,
                moved: Vec::new(),
                earlier: None,
                shows_motion: false,
                geometry,
                textures,
                placements,
                sectors,
                scene,
            })
        })
        .await
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// A box round the scene as it is posed.
    pub fn bounds(&self) -> Bounds {
        self.sectors.bounds()
    }

    /// The point near the camera that positions on the GPU are relative to.
    pub fn origin(&self) -> DVec3 {
        self.placements.origin()
    }

    /// The instances as they are posed.
    pub fn instances(&self) -> &[Instance] {
        &self.placements.instances
    }

    pub fn sectors(&self) -> &[Sector] {
        &self.sectors.all
    }

    pub(crate) fn casting_sectors(&self) -> Vec<Vec<usize>> {
        self.sectors.casting()
    }

    /// The positions of a mesh as the GPU last deformed them.
    pub async fn read_positions(&self, gpu: &Gpu, mesh: usize) -> Result<Vec<Vec3>> {
        match &self.figures.of_mesh[mesh] {
            Some(figure) => gpu.read_buffer(&self.deformer.positions, figure.vertices.clone()).await,
            None => Ok(self.scene.meshes[mesh].positions.clone()),
        }
    }

    /// Moves the scene to the shot's moment, and chooses the sectors that it needs. Call it once in a submission.
    pub fn pose(&mut self, commands: &mut Commands, shot: &Shot) {
        let gpu = commands.gpu;
        if self.time.replace(shot.time) != Some(shot.time) {
            let pose = self.scene.animation.pose(shot.time);
            self.placements.apply(gpu, &self.scene, &pose);
            // Only a list that was already at the GPU's limit could fail to be made again, and then the old one serves.
            if self.placements.follow_mirrors(&pose)
                && let Ok(lists) = DrawLists::new(gpu, self.cast(), &self.chunks, &self.textures)
            {
                self.lists = lists;
            }
            self.deformer.run(commands, &pose);
            self.lists.follow(gpu, &pose);
            self.sectors.follow(&self.placements);
            self.moved = pose.moved;
        }
        self.placements.move_origin(gpu, &self.scene, shot.origin());
        self.sectors.choose(shot);
        self.shows_motion = false;
    }

    /// The same, and a [`Surface`](crate::Surface) drawn next also has the [motion](crate::Surface::motion) since
    /// another time. That is cheapest if the stage was last posed for it, and right in any case.
    pub fn pose_after(&mut self, commands: &mut Commands, shot: &Shot, earlier_time: f64) {
        if !self.moves() || earlier_time == shot.time {
            return self.pose(commands, shot);
        }
        let (gpu, times) = (commands.gpu, [earlier_time, shot.time]);
        let kept = self.earlier.take();
        let is_known = kept.as_ref().is_some_and(|kept| kept.times == times);
        let earlier = kept.unwrap_or_else(|| EarlierPose::new(gpu, self.scene.instances.len(), &self.deformer, times));
        if is_known {
            self.pose(commands, shot);
        } else {
            let then = self.deform_for(commands, earlier_time);
            earlier.keep_positions(commands, &self.deformer);
            self.pose(commands, shot);
            earlier.set_changes(gpu, &then, self.instances());
        }
        (self.earlier, self.shows_motion) = (Some(EarlierPose { times, ..earlier }), true);
    }

    /// Gives the vertices their places at a time, and returns those of the instances that move. A pose must follow.
    fn deform_for(&mut self, commands: &mut Commands, time: f64) -> Vec<(usize, DAffine3)> {
        if self.time.take() == Some(time) {
            return std::mem::take(&mut self.moved);
        }
        let pose = self.scene.animation.pose(time);
        self.deformer.run(commands, &pose);
        pose.moved
    }

    fn cast(&self) -> Cast<'_> {
        Cast { scene: &self.scene, figures: &self.figures, sectors: &self.sectors, mirrored: &self.placements.mirrored }
    }

    fn earlier_pose(&self) -> Option<&EarlierPose> {
        self.earlier.as_ref().filter(|_| self.shows_motion)
    }

    /// The time that the camera's pass measures motion from, if it does.
    pub(crate) fn motion_since(&self) -> Option<f64> {
        self.earlier_pose().map(|earlier| earlier.times[0])
    }

    /// Whether any mesh changes with time.
    pub fn moves(&self) -> bool {
        self.scene.animation.moves_meshes()
    }

    pub(crate) fn cull_surfaces(&self, commands: &mut Commands, views: &Buffer) -> Result<Culled> {
        let cells = &Cells::unmarked(commands.gpu);
        let options = CullOptions {
            views,
            destination: Destination::Layers,
            view_count: 1,
            by_view: true,
            keep_near: false,
            coarseness: 0.0,
            figure_coarseness: 0.0,
            cells,
        };
        self.lists.surfaces.cull(
            commands,
            &self.placements.buffer,
            self.sectors.all.iter().enumerate().filter(|(_, sector)| sector.seen).map(|(sector, _)| (sector, 0..0)),
            options,
        )
    }

    pub(crate) fn cull_casters(
        &self,
        commands: &mut Commands,
        light: usize,
        which: Casters,
        options: CullOptions,
    ) -> Result<Culled> {
        let is_wanted = |sector: &Sector| match which {
            Casters::All => true,
            Casters::Still => sector.kind != SectorKind::Moving,
            Casters::Moving => sector.kind == SectorKind::Moving,
        };
        let casting = self.sectors.casting_for(light).filter(|&sector| is_wanted(&self.sectors.all[sector]));
        self.lists.casters(options.destination).cull(
            commands,
            &self.placements.buffer,
            casting.map(|sector| (sector, 0..0)),
            options,
        )
    }

    /// The same for some lamps of an atlas, each with its slots.
    pub(crate) fn cull_tile_casters(
        &self,
        commands: &mut Commands,
        lamps: impl Iterator<Item = (Bulb, Range<u32>)>,
        options: CullOptions,
    ) -> Result<Culled> {
        let within_reach = |(bulb, slots): (Bulb, Range<u32>)| {
            let reached = self.sectors.all.iter().enumerate().filter(move |(_, sector)| bulb.reaches(&sector.bounds));
            reached.map(move |(sector, _)| (sector, slots.clone()))
        };
        self.lists.casters(options.destination).cull(
            commands,
            &self.placements.buffer,
            lamps.flat_map(within_reach),
            options,
        )
    }

    pub(crate) fn draw_surfaces(&self, pass: &mut RenderPass, visible: &Culled, frame: &Binding) {
        let earlier = self.earlier_pose();
        let (file, [vertex, solid, cut_out]) = match earlier {
            None => ("passes/surface.wgsl", ["surface_vertex", "solid_surface", "cut_out_surface"]),
            Some(_) => ("passes/motion.wgsl", ["moving_vertex", "moving_solid", "moving_cut_out"]),
        };
        let mut own = vec![self.deformer.normals.read()];
        own.extend(earlier.iter().flat_map(|earlier| [earlier.changes.read(), earlier.positions.read()]));
        self.geometry.bind(pass);
        self.lists.surfaces.draw(pass, visible, 0, |pass, batch| {
            if batch.paint.body == Body::Glass {
                return false;
            }
            let raster = Raster {
                vertex,
                fragment: Some(if batch.paint.cut_out { cut_out } else { solid }),
                buffers: Streams::All.layouts(),
                primitive: batch.primitive(batch.paint.one_sided.then_some(Face::Back)),
            };
            let program = Program::new(file).flag("DEFORMS", batch.deforms);
            let mesh = [&self.mesh_bindings(batch.paint.texture), &own[..]].concat();
            pass.set(&program, &raster, &[std::slice::from_ref(frame), &mesh]);
            true
        });
    }

    pub fn has_glass(&self) -> bool {
        self.lists.surfaces.has_glass()
    }

    /// A box round each instance of glass that casts, as it is posed.
    pub(crate) fn glass_bounds(&self) -> &[Bounds] {
        &self.placements.glass_bounds
    }

    /// The glass that [`Self::draw_surfaces`] leaves out.
    pub(crate) fn draw_panes(&self, pass: &mut RenderPass, visible: &Culled, frame: &Binding) {
        self.geometry.bind(pass);
        self.lists.surfaces.draw(pass, visible, 0, |pass, batch| {
            if batch.paint.body == Body::Opaque {
                return false;
            }
            let raster = Raster {
                vertex: "pane_vertex",
                fragment: Some("pane"),
                buffers: Streams::All.layouts(),
                primitive: batch.primitive(batch.paint.one_sided.then_some(Face::Back)),
            };
            let program = Program::new("passes/panes.wgsl").flag("DEFORMS", batch.deforms);
            let mesh = [&self.mesh_bindings(batch.paint.texture)[..], &[self.deformer.normals.read()]].concat();
            pass.set(&program, &raster, &[std::slice::from_ref(frame), &mesh]);
            true
        });
    }

    pub(crate) fn draw_casters(
        &self,
        pass: &mut RenderPass,
        casters: &Culled,
        layer: u32,
        view: &[Binding],
        casting: Casting,
        destination: Destination,
    ) {
        let clipping = |file| Program::new(file).declare(format_args!("enable clip_distances;"));
        let is_trimmed = destination == Destination::Tiles && !pass.gpu.has(wgpu::Features::CLIP_DISTANCES);
        let (program, vertices) = match destination {
            Destination::Layers => {
                (Program::new("passes/casters.wgsl"), ["solid_caster", "cut_out_caster", "glass_caster"])
            }
            Destination::Pages(size) => (
                clipping("passes/paged_casters.wgsl").constant("POOL_SIZE", size),
                ["paged_solid_caster", "paged_cut_out_caster", "paged_glass_caster"],
            ),
            Destination::Tiles if is_trimmed => (
                Program::new("passes/trimmed_casters.wgsl"),
                ["untrimmed_solid_caster", "untrimmed_cut_out_caster", "untrimmed_glass_caster"],
            ),
            Destination::Tiles => (
                clipping("passes/tile_casters.wgsl"),
                ["tile_solid_caster", "tile_cut_out_caster", "tile_glass_caster"],
            ),
        };
        self.geometry.bind(pass);
        self.lists.casters(destination).draw(pass, casters, layer, |pass, batch| {
            let Some((casting, kind)) = casting.of_batch(batch.paint) else { return false };
            let primitive = wgpu::PrimitiveState {
                unclipped_depth: casting.pancaking == Pancaking::Fragments,
                ..batch.primitive(casting.faces.culled(batch.paint.one_sided))
            };
            let (vertex, fragment) = (kind.vertex(vertices), kind.fragment(is_trimmed));
            let raster = Raster { vertex, fragment, buffers: kind.streams().layouts(), primitive };
            let program = casting.declare(program.clone()).flag("DEFORMS", batch.deforms);
            pass.set(&program, &raster, &[view, &self.mesh_bindings(batch.paint.texture)]);
            true
        });
    }

    /// Group 1 of `lib/mesh.wgsl`.
    fn mesh_bindings(&self, texture: Option<usize>) -> [Binding; 4] {
        let [texture, sampler] = self.textures.bindings(texture);
        [self.placements.buffer.read(), texture, sampler, self.deformer.positions.read()]
    }
}
