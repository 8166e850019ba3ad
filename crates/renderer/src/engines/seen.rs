//! The part of a scene that some cameras see, which is what an engine's distances are fitted to.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec4};
use shadowlab_scene::{Bounds, Bulb, Camera};
use wgpu::BufferUsages;

use crate::gpu::{Gpu, Program, Workgroups};
use crate::surface::Surface;
use crate::{Error, Result};

/// The most points that are taken along a picture's longer side.
const GRID: u32 = 256;

/// `Cell` in `passes/visible_points.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Cell {
    farthest: Vec4,
    least_depth: f32,
    padding: [f32; 3],
}

/// `Grid` in `passes/visible_points.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Grid {
    cells: UVec2,
    pixels: u32,
    padding: u32,
}

#[derive(Debug, Clone)]
pub struct Seen {
    /// Spread evenly over the pictures, and sorted by depth.
    points: Vec<Point>,
    /// A box round everything that can cast.
    casters: Bounds,
    /// The first of those that see it.
    pub(super) camera: Option<Camera>,
    /// The least depth of any pixel.
    least_depth: f64,
}

#[derive(Debug, Clone, Copy)]
struct Point {
    position: DVec3,
    /// From the camera that sees it.
    depth: f64,
}

impl Seen {
    /// Nothing as yet, in a scene that lies within a box.
    pub fn new(casters: Bounds) -> Self {
        Self { points: Vec::new(), casters, camera: None, least_depth: f64::INFINITY }
    }

    /// Adds what one camera sees.
    pub async fn add(&mut self, gpu: &Gpu, surface: &Surface) -> Result<()> {
        let cell = surface.size().max_element().div_ceil(GRID);
        let cells = surface.size().map(|side| side.div_ceil(cell));
        let count = cells.element_product() as usize;
        let buffer = gpu
            .submit(|commands| {
                let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
                let buffer = gpu.buffer("visible points", (count * size_of::<Cell>()) as u64, usage);
                let own = [gpu.uniform(&Grid { cells, pixels: cell, padding: 0 }), buffer.write()];
                let program = Program::new("passes/visible_points.wgsl");
                commands.compute(&program, "farthest_points", &[surface.bindings(), &own], Workgroups::covering(cells));
                Ok::<_, Error>(buffer)
            })
            .await?;
        let cells = gpu.read_buffer::<Cell>(&buffer, 0..count).await?;
        self.least_depth = cells.iter().map(|cell| f64::from(cell.least_depth)).fold(self.least_depth, f64::min);
        let found = cells.iter().map(|cell| cell.farthest);
        let point = |at: Vec4| Point { position: at.truncate().as_dvec3() + surface.origin, depth: at.w.into() };
        self.points.extend(found.filter(|at| at.w > 0.0).map(point));
        self.points.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        self.camera.get_or_insert(surface.shot.camera);
        Ok(())
    }

    /// The nearest share of it. The last few pixels before a horizon can take most of a map.
    pub fn nearest(&self, share: f64) -> Self {
        let count = (self.points.len() as f64 * share).ceil() as usize;
        Self { points: self.points.iter().take(count).copied().collect(), ..*self }
    }

    /// The least and the greatest depth of any pixel, unless all are sky.
    pub fn depths(&self) -> Option<(f64, f64)> {
        Some((self.least_depth, self.points.last()?.depth))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = DVec3> {
        self.points.iter().map(|point| point.position)
    }

    /// The depth that a share of it is within.
    pub(super) fn depth(&self, share: f64) -> f64 {
        let at = (self.points.len().saturating_sub(1) as f64 * share) as usize;
        self.points.get(at).map_or(1.0, |point| point.depth)
    }

    /// Where the first of some cascades should end, if each is to reach as many times farther than the one before.
    pub(super) fn split(&self, cascade: u32, count: u32) -> f64 {
        // A twig before the lens does not deserve a cascade.
        let (near, far) = (self.depth(0.1), self.depth(1.0));
        let near = near.clamp(0.02 * far, 0.8 * far);
        near * (far / near).powf(f64::from(cascade) / f64::from(count))
    }

    /// How far from a point, towards a sun, there can still be a caster.
    pub(super) fn room_for_casters(&self, point: DVec3, to_light: DVec3) -> f64 {
        let wall = DVec3::select(to_light.cmpgt(DVec3::ZERO), self.casters.max, self.casters.min);
        let distances = DVec3::select(to_light.cmpeq(DVec3::ZERO), DVec3::INFINITY, (wall - point) / to_light);
        distances.min_element().max(0.0)
    }

    /// The most room for casters that any of it has.
    pub(super) fn most_room_for_casters(&self, to_light: DVec3) -> f64 {
        self.positions().map(|point| self.room_for_casters(point, to_light)).fold(0.0, f64::max)
    }

    /// How much nearer to a sun than some part of it a vertex can be, whether it is over that part or not.
    pub(super) fn height_of_scene(&self, to_light: DVec3) -> f64 {
        let top = self.casters.corners().into_iter().map(|corner| corner.dot(to_light)).fold(f64::MIN, f64::max);
        self.positions().map(|point| top - point.dot(to_light)).fold(0.0, f64::max)
    }

    /// The median distance from a bulb to what it reaches, or its range if that is nothing.
    pub(super) fn distance_from(&self, bulb: &Bulb) -> f64 {
        let distances = self.positions().map(|point| point.distance(bulb.position));
        let mut reached: Vec<_> = distances.filter(|distance| *distance < bulb.range).collect();
        reached.sort_by(f64::total_cmp);
        reached.get(reached.len() / 2).copied().unwrap_or(bulb.range)
    }
}
