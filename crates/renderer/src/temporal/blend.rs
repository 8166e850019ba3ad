//! The pass that blends one light's fresh mask with the last frame's.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Mat4, Vec4};
use shadowlab_scene::Bounds;

use super::{Lead, TemporalFilter};
use crate::gpu::{Binding, Commands, Program, Workgroups};
use crate::stage::{MOST_MOVERS, PackedLight};
use crate::surface::{Mask, Surface};

/// A frame's mask, and where its pixels were.
pub(crate) struct EarlierMask {
    pub mask: Mask,
    depth: Binding,
    /// In true world space.
    clip_from_world: DMat4,
    time: f64,
}

impl EarlierMask {
    pub fn of(mask: &Mask, surface: &Surface) -> Self {
        let (depth, clip_from_world) = (surface.bindings()[1].clone(), surface.clip_from_world);
        Self { mask: mask.clone(), depth, clip_from_world, time: surface.shot.time }
    }
}

/// `Blending` in `lib/reproject.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Blending {
    earlier_clip_from_world: Mat4,
    earlier_light: PackedLight,
    light: PackedLight,
    layer: u32,
    least_share: f32,
    blur: f32,
    mover_count: u32,
    mover_lows: [Vec4; MOST_MOVERS],
    mover_highs: [Vec4; MOST_MOVERS],
}

/// One light's part in a frame.
pub(crate) struct Blend<'a> {
    pub filter: TemporalFilter,
    pub layer: u32,
    pub lead: Lead,
    pub movers: &'a [Bounds],
}

/// `fresh` has one layer. The result goes to the light's own layer of `mask`.
pub(crate) fn blend(
    commands: &mut Commands,
    surface: &Surface,
    job: Blend,
    earlier: &EarlierMask,
    fresh: &Mask,
    mask: &Mask,
) {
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
    let blending = Blending {
        earlier_clip_from_world: (earlier.clip_from_world * DMat4::from_translation(surface.origin)).as_mat4(),
        earlier_light: PackedLight::new(&job.lead.before, surface.origin),
        light: PackedLight::new(&job.lead.ahead, surface.origin),
        layer: job.layer,
        least_share: (1.0 / job.lead.frames) as f32,
        blur: blur as f32,
        mover_count: job.movers.len() as u32,
        mover_lows: corners(|bounds| bounds.min),
        mover_highs: corners(|bounds| bounds.max),
    };
    let motion = surface.motion().filter(|motion| motion.since == earlier.time);
    let displacement = motion.map(|motion| motion.displacement.read());
    let program = program.flag("HAS_MOVERS", !job.movers.is_empty()).flag("HAS_DISPLACEMENT", displacement.is_some());
    let own = [
        commands.gpu.uniform(&blending),
        fresh.0.read(),
        earlier.mask.0.read(),
        earlier.depth.clone(),
        // Something must be bound, even if it is not read.
        displacement.unwrap_or_else(|| earlier.depth.clone()),
        mask.0.write(),
    ];
    let program = program.with("passes/temporal.wgsl");
    commands.compute(&program, "temporal", &[surface.bindings(), &own], Workgroups::covering(surface.size()));
}
