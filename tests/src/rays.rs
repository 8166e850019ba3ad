//! Traced and hybrid shadows, against the closed form and the truth.

use glam::{DVec3, Vec3};
use pollster::FutureExt;
use shadowlab_lab::{Cause, Progress, Show};
use shadowlab_renderer::{Effort, Shot};
use shadowlab_scene::{Builder, Camera, Lens, Light, Mesh, Orthographic, Scene};

use crate::glass::{blended, stained};
use crate::limits::NO_SHADOW;
use crate::penumbras::disc_before;
use crate::support::*;

const RAYS: &str = "method=rays";
const HYBRID: &str = "method=hybrid filter=basic projection=one-map map.resolution=256 lamps.resolution=64";

fn soft_lights() -> [Light; 3] {
    let [_, mut spot, mut point] = hard_lights();
    [&mut spot, &mut point].into_iter().for_each(|lamp| lamp.emitter.bulb_mut().unwrap().radius = 0.3);
    [sun(-140.0, 50.0, 6.0), spot, point]
}

/// Straight down on some metres of ground, from under whatever casts.
fn from_above(height: f64) -> Camera {
    Camera { lens: Lens::Orthographic(Orthographic { height }), ..Camera::looking(DVec3::Y * 0.1, DVec3::ZERO) }
}

#[test]
fn a_penumbra_has_its_closed_form_and_the_denoiser_earns_its_keep() {
    let (height, sun_size, seen) = (5.0, 4.0f64, 1.0);
    let radius = height * (sun_size / 2.0).to_radians().tan();
    let roof = Mesh::plane(10.0, 10.0).moved([-5.0, height as f32, 0.0]);
    let mut rig = Rig::new(scene([Mesh::plane(10.0, 10.0), roof], from_above(seen), sun(0.0, 90.0, sun_size)));
    let mut error_of = |assignments: &str| {
        let off = |(x, _, drawn): (u32, u32, &image::Luma<u8>)| {
            let place = (f64::from(x) + 0.5 - f64::from(SIZE.x) / 2.0) * seen / f64::from(SIZE.y);
            (f64::from(drawn[0]) / 255.0 - disc_before(place / radius)).abs()
        };
        100.0 * rig.mask(&settings(assignments)).enumerate_pixels().map(off).sum::<f64>()
            / f64::from(SIZE.element_product())
    };
    for method in [RAYS, HYBRID] {
        let [usual, noisy, single, half] = ["", "method.denoises=false", "method.count=1", "method.resolution=half"]
            .map(|change| error_of(&format!("{method} {change}")));
        // A hard edge is off by 5.5, and a penumbra a tenth too wide by 0.55.
        assert!(usual < 0.25 && noisy > 4.0 * usual && single < 0.5 && half < 0.5, "{usual} {noisy} {single} {half}");
    }
}

#[test]
fn every_light_is_traced_nearly_as_the_truth_is_and_a_hard_one_exactly() {
    for (lights, limit) in [(hard_lights(), 0.005), (soft_lights(), 0.2)] {
        let mut rig = Rig::new(Scene { lights: lights.into(), ..yard(lights[0]) });
        assert!(rig.score(&settings(NO_SHADOW)).error > 4.0);
        for method in [RAYS, HYBRID] {
            let [full, half] =
                ["full", "half"].map(|at| rig.score(&settings(&format!("{method} method.resolution={at}"))).error);
            assert!(full < limit && half > full && half < 0.6, "{method}: {full} {half}");
        }
    }
}

#[test]
fn a_hybrid_keeps_wires_that_its_map_has_lost_and_traces_little_else() {
    let mut builder = Builder::new("wires");
    builder.add(Mesh::plane(400.0, 400.0)).camera(from_above(3.0)).light(sun(0.0, 90.0, 0.0));
    // Each is a pixel and a half wide, and a fiftieth of a texel.
    for (turn, x) in [(0.0, -1.3), (90.0, 0.0), (45.0, 0.6), (-20.0, 1.2)] {
        let mut wire = Mesh::plane(0.03, 20.0);
        let placed = |corner: &Vec3| corner.rotate_y(f32::to_radians(turn)) + Vec3::new(x, 2.0, 0.2);
        wire.positions = wire.positions.iter().map(placed).collect();
        builder.add(wire);
    }
    let mut rig = Rig::new(builder.finish());
    let coarse = "filter=basic projection=one-map projection.fit=scene map.resolution=256";
    let [map, hybrid] = ["maps", "hybrid"].map(|method| rig.score(&settings(&format!("{coarse} method={method}"))));
    assert!(map.too_light > 0.9 * map.true_shadow && hybrid.error < 0.03 * map.true_shadow, "{map:?} {hybrid:?}");

    let drawn = rig.bench.draw(&rig.view, &settings(&format!("{coarse} method=hybrid"))).block_on().unwrap();
    let effort_at = |point: [f64; 3]| {
        rig.bench.inspect(&rig.view, &drawn, 0, rig.pixel(point).unwrap().into()).block_on().unwrap().rays.unwrap()
    };
    let (effort, gap) = effort_at([-1.3, 0.0, -1.0]);
    assert!(effort == Effort::OneRay && (gap - 2.0).abs() < 0.04, "{effort:?} {gap}");
    assert_eq!(effort_at([-1.85, 0.0, -1.0]), (Effort::SettledByMap, 0.0));
}

#[test]
fn rays_pass_through_holes_and_take_the_colour_of_glass() {
    let mut builder = Builder::new("panes");
    builder.add(Mesh::plane(16.0, 16.0)).camera(from_above(4.0)).light(sun(0.0, 90.0, 2.0));
    let hole = shadowlab_scene::Material { glass: None, ..blended(0.2) };
    for (material, x) in [(blended(0.7), -1.7), (stained(Vec3::new(0.9, 0.3, 0.3)), 0.0), (hole, 1.7)] {
        let material = builder.material(material);
        builder.add(Mesh::plane(1.2, 2.0).moved([x, 2.0, 0.0]).of(material));
    }
    let mut rig = Rig::new(builder.finish());
    for method in [RAYS, HYBRID, "method=rays method.resolution=half"] {
        let mask = rig.mask(&settings(method));
        for (x, expected) in [(-1.7, 0.3), (0.0, 0.5), (1.7, 1.0)] {
            let lit = f64::from(mask[rig.pixel([x, 0.0, 0.0]).unwrap()][0]) / 255.0;
            assert!((lit - expected).abs() < 0.01, "{method}: {lit} at {x}");
        }
        let [drawn, truth] = [Show::Lit, Show::Truth].map(|show| {
            let picture = rig.bench.render(&experiment(method), SIZE, show, 0, Progress::IGNORED).block_on().unwrap();
            picture.to_rgb8()[rig.pixel([0.0; 3]).unwrap()]
        });
        assert!(drawn[0] > drawn[1] + 20 && (0..3).all(|at| drawn[at].abs_diff(truth[at]) < 3), "{drawn:?} {truth:?}");
    }
}

#[test]
fn refitted_trees_cast_what_meshes_frozen_in_that_pose_do_and_the_refit_is_timed() {
    let walker = Scene { lights: vec![sun(-140.0, 50.0, 0.0)], ..built_in("walker") };
    let mut frames = Frames::of(walker.clone());
    for time in [0.4, 3.3, 6.1] {
        let (view, drawn) = frames.next(&Shot { time, ..frames.first.clone() }, &settings("method=rays temporal=off"));
        let (stage, mut frozen) = (frames.bench.stage(), Scene { animation: Default::default(), ..walker.clone() });
        frozen.instances = stage.instances().to_vec();
        for (index, mesh) in frozen.meshes.iter_mut().enumerate() {
            (mesh.positions, mesh.skin, mesh.morphs) =
                (stage.read_positions(&gpu(), index).block_on().unwrap(), vec![], vec![]);
        }
        let mut still = Rig::new(frozen);
        let error = difference(&grey(&drawn), &still.truth());
        // Normals that are not deformed leave a few other pixels unreached.
        assert!(error < 0.15 && still.score(&settings(NO_SHADOW)).error > 2.0, "{error} at {time}");
        let again = frames.still(&view, &settings(RAYS));
        assert!([drawn, again].iter().all(|drawn| drawn.timings.passes.iter().any(|(name, _)| name == "refit")));
    }
}

#[test]
fn memory_has_the_trees_once_and_one_light_can_have_rays_alone() {
    let lights = named(soft_lights());
    let with_ball = |sides: u32| {
        let shapes = [Mesh::plane(12.0, 12.0), Mesh::sphere(1.0, sides).moved([0.0, 1.5, 0.0])];
        Rig::new(Scene { lights: lights.clone(), ..scene(shapes, camera([0.5, 6.0, 6.0], [0.0; 3]), lights[0]) })
    };
    let (mut plain, mut fine) = (with_ball(8), with_ball(200));
    let [few, many] = [&mut plain, &mut fine]
        .map(|rig| rig.bench.draw(&rig.view, &settings(RAYS)).block_on().unwrap().shadows.memory_bytes());
    let each_triangle = (many - few) / fine.bench.stage().scene().triangle_count();
    assert!((24..64).contains(&each_triangle), "{each_triangle}");

    let mut mixed = settings("filter=basic projection=one-map map.resolution=256 lamps.resolution=64");
    mixed.set_for(&lights[1], "method", "rays").unwrap();
    plain.truth();
    let drawn = plain.bench.draw(&plain.view, &mixed).block_on().unwrap();
    let errors = [0, 1, 2].map(|light| plain.bench.score(&plain.view, &drawn, light).block_on().unwrap().error);
    assert!(errors[1] < 0.5 * errors[0].min(errors[2]), "{errors:?}");
}

#[test]
fn history_averages_the_noise_of_rays_away() {
    let (mut frames, noisy) =
        (Frames::of(yard(soft_lights()[0])), settings("method=rays method.count=4 method.denoises=false"));
    let shot = frames.first.clone();
    let (mut view, last) = (0..16).map(|_| frames.next(&shot, &noisy)).last().unwrap();
    let first = frames.still(&view, &noisy);
    let [before, after] = [first, last].map(|drawn| frames.error(&mut view, &drawn));
    assert!(after < 0.5 * before, "{before} then {after}");
}

#[test]
fn the_error_of_rays_has_causes_of_its_own() {
    let mut rig = Rig::new(yard(soft_lights()[0]));
    assert_eq!(rig.causes(&settings("method=rays method.count=2 method.denoises=false")).main(), Some(Cause::FewRays));
    let mut rig = Rig::new(yard(hard_lights()[0]));
    assert_eq!(rig.causes(&settings("method=rays method.resolution=half")).main(), Some(Cause::Untraced));
}

#[test]
fn marching_the_map_draws_overlapping_penumbras_better_than_one_average_depth_does() {
    // Slats near the ground, in the penumbra of a roof.
    let slats = (0..5u8).map(|place| Mesh::plane(4.0, 0.1).moved([0.0, 0.2, 0.2 * f32::from(place) - 0.4]));
    let others = [Mesh::plane(10.0, 10.0), Mesh::plane(10.0, 10.0).moved([-5.0, 5.0, 0.0])];
    let mut rig = Rig::new(scene(slats.chain(others), from_above(1.0), sun(0.0, 90.0, 4.0)));
    let [pcss, marched] =
        ["pcss filter.penumbras=capped filter.taps=64", "march filter.rays=64 filter.steps=16"].map(|filter| {
            rig.score(&settings(&format!("filter={filter} filter.widest=48 projection.count=1 map.resolution=256")))
                .error
        });
    assert!(marched < 0.7 * pcss, "{pcss} {marched}");
}
