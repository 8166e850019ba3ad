//! Each kind of glass, on a plain ground.

use glam::Vec3;

use super::view;
use crate::{Builder, Glass, Material, Mesh, Sun};

const BAR: f32 = 0.03;

fn stained(colour: u32) -> Material {
    Material { glass: Some(Glass::transmitting(1.0)), double_sided: true, ..Material::painted(colour) }
}

fn smoked(alpha: f32) -> Material {
    let mut material = Material { glass: Some(Glass::BLENDED), double_sided: true, ..Material::painted(0x30343c) };
    (material.base_colour.w, material.alpha_cutoff, material.is_blended) = (alpha, Some(0.5), true);
    material
}

pub fn fill(builder: &mut Builder) {
    let iron = builder.paint(0x3a3f46);
    let [ruby, amber, blue] = [0xf0505a, 0xffc850, 0x5aa0ff].map(stained);
    builder.add(Mesh::plane(60.0, 60.0));

    // A screen of six panes between posts.
    let panes = [smoked(0.3), smoked(0.7), stained(0xf4fbf8), ruby.clone(), amber.clone(), blue.clone()];
    let post = |x: f32| Mesh::block(2.0 * BAR, 1.9, 2.0 * BAR).moved([x, 0.0, -3.0]).of(iron);
    for (column, material) in panes.into_iter().enumerate() {
        let (left, material) = (column as f32 - 3.0, builder.material(material));
        let corners = [[0.0, 0.3], [1.0, 0.3], [1.0, 1.8], [0.0, 1.8]].map(|[x, y]| Vec3::new(left + x, y, -3.0));
        builder.add_all([Mesh::polygon(&corners).of(material), post(left)]);
    }
    builder.add(post(3.0));

    // The table takes the colour of the pane above it, and the ground that of both.
    let middle = Vec3::new(-1.6, 0.0, 1.2);
    for (material, height, side) in [(amber, 1.3, 1.5), (blue, 0.25, 1.9)] {
        let material = builder.material(material);
        builder.add(Mesh::plane(side, side).moved(middle + Vec3::Y * height).of(material));
    }
    builder.add(Mesh::block(0.8, 0.04, 0.8).moved(middle + Vec3::new(0.15, 0.7, 0.45)));
    builder.add(Mesh::block(2.0 * BAR, 1.3, 2.0 * BAR).moved(middle + Vec3::Z * 0.1).of(iron));
    let ruby = builder.material(ruby);
    builder.add(Mesh::sphere(0.45, 32).moved([1.7, 0.45, 1.4]).of(ruby));
    builder.camera(view([1.0, 6.0, 8.0], [0.2, 0.2, -0.1], 36.0)).light(Sun::default().placed_at(-160.0, 45.0));
}
