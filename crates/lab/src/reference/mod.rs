//! The truth: a ray tracer that reads the same surface buffer as the techniques, and writes the same kind of mask.
//! It works in pieces of a few hundredths of a second, so that the window stays live and no driver times out.

mod bvh;

use std::collections::VecDeque;

use shadowlab_renderer::gpu::{Binding, Buffer, Commands, Gpu, Program, Texture, TextureSpec, Workgroups};
use shadowlab_renderer::{Mask, Result, Stage, Surface};
use shadowlab_scene::Scene;
use web_time::Instant;
use wgpu::BufferUsages;

use self::bvh::Bvh;

const RAYS_EACH_ROUND: u32 = 16;
/// Fourteen steps along a Vogel spiral turn by 125°, so each round is well spread by itself.
const ROUNDS: u32 = 14;

/// The scene's trees, and how many rays this GPU traces in one piece.
pub struct Tracer {
    bvh: Bvh,
    rays_each_piece: f64,
}

impl Tracer {
    const PIECE_MS: f64 = 30.0;
    const FEWEST_RAYS: f64 = 16384.0;
    const MOST_RAYS: f64 = 16e6;

    fn new(gpu: &Gpu, stage: &Stage) -> Result<Self> {
        Ok(Self { bvh: Bvh::new(gpu, stage.scene())?, rays_each_piece: Self::FEWEST_RAYS })
    }

    /// Group 1 of a shader that includes `reference/traverse.wgsl`, for the stage as it is posed.
    pub async fn trees(&mut self, gpu: &Gpu, stage: &Stage, time: f64) -> Result<[Binding; 5]> {
        self.bvh.follow(gpu, stage, time).await
    }

    /// The one in a slot, which is filled first if it is empty.
    pub async fn in_slot<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, stage: &Stage) -> Result<&'a mut Self> {
        match slot {
            Some(tracer) => Ok(tracer),
            none => Ok(none.insert(gpu.guard(|| Self::new(gpu, stage)).await?)),
        }
    }

    fn pace(&mut self, rays: u32, ms: f64) {
        // It grows slowly, because a run of sky says nothing of the forest below it.
        let fitting = f64::from(rays).max(Self::FEWEST_RAYS) * Self::PIECE_MS / ms.max(1e-3);
        self.rays_each_piece = fitting.min(2.0 * self.rays_each_piece).clamp(Self::FEWEST_RAYS, Self::MOST_RAYS);
    }
}

/// One sweep over a light's pixels.
#[derive(Clone, Copy)]
struct Sweep {
    light: u32,
    /// `None` is the ray to the light's centre.
    round: Option<u32>,
}

pub struct Reference {
    pub mask: Mask,
    /// The distance to each pixel's caster, as `resolve` in the shader describes.
    pub gaps: Texture,
    has_cut_outs: bool,
    tallies: Buffer,
    doubtful: Buffer,
    doubtful_count: u32,
    sweeps: VecDeque<Sweep>,
    sweep_count: usize,
    /// The pixels of the present sweep that are done.
    done: u32,
    /// The same in whole quarters: a sweep of a large frame is slow, but each change of progress wakes the window.
    quarters_done: u32,
}

impl Reference {
    pub fn new(gpu: &Gpu, scene: &Scene, surface: &Surface) -> Result<Self> {
        let pixels = surface.size().as_u64vec2().element_product();
        gpu.check_storage("the ray tracer's pixels", 8 * pixels)?;
        let lights = || (0..).zip(&surface.shot.lights);
        let mut sweeps: VecDeque<_> = lights().map(|(light, _)| Sweep { light, round: None }).collect();
        for (light, _) in lights().filter(|(_, light)| light.emitter.size() > 0.0) {
            // The lights share one set of tallies, so a light that was not the last starts again from its centre.
            sweeps
                .extend(sweeps.back().is_some_and(|last| last.light != light).then_some(Sweep { light, round: None }));
            sweeps.extend((0..ROUNDS).map(|round| Sweep { light, round: Some(round) }));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self {
            mask: Mask::new(gpu, surface),
            gaps: Self::gaps(gpu, surface.size(), surface.shot.lights.len() as u32),
            has_cut_outs: scene.has_cut_outs(),
            tallies: gpu.buffer("ray tallies", 8 * pixels, usage),
            doubtful: gpu.buffer("doubtful pixels", 4 * (pixels + 1), usage),
            doubtful_count: 0,
            sweep_count: sweeps.len(),
            sweeps,
            done: 0,
            quarters_done: 0,
        })
    }

    pub fn gaps(gpu: &Gpu, size: glam::UVec2, lights: u32) -> Texture {
        gpu.texture(TextureSpec::image("gaps", size, wgpu::TextureFormat::R32Uint).with_layers(lights))
    }

    /// How many times the mask has been refined; `None` until every light has a first answer.
    pub fn version(&self) -> Option<usize> {
        (self.sweep_count - self.sweeps.len()).checked_sub(self.mask.0.spec.layers.unwrap_or(1) as usize)
    }

    /// From 0 to 1, which is converged.
    pub fn progress(&self) -> f32 {
        1.0 - (self.sweeps.len() as f32 - self.quarters_done as f32 / 4.0) / self.sweep_count as f32
    }

    /// Traces one piece. The stage must be posed for the surface.
    pub async fn advance(&mut self, gpu: &Gpu, tracer: &mut Tracer, stage: &Stage, surface: &Surface) -> Result<()> {
        let Some(&Sweep { light, round }) = self.sweeps.front() else { return Ok(()) };
        let scene = tracer.trees(gpu, stage, surface.shot.time).await?;
        let (entry, rays_each, pixels) = match round {
            None => ("trace_centre", 1, surface.size().element_product()),
            Some(_) => ("trace_disc", RAYS_EACH_ROUND, self.doubtful_count),
        };
        let count = (pixels - self.done).min(tracer.rays_each_piece as u32 / rays_each);
        // It is timed by the wall, since Mesa's software adapter leaves a lone pass's work out of its timestamps.
        let start = Instant::now();
        gpu.submit(|commands| -> Result<()> {
            if round.is_none() && self.done == 0 {
                self.clear_doubtful(commands);
            }
            let piece = [light, self.done, count, round.unwrap_or(0)];
            self.dispatch(
                commands,
                entry,
                surface,
                &scene,
                piece,
                Workgroups::numbered((count * rays_each).div_ceil(64)),
            );
            Ok(())
        })
        .await?;
        tracer.pace(count * rays_each, start.elapsed().as_secs_f64() * 1e3);
        self.done += count;
        self.quarters_done = (4 * self.done).checked_div(pixels).unwrap_or(0) % 4;
        if self.done == pixels {
            self.finish_sweep(gpu, surface, &scene, Sweep { light, round }).await?;
        }
        Ok(())
    }

    async fn finish_sweep(&mut self, gpu: &Gpu, surface: &Surface, scene: &[Binding], sweep: Sweep) -> Result<()> {
        let piece = [sweep.light, 0, 0, sweep.round.map_or(0, |round| round + 1)];
        gpu.submit(|commands| -> Result<()> {
            if sweep.round == Some(0) {
                self.clear_doubtful(commands);
                self.dispatch(commands, "settle", surface, scene, piece, Workgroups::covering(surface.size()));
            }
            self.dispatch(commands, "resolve", surface, scene, piece, Workgroups::covering(surface.size()));
            Ok(())
        })
        .await?;
        self.doubtful_count = gpu.read_value(&self.doubtful).await?;
        self.sweeps.pop_front();
        self.done = 0;
        Ok(())
    }

    fn clear_doubtful(&self, commands: &mut Commands) {
        commands.encoder.clear_buffer(&self.doubtful, 0, Some(4));
    }

    fn dispatch(
        &self,
        commands: &mut Commands,
        entry: &'static str,
        surface: &Surface,
        scene: &[Binding],
        piece: [u32; 4],
        size: Workgroups,
    ) {
        let program = Program::new("reference/reference.wgsl")
            .constant("RAYS_EACH_ROUND", RAYS_EACH_ROUND)
            .constant("ROUNDS", ROUNDS)
            .flag("HAS_CUT_OUTS", self.has_cut_outs);
        let own = [
            commands.gpu.uniform(&piece),
            self.tallies.write(),
            self.doubtful.write(),
            self.mask.0.write(),
            self.gaps.write(),
        ];
        commands.compute(&program, entry, &[surface.bindings(), scene, &own], size);
    }
}
