//! The look-up of a map that has a pyramid. Wide penumbras are worked out at every fourth pixel each way and
//! interpolated, and then at the few pixels where that would show.

use glam::UVec2;
use wgpu::{BufferUsages, TextureFormat};

use crate::gpu::{Binding, Commands, Program, TextureSpec, Workgroups};
use crate::{ShadowMap, Surface};

/// As in `lib/lattice.wgsl`.
const LATTICE_STEP: u32 = 4;

/// The size of a dispatch, and a count.
const EMPTY_LIST: [u32; 4] = [0, 1, 1, 0];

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

/// `declare` and `own` are the constants and group 2 of `passes/visibility.wgsl`.
pub(crate) fn look_up(
    commands: &mut Commands,
    map: &ShadowMap,
    surface: &Surface,
    declare: impl Fn(Program) -> Program,
    own: &[Binding],
) {
    let (gpu, size) = (commands.gpu, surface.size());
    let lattice = gpu.texture(lattice_spec(size));
    let (program, map_group) = map.with_filter("passes/fill_lattice.wgsl");
    let groups = [surface.bindings(), map_group, &[lattice.write()]];
    commands.compute(&program, "fill_lattice", &groups, Workgroups::covering(lattice.spec.size));

    let bytes = list_bytes(size).min(gpu.device.limits().max_storage_buffer_binding_size / 4 * 4);
    let put_off =
        gpu.buffer("pixels put off", bytes, BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST);
    let empty = gpu.upload("no pixels", &EMPTY_LIST, BufferUsages::COPY_SRC);
    commands.encoder.copy_buffer_to_buffer(&empty, 0, &put_off, 0, empty.size());

    let program = declare(map.interpolating("passes/visibility.wgsl"));
    let groups = [surface.bindings(), map_group, own, &[lattice.read(), put_off.write()]];
    commands.compute(&program, "look_up", &groups, Workgroups::covering(size));

    let program = declare(map.with_filter("passes/put_off_pixels.wgsl").0);
    commands.compute_indirect(
        &program,
        "look_up_rest",
        &[surface.bindings(), map_group, own, &[put_off.read()]],
        &put_off,
    );
}
