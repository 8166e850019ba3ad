//! Acne, gaps and leaks.

use pollster::FutureExt;
use shadowlab_scene::Light;

use super::*;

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
    let mut rig = Rig::new(scene(shapes, camera([0.0, 1.0, 2.0], [0.0, 0.0, 0.0]), sun(170.0, 35.0, 0.53)));
    assert_right(&mut rig);
    // The first pixel of ground in front of the card.
    let mask = rig.mask(&Settings::default());
    assert_at(&rig, &mask, DARK, (-8..=8).map(|step| [f64::from(step) / 10.0, 0.0, 0.02]));
}

#[test]
fn no_light_gets_under_a_thin_card_where_a_texel_is_as_wide_as_a_pixel() {
    for elevation in [20.0, 45.0, 65.0] {
        let shapes = [Mesh::plane(20.0, 20.0), Mesh::block(2.0, 1.0, 0.001)];
        let mut rig = Rig::new(scene(shapes, camera([1.5, 2.0, 3.0], [0.0; 3]), sun(160.0, elevation, 0.53)));
        let mask = rig.mask(&settings("map.resolution=256"));
        assert_at(
            &rig,
            &mask,
            DARK,
            (-80..=80).flat_map(|x| [0.002, 0.02, 0.04].map(|z| [f64::from(x) / 100.0, 0.0, z])),
        );
    }
}

#[test]
fn the_penumbra_of_a_high_caster_lets_no_light_into_the_shadow_of_a_low_one() {
    let shapes = [
        Mesh::plane(20.0, 20.0),
        Mesh::plane(2.0, 2.0).moved([0.0, 0.3, 0.0]),
        Mesh::plane(0.3, 4.0).moved([0.0, 8.0, 0.0]),
    ];
    let mut rig = Rig::new(scene(shapes, camera([0.0, 0.25, 1.2], [0.0; 3]), sun(0.0, 90.0, 1.0)));
    // Leaving early would take one tap here, and hide what the others do.
    let mask = rig.mask(&settings("filter.leaves_early=false"));
    assert_at(&rig, &mask, DARK, (-40..=40).flat_map(|x| [-0.3, 0.0, 0.3].map(|z| [f64::from(x) / 100.0, 0.0, z])));
}

fn assert_room_is_dark(light: Light) {
    for [x, z] in [[-2.0, -2.0], [2.0, -2.0], [-2.0, 2.0], [2.0, 2.0]] {
        let mut rig = Rig::new(scene(room(), camera([-0.75 * x, 1.5, -0.75 * z], [x, 1.5, z]), light));
        assert!([0.0, 3.0].iter().all(|&y| rig.pixel([x, y, z]).is_some()));
        let lightest = rig.mask(&Settings::default()).iter().copied().max();
        assert!(lightest < Some(3), "{lightest:?} towards {x}, {z} under {light:?}");
    }
}

#[test]
fn a_closed_room_is_dark_into_its_corners() {
    assert_room_is_dark(sun(-130.0, 40.0, 0.53));
}

#[test]
fn a_closed_room_is_dark_under_a_low_or_a_high_sun() {
    for (azimuth, elevation) in [(100.0, 3.0), (15.0, 10.0), (70.0, 75.0), (45.0, 85.0)] {
        assert_room_is_dark(sun(azimuth, elevation, 0.53));
    }
}

#[test]
fn a_coarse_smooth_sphere_has_no_teeth_along_its_terminator() {
    let ball = scene([Mesh::sphere(1.0, 12)], camera([0.0, 0.0, 3.0], [0.0; 3]), sun(80.0, 25.0, 0.53));
    let mut rig = Rig::new(ball);
    let drawn = rig.bench.draw(&rig.view, &Settings::default()).block_on().unwrap();
    let picture = rig.bench.lit(&rig.view, &drawn.mask, &Default::default()).block_on().unwrap();
    let steps = (66..126)
        .flat_map(|x| (42..102).map(move |y| (x, y)))
        .map(|(x, y)| picture[(x, y)][1].abs_diff(picture[(x + 1, y)][1]));
    assert!(steps.max() < Some(12));
}
