//! Faults that people hit. Under the default settings, with no tuning, each set-up agrees with the ray tracer.

use glam::{DAffine3, DVec3, UVec2, Vec3};
use image::{Rgba, RgbaImage};
use shadowlab_lab::{Cause, Experiment};
use shadowlab_renderer::Settings;
use shadowlab_scene::{Builder, Bulb, Emitter, Lens, Mesh, Orthographic, Perspective, Scene, Wrap};

use crate::support::*;

/// There is a shadow to get right, and only its edges are off.
#[track_caller]
fn assert_right(rig: &mut Rig) {
    let score = rig.score(&Settings::default());
    let truth = rig.truth();
    assert!(truth.iter().filter(|lit| **lit < 10).count() > 100, "there is no shadow");
    let faults = [Cause::Acne, Cause::Detached, Cause::Leak, Cause::Outside].map(|cause| score.of(cause));
    assert!(score.error < 0.6 && faults.iter().sum::<f64>() < 0.1, "{score:?}");
}

#[test]
fn level_ground_is_wholly_lit_under_any_sun() {
    for elevation in [90.0, 60.0, 20.0, 7.0] {
        let mut rig = Rig::new(scene(
            [Mesh::plane(200.0, 200.0)],
            camera([0.0, 2.0, 8.0], [0.0, 0.0, 0.0]),
            sun(40.0, elevation, 0.53),
        ));
        assert_eq!(rig.mask(&Settings::default()).iter().min(), Some(&255), "{elevation}°");
    }
}

#[test]
fn the_shadow_of_a_thin_card_touches_its_foot() {
    let shapes = [Mesh::plane(20.0, 20.0), Mesh::block(2.0, 1.0, 0.001)];
    assert_right(&mut Rig::new(scene(shapes, camera([0.0, 1.0, 2.0], [0.0, 0.0, 0.0]), sun(170.0, 35.0, 0.53))));
}

#[test]
fn a_closed_room_is_dark_into_its_corners() {
    let wall = |low: [f32; 3], high: [f32; 3]| Mesh::cuboid(low, high);
    let walls = [-2.02, 2.0].into_iter().flat_map(|at| {
        [wall([at, 0.0, -2.02], [at + 0.02, 3.0, 2.02]), wall([-2.02, 0.0, at], [2.02, 3.0, at + 0.02])]
    });
    let shapes = walls.chain([Mesh::plane(30.0, 30.0), wall([-2.02, 3.0, -2.02], [2.02, 3.02, 2.02])]);
    let mut rig = Rig::new(scene(shapes, camera([1.5, 1.5, 1.5], [-2.0, 0.5, -2.0]), sun(-130.0, 40.0, 0.53)));
    assert!(rig.mask(&Settings::default()).iter().max() < Some(&3));
}

fn transformed(mut scene: Scene, by: DAffine3) -> Scene {
    scene.instances.iter_mut().for_each(|instance| instance.world_from_mesh = by * instance.world_from_mesh);
    let camera = &mut scene.cameras[0];
    (camera.eye, camera.target) = (by.transform_point3(camera.eye), by.transform_point3(camera.target));
    scene
}

#[test]
fn neither_scale_nor_distance_from_the_origin_changes_the_picture() {
    let scene = yard(sun(-140.0, 40.0, 0.53));
    let plain = Rig::new(scene.clone()).mask(&Settings::default());
    let scales = [0.001, 10_000.0].map(|scale| DAffine3::from_scale(DVec3::splat(scale)));
    for by in scales.into_iter().chain([DAffine3::from_translation(DVec3::new(1e6, 3e5, -1e6))]) {
        let mut rig = Rig::new(transformed(scene.clone(), by));
        assert!(difference(&rig.mask(&Settings::default()), &plain) < 0.15, "{by}");
        assert_right(&mut rig);
    }
}

#[test]
fn a_mirrored_or_squashed_node_is_as_the_same_shape_baked() {
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(4.0, 0.1, 1.0)] {
        let shape = Mesh::sphere(0.6, 16).moved([0.3, 2.0, 0.0]);
        let [baked, placed] = [(shape.clone().scaled(scale), Vec3::ONE), (shape, scale)].map(|(shape, scale)| {
            let mut builder = Builder::new("test");
            let model = builder.model([shape]);
            builder.place(&model, DAffine3::from_scale(scale.into()));
            builder
                .add(Mesh::plane(12.0, 12.0))
                .camera(camera([0.0, 5.0, 5.0], [0.0; 3]))
                .light(sun(-140.0, 40.0, 0.53));
            builder.finish()
        });
        for assignments in ["savings.coarseness=0", "bias=back-faces"] {
            let [baked, placed] = [&baked, &placed].map(|scene| Rig::new(scene.clone()).mask(&settings(assignments)));
            assert!(difference(&baked, &placed) < 0.05, "{scale} {assignments}");
        }
    }
}

#[test]
fn a_tall_caster_far_behind_the_camera_casts_a_long_straight_shadow() {
    let shapes = [Mesh::plane(1000.0, 1000.0), Mesh::block(3.0, 60.0, 3.0).moved([0.0, 0.0, 300.0])];
    let mut camera = camera([4.0, 3.0, 0.0], [0.0, 0.0, -12.0]);
    camera.lens = Lens::Perspective(Perspective { fov: 100.0 });
    assert_right(&mut Rig::of(scene(shapes, camera, sun(0.0, 7.0, 0.0)), &Experiment::default(), UVec2::new(448, 126)));
}

#[test]
fn any_lens_and_any_angle_to_the_light_will_do() {
    let mut orthographic = yard(sun(-140.0, 40.0, 0.53));
    orthographic.cameras[0].lens = Lens::Orthographic(Orthographic { height: 7.0 });
    assert_right(&mut Rig::new(orthographic));
    for eye in [[0.0, 9.0, 0.0], [0.0, 3.0, 7.0]] {
        let mut rig = Rig::new(Scene { cameras: vec![camera(eye, [0.0; 3])], ..yard(sun(0.0, 90.0, 0.53)) });
        for projection in ["sdsm", "cascades", "lispsm", "virtual"] {
            assert!(rig.score(&settings(&format!("projection={projection}"))).error < 0.6, "{projection} from {eye:?}");
        }
    }
}

#[test]
fn a_small_thing_on_a_vast_ground_is_sharp() {
    let shapes = [Mesh::plane(1e5, 1e5), Mesh::block(1.0, 1.0, 1.0)];
    assert_right(&mut Rig::new(scene(shapes, camera([1.0, 1.5, 4.0], [0.0, 0.5, 0.0]), sun(-120.0, 35.0, 0.53))));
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
fn a_lamp_a_centimetre_from_a_wall_has_no_acne_and_loses_no_caster() {
    let shapes = [
        Mesh::plane(20.0, 20.0),
        Mesh::block(8.0, 4.0, 0.2).moved([0.0, 0.0, -0.1]),
        Mesh::block(0.01, 0.01, 0.01).moved([0.0, 1.96, 0.03]),
    ];
    let light = Emitter::Point(Bulb { position: DVec3::new(0.0, 2.0, 0.01), radius: 0.0, range: 100.0 }).into();
    assert_right(&mut Rig::new(scene(shapes, camera([0.0, 3.0, 5.0], [0.0, 0.0, 1.0]), light)));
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
    assert!(rig.score(&settings("filter=evsm")).error < 0.6);
}

#[test]
fn a_coarse_smooth_sphere_has_no_teeth_along_its_terminator() {
    let ball = scene([Mesh::sphere(1.0, 12)], camera([0.0, 0.0, 3.0], [0.0; 3]), sun(80.0, 25.0, 0.53));
    let mut rig = Rig::new(ball);
    let drawn = rig.bench.draw(&rig.view, &Settings::default()).unwrap();
    let picture = rig.bench.lit(&rig.view, &drawn.mask, &Default::default()).unwrap();
    let steps = (66..126)
        .flat_map(|x| (42..102).map(move |y| (x, y)))
        .map(|(x, y)| picture[(x, y)][1].abs_diff(picture[(x + 1, y)][1]));
    assert!(steps.max() < Some(12));
}
