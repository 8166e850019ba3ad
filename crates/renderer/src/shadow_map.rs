//! The first of the two passes: a light's map, drawn to a plan.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec2, Vec3};
use shadowlab_scene::Light;
use wgpu::{BufferUsages, Features, TextureFormat};

use crate::bias::Terms;
use crate::filters::{Precision, Recipe};
use crate::gpu::{Binding, Buffer, Commands, Gpu, Program, Targets, Texture, TextureSpec};
use crate::prefilter::Prefilter;
use crate::projection::{Border, Layout, MAX_LAYERS, MapView, Plan, Situation, Views};
use crate::shot::PackedLight;
use crate::stage::{CasterOptions, CullOptions};
use crate::{Contact, Error, Result, Settings, Stage, Surface};

/// The most memory that the maps of all lights may take.
pub const MAP_MEMORY_LIMIT: u64 = 6 << 30;

/// The map of each light.
pub struct Shadows {
    pub maps: Vec<ShadowMap>,
    pub(crate) contact: Contact,
}

pub struct ShadowMap {
    pub layout: Layout,
    pub layer_count: u32,
    /// Everything that it takes to draw and keep.
    pub memory_bytes: u64,
    /// What its views are relative to.
    pub origin: DVec3,
    pub recipe: Recipe,
    pub(crate) depth: Texture,
    pub(crate) moments: Option<Texture>,
    views: Buffer,
    filter: Program,
    dithered: bool,
    bindings: Vec<Binding>,
}

/// `Shadow` in `lib/shadow_map.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Shadow {
    light: PackedLight,
    bias: Terms,
    eye: Vec3,
    layer_count: u32,
    forward: Vec3,
    border: f32,
    margin: f32,
    radius: f32,
    depth_step: Vec2,
}

/// One light's plan, with the textures that it will need.
struct Job<'a> {
    light: &'a Light,
    plan: Plan,
    depth: TextureSpec,
    prefilter: Option<Prefilter>,
}

impl Job<'_> {
    fn memory_bytes(&self) -> u64 {
        self.depth.bytes() + self.prefilter.as_ref().map_or(0, Prefilter::memory_bytes)
    }
}

/// The constants of `lib/layers.wgsl`.
pub(crate) fn declare_layout(program: Program, layout: Layout, dithered: bool) -> Program {
    program.choice("LAYOUT", &layout).flag("DITHERED", dithered)
}

impl Shadows {
    /// Plans, culls, draws and prefilters the map of each light, for the camera of a surface.
    pub fn draw(commands: &mut Commands, stage: &Stage, surface: &Surface, settings: &Settings) -> Result<Self> {
        settings.check()?;
        let (gpu, recipe) = (commands.gpu, settings.filter.recipe());
        let situation =
            Situation { shot: &surface.shot, scene: stage.bounds(), origin: stage.origin(), reach: recipe.reach };
        let job = |light| -> Result<Job> {
            let plan = Plan::new(&Light::clone(light).emitter, settings, situation);
            gpu.check_side("a shadow map", plan.size)?;
            if plan.pancakes && !gpu.has(Features::DEPTH_CLIP_CONTROL) {
                return Err(Error::Conflict("this adapter cannot flatten casters; choose another `map.depth_range`"));
            }
            let format = match plan.precision {
                Precision::Bits16 => TextureFormat::Depth16Unorm,
                Precision::Bits32 => TextureFormat::Depth32Float,
            };
            let depth =
                TextureSpec::target("shadow map", UVec2::splat(plan.size), format).with_layers(plan.layer_count());
            let prefilter = recipe.moments.map(|moments| Prefilter::new(gpu, moments, depth)).transpose()?;
            Ok(Job { light, plan, depth, prefilter })
        };
        let jobs = surface.shot.lights.iter().map(job).collect::<Result<Vec<_>>>()?;
        Error::check_bytes(
            "the memory of the shadow maps",
            jobs.iter().map(Job::memory_bytes).sum(),
            MAP_MEMORY_LIMIT,
        )?;

        let mut maps = Vec::new();
        for (index, job) in jobs.iter().enumerate() {
            let mut map = ShadowMap::new(commands, job, surface, settings, situation, &recipe);
            map.draw(commands, stage, job, index, settings)?;
            maps.push(map);
        }
        Ok(Self { maps, contact: settings.contact })
    }

    pub fn memory_bytes(&self) -> u64 {
        self.maps.iter().map(|map| map.memory_bytes).sum()
    }
}

impl ShadowMap {
    /// Everything but the contents of its textures.
    fn new(
        commands: &mut Commands,
        job: &Job,
        surface: &Surface,
        settings: &Settings,
        situation: Situation,
        recipe: &Recipe,
    ) -> Self {
        let (gpu, plan, camera) = (commands.gpu, &job.plan, &surface.shot.camera);
        let mut planned = [MapView::zeroed(); MAX_LAYERS];
        if let Views::Planned(views) = &plan.views {
            planned[..views.len()].copy_from_slice(views);
        }
        let views =
            gpu.upload("map views", &planned, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        if let Views::FromSamples(fitting) = &plan.views {
            fitting.fit(commands, surface, &views);
        }
        let shadow = Shadow {
            light: PackedLight::new(job.light, situation.origin),
            bias: settings.bias.terms(recipe.radius),
            eye: (camera.eye - situation.origin).as_vec3(),
            layer_count: plan.layer_count(),
            forward: camera.forward().as_vec3(),
            border: plan.border.width() as f32,
            margin: situation.margin(plan.size) as f32,
            radius: recipe.radius as f32,
            depth_step: Vec2::new(if plan.precision == Precision::Bits16 { 1.0 / 65535.0 } else { 0.0 }, 1e-6),
        };
        let depth = gpu.texture(job.depth);
        let numbers = gpu.upload("filter settings", &recipe.uniform(), BufferUsages::UNIFORM);
        let dithered = matches!(plan.border, Border::Dithered(_));
        Self {
            layout: plan.layout,
            layer_count: plan.layer_count(),
            memory_bytes: job.memory_bytes(),
            origin: situation.origin,
            recipe: recipe.clone(),
            filter: job.prefilter.iter().fold(recipe.shader(), |program, prefilter| prefilter.declare(program)),
            dithered,
            bindings: vec![
                gpu.uniform(&shadow),
                views.uniform(),
                depth.read(),
                gpu.nearest_sampler(),
                numbers.uniform(),
            ],
            moments: job.prefilter.as_ref().map(|prefilter| gpu.texture(prefilter.moments)),
            depth,
            views,
        }
    }

    fn draw(
        &mut self,
        commands: &mut Commands,
        stage: &Stage,
        job: &Job,
        light: usize,
        settings: &Settings,
    ) -> Result<()> {
        let options = CullOptions {
            view_count: self.layer_count,
            enabled: settings.culling.layers,
            keep_near: job.plan.pancakes,
        };
        let casters = stage.cull_casters(commands, light, &self.views, options)?;
        let options =
            CasterOptions { back_faces_only: settings.bias.draws_back_faces_only(), pancakes: job.plan.pancakes };
        let samples =
            job.prefilter.as_ref().and_then(|prefilter| prefilter.samples).map(|spec| commands.gpu.texture(spec));
        for layer in 0..self.layer_count {
            let targets = match &samples {
                Some(samples) => Targets { colours: &[], depth: samples, layer: 0 },
                None => Targets { colours: &[], depth: &self.depth, layer },
            };
            commands.render("maps", &targets, |pass| {
                if let Views::Planned(views) = &job.plan.views {
                    let size = views[layer as usize].size;
                    pass.raw.set_viewport(0.0, 0.0, size, size, 0.0, 1.0);
                }
                stage.draw_casters(pass, &casters, layer, &self.views.uniform_element::<MapView>(layer), options);
            });
            if let Some(prefilter) = &job.prefilter {
                prefilter.run(commands, self, layer, samples.as_ref());
            }
        }
        if let Some((prefilter, moments)) = job.prefilter.as_ref().zip(self.moments.as_ref()) {
            self.bindings.extend(prefilter.bindings(commands.gpu, moments));
        }
        Ok(())
    }

    /// A pass that runs this map's filter, and its group 1.
    pub fn with_filter(&self, file: &'static str) -> (Program, &[Binding]) {
        (declare_layout(self.filter.clone(), self.layout, self.dithered).with(file), &self.bindings)
    }

    /// A pass that reads this map's depth whatever the filter is, and its group 1.
    pub fn without_filter(&self, file: &'static str) -> (Program, &[Binding]) {
        (declare_layout(Program::new(file), self.layout, self.dithered), &self.bindings[..4])
    }

    /// Its layers as they were drawn. They are read back, since the GPU may have fitted them.
    pub fn read_views(&self, gpu: &Gpu) -> Result<Vec<MapView>> {
        gpu.read_buffer(&self.views, 0..self.layer_count as usize)
    }
}
