//! How far a mask is from the truth, added up on the GPU.

use glam::{U8Vec3, UVec2};
use serde::Serialize;
use shadowlab_renderer::Mask;
use shadowlab_renderer::gpu::{Binding, Commands, Gpu, Program, Texture, TextureSpec, Workgroups};
use wgpu::BufferUsages;

use super::diagnose::numbering;
use super::{Cause, Causes};
use crate::reference::Reference;
use crate::{Drawn, Error, Result, View, Workbench};

/// In percent of full light, averaged over the pixels that are scored: those that face the light with N·L over 0.1,
/// and are neither sky nor on the soft edge of a cut-out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Score {
    /// The absolute difference from the truth.
    pub error: f64,
    /// The part of it where the shadow is too dark.
    pub too_dark: f64,
    pub too_light: f64,
    /// The share of pixels that are off by more than a half.
    pub flipped: f64,
    /// The error again, by cause, once the shadow has been diagnosed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub causes: Option<Causes>,
    pub scored_pixels: u64,
    /// How much shadow there truly is, which is the error of drawing none.
    #[serde(skip)]
    pub true_shadow: f64,
}

/// `totals` in `measure/error.wgsl`.
const TOTALS: usize = 5 + Cause::ALL.len();

impl Score {
    fn from_totals(
        [scored, flipped, too_dark, too_light, shadow, causes @ ..]: [u64; TOTALS],
        is_diagnosed: bool,
    ) -> Self {
        let percent = |sum: u64| 100.0 * sum as f64 / 1024.0 / scored.max(1) as f64;
        Self {
            error: percent(too_dark + too_light),
            too_dark: percent(too_dark),
            too_light: percent(too_light),
            flipped: percent(1024 * flipped),
            causes: is_diagnosed.then(|| Causes(causes.map(percent))),
            scored_pixels: scored,
            true_shadow: percent(shadow),
        }
    }

    /// The score over the pixels of them all.
    pub fn over(scores: impl IntoIterator<Item = Self>) -> Self {
        let scores: Vec<_> = scores.into_iter().collect();
        let scored_pixels = scores.iter().map(|score| score.scored_pixels).sum::<u64>();
        let mean = |of: &dyn Fn(&Self) -> f64| {
            scores.iter().map(|score| of(score) * score.scored_pixels as f64).sum::<f64>() / scored_pixels.max(1) as f64
        };
        let is_diagnosed = scores.iter().all(|score| score.causes.is_some());
        let mean_cause = |cause| mean(&|score| score.causes.unwrap_or_default().of(cause));
        Self {
            error: mean(&|score| score.error),
            too_dark: mean(&|score| score.too_dark),
            too_light: mean(&|score| score.too_light),
            flipped: mean(&|score| score.flipped),
            causes: is_diagnosed.then(|| Causes(Cause::ALL.map(mean_cause))),
            scored_pixels,
            true_shadow: mean(&|score| score.true_shadow),
        }
    }

    /// Whether there was nothing to score, so that its zeros mean nothing.
    pub fn is_empty(&self) -> bool {
        self.scored_pixels == 0
    }

    /// The cause of most of the error, if it has been diagnosed and there is any to speak of.
    pub fn main_cause(&self) -> Option<Cause> {
        self.causes?.main()
    }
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
    let unread = || (mask, Reference::gaps(gpu, UVec2::ONE, 1));
    let (truth, gaps) = traced.map_or_else(unread, |reference| (&reference.mask, reference.gaps.clone()));
    // Nothing can write to this, so it stays 0.
    let no_blame = || {
        let spec = TextureSpec::image("no causes", UVec2::ONE, wgpu::TextureFormat::R32Uint);
        gpu.texture(TextureSpec { usage: wgpu::TextureUsages::TEXTURE_BINDING, ..spec }).read()
    };
    let subject = [pixel.x, pixel.y, light as u32, traced.is_some().into()];
    [gpu.uniform(&subject), mask.0.read(), truth.0.read(), gaps.read(), blame.map_or_else(no_blame, Texture::read)]
}

fn judge(commands: &mut Commands, entry: &'static str, view: &View, evidence: &[Binding], own: &[Binding]) {
    let program = numbering(Program::new("measure/error.wgsl"), "CAUSE", &Cause::Acne);
    let groups = [view.surface.bindings(), own, evidence];
    commands.compute(&program, entry, &groups, Workgroups::covering(view.surface.size()));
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
    judge(commands, "paint_errors", view, &evidence, &[gpu.uniform(&colours), plain.read(), picture.write()]);
    Ok(picture)
}

impl Workbench {
    /// Against as much of the truth as has been traced. It has causes if that light has been diagnosed.
    pub async fn score(&self, view: &View, drawn: &Drawn, light: usize) -> Result<Score> {
        drawn.map(light)?;
        self.score_mask(view, &drawn.mask, drawn.blame(view, light), light).await
    }

    /// The error of a mask, divided by the causes that were found for the same pixels in this mask or another.
    pub(crate) async fn score_mask(
        &self,
        view: &View,
        mask: &Mask,
        blame: Option<&Texture>,
        light: usize,
    ) -> Result<Score> {
        view.traced()?;
        let (gpu, rows) = (&self.gpu, view.surface.size().y.div_ceil(8) as usize);
        let totals = gpu
            .submit(|commands| -> Result<_> {
                let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
                let totals = gpu.upload("totals", &vec![[0u32; TOTALS]; rows], usage);
                judge(
                    commands,
                    "score",
                    view,
                    &evidence(gpu, view, mask, blame, light, UVec2::ZERO),
                    &[totals.write()],
                );
                Ok(totals)
            })
            .await?;
        let rows = gpu.read_buffer::<[u32; TOTALS]>(&totals, 0..rows).await?;
        let totals = std::array::from_fn(|at| rows.iter().map(|row| u64::from(row[at])).sum());
        Ok(Score::from_totals(totals, blame.is_some()))
    }

    pub async fn score_all_lights(&self, view: &View, drawn: &Drawn) -> Result<Score> {
        let mut scores = Vec::new();
        for light in 0..drawn.shadows.maps.len() {
            scores.push(self.score(view, drawn, light).await?);
        }
        Ok(Score::over(scores))
    }

    /// The same, with causes.
    pub async fn diagnose_all_lights(&mut self, view: &View, drawn: &mut Drawn) -> Result<Score> {
        for light in 0..drawn.shadows.maps.len() {
            self.diagnose(view, drawn, light).await?;
        }
        self.score_all_lights(view, drawn).await
    }
}
