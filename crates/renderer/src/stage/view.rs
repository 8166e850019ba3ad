//! A view that the stage is culled for and drawn from: the camera's, or one layer of a map.

use bytemuck::{Pod, Zeroable};
use glam::dcamera::rh::proj::directx::{orthographic, perspective};
use glam::{DMat3, DMat4, DVec3, Mat4, Vec2, Vec3};
use shadowlab_scene::Bounds;
use wgpu::BufferUsages;

use crate::gpu::{Binding, Buffer, Gpu};

pub const MAX_LAYERS: usize = 12;

/// One layer of a map, and `MapView` in `lib/map_view.wgsl`. Its world is relative to [`crate::Stage::origin`].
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
    /// For a fit to samples, a point in the light's space that its texels are aligned with. For a tile, its
    /// first texel among those of its face.
    anchor: [f32; 2],
    /// The share of `end` over which the layer gives way to the next.
    band: f32,
    /// For a fit to samples, 1 if its texels are still those of the last frame.
    is_kept: u32,
    /// For a tile, where it is in the atlas, and how many of its texels are there each way. The longer is `size`.
    pub corner: Vec2,
    pub extent: Vec2,
    widening: f32,
    /// For a tile, the texels that its whole face would have on a side.
    pub face_size: f32,
    atlas_share: f32,
    padding: [f32; 15],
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

    /// A view of a box in the space of a sun, whose +Z is towards the light.
    pub(crate) fn parallel(world_from_light: DMat3, extent: Bounds, origin: DVec3, size: u32) -> Self {
        let clip_from_world = clip_from_box(extent) * DMat4::from_mat3(world_from_light.transpose());
        Self::new(clip_from_world, origin, size, extent.size().z)
    }

    /// A view from a point along the -Z of some axes.
    pub(crate) fn perspective(world_from_light: DMat3, position: DVec3, cone: Cone, origin: DVec3, size: u32) -> Self {
        let Cone { tangent, near, far } = cone;
        let far = far.max(near * 1.01);
        let view_from_world = DMat4::from_mat3(world_from_light.transpose()) * DMat4::from_translation(-position);
        let view =
            Self::new(perspective(2.0 * tangent.atan(), 1.0, far, near) * view_from_world, origin, size, far - near);
        Self { depth_ratio: (near / far) as f32, ..view }
    }

    /// The same, for a slice of the camera's depth, of whose `end` the last `band` gives way to the next.
    pub(crate) fn serving(self, start: f64, end: f64, band: f64) -> Self {
        Self { start: start as f32, end: end as f32, band: band as f32, ..self }
    }

    /// The same texels, with the near plane moved back until no part of a scene is before it.
    pub(crate) fn holding(self, scene: &Bounds, origin: DVec3) -> Self {
        // Depth is 0 at the far plane under any projection, so moving the near plane only scales it.
        let (scale, depth_ratio, range) = if self.depth_ratio < 1.0 {
            let (before, after) = (self.depth_ratio, self.depth_ratio.min(1e-5));
            let lengthening = (1.0 - after) / (1.0 - before);
            (after / before / lengthening, after, self.range * lengthening)
        } else {
            let depth = |corner: DVec3| self.clip_from_world.row(2).dot((corner - origin).as_vec3().extend(1.0));
            let highest = 1.001 * scene.corners().map(depth).into_iter().fold(1.0, f32::max);
            (1.0 / highest, 1.0, self.range * highest)
        };
        Self {
            clip_from_world: Mat4::from_scale(Vec3::new(1.0, 1.0, scale)) * self.clip_from_world,
            world_from_clip: self.world_from_clip * Mat4::from_scale(Vec3::new(1.0, 1.0, 1.0 / scale)),
            depth_ratio,
            range,
            ..self
        }
    }

    /// As the array that shaders bind.
    pub(crate) fn upload(gpu: &Gpu, views: &[Self]) -> Buffer {
        let mut all = [Self::zeroed(); MAX_LAYERS];
        all[..views.len()].copy_from_slice(views);
        gpu.upload("views", &all, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// The same array, taken from a longer one.
    pub(crate) fn bind_from(views: &Buffer, first: u32) -> Binding {
        views.uniform_elements::<Self>(first..first + MAX_LAYERS as u32)
    }

    /// Its corners, in the order of [`Bounds::corners`]; the last four are nearest the light.
    pub fn corners(&self, origin: DVec3) -> [DVec3; 8] {
        let clip = Bounds { min: DVec3::new(-1.0, -1.0, 0.0), max: DVec3::ONE };
        clip.corners().map(|corner| self.world_from_clip.as_dmat4().project_point3(corner) + origin)
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept != 0
    }

    /// Whether a caster would fall on the same texels in both.
    pub(crate) fn draws_like(&self, other: &Self) -> bool {
        (self.clip_from_world, self.size) == (other.clip_from_world, other.size)
    }

    pub(crate) fn is_parallel(&self) -> bool {
        self.clip_from_world.row(3).truncate() == Vec3::ZERO
    }

    /// The width of a texel in metres, unless it varies over the layer.
    pub fn texel_world_size(&self) -> Option<f32> {
        let sides = [self.world_from_clip.x_axis, self.world_from_clip.y_axis].map(|axis| axis.length());
        (self.is_parallel() && self.size > 0.0).then(|| 2.0 * sides[0].max(sides[1]) / self.size)
    }
}

/// What a view in perspective takes in.
#[derive(Clone, Copy)]
pub(crate) struct Cone {
    /// Of the angle from the axis to each side.
    pub tangent: f64,
    pub near: f64,
    pub far: f64,
}

/// Maps a box to clip space, with its high Z at depth 1.
pub(crate) fn clip_from_box(Bounds { min, max }: Bounds) -> DMat4 {
    orthographic(min.x, max.x, min.y, max.y, -min.z, -max.z)
}
