//! Cameras, scales and angles that upset the fitting of maps.

use glam::{DAffine3, UVec2};
use pollster::FutureExt;
use shadowlab_lab::{Experiment, Standing};
use shadowlab_scene::{Orthographic, Scene};

use super::*;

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
fn edges_stay_put_while_the_camera_creeps() {
    for scene in [yard(sun(-140.0, 40.0, 0.0)), built_in("shapes"), built_in("layers")] {
        let mut rig = Rig::new(scene);
        let [steady, crawling] = ["temporal=off keeping=off", "projection=cascades projection.fit=tight"]
            .map(|assignments| rig.crawl(&settings(assignments)));
        assert!(steady < 0.005 && steady < crawling / 10.0, "{steady} against {crawling}");
    }
}

#[test]
fn a_long_shadow_crosses_every_cascade_of_a_very_wide_view_with_no_gap_or_border() {
    let shapes = [Mesh::plane(1000.0, 1000.0), Mesh::cuboid([-400.0, 6.0, -400.0], [0.0, 6.1, 10.0])];
    let camera = with_fov(camera([0.0, 2.0, 0.0], [0.0, 0.0, -8.0]), 100.0);
    let mut rig = Rig::of(scene(shapes, camera, sun(0.0, 60.0, 0.0)), &Experiment::default(), UVec2::new(640, 180));
    assert_right(&mut rig);
    let (mask, drawn) =
        (rig.mask(&Settings::default()), rig.bench.draw(&rig.view, &Settings::default()).block_on().unwrap());
    // The shadow's edge runs up the middle of the picture, from the bottom to the horizon.
    let rows = rig.pixel([0.0, 0.0, -150.0]).unwrap().1 + 1..180;
    for (columns, expected) in [(0..317, DARK), (323..640, LIT)] {
        let wrong = |&(x, y): &(u32, u32)| mask[(x, y)][0].abs_diff(expected) > 5;
        assert_eq!(rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y))).find(wrong), None);
    }
    let inspect = |y| rig.bench.inspect(&rig.view, &drawn, 0, UVec2::new(320, y)).block_on().unwrap();
    let [near, far] = [rows.end - 1, rows.start].map(inspect);
    assert!(near.standing == Standing::InMap && near.layer == 0 && far.layer >= 2, "{} {}", near.layer, far.layer);
}

#[test]
fn an_orthographic_camera_is_as_good_as_a_perspective_one() {
    let perspective = yard(sun(-140.0, 40.0, 0.53));
    let mut orthographic = perspective.clone();
    orthographic.cameras[0].lens = Lens::Orthographic(Orthographic { height: 8.0 });
    let [perspective, orthographic] = [perspective, orthographic].map(|scene| assert_right(&mut Rig::new(scene)));
    assert!(orthographic < 1.5 * perspective, "{orthographic} against {perspective}");
}

#[test]
fn a_small_thing_is_as_sharp_on_a_vast_ground_as_on_a_small_one() {
    // The second view takes in the horizon.
    for eye in [[1.0, 3.5, 3.0], [1.0, 1.5, 4.0]] {
        let mut rigs = [20.0, 1e5].map(|side| {
            let shapes = [Mesh::plane(side, side), Mesh::block(1.0, 1.0, 1.0)];
            Rig::new(scene(shapes, camera(eye, [0.0, 0.5, 0.0]), sun(-120.0, 35.0, 0.53)))
        });
        assert_right(&mut rigs[1]);
        // Rays start farther from so large a triangle, which moves the traced edges. So one truth judges both.
        let truth = rigs[0].truth();
        let [small, vast] = rigs.map(|mut rig| difference(&rig.mask(&Settings::default()), &truth));
        assert!(vast < small + 0.04, "{vast} against {small} from {eye:?}");
    }
}

#[test]
fn the_camera_may_look_along_the_light_or_against_it() {
    // Looking up, the camera sees the slopes of four steep hills, and the plate shades part of them.
    let hills =
        [[3.0, 0.0], [-3.0, 0.0], [0.0, 3.0], [0.0, -3.0]].map(|[x, z]| Mesh::cone(2.0, 6.0, 48).moved([x, 0.0, z]));
    let shapes = [&hills[..], &[Mesh::plane(30.0, 30.0), Mesh::plane(2.0, 12.0).moved([1.5, 8.0, 0.0])]].concat();
    for (eye, target) in [([0.0, 7.5, 0.0], [0.0; 3]), ([0.0, 0.5, 0.0], [0.0, 8.0, 0.0]), ([6.0, 7.0, 7.0], [0.0; 3])]
    {
        let camera = with_fov(camera(eye, target), 100.0);
        let [mut down, mut nearly] = [DVec3::NEG_Y, DVec3::new(-1e-4, -1.0, 1e-4)].map(|direction| {
            Rig::new(scene(shapes.clone(), camera, shadowlab_scene::Sun { direction, size: 0.53 }.into()))
        });
        assert_right(&mut down);
        assert!(difference(&down.mask(&Settings::default()), &nearly.mask(&Settings::default())) < 0.2, "{eye:?}");
    }
    let slanting = shadowlab_scene::Sun { direction: DVec3::new(0.0, -6.0, -8.0), size: 0.53 }.into();
    let mut along = Rig::new(Scene { cameras: vec![camera([0.0, 6.0, 8.0], [0.0; 3])], ..yard(slanting) });
    assert!(along.score(&Settings::default()).error < 0.1);
}

#[test]
fn every_projection_takes_a_sun_that_is_straight_overhead() {
    for eye in [[0.0, 9.0, 0.0], [0.0, 3.0, 7.0]] {
        let mut rig = Rig::new(Scene { cameras: vec![camera(eye, [0.0; 3])], ..yard(sun(0.0, 90.0, 0.53)) });
        for projection in ["sdsm", "cascades", "lispsm", "virtual"] {
            let settings = settings(&format!("projection={projection}"));
            assert!(!can_draw(&settings) || rig.score(&settings).error < 0.6, "{projection} from {eye:?}");
        }
    }
}
