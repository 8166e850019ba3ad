//! Spot and point lights.

use glam::Vec3;
use pollster::FutureExt;
use serde_json::json;
use shadowlab_scene::{Bulb, Emitter, Spot};

use super::*;

/// Two views of a room with a lamp in it. The lamp is off centre, so the cube's edges cross bare walls, and it is large,
/// which makes the default filter wide.
fn lit_box() -> [Rig; 2] {
    let light =
        Emitter::Point(Bulb { position: DVec3::new(0.7, 1.0, -0.9), radius: 0.3, range: 20.0, ..Bulb::default() })
            .into();
    [([-1.8, 2.0, 1.8], [2.0, 0.5, -2.0]), ([1.8, 1.0, -1.8], [-2.0, 2.0, 2.0])]
        .map(|(eye, target)| Rig::new(scene(room(), with_fov(camera(eye, target), 90.0), light)))
}

#[test]
fn a_point_light_in_a_box_shows_no_line_where_the_cubes_faces_meet() {
    for mut rig in lit_box() {
        // Every side of the box, but for a band along its own creases.
        let steps = (-85..=85).flat_map(|u| (-85..=85).map(move |v| (f64::from(u) / 100.0, f64::from(v) / 100.0)));
        let sides =
            steps.flat_map(|(u, v)| [-1.0, 1.0].map(|side| [[side, v, u], [u, side, v], [u, v, side]])).flatten();
        let points = sides.map(|point| (DVec3::from(point) + DVec3::Y) * DVec3::new(2.0, 1.5, 2.0));
        let seen: Vec<_> = points.filter(|&point| rig.pixel(point).is_some()).collect();
        assert!(seen.len() > 50_000);
        let mask = rig.mask(&Settings::default());
        assert_at(&rig, &mask, LIT, seen);
    }
}

#[test]
fn a_point_light_in_a_box_shows_no_line_in_the_boxs_creases() {
    for mut rig in lit_box() {
        let darkest = rig.mask(&Settings::default()).iter().copied().min();
        assert!(darkest >= Some(250), "{darkest:?}");
    }
}

#[test]
fn a_spot_of_ninety_degrees_casts_over_its_whole_cone() {
    let bulb = Bulb { position: DVec3::new(0.0, 2.0, 0.0), radius: 0.01, range: 20.0, ..Bulb::default() };
    let light = Emitter::Spot(Spot { bulb, direction: DVec3::NEG_Y, half_angle: 90.0 }).into();
    for degrees in [0.0, 30.0, 45.0, 60.0, 75.0, 86.0] {
        let (out, down) = f64::to_radians(degrees).sin_cos();
        let ray = DVec3::new(0.6 * out, -down, -0.8 * out);
        let landing = bulb.position + ray * (2.0 / down).min(2.0 / -ray.z.min(-1e-9));
        let ball = Mesh::sphere(0.05, 24).moved((bulb.position + ray / 2.0).as_vec3());
        let shapes = room().into_iter().chain([ball]);
        let mut rig = Rig::new(scene(shapes, camera([-1.5, 1.2, 1.0], landing.into()), light));
        let mask = rig.mask(&Settings::default());
        assert_at(&rig, &mask, DARK, [landing]);
        assert_at(&rig, &mask, LIT, [landing - DVec3::X * 0.6]);
        assert_right(&mut rig);
    }
}

/// A lamp 1 cm from a wall, and a cube of 1 cm just under it.
fn wall_lamp() -> Rig {
    let shapes = [
        Mesh::plane(200.0, 200.0),
        Mesh::block(8.0, 4.0, 0.2).moved(Vec3::Z * -0.1),
        Mesh::block(0.01, 0.01, 0.01).moved([0.0, 1.96, 0.03]),
    ];
    let light =
        Emitter::Point(Bulb { position: DVec3::new(0.0, 2.0, 0.01), radius: 0.0, range: 100.0, ..Bulb::default() })
            .into();
    Rig::new(scene(shapes, camera([0.0, 3.0, 5.0], [0.0, 1.0, 1.0]), light))
}

#[test]
fn a_lamp_a_centimetre_from_a_wall_loses_no_caster() {
    let mut rig = wall_lamp();
    assert_right(&mut rig);
    let mask = rig.mask(&Settings::default());
    assert_at(&rig, &mask, DARK, [[0.0, 0.0, 1.15]]);
}

#[test]
fn a_lamp_a_centimetre_from_a_wall_leaves_no_acne_on_it() {
    // The light grazes the wall, which is therefore not scored.
    let mut rig = wall_lamp();
    let mask = rig.mask(&Settings::default());
    let wall = (-12..=12).flat_map(|x| (1..=10).map(move |y| [f64::from(x) / 5.0 + 0.1, f64::from(y) / 4.0, 0.0]));
    assert_at(&rig, &mask, LIT, wall);
}

#[test]
fn every_lamp_of_a_level_with_36_shines_and_casts() {
    let place = |lamp: usize| [(lamp % 6) as f64 * 3.0 - 7.5, (lamp / 6) as f64 * 3.0 - 7.5];
    let lamp =
        |[x, z]: [f64; 2]| json!({"translation": [x, 2.0, z], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    let plate = |[x, z]: [f64; 2]| json!({"mesh": 0, "translation": [x + 0.4, 1.0, z], "scale": [0.25, 1.0, 0.25]});
    let json = json!({
        "nodes": (0..36).map(place).flat_map(|at| [lamp(at), plate(at)]).collect::<Vec<_>>(),
        "meshes": [{"primitives": [{"mode": 6, "attributes": {"POSITION": 0}}]}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "range": 2.8}]}},
    });
    let level = files::open_with_own_lights(json, files::square(0.0, 0.0), &[], &image::RgbaImage::new(1, 1));
    assert!(level.warnings.is_empty(), "{:?}", level.warnings);
    let mut rig = Rig::new(shadowlab_scene::Scene { cameras: vec![camera([0.0, 22.0, 0.1], [0.0; 3])], ..level });
    let mask = rig.bench.draw(&rig.view, &Settings::default()).block_on().unwrap().mask;
    for light in 0..36 {
        let ([x, z], seen) = (place(light), mask.read_image(&gpu(), light).block_on().unwrap());
        // The camera may see the plate in place of a part of its shadow.
        let darkest = (4..=12).filter_map(|step| Some(seen[rig.pixel([x + 0.1 * f64::from(step), 0.0, z])?][0])).min();
        assert_eq!(darkest, Some(DARK), "lamp {light}");
        assert_at(&rig, &seen, LIT, [[x - 0.8, 0.0, z]]);
    }
}
