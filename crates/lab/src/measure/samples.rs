//! A mask beside its truth at some of its pixels.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, UVec3, Vec3};
use shadowlab_renderer::Mask;
use shadowlab_renderer::gpu::{Program, Workgroups};
use wgpu::BufferUsages;

use crate::{Result, View, Workbench};

/// So that no driver times out.
const MOST_AT_ONCE: usize = 8192;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pixel: UVec2,
    pub light: u32,
}

/// `Sample` in `measure/samples.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Sample {
    position: Vec3,
    footprint: f32,
    drawn: f32,
    truth: f32,
    padding: [f32; 2],
}

/// One light at one point of the world.
#[derive(Clone, Copy)]
pub(super) struct Sampled {
    pub light: u32,
    pub position: DVec3,
    /// The width of a pixel there.
    pub footprint: f64,
    pub drawn: f64,
    pub truth: f64,
}

impl Workbench {
    /// `None` for each place that is not scored. The stage must be posed for the view.
    pub(super) async fn sample(&mut self, view: &View, mask: &Mask, places: &[Place]) -> Result<Vec<Option<Sampled>>> {
        let (surface, trees) = (&view.surface, self.trees_for(view).await?);
        let (gpu, mut sampled) = (&self.gpu, Vec::new());
        let program = Program::new("measure/samples.wgsl").flag("HAS_CUT_OUTS", self.stage.scene().has_cut_outs());
        for places in places.chunks(MOST_AT_ONCE) {
            let packed: Vec<_> = places.iter().map(|place| [place.pixel.x, place.pixel.y, place.light, 0]).collect();
            let written = gpu.submit(|commands| -> Result<_> {
                let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
                let written = gpu.buffer("samples", (MOST_AT_ONCE * size_of::<Sample>()) as u64, usage);
                let own = [gpu.storage("places", &packed)?.read(), mask.0.read(), written.write()];
                let one_each = Workgroups(UVec3::new(places.len() as u32, 1, 1));
                commands.compute(&program, "take_samples", &[surface.bindings(), &trees, &own], one_each);
                Ok(written)
            });
            let samples = gpu.read_buffer::<Sample>(&written.await?, 0..places.len()).await?;
            sampled.extend(places.iter().zip(samples).map(|(place, sample)| {
                (sample.footprint > 0.0).then(|| Sampled {
                    light: place.light,
                    position: sample.position.as_dvec3() + surface.origin,
                    footprint: sample.footprint.into(),
                    drawn: sample.drawn.into(),
                    truth: sample.truth.into(),
                })
            }));
        }
        Ok(sampled)
    }
}
