//! The surface buffer: what the camera sees at each pixel. Every technique, and the ray tracer, starts from it.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Mat4, UVec2, Vec3};
use shadowlab_scene::{Lens, MAX_LIGHTS};
use shadowlab_settings::validate;
use wgpu::{TextureFormat, TextureUsages};

use super::panes::Panes;
use super::reach::find_reach;
use super::region::Region;
use crate::gpu::{Binding, Commands, Gpu, Targets, Texture, TextureSpec, Workgroups};
use crate::stage::{MapView, PackedLight, Shot, Stage};
use crate::{Error, Result};

pub struct Surface {
    pub shot: Shot,
    /// What positions on the GPU are relative to.
    pub origin: DVec3,
    /// In true world space.
    pub clip_from_world: DMat4,
    /// Base colour, with the faceting of the normal in place of alpha.
    pub(crate) colours: Texture,
    /// In a scene with glass.
    pub(super) panes: Option<Panes>,
    /// For each light.
    pub regions: Vec<Region>,
    bindings: Vec<Binding>,
    motion: Option<Motion>,
}

/// How far the point at each pixel has moved in the world. The camera's own motion is not in it.
#[derive(Clone)]
pub struct Motion {
    /// The earlier [`Shot::time`].
    pub since: f64,
    /// In xyz, as half floats: the position now minus the position then. It is zero in the sky.
    pub displacement: Texture,
}

impl Motion {
    fn new(gpu: &Gpu, size: UVec2, since: f64) -> Self {
        let spec = TextureSpec::target("displacements", size, TextureFormat::Rgba16Float);
        Self { since, displacement: gpu.texture(TextureSpec { usage: spec.usage | TextureUsages::COPY_SRC, ..spec }) }
    }
}

/// `Frame` in `lib/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Frame {
    clip_from_world: Mat4,
    eye: Vec3,
    near: f32,
    right: Vec3,
    far: f32,
    up: Vec3,
    orthographic: u32,
    forward: Vec3,
    light_count: u32,
    size: UVec2,
    fog_start: f32,
    fog_end: f32,
    snap: f32,
    padding: [u32; 3],
    lights: [PackedLight; MAX_LIGHTS],
}

impl Frame {
    fn new(gpu: &Gpu, shot: &Shot, stage: &Stage, view: &MapView) -> Self {
        let (camera, origin) = (&shot.camera, stage.origin());
        let (near, far) = camera.clip_range(&stage.bounds());
        let axes = camera.world_from_view() * camera.half_height_at(1.0);
        let (fog_start, fog_end) = shot.fog.distance().map_or((1e30, 2e30), |fog| (fog.far * fog.start, fog.far));
        let light =
            |at: usize| shot.lights.get(at).map_or(PackedLight::zeroed(), |light| PackedLight::new(light, origin));
        Self {
            clip_from_world: view.clip_from_world,
            eye: (camera.eye - origin).as_vec3(),
            near: near as f32,
            right: (axes.x_axis * shot.aspect()).as_vec3(),
            far: far as f32,
            up: axes.y_axis.as_vec3(),
            orthographic: matches!(camera.lens, Lens::Orthographic(_)).into(),
            forward: camera.forward().as_vec3(),
            light_count: shot.lights.len() as u32,
            size: shot.size,
            fog_start: fog_start as f32,
            fog_end: fog_end as f32,
            snap: gpu.vertex_snap(),
            padding: [0; 3],
            lights: std::array::from_fn(light),
        }
    }
}

impl Surface {
    /// Twice an 8K screen. Each pixel takes tens of bytes, and more for each light.
    pub const MOST_PIXELS: u64 = 8192 * 8192;
    pub const LONGEST_SIDE: u32 = 16_384;

    /// Refuses a picture that no adapter is asked to draw.
    pub fn check_size(size: UVec2) -> Result<()> {
        if size.min_element() == 0 {
            return Err(Error::Conflict("the picture must be at least one pixel each way"));
        }
        if size.max_element() > Self::LONGEST_SIDE || size.as_u64vec2().element_product() > Self::MOST_PIXELS {
            return Err(Error::TooLarge {
                what: "the picture".into(),
                size: format!("{} by {} pixels", size.x, size.y),
                limit: format!("{} on a side and {} in all", Self::LONGEST_SIDE, Self::MOST_PIXELS),
            });
        }
        Ok(())
    }

    /// Draws the stage as it was last posed.
    pub fn draw(commands: &mut Commands, stage: &Stage, shot: &Shot) -> Result<Self> {
        let gpu = commands.gpu;
        Self::check_size(shot.size)?;
        gpu.check_side("the picture", shot.size.max_element())?;
        if !(1..=MAX_LIGHTS).contains(&shot.lights.len()) {
            return Err(Error::Conflict("a view has from 1 to 256 lights"));
        }
        validate(&shot.camera)?;
        shot.lights.iter().try_for_each(validate)?;

        let clip_from_world = shot.clip_from_world(&stage.bounds());
        let view = MapView::new(clip_from_world, stage.origin(), 1, 0.0);
        let frame = gpu.uniform(&Frame::new(gpu, shot, stage, &view));
        let views = MapView::upload(gpu, &[view]);
        let visible = stage.cull_surfaces(commands, &views)?;

        let depth = gpu.texture(TextureSpec::target("camera depth", shot.size, TextureFormat::Depth32Float));
        let normals = gpu.texture(TextureSpec::target("normals", shot.size, TextureFormat::Rg32Uint));
        let colours = gpu.texture(TextureSpec::target("base colours", shot.size, TextureFormat::Rgba8UnormSrgb));
        let motion = stage.motion_since().map(|since| Motion::new(gpu, shot.size, since));
        let mut written = vec![&normals, &colours];
        written.extend(motion.as_ref().map(|motion| &motion.displacement));
        let targets = Targets { colours: &written, depth: &depth, layer: 0, keeps_depth: false };
        commands.render("surface", &targets, |pass| stage.draw_surfaces(pass, &visible, &frame));
        let draw_panes = || Panes::draw(commands, &depth, |pass| stage.draw_panes(pass, &visible, &frame));
        let panes = stage.has_glass().then(draw_panes);
        let regions = Region::of_lights(shot, &stage.bounds());
        let mut bindings = vec![frame, depth.read(), normals.read(), gpu.nearest_sampler()];
        bindings.push(find_reach(commands, &bindings, shot, &regions));
        Ok(Self {
            shot: shot.clone(),
            origin: stage.origin(),
            clip_from_world,
            colours,
            panes,
            regions,
            bindings,
            motion,
        })
    }

    /// `None` unless the scene moves, and [`Stage::pose_after`] named a time other than the shot's.
    pub fn motion(&self) -> Option<&Motion> {
        self.motion.as_ref()
    }

    pub fn size(&self) -> UVec2 {
        self.shot.size
    }

    /// For a shader with one thread to each block of `lib/patches.wgsl`.
    pub(crate) fn blocks(&self) -> Workgroups {
        Workgroups::covering((self.size() + 3) / 4)
    }

    /// Group 0 of any shader that includes `lib/frame.wgsl` or `lib/reach.wgsl`.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }
}
