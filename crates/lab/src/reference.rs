//! The truth: a ray tracer that reads the same surface buffer as the techniques, and writes the same kind of mask.
//! It works in pieces of a few hundredths of a second, so that the window stays live and no driver times out.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use shadowlab_renderer::gpu::{Buffer, Commands, Gpu, Program, Workgroups};
use shadowlab_renderer::{Error, MAP_MEMORY_LIMIT, Mask, MaskPlace, Region, Result, Surface, Trees};
use shadowlab_scene::Scene;
use web_time::Instant;
use wgpu::BufferUsages;

const RAYS_EACH_ROUND: u32 = 16;
/// Fourteen steps along a Vogel spiral turn by 125°, so each round is well spread by itself.
const ROUNDS: u32 = 14;

/// How many rays this GPU traces in one piece.
pub struct Pace {
    rays_each_piece: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { rays_each_piece: Self::FEWEST_RAYS }
    }
}

impl Pace {
    const PIECE_MS: f64 = 30.0;
    const FEWEST_RAYS: f64 = 16384.0;
    const MOST_RAYS: f64 = 16e6;

    fn note(&mut self, rays: u32, ms: f64) {
        // It grows slowly, because a run of sky says nothing of the forest below it.
        let fitting = f64::from(rays).max(Self::FEWEST_RAYS) * Self::PIECE_MS / ms.max(1e-3);
        // Nor do the few rays of a small lamp say that more would fit.
        let growth = if 2.0 * f64::from(rays) >= self.rays_each_piece { 2.0 } else { 1.0 };
        self.rays_each_piece = fitting.min(growth * self.rays_each_piece).clamp(Self::FEWEST_RAYS, Self::MOST_RAYS);
    }
}

/// One sweep over the pixels of a light's region.
#[derive(Clone, Copy)]
struct Sweep {
    light: usize,
    /// `None` is the ray to the light's centre.
    round: Option<u32>,
}

/// `Piece` in `reference/reference.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Piece {
    place: MaskPlace,
    first: u32,
    count: u32,
    round: u32,
    padding: u32,
}

pub struct Reference {
    pub mask: Mask,
    /// The distance to each pixel's caster, as `resolve` in the shader describes, in the same places.
    pub gaps: Mask,
    has_glass: bool,
    tallies: Buffer,
    doubtful: Buffer,
    doubtful_count: u32,
    sweeps: VecDeque<Sweep>,
    sweep_count: usize,
    /// The first sweeps, which give each light in sight its first answer.
    rough_sweeps: usize,
    /// For each light, how many times its answer has been written.
    versions: Vec<usize>,
    /// The pixels of the present sweep that are done.
    done: u32,
    /// The same in whole quarters: a sweep of a large frame is slow, but each change of progress wakes the window.
    quarters_done: u32,
}

impl Reference {
    pub fn new(gpu: &Gpu, scene: &Scene, surface: &Surface) -> Result<Self> {
        let bytes = 2 * Mask::bytes(surface, Mask::exact_slots(surface));
        Error::check_bytes("the memory of the truth", bytes, MAP_MEMORY_LIMIT)?;
        let (mask, lights) = (Mask::new(gpu, surface), &surface.shot.lights);
        let in_sight = || (0..lights.len()).filter(|&light| !mask.place(light).is_empty());
        let pixels = surface.regions.iter().map(Region::pixels).max().unwrap_or(0);
        let (has_glass, has_hues) = (scene.has_glass(), scene.has_tinted_glass());
        let tally_bytes = if has_glass { 24 } else { 8 } * pixels;
        gpu.check_storage("the ray tracer's pixels", tally_bytes)?;

        let mut sweeps: VecDeque<_> = in_sight().map(|light| Sweep { light, round: None }).collect();
        let rough_sweeps = sweeps.len();
        for light in in_sight().filter(|&light| lights[light].emitter.size() > 0.0) {
            // The lights share one set of tallies, so a light that was not the last starts again from its centre.
            sweeps
                .extend(sweeps.back().is_some_and(|last| last.light != light).then_some(Sweep { light, round: None }));
            sweeps.extend((0..ROUNDS).map(|round| Sweep { light, round: Some(round) }));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self {
            gaps: mask.twin(gpu),
            mask: mask.with_hues(gpu, |_| has_hues),
            has_glass,
            tallies: gpu.buffer("ray tallies", tally_bytes, usage),
            doubtful: gpu.buffer("doubtful pixels", 4 * (pixels + 1), usage),
            doubtful_count: 0,
            sweep_count: sweeps.len(),
            sweeps,
            rough_sweeps,
            versions: vec![0; lights.len()],
            done: 0,
            quarters_done: 0,
        })
    }

    /// It grows as the mask is refined, and is `None` until every light has a first answer.
    pub fn version(&self) -> Option<usize> {
        (self.sweep_count - self.sweeps.len()).checked_sub(self.rough_sweeps)
    }

    /// The same for one light, whose truth stands still while the others are traced.
    pub fn version_of(&self, light: usize) -> Option<usize> {
        self.version().and(self.versions.get(light).copied())
    }

    /// From 0 to 1, which is converged.
    pub fn progress(&self) -> f32 {
        1.0 - (self.sweeps.len() as f32 - self.quarters_done as f32 / 4.0) / self.sweep_count.max(1) as f32
    }

    /// Traces one piece. The trees must be of the surface's pose.
    pub async fn advance(&mut self, gpu: &Gpu, pace: &mut Pace, trees: &Trees, surface: &Surface) -> Result<()> {
        let Some(&Sweep { light, round }) = self.sweeps.front() else { return Ok(()) };
        let place = self.mask.place(light);
        let (entry, rays_each, pixels) = match round {
            None => ("trace_centre", 1, place.region().size.element_product()),
            Some(_) => ("trace_disc", RAYS_EACH_ROUND, self.doubtful_count),
        };
        let affordable = pace.rays_each_piece as u32 / rays_each;
        let count = (pixels - self.done).min(affordable);
        // After the first round the doubtful pixels stay the same, so where they are few a piece takes several rounds.
        let first_round = round.unwrap_or(0);
        let is_whole_later_round = first_round > 0 && count == pixels;
        let rounds = if is_whole_later_round { (affordable / pixels.max(1)).min(ROUNDS - first_round) } else { 1 };
        // It is timed by the wall, since Mesa's software adapter leaves a lone pass's work out of its timestamps.
        let start = Instant::now();
        gpu.submit(|commands| -> Result<()> {
            if round.is_none() && self.done == 0 {
                self.clear_doubtful(commands);
            }
            let size = Workgroups::numbered((count * rays_each).div_ceil(64));
            for round in first_round..first_round + rounds {
                let piece = Piece { place, first: self.done, count, round, padding: 0 };
                self.dispatch(commands, entry, surface, trees, piece, size);
            }
            Ok(())
        })
        .await?;
        pace.note(count * rays_each * rounds, start.elapsed().as_secs_f64() * 1e3);
        self.done += count;
        self.quarters_done = (4 * self.done).checked_div(pixels).unwrap_or(0) % 4;
        if self.done == pixels {
            let rounds_done = round.map_or(0, |round| round + rounds);
            self.resolve(gpu, surface, trees, light, rounds_done).await?;
            self.sweeps.drain(..rounds as usize);
            self.done = 0;
        }
        Ok(())
    }

    /// Writes a light's answer after a sweep, and learns how many of its pixels are in doubt if that has changed.
    async fn resolve(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        trees: &Trees,
        light: usize,
        rounds_done: u32,
    ) -> Result<()> {
        let piece = Piece { place: self.mask.place(light), round: rounds_done, ..Piece::default() };
        let size = Workgroups::covering(piece.place.region().size);
        gpu.submit(|commands| -> Result<()> {
            if rounds_done == 1 {
                self.clear_doubtful(commands);
                self.dispatch(commands, "settle", surface, trees, piece, size);
            }
            self.dispatch(commands, "resolve", surface, trees, piece, size);
            Ok(())
        })
        .await?;
        self.versions[light] += 1;
        if rounds_done <= 1 && self.sweeps.get(1).is_some_and(|next| next.round.is_some()) {
            self.doubtful_count = gpu.read_value(&self.doubtful).await?;
        }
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
        trees: &Trees,
        piece: Piece,
        size: Workgroups,
    ) {
        let tally = if self.has_glass { "reference/glass_tally.wgsl" } else { "reference/opaque_tally.wgsl" };
        let program = Program::new(tally)
            .with("reference/reference.wgsl")
            .constant("RAYS_EACH_ROUND", RAYS_EACH_ROUND)
            .constant("ROUNDS", ROUNDS);
        let own = [
            commands.gpu.uniform(&piece),
            self.tallies.write(),
            self.doubtful.write(),
            self.mask.write(),
            self.gaps.write(),
        ];
        commands.compute(&trees.declare(program), entry, &[surface.bindings(), &trees.bindings, &own], size);
    }
}
