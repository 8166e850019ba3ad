//! The real shaders against closed forms.

use std::f64::consts::PI;

use glam::{DVec3, UVec2};
use image::GrayImage;
use pollster::FutureExt;
use shadowlab_lab::Experiment;
use shadowlab_renderer::gpu::{Program, Workgroups};
use shadowlab_scene::{Bulb, Camera, Emitter, Lens, Light, Mesh, Orthographic, Scene, Sun};
use wgpu::BufferUsages;

use crate::support::*;

/// What a prefiltered technique makes of two occluder depths, with a share of the second, for a receiver's depth.
fn resolved(assignments: &str, [first, second, share, receiver]: [f32; 4]) -> f32 {
    const HARNESS: &str = "
        @group(0) @binding(0) var<storage, read_write> trial: vec4f;
        @compute @workgroup_size(1) fn run_trial() {
            trial.x = resolve(blend(encode(trial.x, 1.0), encode(trial.y, 1.0), trial.z, 1.0), trial.w, 1.0);
        }";
    let (gpu, recipe) = (gpu(), settings(assignments).filter.recipe());
    let program = Program::from_text((recipe.plain_program().source().replace("//!include", "//") + HARNESS).into());
    let trial = gpu.upload("trial", &[first, second, share, receiver], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let numbers = vec![gpu.upload("numbers", &recipe.uniform(), BufferUsages::UNIFORM).uniform(); 6];
    let run = gpu.run(|commands| {
        commands.compute(&program, "run_trial", &[&[trial.write()], &numbers], Workgroups::ONE);
        shadowlab_renderer::Result::<()>::Ok(())
    });
    run.and_then(|_| gpu.read_value(&trial).block_on()).unwrap()
}

const CASES: [[f32; 4]; 3] = [[0.1, 0.6, 0.5, 0.7], [0.5, 0.5, 0.0, 0.505], [0.3, 0.6, 0.1, 0.5]];

#[test]
fn vsm_and_esm_give_their_known_values() {
    let vsm = "filter=vsm filter.bleed_reduction=0 filter.least_variance=1e-6";
    for (filter, expected) in [
        (vsm, [0.338, 0.038, 0.219]),
        ("filter=esm filter.exponent=80", [0.0, 0.670, 1.0]),
        ("filter=esm filter.exponent=80 filter.blur=exponential", [0.0, 0.670, 1.0]),
    ] {
        for (case, expected) in CASES.into_iter().zip(expected) {
            assert!((resolved(filter, case) - expected).abs() < 1e-3, "{filter} {case:?}: {}", resolved(filter, case));
        }
    }
}

#[test]
fn evsm_and_msm_cure_the_bleed_of_two_layers() {
    for filter in ["filter=evsm", "filter=msm", "filter=msm filter.storage.precision=bits16"] {
        let filter = format!("{filter} filter.bleed_reduction=0");
        assert!(resolved(&filter, CASES[0]) < 0.05, "{filter}: {}", resolved(&filter, CASES[0]));
        // A receiver that is itself the second layer is lit by just that layer's share.
        let lit = resolved(&filter, [0.3, 0.6, 0.1, 0.6]);
        assert!((lit - 0.1).abs() < 0.02, "{filter}: {lit}");
    }
}

#[test]
fn esm_leaks_as_theory_says_and_never_overflows() {
    for (gap, expected) in [(0.1, 0.92), (1.0, 0.45), (3.75, 0.05)] {
        let depth = 0.9 - gap / 100.0;
        assert!((resolved("filter=esm filter.exponent=80", [depth, depth, 0.0, 0.9]) - expected).abs() < 0.005);
    }
    assert!(
        (resolved("filter=esm filter.falloff=per-metre filter.darkening=0.05", [0.0, 0.0, 0.0, 1.0]) - 0.951).abs()
            < 1e-3
    );
    for held in ["filter=esm filter.blur=exponential filter.exponent=5000", "filter=evsm filter.positive_exponent=100"]
    {
        for precision in ["bits16", "bits32"] {
            let settings = settings(&format!("{held} filter.storage.precision={precision} map.resolution=256"));
            assert!(settings.filter.recipe().note.is_some_and(|note| note.contains("held")));
            assert!(Rig::new(yard(sun(30.0, 50.0, 0.0))).score(&settings).too_dark < 3.0, "{held} {precision}");
        }
    }
}

const ACROSS: u32 = 240;

/// The shadow of a straight edge at x = 0, seen from under the caster over a width.
fn edge_scene(gap: f64, width: f64, light: Light) -> Scene {
    let lens = Lens::Orthographic(Orthographic { height: width / 4.0 });
    let eye = DVec3::new(0.0, gap / 2.0, 0.0);
    let camera = Camera { lens, ..Camera::looking(eye, DVec3::ZERO) };
    scene([Mesh::plane(40.0, 40.0), Mesh::plane(20.0, 40.0).moved([-10.0, gap as f32, 0.0])], camera, light)
}

/// The width, in pixels, over which the picture goes from 10 % to 90 % lit, with its rows averaged.
fn transition(picture: &GrayImage) -> f64 {
    let column = |x| {
        (0..picture.height()).map(|y| f64::from(picture[(x, y)][0])).sum::<f64>() / 255.0 / f64::from(picture.height())
    };
    let profile: Vec<_> = (0..picture.width()).map(column).collect();
    let crossing = |level: f64| {
        let at = profile.windows(2).position(|pair| pair[1] >= level).unwrap();
        at as f64 + (level - profile[at]) / (profile[at + 1] - profile[at])
    };
    crossing(0.9) - crossing(0.1)
}

/// The same for a disc of unit radius behind a straight edge, which shows 1/2 + (x √(1 − x²) + asin x) / π of itself.
fn disc_transition() -> f64 {
    let shown = |x: f64| 0.5 + (x * (1.0 - x * x).sqrt() + x.asin()) / PI;
    2.0 * (0..10_000).map(|step| f64::from(step) / 1e4).find(|x| shown(*x) >= 0.9).unwrap()
}

fn assert_penumbra(gap: f64, radius: f64, light: Light, assignments: &str) {
    let width = 12.0 * radius;
    let mut rig = Rig::of(edge_scene(gap, width, light), &Experiment::default(), UVec2::new(ACROSS, ACROSS / 4));
    let expected = disc_transition() * radius / width * f64::from(ACROSS);
    let (truth, ours) = (transition(&rig.truth()), transition(&rig.mask(&settings(assignments))));
    assert!((truth / expected - 1.0).abs() < 0.03, "the ray tracer at {gap} m: {truth} against {expected}");
    assert!((ours / expected - 1.0).abs() < 0.1, "PCSS at {gap} m: {ours} against {expected}");
}

#[test]
fn a_suns_penumbra_is_the_gap_times_its_angular_radius() {
    let light = Sun { direction: DVec3::NEG_Y, size: 2.0 };
    for gap in [0.1, 1.0, 10.0] {
        let map = format!("projection=one-map projection.fit=box projection.box_size={} map.distance={gap}", gap * 1.2);
        assert_penumbra(gap, gap * light.spread(), light.into(), &map);
    }
}

#[test]
fn a_bulbs_penumbra_is_its_radius_times_the_gap_over_the_casters_distance() {
    for gap in [1.0, 3.0] {
        let bulb = Bulb { position: DVec3::new(0.0, 5.0, 0.0), radius: 0.15, range: 30.0, ..Bulb::default() };
        assert_penumbra(gap, 0.15 * gap / (5.0 - gap), Emitter::Point(bulb).into(), "lamps.resolution=1024");
    }
}

#[test]
fn kernels_blur_an_edge_by_their_own_variance() {
    let map = "projection=one-map projection.fit=box projection.box_size=2 map.resolution=256 map.distance=1";
    for (filter, variance) in [
        ("filter=pcf filter.kernel.shape=bilinear", 0.0),
        ("filter=pcf filter.kernel.shape=box filter.kernel.width=7", 4.0),
        ("filter=pcf filter.kernel.width=13 filter.kernel.sigma=1.5", 2.25),
        ("filter=castano filter.width=3", 0.5),
        ("filter=castano filter.width=5", 14.0 / 12.0),
        ("filter=castano filter.width=7", 82.0 / 52.0),
        // A tent weighs the texels themselves, and so has no step to add.
        ("filter=tent filter.width=7", 49.0 / 24.0 - 1.0 / 12.0),
        ("filter=vsm filter.bleed_reduction=0 filter.kernel.shape=box filter.kernel.width=9", 80.0 / 12.0),
    ] {
        let settings = settings(&format!("{filter} {map}"));
        let light = Sun { direction: DVec3::NEG_Y, size: 0.0 }.into();
        let mut rig = Rig::of(edge_scene(1.0, 0.2, light), &Experiment::default(), UVec2::new(ACROSS, ACROSS / 4));
        let texel = rig.bench.draw(&rig.view, &settings).block_on().unwrap().shadows.maps[0]
            .read_views(&gpu())
            .block_on()
            .unwrap()[0]
            .texel_world_size();
        let texels_each_pixel = 0.2 / f64::from(ACROSS) / f64::from(texel.unwrap());
        let picture = rig.mask(&settings);
        let rises = (1..ACROSS).map(|x| {
            (
                f64::from(x) * texels_each_pixel,
                (f64::from(picture[(x, 9)][0]) - f64::from(picture[(x - 1, 9)][0])) / 255.0,
            )
        });
        let mean: f64 = rises.clone().map(|(x, rise)| x * rise).sum();
        // The edge's own step between two texel centres has a variance of 1/12.
        let measured = rises.map(|(x, rise)| (x - mean).powi(2) * rise).sum::<f64>() - 1.0 / 12.0;
        assert!((measured - variance).abs() < 0.03 + 0.03 * variance, "{filter}: {measured} against {variance}");
    }
}
