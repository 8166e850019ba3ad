//! One light's rays: a first for each pixel, the rest where those disagree, and then the denoiser.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::TextureFormat;

use super::{Method, RayResolution, Rays};
use crate::gpu::{Binding, Commands, Program, Texture, TextureSpec, Workgroups};
use crate::stage::{PackedLight, Trees};
use crate::surface::{Mask, MaskPlace, Surface};

/// The cells along a side of a block, as in `rays/tally.wgsl`.
const BLOCK: u32 = 4;

/// What a method that has rays comes down to.
#[derive(Clone, Copy)]
pub(crate) struct Tracing {
    rays: Rays,
    starts_from_map: bool,
}

/// The same for one light in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Traced {
    pub tracing: Tracing,
    pub light: PackedLight,
    pub noise_turns: u32,
}

/// What was spent on a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Unreached,
    SettledByMap,
    OneRay,
    AllRays,
}

impl Effort {
    /// In the order of their numbers in `rays/tally.wgsl`.
    pub const ALL: [Self; 4] = [Self::Unreached, Self::SettledByMap, Self::OneRay, Self::AllRays];
}

/// What one light's rays found at each pixel, and how many it took.
#[derive(Clone)]
pub struct Tallies {
    /// The light's, in the mask.
    pub slot: usize,
    words: Texture,
    job: Binding,
    stride: u32,
}

/// `RayJob` in `rays/tally.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RayJob {
    light: PackedLight,
    place: MaskPlace,
    count: u32,
    noise_turns: u32,
    leaves_early: u32,
    padding: u32,
}

impl Tracing {
    pub fn of(method: Method) -> Option<Self> {
        method.rays().map(|rays| Self { rays, starts_from_map: method.draws_maps() })
    }

    /// The pixels along a side of a cell, of which one is traced.
    fn stride(&self) -> u32 {
        match self.rays.resolution {
            RayResolution::Full => 1,
            RayResolution::Half => 2,
        }
    }

    /// Of the tallies, and of their blocks.
    fn specs(&self, picture: UVec2) -> [TextureSpec; 2] {
        [self.stride(), BLOCK * self.stride()]
            .map(|side| TextureSpec::image("ray tallies", (picture + side - 1) / side, TextureFormat::R32Uint))
    }

    /// The lights take turns with it.
    pub fn memory_bytes(&self, picture: UVec2) -> u64 {
        let [tallies, blocks] = self.specs(picture);
        2 * tallies.bytes() + blocks.bytes()
    }
}

impl Traced {
    /// Fills a slot of a mask. For a hybrid, that must hold what the map says.
    pub fn trace(
        &self,
        commands: &mut Commands,
        surface: &Surface,
        trees: &Trees,
        mask: &Mask,
        slot: usize,
    ) -> Tallies {
        let (gpu, place, stride) = (commands.gpu, mask.place(slot), self.tracing.stride());
        let Tracing { rays: Rays { count, denoises, leaves_early, .. }, starts_from_map } = self.tracing;
        let (light, noise_turns) = (self.light, self.noise_turns);
        let job =
            gpu.uniform(&RayJob { light, place, count, noise_turns, leaves_early: leaves_early.into(), padding: 0 });
        let [cells, blocks] = self.tracing.specs(surface.size());
        let [scouted, refined, blocks] = [cells, cells, blocks].map(|spec| gpu.texture(spec));
        let tallies = Tallies { slot, words: refined.clone(), job: job.clone(), stride };
        if place.is_empty() {
            return tallies;
        }

        let plain = |file| Program::new(file).constant("STRIDE", stride);
        let tracing = |file| trees.declare(plain(file));
        // Each thread has a square of pixels with this side.
        let mut run = |program: Program, entry, side: u32, own: &[Binding]| {
            let own = [std::slice::from_ref(&job), own].concat();
            let size = Workgroups::covering((place.region().size + side - 1) / side);
            commands.compute(&program, entry, &[surface.bindings(), &trees.bindings, &own], size);
        };
        if starts_from_map {
            run(tracing("rays/survey.wgsl"), "survey_map", BLOCK * stride, &[mask.read(), blocks.write()]);
        }
        let scout = tracing("rays/scout.wgsl").flag("STARTS_FROM_MAP", starts_from_map);
        run(scout, "first_rays", stride, &[blocks.read(), scouted.write(), mask.write()]);
        run(plain("rays/summarise.wgsl"), "summarise_rays", BLOCK * stride, &[scouted.read(), blocks.write()]);
        let own = [blocks.read(), refined.write(), mask.write(), scouted.read()];
        run(tracing("rays/refine.wgsl"), "penumbra_rays", stride, &own);
        if denoises {
            run(plain("rays/denoise.wgsl"), "denoise_across", stride, &[refined.read(), scouted.write()]);
            run(plain("rays/denoise.wgsl"), "denoise_down", stride, &[scouted.read(), refined.write()]);
        }
        run(tracing("rays/resolve.wgsl"), "resolve_rays", 1, &[refined.read(), mask.write()]);
        tallies
    }
}

impl Tallies {
    /// For a shader that includes `rays/tally.wgsl`, and has these two first in group 2.
    pub(super) fn read_by(&self, file: &'static str) -> (Program, [Binding; 2]) {
        (Program::new(file).constant("STRIDE", self.stride), [self.job.clone(), self.words.read()])
    }
}
