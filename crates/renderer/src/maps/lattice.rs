//! The look-up of a map that has a pyramid. Wide penumbras are worked out at every fourth pixel each way and
//! interpolated, and then at the few pixels where that would show.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3};
use wgpu::{BufferUsages, TextureFormat};

use super::ShadowMap;
use crate::gpu::{Binding, Buffer, Commands, Program, TextureSpec, Workgroups};
use crate::surface::Surface;

/// As in `lib/lattice.wgsl`.
const LATTICE_STEP: u32 = 4;

/// The size of a dispatch, and a count.
const EMPTY_LIST: [u32; 4] = [0, 1, 1, 0];

/// `LookUps` in `passes/fill_lattice.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LookUps {
    plain: UVec3,
    wide_nodes: u32,
    interpolating: UVec3,
    enough_nodes: u32,
}

impl LookUps {
    fn new(picture: UVec2, region: UVec2, has_plain: bool) -> Self {
        let whole = Workgroups::covering(region).0;
        if !has_plain {
            return Self { plain: UVec3::ZERO, wide_nodes: 0, interpolating: whole, enough_nodes: u32::MAX };
        }
        let enough_nodes = lattice_spec(picture).size.element_product() / 100;
        Self { plain: whole, wide_nodes: 0, interpolating: whole.with_x(0), enough_nodes }
    }
}

fn lattice_spec(picture: UVec2) -> TextureSpec {
    TextureSpec::image("lattice", (picture - 1) / LATTICE_STEP + 2, TextureFormat::Rgba32Uint)
}

/// A thread past the picture's edge may list a pixel again.
fn list_bytes(picture: UVec2) -> u64 {
    size_of_val(&EMPTY_LIST) as u64 + 4 * 64 * Workgroups::covering(picture).0.as_u64vec3().element_product()
}

pub(crate) fn memory_bytes(picture: UVec2) -> u64 {
    lattice_spec(picture).bytes() + list_bytes(picture)
}

/// `declare` and `own` are the constants and group 2 of `passes/visibility.wgsl`, and `region` is the size of the light's.
pub(crate) fn look_up(
    commands: &mut Commands,
    map: &ShadowMap,
    surface: &Surface,
    region: UVec2,
    declare: impl Fn(Program) -> Program,
    own: &[Binding],
) {
    let (gpu, size) = (commands.gpu, surface.size());
    let lattice = gpu.texture(lattice_spec(size));
    // On a GPU the plain look-up would save less than it takes to compile.
    let has_plain = gpu.is_software();
    let look_ups = gpu.upload(
        "look-ups",
        &[LookUps::new(size, region, has_plain)],
        BufferUsages::STORAGE | BufferUsages::INDIRECT,
    );
    let (program, map_group) = map.with_filter("passes/fill_lattice.wgsl");
    let groups = [surface.bindings(), map_group, &[lattice.write(), look_ups.write()]];
    commands.compute(&program, "fill_lattice", &groups, Workgroups::covering(lattice.spec.size));

    commands.timed_together("look_up", |commands| {
        let put_off = empty_list(commands, size);
        let variants = [(false, offset_of!(LookUps, plain)), (true, offset_of!(LookUps, interpolating))];
        for (interpolates, offset) in variants.into_iter().filter(|&(interpolates, _)| interpolates || has_plain) {
            let program = declare(map.interpolating("passes/visibility.wgsl")).flag("INTERPOLATES", interpolates);
            let groups = [surface.bindings(), map_group, own, &[lattice.read(), put_off.write()]];
            commands.compute_indirect(&program, "look_up", &groups, &look_ups, offset as u64);
        }
        let program = declare(map.with_filter("passes/put_off_pixels.wgsl").0);
        let groups = [surface.bindings(), map_group, own, &[put_off.read()]];
        commands.compute_indirect(&program, "look_up_rest", &groups, &put_off, 0);
    });
}

/// With room for every pixel, if the adapter allows. Any beyond that are left to the taps.
fn empty_list(commands: &mut Commands, picture: UVec2) -> Buffer {
    let gpu = commands.gpu;
    let bytes = list_bytes(picture).min(gpu.device.limits().max_storage_buffer_binding_size / 4 * 4);
    let list =
        gpu.buffer("pixels put off", bytes, BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST);
    let head = gpu.upload("no pixels", &EMPTY_LIST, BufferUsages::COPY_SRC);
    commands.encoder.copy_buffer_to_buffer(&head, 0, &list, 0, head.size());
    list
}
