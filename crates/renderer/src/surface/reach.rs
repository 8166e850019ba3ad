//! Which lights can reach each tile of the picture, as in tiled shading (Olsson and Assarsson, "Tiled Shading", 2011).

use glam::{UVec2, UVec4};
use wgpu::{TextureFormat, TextureUsages};

use super::{Region, TILE};
use crate::gpu::{Binding, Commands, Program, TextureSpec, Workgroups};
use crate::stage::Shot;

/// What `lib/reach.wgsl` reads. `surface` is what `lib/frame.wgsl` does.
pub(super) fn find_reach(commands: &mut Commands, surface: &[Binding], shot: &Shot, regions: &[Region]) -> Binding {
    let gpu = commands.gpu;
    let words = regions.len().div_ceil(32) as u32;
    let spec =
        TextureSpec::image("lights of tiles", (shot.size + TILE - 1) / TILE, TextureFormat::R32Uint).with_layers(words);
    if shot.lights.iter().all(|light| light.emitter.bulb().is_none()) {
        // Nothing can write to this, so it stays 0, and no light misses any tile.
        return gpu.texture(TextureSpec { size: UVec2::ONE, usage: TextureUsages::TEXTURE_BINDING, ..spec }).read();
    }
    let mut corners = [UVec4::ZERO; shadowlab_scene::MAX_LIGHTS];
    for (corners, Region { corner, size }) in corners.iter_mut().zip(regions) {
        let end = *corner + *size;
        *corners = UVec4::new(corner.x, corner.y, end.x, end.y);
    }
    let (misses, program) = (gpu.texture(spec), Program::new("passes/find_reach.wgsl"));
    let own = [gpu.upload("regions", &corners, wgpu::BufferUsages::UNIFORM).uniform(), misses.write()];
    commands.compute(&program, "find_reach", &[surface, &own], Workgroups::covering(spec.size));
    misses.read()
}
