//! One light's map, as the passes that read it see it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec4};
use wgpu::BufferUsages;

use crate::bias::Terms;
use crate::cells::Cells;
use crate::filters::{Precision, Recipe};
use crate::gpu::{Binding, Buffer, Gpu, Program, Texture};
use crate::projection::{Border, Layout, MapView, Plan};
use crate::pyramid::{Pyramid, PyramidShape};
use crate::shadows::Job;
use crate::shot::PackedLight;
use crate::technique::Technique;
use crate::{Result, lattice};

pub struct ShadowMap {
    pub arrangement: Arrangement,
    /// Everything that it takes to draw, keep and read it.
    pub memory_bytes: u64,
    /// What its look-up takes besides, which all lights share.
    pub(crate) lattice_bytes: u64,
    /// What its views are relative to.
    pub origin: DVec3,
    pub recipe: Recipe,
    pub(crate) depth: Texture,
    pub(crate) moments: Option<Texture>,
    pub(crate) pyramid: Option<Pyramid>,
    pub(crate) views: Buffer,
    cells: Cells,
    filter: Program,
    bindings: Vec<Binding>,
}

/// What shaders are told of a map at compile time.
#[derive(Debug, Clone, Copy)]
pub struct Arrangement {
    pub layout: Layout,
    pub layer_count: u32,
    /// Whether the layers are the levels of a virtual map.
    pub paged: bool,
    parallel: bool,
    border: Border,
    eases: bool,
    /// Whether it is an engine's.
    imitates: bool,
    pub(crate) pyramid: PyramidShape,
}

impl Arrangement {
    pub(crate) const PLAIN: Self = Self {
        layout: Layout::ByDepth,
        layer_count: 1,
        paged: false,
        parallel: false,
        border: Border::Hard,
        eases: false,
        imitates: false,
        pyramid: PyramidShape::NONE,
    };

    pub(crate) fn declare(&self, program: Program) -> Program {
        self.pyramid
            .declare(program)
            .choice("LAYOUT", &self.layout)
            .constant("LAYERS", self.layer_count)
            .flag("PAGED", self.paged)
            .flag("PARALLEL", self.parallel)
            .flag("BLENDED", matches!(self.border, Border::Blended(_)) && self.layer_count > 1)
            .flag("DITHERED", matches!(self.border, Border::Dithered(_)))
            .flag("EASES", self.eases)
            .flag("IMITATES", self.imitates)
    }
}

/// `Shadow` in `lib/shadow_map.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Shadow {
    light: PackedLight,
    bias: Terms,
    eye: Vec4,
    forward: Vec3,
    border: f32,
    margin: f32,
    radius: f32,
    depth_step: Vec2,
    texture_size: u32,
    texel_share: f32,
    pyramid_side: u32,
    pyramid_block: u32,
}

/// How many bindings of group 1 come before the filter's settings, and before its moments.
const MAP_BINDINGS: usize = 5;
const COMPARING_BINDINGS: usize = 6;

impl ShadowMap {
    /// Everything but the contents of its textures.
    pub(crate) fn new(gpu: &Gpu, job: &Job, depth: Texture, views: &Buffer, cells: &Cells) -> Self {
        let &Job { technique: Technique { ref plan, ref recipe, bias, imitates, .. }, situation, .. } = job;
        let camera = &situation.shot.camera;
        let shadow = Shadow {
            light: PackedLight::new(job.light, situation.origin),
            bias,
            eye: (camera.eye - situation.origin).as_vec3().extend(0.0),
            forward: camera.forward().as_vec3(),
            border: plan.border.width() as f32,
            margin: situation.margin(plan.size) as f32,
            radius: recipe.radius as f32,
            depth_step: Vec2::new(if plan.precision == Precision::Bits16 { 1.0 / 65535.0 } else { 0.0 }, 1e-6),
            texture_size: plan.size,
            texel_share: 1.0 / plan.size as f32,
            pyramid_side: job.pyramid.side,
            pyramid_block: job.pyramid.block,
        };
        let numbers = gpu.upload("filter settings", &recipe.uniform(), BufferUsages::UNIFORM);
        let mut bindings = vec![
            gpu.uniform(&shadow),
            views.uniform(),
            depth.read(),
            gpu.nearest_sampler(),
            cells.buffer.read(),
            numbers.uniform(),
        ];
        let moments = job.prefilter.as_ref().map(|prefilter| {
            let moments = gpu.texture(prefilter.moments);
            bindings.extend(prefilter.bindings(gpu, &moments));
            moments
        });
        let pyramid = recipe.reads_pyramid.then(|| Pyramid::new(gpu, job.pyramid, depth.spec));
        bindings.extend(pyramid.iter().flat_map(Pyramid::bindings));
        let &Plan { layout, paged, parallel, border, eases, .. } = plan;
        Self {
            arrangement: Arrangement {
                layout,
                layer_count: plan.layer_count(),
                paged,
                parallel,
                border,
                eases,
                imitates,
                pyramid: job.pyramid,
            },
            memory_bytes: job.memory_bytes(),
            lattice_bytes: if job.pyramid.exists() { lattice::memory_bytes(situation.shot.size) } else { 0 },
            origin: situation.origin,
            recipe: recipe.clone(),
            filter: job.prefilter.iter().fold(recipe.shader(), |program, prefilter| prefilter.declare(program)),
            views: views.clone(),
            cells: cells.clone(),
            bindings,
            moments,
            pyramid,
            depth,
        }
    }

    /// A pass that runs this map's filter, and its group 1.
    pub fn with_filter(&self, file: &'static str) -> (Program, &[Binding]) {
        (self.arrangement.declare(self.recipe.exact(self.filter.clone())).with(file), &self.bindings)
    }

    /// The same pass, with wide penumbras taken from a lattice in group 3.
    pub(crate) fn interpolating(&self, file: &'static str) -> Program {
        self.arrangement.declare(self.filter.clone()).with("lib/wide_interpolated.wgsl").with(file)
    }

    /// The same for a pass that writes the moments. It does not depend on how the layers are arranged.
    pub(crate) fn for_prefilter(&self, file: &'static str) -> (Program, &[Binding]) {
        (Arrangement::PLAIN.declare(self.filter.clone()).with(file), &self.bindings[..COMPARING_BINDINGS])
    }

    /// The same for the pass that writes the peaks, which are the last binding.
    pub(crate) fn for_peaks(&self, file: &'static str) -> (Program, &[Binding]) {
        (self.arrangement.declare(Program::new(file)), &self.bindings[..self.bindings.len() - 1])
    }

    /// A pass that reads this map's depth whatever the filter is, and its group 1.
    pub fn without_filter(&self, file: &'static str) -> (Program, &[Binding]) {
        (self.arrangement.declare(Program::new(file)), &self.bindings[..MAP_BINDINGS])
    }

    /// Its layers as they were drawn. They are read back, since the GPU may have fitted them.
    pub fn read_views(&self, gpu: &Gpu) -> Result<Vec<MapView>> {
        let mut views: Vec<MapView> = gpu.read_buffer(&self.views, 0..self.arrangement.layer_count as usize)?;
        for (view, _) in views.iter_mut().zip(self.read_extents(gpu)?).filter(|(_, extent)| extent.is_none()) {
            view.size = 0.0;
        }
        Ok(views)
    }

    /// The corner and side of the part of each layer that is kept, as shares of it.
    pub(crate) fn read_extents(&self, gpu: &Gpu) -> Result<Vec<Option<(Vec2, f32)>>> {
        let Arrangement { layer_count, paged, .. } = self.arrangement;
        if paged {
            self.cells.read_extents(gpu, layer_count)
        } else {
            Ok(vec![Some((Vec2::ZERO, 1.0)); layer_count as usize])
        }
    }
}
