//! The engine profiles, against closed forms and the ray tracer.

use glam::DVec3;
use pollster::FutureExt;
use shadowlab_lab::study::{Budget, Goal, Study};
use shadowlab_lab::{Experiment, Progress, Workbench};
use shadowlab_renderer::{Settings, Shot};
use shadowlab_scene::{Bulb, Camera, Emitter, Light, Mesh, Spot};
use shadowlab_settings::{entries, set};

use crate::limits::Limits;
use crate::support::*;

const GAP: f64 = 0.5;

/// A one-sided plate above the ground, seen from below its rim.
fn plate(faces_up: bool, light: Light) -> Rig {
    let mut plate = Mesh::plane(1.0, 1.0).moved([0.0, GAP as f32, 0.0]);
    if !faces_up {
        plate.indices.reverse();
    }
    Rig::new(scene([Mesh::plane(12.0, 12.0), plate], camera([0.0, 0.4, 3.0], [0.0; 3]), light))
}

fn is_shadowed(rig: &mut Rig, assignments: &str) -> bool {
    let mut settings = settings(assignments);
    shrink_maps(&mut settings, 1024);
    let grey = rig.mask(&settings)[rig.pixel([0.0; 3]).unwrap()][0];
    assert!(grey == 0 || grey == 255, "{assignments}: {grey}");
    grey == 0
}

/// The shadow must go just as a setting passes the value that lifts the ground to the plate.
fn assert_lifts_at(rig: &mut Rig, assignments: &str, path: &str, value: f64) {
    for (factor, expected) in [(0.97, true), (1.03, false)] {
        let assignments = format!("{assignments} {path}={}", value * factor);
        assert_eq!(is_shadowed(rig, &assignments), expected, "{assignments}");
    }
}

fn overhead() -> [Light; 3] {
    let bulb = Bulb { position: DVec3::Y * 4.0, radius: 0.0, range: 20.0, ..Bulb::default() };
    [sun(0.0, 90.0, 0.0), Emitter::Spot(Spot { bulb, ..Spot::default() }).into(), Emitter::Point(bulb).into()]
}

#[test]
fn bevys_biases_are_in_metres_and_in_diagonals_of_a_texel() {
    let [sun, spot, point] = overhead();
    for (light, group) in [(sun, "sun"), (spot, "spot"), (point, "point")] {
        let unbiased = format!("engine=bevy engine.{group}.shadow_normal_bias=0");
        assert_lifts_at(&mut plate(true, light), &unbiased, &format!("engine.{group}.shadow_depth_bias"), GAP);
    }
    // 4 m from the light, a face of 256 has texels of 2 × 4 / 256.
    let coarse = "engine=bevy engine.point.size=256 engine.point.shadow_depth_bias=0.25";
    assert_lifts_at(&mut plate(true, point), coarse, "engine.point.shadow_normal_bias", 0.25 * 32.0 / 2f64.sqrt());
}

#[test]
fn the_bias_of_three_js_is_in_stored_depth() {
    let [sun, spot, point] = overhead();
    assert_lifts_at(&mut plate(false, sun), "engine=threejs", "engine.sun.shadow.bias", -GAP / 499.5);
    let depth = |z: f64| 20.0 * (z - 0.5) / (z * 19.5);
    for (light, group) in [(spot, "spot"), (point, "point")] {
        let path = format!("engine.{group}.shadow.bias");
        assert_lifts_at(&mut plate(false, light), "engine=threejs", &path, depth(4.0 - GAP) - depth(4.0));
    }
}

#[test]
fn godots_bias_grows_with_its_blur_but_for_an_omni_light() {
    let [sun, spot, point] = overhead();
    let (mut rig, one_map) =
        (plate(true, sun), "engine=godot engine.sun.mode=orthogonal engine.sun.size=1024 engine.sun.max_distance=10");
    let range = rig.bench.draw(&rig.view, &settings(one_map)).block_on().unwrap().shadows.maps[0]
        .read_views(&gpu())
        .block_on()
        .unwrap()[0]
        .range;
    // Soft Low has a radius of 2.
    let blurred = format!("{one_map} engine.sun.shadow_blur=1.5");
    assert_lifts_at(&mut rig, &blurred, "engine.sun.shadow_bias", 100.0 * GAP / (f64::from(range) * 3.0));
    let depth = |z: f64| 0.025 * (20.0 - z) / (z * 19.975);
    let spot_bias = 100.0 * 4.0 * (depth(4.0 - GAP) - depth(4.0)) / 2.0;
    assert_lifts_at(
        &mut plate(true, spot),
        "engine=godot engine.lamps.sixteen_bits=false",
        "engine.spot.shadow_bias",
        spot_bias,
    );
    assert_lifts_at(
        &mut plate(true, point),
        "engine=godot engine.point.shadow_blur=2",
        "engine.point.shadow_bias",
        GAP,
    );
}

#[test]
fn each_engine_casts_from_its_own_side_of_a_one_sided_plate() {
    let [mut up, mut down] = [true, false].map(|faces_up| plate(faces_up, overhead()[0]));
    for (assignments, expected) in [
        ("engine=bevy", [true, false]),
        ("engine=godot", [true, false]),
        ("engine=godot engine.sun.shadow_reverse_cull_face=true", [false, true]),
        ("engine=threejs", [false, true]),
        ("engine=threejs engine.shadow_side=double-side engine.sun.shadow.bias=-0.0002", [true, true]),
        (
            "engine=threejs engine.sun.shadow.bias=-0.0002 engine.sun.far=100 engine.filter=vsm engine.sun.shadow.bias=-0.001",
            [true, false],
        ),
    ] {
        assert_eq!([is_shadowed(&mut up, assignments), is_shadowed(&mut down, assignments)], expected, "{assignments}");
    }
}

#[test]
fn every_mode_of_every_engine_is_near_the_truth_under_every_light() {
    let sizes = "engine.sun.soft_shadow_size=1 engine.spot.radius=1 engine.point.radius=1";
    let bevy =
        ["", "engine.filter=hardware2x2", "engine.filter=temporal", sizes].map(|mode| format!("engine=bevy {mode}"));
    let three = ["", "engine.filter=basic", "engine.sun=sun-light engine.sun.far=20"]
        .map(|mode| format!("engine=threejs {mode}"));
    let sizes = "engine.sun.light_angular_distance=0.3 engine.spot.light_size=0.05 engine.point.light_size=0.05";
    let godot = ["", "engine.sun.mode=two-splits engine.sun.blend_splits=true", sizes]
        .map(|mode| format!("engine=godot engine.sun.max_distance=25 {mode}"));
    for light in hard_lights() {
        let mut rig = Rig::new(yard(light));
        let sharp = Limits { error: 0.45, flipped: 0.3 }.proven_on(&mut rig);
        // Godot shares that side among its cascades, and gives a lamp a quarter of it at most.
        let coarse = Limits { error: 1.0, flipped: 0.9 }.proven_on(&mut rig);
        let modes = bevy.iter().chain(&three).map(|mode| (mode, sharp)).chain(godot.iter().map(|mode| (mode, coarse)));
        for (assignments, limits) in modes {
            let mut settings = settings(assignments);
            shrink_maps(&mut settings, 2048);
            let score = rig.score(&settings);
            assert!(limits.allow(&score), "{assignments}, {light:?}: {score:?}");
        }
    }
}

#[test]
fn every_setting_of_an_engine_is_in_what_it_exports() {
    let shot = Shot::new(Camera::default(), hard_lights().into(), SIZE);
    let subject = Experiment::default().export_subject(None, shot);
    let exported = |settings: &Settings| settings.export(&subject).unwrap();
    for assignments in
        ["engine=bevy", "engine=threejs engine.filter=vsm", "engine=threejs engine.sun=sun-light", "engine=godot"]
    {
        let start = settings(assignments);
        for entry in entries(&start).into_iter().skip(1) {
            let other = entry.alternatives.iter().find(|value| **value != entry.text).cloned();
            let mut changed = start.clone();
            let number = if entry.text.contains(',') { "1,2,3" } else { "0.0123" };
            set(&mut changed, &entry.path, other.as_deref().unwrap_or(number)).unwrap();
            assert_ne!(exported(&changed), exported(&start), "{}", entry.path);
            assert!(other.is_some() || exported(&changed).contains(&number.replace(',', ", ")), "{}", entry.path);
        }
    }
    assert_eq!(Settings::default().export(&subject), None);
}

#[test]
fn what_an_engine_would_refuse_or_ignore_is_refused() {
    for (assignments, word) in [
        ("engine=bevy engine.sun.maximum_distance=5", "first_cascade_far_bound"),
        ("engine=threejs engine.sun.left=6", "left"),
        ("engine=godot engine.sun.split_2=0.05", "splits"),
    ] {
        assert!(settings(assignments).check().unwrap_err().to_string().contains(word));
    }
    let ignored = experiment("engine=godot").set("map.resolution", "512").unwrap_err();
    assert!(ignored.to_string().contains("no effect under the profile of Godot"));
}

#[test]
fn the_tuner_stays_in_an_engine_and_leaves_what_is_kept() {
    let experiment = experiment("engine=threejs engine.sun.map_size=256 engine.sun.left=-1 engine.sun.right=0.5");
    let mut bench = Workbench::new(gpu(), yard(hard_lights()[0]).into()).block_on().unwrap();
    let mut study = Study::new(&mut bench, &experiment, SIZE / 2, Progress::IGNORED).block_on().unwrap();
    study.kept = vec!["engine.sun.map_sise".into()];
    assert!(
        study
            .tune(Budget::default(), Progress::IGNORED)
            .block_on()
            .unwrap_err()
            .to_string()
            .contains("`engine.sun.map_size`")
    );

    study.kept = vec!["engine.sun.map_size".into(), "engine.filter".into()];
    let tuned = study.tune(Budget { ms: Some(1e6), ..Budget::default() }, Progress::IGNORED).block_on().unwrap();
    assert!(tuned.after.score.error < 0.2 * tuned.before.score.error, "{:?}", tuned.both());
    let is_open =
        |change: &String| change.starts_with("engine.") && !change.contains("map_size") && !change.contains("filter");
    assert!(tuned.changes.iter().all(is_open), "{:?}", tuned.changes);
    let quickest =
        study.tune(Budget { goal: Goal::LeastTime, ..Budget::default() }, Progress::IGNORED).block_on().unwrap();
    assert!(quickest.within_budget && quickest.after.score.error <= quickest.before.score.error);
}
