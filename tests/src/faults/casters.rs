//! Casters that are easily lost or misdrawn.

use glam::{DAffine3, Vec3};
use image::{Rgba, RgbaImage};
use shadowlab_scene::{Builder, Wrap};

use super::*;

#[test]
fn a_mirrored_or_squashed_node_is_as_the_same_shape_baked() {
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(10.0, 0.1, 1.0)] {
        let shape = Mesh::sphere(0.6, 16).moved([0.3, 2.0, 0.0]);
        let [baked, placed] = [(shape.clone().scaled(scale), Vec3::ONE), (shape, scale)].map(|(shape, scale)| {
            let mut builder = Builder::new("test");
            let model = builder.model([shape]);
            builder.place(&model, DAffine3::from_scale(scale.into()));
            builder
                .add(Mesh::plane(30.0, 30.0))
                .camera(camera([0.0, 5.0, 5.0], [0.0; 3]))
                .light(sun(-140.0, 40.0, 0.53));
            builder.finish()
        });
        for assignments in ["", "savings.coarseness=0", "bias=back-faces"] {
            let [baked, placed] = [&baked, &placed].map(|scene| Rig::new(scene.clone()).mask(&settings(assignments)));
            assert!(difference(&baked, &placed) < 0.05, "{scale} {assignments}");
        }
    }
}

#[test]
fn a_tower_far_behind_the_camera_keeps_its_shadow_as_the_camera_turns() {
    let shapes = [Mesh::plane(2000.0, 2000.0), Mesh::block(8.0, 60.0, 8.0).moved([0.0, 0.0, 300.0])];
    for degrees in [0.0, 20.0, 45.0, 90.0, 135.0, 180.0, 270.0] {
        let (across, along) = f64::to_radians(degrees).sin_cos();
        let target = [12.0 * across, 0.0, -12.0 * along];
        let camera = with_fov(camera([0.0, 16.0, 0.0], target), 90.0);
        let mut rig = Rig::new(scene(shapes.clone(), camera, sun(0.0, 5.0, 0.53)));
        let mask = rig.mask(&Settings::default());
        assert_at(&rig, &mask, DARK, [[0.0; 3]]);
        assert_at(&rig, &mask, LIT, [[8.0_f64.copysign(across), 0.0, target[2]]]);
        // The sun is too low for the ground to be scored, so all that is outside the penumbra is compared.
        let truth = rig.truth();
        let wrong = mask.iter().zip(truth.iter()).filter(|(a, b)| [DARK, LIT].contains(b) && a.abs_diff(**b) > 5);
        assert_eq!(wrong.count(), 0, "at {degrees}°");
    }
}

#[test]
fn a_long_beam_through_the_lights_near_plane_casts_a_straight_shadow() {
    // It rises at 30° along x, from a little over the ground, so nearly all of it is above every receiver.
    let beam = Mesh::cuboid([-20.0, 0.0, -0.5], [620.0, 0.5, 0.5]).turned(Vec3::Z, 30.0).moved([0.0, 11.0, 0.0]);
    assert_eq!(beam.indices.len(), 12 * 3);
    let shapes = [Mesh::plane(2000.0, 2000.0), beam];
    let mut rig = Rig::new(scene(shapes, camera([0.0, 4.0, 7.0], [0.0; 3]), sun(90.0, 60.0, 0.0)));
    assert_right(&mut rig);
    for assignments in ["", "filter=pcf map.depth_range=receivers"] {
        let mask = rig.mask(&settings(assignments));
        for (z, expected) in [(-0.65, LIT), (-0.35, DARK), (0.35, DARK), (0.65, LIT)] {
            assert_at(&rig, &mask, expected, (-4..=4).map(|x| [f64::from(x), 0.0, z]));
        }
    }
}

#[test]
fn a_one_sided_quad_with_its_back_to_the_light_casts() {
    let shapes = [Mesh::plane(12.0, 12.0), Mesh::plane(2.0, 2.0).turned(Vec3::X, 180.0).moved([0.0, 2.0, 0.0])];
    let scene = scene(shapes, camera([0.0, 1.5, 5.0], [0.0; 3]), sun(0.0, 90.0, 0.53));
    assert!(!scene.materials[0].double_sided);
    let mut rig = Rig::new(scene);
    assert_right(&mut rig);
    let mask = rig.mask(&Settings::default());
    assert_at(&rig, &mask, DARK, [[0.0; 3], [0.8, 0.0, 0.8]]);
}

#[test]
fn a_cut_out_casts_its_holes_under_each_kind_of_wrap() {
    for wrap in [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp] {
        let mut builder = Builder::new("test");
        let image = RgbaImage::from_fn(64, 64, |x, y| Rgba([255, 255, 255, if x < 20 || y > 50 { 110 } else { 0 }]));
        let texture = Some(builder.texture(image, wrap));
        let material =
            builder.material(shadowlab_scene::Material { texture, alpha_cutoff: Some(0.3), ..Default::default() });
        // It is one-sided, and has its back to the light.
        let mut sheet = Mesh::plane(3.0, 3.0).turned(Vec3::X, 180.0).moved([0.0, 1.0, 0.0]).of(material);
        sheet.uvs.iter_mut().for_each(|uv| *uv = *uv * 2.5 - 0.7);
        builder
            .add_all([sheet, Mesh::plane(12.0, 12.0)])
            .camera(camera([0.0, 5.0, 3.0], [0.0; 3]))
            .light(sun(0.0, 70.0, 0.53));
        assert_right(&mut Rig::new(builder.finish()));
    }
}

#[test]
fn degenerate_triangles_spread_nothing() {
    let flat =
        Mesh { positions: vec![Vec3::Y; 3], normals: vec![Vec3::ZERO; 3], indices: vec![0, 1, 2], ..Mesh::default() };
    let mut scene = yard(sun(-140.0, 40.0, 0.53));
    scene.meshes.iter_mut().for_each(|mesh| mesh.normals.fill(Vec3::ZERO));
    scene.instances.push(shadowlab_scene::Instance { mesh: scene.meshes.len(), world_from_mesh: DAffine3::IDENTITY });
    scene.instances.push(shadowlab_scene::Instance { mesh: 0, world_from_mesh: DAffine3::from_scale(DVec3::ZERO) });
    scene.meshes.push(flat);
    let mut rig = Rig::new(scene);
    assert_right(&mut rig);
    for filter in ["vsm", "esm filter.exponent=500", "evsm", "msm"] {
        let blurred = settings(&format!("filter={filter} map.resolution=512"));
        assert!(rig.mask(&blurred).contains(&LIT) && rig.score(&blurred).error < 0.6, "{filter}");
    }
}
