//! How far a mask is from the truth, added up on the GPU.

use glam::{U8Vec3, UVec2};
use serde::Serialize;
use shadowlab_renderer::gpu::{Binding, Commands, Gpu, Texture, Workgroups};
use wgpu::BufferUsages;

use super::Cause;
use crate::reference::Reference;
use crate::{Drawn, Result, View, Workbench};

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
    /// The error again, divided among [`Cause::ALL`].
    #[serde(serialize_with = "by_name")]
    pub causes: [f64; 6],
    pub scored_pixels: u64,
}

fn by_name<S: serde::Serializer>(causes: &[f64; 6], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(Cause::ALL.iter().map(|cause| format!("{cause:?}").to_lowercase()).zip(causes))
}

/// `totals` in `measure/error.wgsl`.
const TOTALS: usize = 10;

impl Score {
    fn from_totals([scored, flipped, too_dark, too_light, causes @ ..]: [u64; TOTALS]) -> Self {
        let percent = |sum: u64| 100.0 * sum as f64 / 1024.0 / scored.max(1) as f64;
        Self {
            error: percent(too_dark + too_light),
            too_dark: percent(too_dark),
            too_light: percent(too_light),
            flipped: percent(1024 * flipped),
            causes: causes.map(percent),
            scored_pixels: scored,
        }
    }

    /// The score over the pixels of both.
    pub fn merged(self, other: Self) -> Self {
        let scored_pixels = self.scored_pixels + other.scored_pixels;
        let mean = |a: f64, b: f64| a + (b - a) * other.scored_pixels as f64 / scored_pixels.max(1) as f64;
        Self {
            error: mean(self.error, other.error),
            too_dark: mean(self.too_dark, other.too_dark),
            too_light: mean(self.too_light, other.too_light),
            flipped: mean(self.flipped, other.flipped),
            causes: std::array::from_fn(|at| mean(self.causes[at], other.causes[at])),
            scored_pixels,
        }
    }

    pub fn of(&self, cause: Cause) -> f64 {
        self.causes[cause as usize]
    }

    /// The cause of most of the error, unless there is next to none.
    pub fn main_cause(&self) -> Option<Cause> {
        Cause::ALL.into_iter().max_by(|a, b| self.of(*a).total_cmp(&self.of(*b))).filter(|_| self.error >= 0.005)
    }
}

/// Group 2 of a shader that includes `measure/diagnose.wgsl`.
pub(super) fn evidence(gpu: &Gpu, view: &View, drawn: &Drawn, light: usize, pixel: UVec2) -> [Binding; 4] {
    let traced = view.traced().ok();
    let unread = || (&drawn.mask, Reference::gaps(gpu, UVec2::ONE, 1));
    let (truth, gaps) = traced.map_or_else(unread, |reference| (&reference.mask, reference.gaps.clone()));
    let subject = [pixel.x, pixel.y, light as u32, traced.is_some().into()];
    [gpu.uniform(&subject), drawn.mask.0.read(), truth.0.read(), gaps.read()]
}

fn judge(
    commands: &mut Commands,
    entry: &'static str,
    view: &View,
    drawn: &Drawn,
    light: usize,
    own: &[Binding],
) -> Result<()> {
    view.traced()?;
    let (program, map) = drawn.map(light)?.without_filter("measure/error.wgsl");
    let groups = [view.surface.bindings(), map, &evidence(commands.gpu, view, drawn, light, UVec2::ZERO), own];
    commands.compute(&program, entry, &groups, Workgroups::covering(view.surface.size()));
    Ok(())
}

pub(crate) fn paint_errors(
    commands: &mut Commands,
    view: &View,
    drawn: &Drawn,
    light: usize,
    plain: &Texture,
) -> Result<Texture> {
    let colours = Cause::ALL.map(|cause| (U8Vec3::from(cause.colour()).as_vec3() / 255.0).extend(1.0));
    let picture = commands.gpu.picture(view.surface.size());
    judge(
        commands,
        "paint_errors",
        view,
        drawn,
        light,
        &[commands.gpu.uniform(&colours), plain.read(), picture.write()],
    )?;
    Ok(picture)
}

impl Workbench {
    /// Against as much of the truth as has been traced.
    pub fn score(&self, view: &View, drawn: &Drawn, light: usize) -> Result<Score> {
        let rows = view.surface.size().y.div_ceil(8) as usize;
        let (totals, _) = self.gpu.run(|commands| {
            let totals =
                self.gpu.upload("totals", &vec![[0u32; TOTALS]; rows], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            judge(commands, "score", view, drawn, light, &[totals.write()]).map(|()| totals)
        })?;
        let rows = self.gpu.read_buffer::<[u32; TOTALS]>(&totals, 0..rows)?;
        Ok(Score::from_totals(std::array::from_fn(|at| rows.iter().map(|row| u64::from(row[at])).sum())))
    }

    pub fn score_all_lights(&self, view: &View, drawn: &Drawn) -> Result<Score> {
        (0..drawn.shadows.maps.len())
            .try_fold(Score::default(), |sum, light| Ok(sum.merged(self.score(view, drawn, light)?)))
    }
}
