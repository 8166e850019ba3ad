//! The pass that blends a fresh mask with the last frame's.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Mat4, UVec2, Vec4};
use shadowlab_scene::Bounds;

use super::{Lead, TemporalFilter};
use crate::gpu::{Binding, Commands, Program, Texture, Workgroups};
use crate::stage::{MOST_MOVERS, PackedLight};
use crate::surface::{Mask, MaskPlace, Surface};

/// A frame's mask, and where its pixels were.
pub(crate) struct EarlierMask {
    words: Texture,
    places: Arc<[MaskPlace]>,
    pub size: UVec2,
    depth: Binding,
    /// In true world space.
    clip_from_world: DMat4,
    time: f64,
}

impl EarlierMask {
    pub fn of(mask: &Mask, surface: &Surface) -> Self {
        let (depth, clip_from_world) = (surface.bindings()[1].clone(), surface.clip_from_world);
        let (words, places) = (mask.words.clone(), mask.places.clone());
        Self { words, places, size: surface.size(), depth, clip_from_world, time: surface.shot.time }
    }
}

/// `Blending` in `lib/reproject.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Blending {
    earlier_clip_from_world: Mat4,
    earlier_light: PackedLight,
    light: PackedLight,
    place: MaskPlace,
    earlier_place: MaskPlace,
    dither: f32,
    least_share: f32,
    blur: f32,
    mover_count: u32,
    mover_lows: [Vec4; MOST_MOVERS],
    mover_highs: [Vec4; MOST_MOVERS],
}

/// How a frame's mask is to be averaged with the last.
pub(crate) struct Blend {
    pub filter: TemporalFilter,
    /// For each light. A first frame has none.
    pub leads: Vec<Lead>,
    pub movers: Vec<Bounds>,
    pub frame_index: u32,
}

/// Both masks must hold something in every tile of their regions, and so will the result.
pub(crate) fn blend(
    commands: &mut Commands,
    surface: &Surface,
    job: &Blend,
    earlier: &EarlierMask,
    fresh: &Mask,
) -> Mask {
    let (program, blur) = match job.filter {
        TemporalFilter::Own(averaging) => {
            (Program::new("techniques/history.wgsl").choice("REJECTION", &averaging.rejection), averaging.blur)
        }
        TemporalFilter::Engine(file) => (Program::new(file), 0.0),
    };
    let corners = |corner: fn(&Bounds) -> DVec3| {
        let relative = |bounds| (corner(bounds) - surface.origin).as_vec3().extend(0.0);
        std::array::from_fn(|at| job.movers.get(at).map_or(Vec4::ZERO, relative))
    };
    let shared = Blending {
        earlier_clip_from_world: (earlier.clip_from_world * DMat4::from_translation(surface.origin)).as_mat4(),
        dither: (f64::from(job.frame_index) * std::f64::consts::SQRT_2).fract() as f32,
        blur: blur as f32,
        mover_count: job.movers.len() as u32,
        mover_lows: corners(|bounds| bounds.min),
        mover_highs: corners(|bounds| bounds.max),
        ..Blending::zeroed()
    };
    let motion = surface.motion().filter(|motion| motion.since == earlier.time);
    let displacement = motion.map(|motion| motion.displacement.read());
    let program = program.flag("HAS_MOVERS", !job.movers.is_empty()).flag("HAS_DISPLACEMENT", displacement.is_some());
    let programs = [false, true].map(|on| program.clone().flag("IS_WHOLE_PICTURE", on).with("passes/temporal.wgsl"));
    let mask = fresh.twin(commands.gpu);
    // Something must be bound for the displacement, even if it is not read.
    let displacement = displacement.unwrap_or_else(|| earlier.depth.clone());
    let textures = [fresh.read(), earlier.words.read(), earlier.depth.clone(), displacement, mask.write()];

    let mut passes = Vec::new();
    for (lead, (&place, &earlier_place)) in job.leads.iter().zip(fresh.places.iter().zip(earlier.places.iter())) {
        if place.is_empty() {
            continue;
        }
        let blending = Blending {
            earlier_light: PackedLight::new(&lead.before, surface.origin),
            light: PackedLight::new(&lead.ahead, surface.origin),
            place,
            earlier_place,
            least_share: (1.0 / lead.frames) as f32,
            ..shared
        };
        let is_whole = place.is_whole_picture(surface.size()) && earlier_place.is_whole_picture(surface.size());
        let own = [&[commands.gpu.uniform(&blending)], &textures[..]].concat();
        passes.push((&programs[usize::from(is_whole)], own, Workgroups::covering(place.region().size)));
    }
    commands.timed_together("temporal", |commands| {
        for (program, own, size) in passes {
            commands.compute(program, "temporal", &[surface.bindings(), &own], size);
        }
    });
    mask
}
