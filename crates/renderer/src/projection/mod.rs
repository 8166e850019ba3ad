//! Planning: which part of the world each layer of a map shows. It is done in `f64` by pure functions, except for a fit
//! to the visible samples, which the GPU makes.

mod fit;
mod frustum;
mod lamp;
mod samples;
mod settings;
mod splits;
mod sun;

use bytemuck::{Pod, Zeroable};
pub use frustum::Slice;
use glam::{DMat4, DVec3, Mat4, Vec3};
pub use settings::*;
use shadowlab_scene::{Bounds, Emitter};
use shadowlab_settings::settings;

use wgpu::BufferUsages;

use crate::filters::Precision;
use crate::gpu::{Buffer, Gpu};
use crate::{Settings, Shot};

pub const MAX_LAYERS: usize = 12;

/// One layer of a map, as in `lib/map_view.wgsl`. Its world is relative to [`crate::Stage::origin`].
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct MapView {
    pub clip_from_world: Mat4,
    pub world_from_clip: Mat4,
    /// The texels on a side that are in use; zero if the layer is not needed.
    pub size: f32,
    /// The slice of the camera's depth that it serves.
    pub start: f32,
    pub end: f32,
    depth_ratio: f32,
    /// From its near plane to its far plane, in metres.
    pub range: f32,
    /// For a fit to samples, the bin of depth after its last.
    end_bin: u32,
    /// For a fit to samples, a point in the light's space that its texels are aligned with.
    anchor: [f32; 2],
    padding: [f32; 24],
}

impl MapView {
    /// A view that serves every depth, from a matrix in true world space.
    pub(crate) fn new(clip_from_world: DMat4, origin: DVec3, size: u32, range: f64) -> Self {
        let clip_from_world = clip_from_world * DMat4::from_translation(origin);
        Self {
            clip_from_world: clip_from_world.as_mat4(),
            world_from_clip: clip_from_world.inverse().as_mat4(),
            size: size as f32,
            end: f32::MAX,
            depth_ratio: 1.0,
            range: range as f32,
            ..Self::zeroed()
        }
    }

    /// As the array that shaders bind.
    pub(crate) fn upload(gpu: &Gpu, views: &[Self]) -> Buffer {
        let mut all = [Self::zeroed(); MAX_LAYERS];
        all[..views.len()].copy_from_slice(views);
        gpu.upload("views", &all, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// Its corners, in the order of [`Bounds::corners`]; the last four are nearest the light.
    pub fn corners(&self, origin: DVec3) -> [DVec3; 8] {
        let clip = Bounds { min: DVec3::new(-1.0, -1.0, 0.0), max: DVec3::ONE };
        clip.corners().map(|corner| self.world_from_clip.as_dmat4().project_point3(corner) + origin)
    }

    /// The width of a texel in metres, unless it varies over the layer.
    pub fn texel_world_size(&self) -> Option<f32> {
        let sides = [self.world_from_clip.x_axis, self.world_from_clip.y_axis].map(|axis| axis.length());
        let is_parallel = self.clip_from_world.row(3).truncate() == Vec3::ZERO;
        (is_parallel && self.size > 0.0).then(|| 2.0 * sides[0].max(sides[1]) / self.size)
    }
}

/// How a point finds its layer.
#[settings]
pub enum Layout {
    /// By its distance from the camera.
    ByDepth,
    /// The first layer that holds it.
    ByMap,
    /// By the cube face that its direction from the light falls on.
    Cube,
}

/// What the planner knows besides the settings.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub shot: &'a Shot,
    pub scene: Bounds,
    pub origin: DVec3,
    /// How far the filter reads from a receiver, in texels.
    pub reach: f64,
}

impl Situation<'_> {
    /// The texels that are kept clear at each edge of a layer: the filter's, and two for a normal offset.
    pub fn margin(&self, size: u32) -> f64 {
        (self.reach + 2.0).min(f64::from(size) / 4.0)
    }
}

pub(crate) struct Plan {
    pub views: Views,
    pub layout: Layout,
    pub border: Border,
    /// The side of the texture, which is that of the largest layer.
    pub size: u32,
    pub precision: Precision,
    /// Whether casters in front of the near plane are flattened on to it.
    pub pancakes: bool,
    /// Whether every view is orthographic.
    pub parallel: bool,
    /// Whether the layers are kept as pages in one pool.
    pub paged: bool,
}

pub(crate) enum Views {
    Planned(Vec<MapView>),
    FromSamples(samples::Fitting),
}

impl Plan {
    pub fn new(emitter: &Emitter, settings: &Settings, situation: Situation) -> Self {
        match emitter {
            Emitter::Sun(light) => sun::plan(light, &settings.projection, &settings.map, situation),
            Emitter::Spot(spot) => lamp::plan(&spot.bulb, Some(spot), &settings.lamps, situation),
            Emitter::Point(bulb) => lamp::plan(bulb, None, &settings.lamps, situation),
        }
    }

    pub fn layer_count(&self) -> u32 {
        match &self.views {
            Views::Planned(views) => views.len() as u32,
            Views::FromSamples(fitting) => fitting.count,
        }
    }
}
