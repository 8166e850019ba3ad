//! A mask, and its truth, at some of its pixels.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, UVec2, UVec3, Vec3};
use shadowlab_renderer::gpu::{Binding, Commands, Gpu, Program, TextureSpec, Workgroups};
use shadowlab_renderer::{Mask, Region, Surface};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::score::brightness;
use crate::{Result, View, Workbench};

const MOST_TAKEN_AT_ONCE: usize = 1 << 16;
/// So that no driver times out.
const MOST_TRACED_AT_ONCE: usize = 8192;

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
    displacement: Vec3,
    drawn: f32,
    light: f32,
    padding: [u32; 3],
}

/// One light at one point of the world.
#[derive(Clone, Copy)]
pub(super) struct Sampled {
    pub place: Place,
    pub position: DVec3,
    /// Where that point of its object was in the frame before.
    pub earlier_position: DVec3,
    /// The width of a pixel there.
    pub footprint: f64,
    pub drawn: f64,
    /// The luminance that it would get with no shadow.
    pub unshadowed_light: f64,
}

/// Some pixels of a frame for each light, spread evenly by the R2 sequence (Roberts, "The Unreasonable Effectiveness of
/// Quasirandom Sequences", 2018). It goes on from frame to frame, so no pixel is favoured.
///
/// `count` is of the whole picture, and each light has those in its region. They are spread more thinly if the lights
/// would have more than `most` between them.
pub(super) fn spread_places(surface: &Surface, frame: u32, count: u32, most: u32) -> Vec<Place> {
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let size = surface.size();
    let pictures = surface.regions.iter().map(Region::pixels).sum::<u64>() as f64 / f64::from(size.element_product());
    let count = count.min(size.element_product()).min((f64::from(most) / pictures) as u32);
    let first = f64::from(frame) * f64::from(count);
    let pixel = |index: u32| ((STEP * (first + f64::from(index))).fract() * size.as_dvec2()).as_uvec2().min(size - 1);
    let pixels: Vec<_> = (0..count).map(pixel).collect();
    let mut places = Vec::new();
    for (light, region) in (0..).zip(surface.regions.iter()) {
        let inside = pixels.iter().filter(|&&pixel| region.contains(pixel));
        places.extend(inside.map(|&pixel| Place { pixel, light }));
    }
    places
}

/// Those of a surface since a time or, if it has none, one texel of zero.
pub(super) fn displacements(gpu: &Gpu, surface: &Surface, since: f64) -> Binding {
    if let Some(motion) = surface.motion().filter(|motion| motion.since == since) {
        return motion.displacement.read();
    }
    // Nothing can write to this, so it stays 0.
    let spec = TextureSpec::image("no motion", UVec2::ONE, TextureFormat::Rgba16Float);
    gpu.texture(TextureSpec { usage: TextureUsages::TEXTURE_BINDING, ..spec }).read()
}

/// A value for each place. `record` is given the bindings of some places and of their values, and their number.
async fn at_each<T: Pod>(
    gpu: &Gpu,
    places: &[Place],
    most_at_once: usize,
    record: impl Fn(&mut Commands, [Binding; 2], u32),
) -> Result<Vec<T>> {
    let mut values = Vec::new();
    for places in places.chunks(most_at_once) {
        let packed: Vec<_> = places.iter().map(|place| [place.pixel.x, place.pixel.y, place.light, 0]).collect();
        // One size serves many counts, so that the pool's buffers are used again.
        let room = places.len().next_multiple_of(4096);
        let written = gpu.submit(|commands| -> Result<_> {
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let written = gpu.buffer("samples", (room * size_of::<T>()) as u64, usage);
            record(commands, [gpu.storage("places", &packed)?.read(), written.write()], places.len() as u32);
            Ok(written)
        });
        values.extend(gpu.read_buffer::<T>(&written.await?, 0..room).await?.into_iter().take(places.len()));
    }
    Ok(values)
}

/// `None` for each place that is not scored. `since` is the time of the frame before.
pub(super) async fn take(
    gpu: &Gpu,
    surface: &Surface,
    mask: &Mask,
    places: &[Place],
    since: f64,
) -> Result<Vec<Option<Sampled>>> {
    let record = |commands: &mut Commands, [places, samples]: [Binding; 2], count: u32| {
        let own = [places, samples, mask.read(), displacements(gpu, surface, since), mask.places(gpu)];
        let (program, size) = (Program::new("measure/samples.wgsl"), Workgroups::numbered(count.div_ceil(64)));
        commands.compute(&program, "take_samples", &[surface.bindings(), &own], size);
    };
    let sampled = |(&place, sample): (&Place, Sample)| {
        let position = sample.position.as_dvec3() + surface.origin;
        let earlier_position = position - sample.displacement.as_dvec3();
        let (footprint, drawn) = (sample.footprint.into(), sample.drawn.into());
        let brightness = surface.shot.lights.get(place.light as usize).map_or(0.0, brightness);
        let unshadowed_light = brightness * f64::from(sample.light);
        (footprint > 0.0).then_some(Sampled { place, position, earlier_position, footprint, drawn, unshadowed_light })
    };
    Ok(places.iter().zip(at_each(gpu, places, MOST_TAKEN_AT_ONCE, record).await?).map(sampled).collect())
}

impl Workbench {
    /// `None` for each place that turns out not to be scored.
    pub(super) async fn trace_at(&mut self, view: &View, places: &[Place]) -> Result<Vec<Option<f32>>> {
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let trees = self.trees_for(view).await?;
        let program = trees.declare(Program::new("measure/sampled_truth.wgsl"));
        let record = |commands: &mut Commands, own: [Binding; 2], count: u32| {
            let one_each = Workgroups(UVec3::new(count, 1, 1));
            commands.compute(&program, "trace_samples", &[view.surface.bindings(), &trees.bindings, &own], one_each);
        };
        let truths = at_each::<f32>(&self.gpu, places, MOST_TRACED_AT_ONCE, record).await?;
        Ok(truths.into_iter().map(|truth| (truth >= 0.0).then_some(truth)).collect())
    }
}
