//! Building shader modules, layouts and pipelines, unless they are in the cache.

use wgpu::ShaderStages;

use super::cache::{Formats, GroupLayout};
use super::{Binding, Gpu, Program, Raster};

fn numbered(group: &[Binding]) -> impl Iterator<Item = (u32, &Binding)> {
    (0..).zip(group).map(|(place, binding)| (binding.number.unwrap_or(place), binding))
}

fn group_layout(stages: ShaderStages, group: &[Binding]) -> GroupLayout {
    (stages, numbered(group).map(|(number, binding)| (number, binding.kind)).collect())
}

impl Gpu {
    fn module(&self, program: &Program) -> wgpu::ShaderModule {
        self.shared.pipelines.modules.get(program.clone(), |program| {
            let source = wgpu::ShaderSource::Wgsl(program.source().into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: program.label(), source };
            // wgpu's guard against endless loops is a counter in each of them, which stops drivers from unrolling any.
            let checks = wgpu::ShaderRuntimeChecks {
                force_loop_bounding: !program.is_built_in(),
                ..wgpu::ShaderRuntimeChecks::checked()
            };
            // SAFETY: every loop in the built-in shaders ends, and a user's shader keeps the guard. All other checks stay.
            #[expect(unsafe_code, reason = "wgpu has no safe way to leave out one check")]
            unsafe {
                self.device.create_shader_module_trusted(descriptor, checks)
            }
        })
    }

    fn bind_group_layout(&self, layout: GroupLayout) -> wgpu::BindGroupLayout {
        self.shared.pipelines.layouts.get(layout, |&(visibility, ref kinds)| {
            let entry = |&(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = kinds.iter().map(entry).collect();
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        })
    }

    fn pipeline_layout(&self, groups: &[GroupLayout]) -> wgpu::PipelineLayout {
        let layouts: Vec<_> = groups.iter().map(|group| self.bind_group_layout(group.clone())).collect();
        let bind_group_layouts = &layouts.iter().map(Some).collect::<Vec<_>>();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    }

    pub(super) fn bind_group(&self, stages: ShaderStages, group: &[Binding]) -> wgpu::BindGroup {
        let entries: Vec<_> = numbered(group)
            .map(|(binding, bound)| wgpu::BindGroupEntry { binding, resource: bound.resource() })
            .collect();
        let layout = &self.bind_group_layout(group_layout(stages, group));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub(super) fn compute_pipeline(
        &self,
        program: &Program,
        entry: &'static str,
        groups: &[&[Binding]],
    ) -> wgpu::ComputePipeline {
        let groups = groups.iter().map(|group| group_layout(ShaderStages::COMPUTE, group)).collect();
        self.shared.pipelines.compute.get((program.clone(), entry, groups), |(.., groups)| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&self.pipeline_layout(groups)),
                module: &self.module(program),
                entry_point: Some(entry),
                // Shaders clear what they need themselves, in parallel.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        })
    }

    pub(super) fn render_pipeline(
        &self,
        program: &Program,
        raster: &Raster,
        formats: &Formats,
        groups: &[&[Binding]],
    ) -> wgpu::RenderPipeline {
        let groups = groups.iter().map(|group| group_layout(ShaderStages::VERTEX_FRAGMENT, group)).collect();
        self.shared.pipelines.render.get((program.clone(), raster.clone(), formats.clone(), groups), |(.., groups)| {
            let module = &self.module(program);
            let targets: Vec<_> = formats.colours.iter().cloned().map(Some).collect();
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(raster.vertex),
                layout: Some(&self.pipeline_layout(groups)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(raster.vertex),
                    compilation_options: Default::default(),
                    buffers: raster.buffers,
                },
                fragment: raster.fragment.map(|entry| wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                primitive: raster.primitive,
                depth_stencil: formats.depth.map(|format| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(formats.writes_depth),
                    depth_compare: Some(formats.depth_test),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: formats.samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
