//! The passes that compare a mask with the truth: they add up its error, and picture it.

use bytemuck::{Pod, Zeroable};
use glam::{U8Vec3, UVec2};
use shadowlab_renderer::gpu::{Binding, Commands, Gpu, Program, Texture, TextureSpec, Workgroups};
use shadowlab_renderer::{Mask, MaskPlace};
use wgpu::BufferUsages;

use super::diagnose::numbering;
use super::score::{TOTALS, brightness};
use super::{Cause, Score};
use crate::{Drawn, Error, Result, View, Workbench};

/// `Subject` in `measure/truth.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Subject {
    pixel: UVec2,
    light: u32,
    has_truth: u32,
    drawn: MaskPlace,
    traced: MaskPlace,
}

/// Group 2 of a shader that includes `measure/truth.wgsl`.
pub(super) fn evidence(
    gpu: &Gpu,
    view: &View,
    mask: &Mask,
    blame: Option<&Texture>,
    light: usize,
    pixel: UVec2,
) -> [Binding; 5] {
    let traced = view.traced().ok();
    let (truth, gaps) = traced.map_or((mask, mask), |reference| (&reference.mask, &reference.gaps));
    // Nothing can write to this, so it stays 0.
    let no_blame = || {
        let spec = TextureSpec::image("no causes", UVec2::ONE, wgpu::TextureFormat::R32Uint);
        gpu.texture(TextureSpec { usage: wgpu::TextureUsages::TEXTURE_BINDING, ..spec }).read()
    };
    let has_truth = traced.is_some().into();
    let subject =
        Subject { pixel, light: light as u32, has_truth, drawn: mask.place(light), traced: truth.place(light) };
    let subject = gpu.upload("subject", &[subject], BufferUsages::STORAGE).read();
    [subject, mask.read(), truth.read(), gaps.read(), blame.map_or_else(no_blame, Texture::read)]
}

fn error_program() -> Program {
    numbering(Program::new("measure/error.wgsl"), "CAUSE", &Cause::Acne)
}

pub(crate) fn paint_errors(
    commands: &mut Commands,
    view: &View,
    drawn: &Drawn,
    light: usize,
    plain: &Texture,
) -> Result<Texture> {
    let gpu = commands.gpu;
    let blame =
        drawn.blame(view, light).ok_or_else(|| Error::Request("the shadow has not been diagnosed yet".into()))?;
    let colours = Cause::ALL.map(|cause| (U8Vec3::from(cause.colour()).as_vec3() / 255.0).extend(1.0));
    let picture = gpu.picture(view.surface.size());
    let evidence = evidence(gpu, view, &drawn.mask, Some(blame), light, UVec2::ZERO);
    let groups = [view.surface.bindings(), &[gpu.uniform(&colours), plain.read(), picture.write()], &evidence];
    commands.compute(&error_program(), "paint_errors", &groups, Workgroups::covering(view.surface.size()));
    Ok(picture)
}

impl Workbench {
    /// Against as much of the truth as has been traced. It has causes if that light has been diagnosed.
    pub async fn score(&self, view: &View, drawn: &Drawn, light: usize) -> Result<Score> {
        drawn.map(light)?;
        Ok(self.score_mask(view, &drawn.mask, Some(drawn), &[light]).await?[0])
    }

    /// The error of some lights in a mask, divided by the causes that were found for the same pixels in `diagnosed`.
    pub(crate) async fn score_mask(
        &self,
        view: &View,
        mask: &Mask,
        diagnosed: Option<&Drawn>,
        lights: &[usize],
    ) -> Result<Vec<Score>> {
        let (gpu, truth, program) = (&self.gpu, view.truth()?, error_program());
        let blame = |light: usize| diagnosed?.blame(view, light);
        let size_of = |light: usize| Workgroups::covering(truth.place(light).region().size);
        // One more, so that there is something to read when no light is in sight.
        let row_count = lights.iter().map(|&light| size_of(light).0.y as usize).sum::<usize>() + 1;
        let add_up = |commands: &mut Commands| -> Result<_> {
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let (totals, mut first_row) = (gpu.upload("totals", &vec![[0u32; TOTALS]; row_count], usage), 0);
            for &light in lights.iter().filter(|&&light| size_of(light).0.y > 0) {
                let evidence = evidence(gpu, view, mask, blame(light), light, UVec2::ZERO);
                let groups = [view.surface.bindings(), &[totals.write(), gpu.uniform(&[first_row; 4])], &evidence];
                commands.compute(&program, "score", &groups, size_of(light));
                first_row += size_of(light).0.y;
            }
            Ok(totals)
        };
        let mut rows = gpu.read_buffer::<[u32; TOTALS]>(&gpu.submit(add_up).await?, 0..row_count).await?.into_iter();
        let score = |&light: &usize| {
            let own: Vec<_> = rows.by_ref().take(size_of(light).0.y as usize).collect();
            let totals = std::array::from_fn(|at| own.iter().map(|row| u64::from(row[at])).sum());
            let brightness = view.surface.shot.lights.get(light).map_or(0.0, brightness);
            Score::from_totals(totals, brightness, blame(light).is_some())
        };
        Ok(lights.iter().map(score).collect())
    }

    pub async fn score_each_light(&self, view: &View, drawn: &Drawn) -> Result<Vec<Score>> {
        self.score_mask(view, &drawn.mask, Some(drawn), &Vec::from_iter(0..drawn.shadows.maps.len())).await
    }

    pub async fn score_all_lights(&self, view: &View, drawn: &Drawn) -> Result<Score> {
        Ok(Score::of_lights(&self.score_each_light(view, drawn).await?))
    }

    /// The same, with the causes in the lights that hold most of the error.
    pub async fn diagnose_all_lights(&mut self, view: &View, drawn: &mut Drawn) -> Result<Score> {
        Ok(Score::of_lights(&self.diagnose_worst_lights(view, drawn).await?))
    }
}
