//! One pixel in detail: the real filter is run for it again, and all that it does is recorded.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec2, Vec3, Vec4};
use shadowlab_renderer::Effort;
use shadowlab_renderer::gpu::Workgroups;
use shadowlab_scene::Emitter;
use wgpu::BufferUsages;

use super::Cause;
use super::diagnose::numbering;
use super::scoring::evidence;
use crate::{Drawn, Result, View, Workbench};

const SECTION: usize = 33;
const MOST_TAPS: usize = 4096;

/// The start of `Record` in `measure/inspect.wgsl`. The section and the taps follow it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Record {
    position: Vec3,
    standing: u32,
    texel: Vec2,
    texel_size: Vec2,
    layer: u32,
    cosine: f32,
    lit: f32,
    truth: f32,
    gap: f32,
    cause: u32,
    is_scored: u32,
    tap_count: u32,
    distance: f32,
    stored_distance: f32,
    penumbra_radius: f32,
    layer_size: f32,
    bias: f32,
    padding: [u32; 3],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Sky,
    /// It faces away, or is beyond the light's cone or range.
    Unreached,
    OutsideMap,
    InMap,
    /// It is of an object on which no shadow falls.
    NotReceiving,
}

/// One texel that the filter read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tap {
    pub centre: Vec2,
    pub weight: f32,
    pub lit: f32,
}

/// One texel along a line through the receiver. Heights are in metres above the point, towards the light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SectionPoint {
    /// In texels from where the receiver is looked up.
    pub offset: f32,
    pub stored: f32,
    /// The receiver's own plane.
    pub surface: f32,
    /// A stored height above this casts a shadow.
    pub limit: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Truth {
    pub visibility: f32,
    /// The metres to the nearest caster, and the radius of its penumbra; zero if there is none.
    pub gap: f32,
    pub penumbra_radius: f32,
    pub is_scored: bool,
    /// Whether the map's answer is noticeably off.
    pub differs: bool,
    /// Why, once the shadow has been diagnosed.
    pub cause: Option<Cause>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Inspection {
    pub pixel: UVec2,
    pub position: DVec3,
    pub standing: Standing,
    pub layer: u32,
    /// The side of that layer, and the point's place in it, in texels.
    pub layer_size: f32,
    pub texel: Vec2,
    /// In metres.
    pub texel_size: f32,
    pub cosine: f32,
    /// The biased receiver and its nearest texel, from 0 at the light's near plane to 1 at its far plane.
    pub receiver_depth: f32,
    pub stored_depth: f32,
    /// The metres by which the bias lifts the receiver towards the light.
    pub bias: f32,
    pub visibility: f32,
    /// How far the filter usually reads, in texels.
    pub filter_radius: f32,
    pub taps: Vec<Tap>,
    pub section: Vec<SectionPoint>,
    pub truth: Option<Truth>,
    /// If its light is traced: what was spent on it, and the metres to the caster that was found, or zero.
    pub rays: Option<(Effort, f32)>,
    /// Why the two differ, and which setting to move.
    pub verdict: String,
}

impl Inspection {
    /// How far the filter read here along either axis, in texels.
    pub fn reach(&self) -> f32 {
        let taps = self.taps.iter().map(|tap| (tap.centre - self.texel).abs().max_element());
        if self.taps.len() > 1 { taps.fold(0.0, f32::max) } else { self.filter_radius }
    }

    /// The texel under the receiver.
    pub fn middle(&self) -> Option<&SectionPoint> {
        self.section.get(SECTION / 2)
    }
}

impl Workbench {
    pub async fn inspect(&self, view: &View, drawn: &Drawn, light: usize, pixel: UVec2) -> Result<Inspection> {
        const HEAD: usize = size_of::<Record>() / size_of::<Vec4>();
        const ROWS: usize = HEAD + SECTION + MOST_TAPS;
        let (gpu, map, pixel) = (&self.gpu, drawn.map(light)?, pixel.min(view.surface.size() - 1));
        let written = gpu
            .submit(|commands| -> Result<_> {
                let written = gpu.buffer(
                    "inspection",
                    (ROWS * size_of::<Vec4>()) as u64,
                    BufferUsages::STORAGE | BufferUsages::COPY_SRC,
                );
                let (program, map_group) = map.with_filter("measure/inspect.wgsl");
                let program = numbering(program, "CAUSE", &Cause::Acne);
                let evidence = evidence(gpu, view, &drawn.mask, drawn.blame(view, light), light, pixel);
                let groups = [view.surface.bindings(), map_group, &evidence, &[written.write()]];
                commands.compute(&program, "inspect", &groups, Workgroups::ONE);
                Ok(written)
            })
            .await?;
        let rows = gpu.read_buffer::<[f32; 4]>(&written, 0..ROWS).await?;
        let record: Record = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..HEAD]));
        let (section, taps) = rows[HEAD..].split_at(SECTION);

        let standing =
            [Standing::Sky, Standing::Unreached, Standing::OutsideMap, Standing::InMap, Standing::NotReceiving]
                [record.standing as usize % 5];
        let section = section.iter().filter(|_| standing == Standing::InMap);
        let differs = (record.lit - record.truth).abs() > 0.05;
        let rays = match drawn.tallies(light) {
            Ok(tallies) => Some(tallies.read_pixel(gpu, &view.surface, pixel).await?),
            Err(_) => None,
        };
        let mut inspection = Inspection {
            pixel,
            position: record.position.as_dvec3() + view.surface.origin,
            standing,
            layer: record.layer,
            layer_size: record.layer_size,
            texel: record.texel,
            texel_size: record.texel_size.max_element(),
            cosine: record.cosine,
            receiver_depth: record.distance,
            stored_depth: record.stored_distance,
            bias: record.bias,
            visibility: record.lit,
            filter_radius: map.recipe.radius as f32,
            taps: taps
                .iter()
                .take(record.tap_count as usize)
                .map(|&[x, y, weight, lit]| Tap { centre: Vec2::new(x, y), weight, lit })
                .collect(),
            section: section
                .map(|&[offset, stored, surface, limit]| SectionPoint { offset, stored, surface, limit })
                .collect(),
            truth: view.truth_version().map(|_| Truth {
                visibility: record.truth,
                gap: record.gap,
                penumbra_radius: record.penumbra_radius,
                is_scored: record.is_scored != 0,
                differs,
                cause: Cause::ALL.get(record.cause as usize).copied().filter(|_| differs),
            }),
            rays,
            verdict: String::new(),
        };
        let is_sun = matches!(view.surface.shot.lights[light].emitter, Emitter::Sun(_));
        inspection.verdict = super::explain::verdict(&inspection, &drawn.settings, is_sun);
        Ok(inspection)
    }
}
